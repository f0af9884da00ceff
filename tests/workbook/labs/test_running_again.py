"""Cells that are run a second time, and sweeps that are cut short."""

import asyncio
import json

import ipywidgets as w
import pytest
from helpers import as_in_a_kernel, until
from IPython.core.interactiveshell import InteractiveShell

from rules_lib import Workbook
from rules_lib._workbook.files.table_file import load_table
from rules_lib._workbook.studies.sweep import Sweep

LONG = {"Sweep": {"vary": {"base": "1..100", "turns": "1..100"}}}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    return tmp_path


@pytest.fixture
def run(folder, monkeypatch):
    """Runs source as the cell of that id, and gives what it shows."""
    monkeypatch.setenv("IPYTHONDIR", str(folder))
    shell = InteractiveShell.instance()

    def run(cell, source):
        done = shell.run_cell(source, cell_id=cell)
        done.raise_error()
        return done.result

    run("first", "from rules_lib import Workbook\nbook = Workbook.open()")
    yield run
    InteractiveShell.clear_instance()


def is_open(widget):
    return widget.comm is not None


@pytest.mark.parametrize(
    "call",
    [
        "lab('ram', tab={'Sweep': {}, 'Compare': {}, 'Share': {}})",
        "lab('red-scene')",
        "gallery()",
        "table_editor()",
        "garage()",
        "search()",
        "sheets()",
        "exercises('ramming')",
    ],
)
def test_running_a_cell_again_leaves_nothing_behind(run, call):
    def held():
        shown = run("cell", f"book.{call}")
        assert is_open(shown)
        return len(w.widgets.widget._instances), len(run("count", "book.watchers"))

    assert held() == held() == held()


def test_a_lab_that_the_readers_code_holds_stays_open(run):
    named = run("named", "lab = book.lab('coasting')\nlab")
    run("named", "lab")
    run("made", "labs = [book.lab('coasting')]")
    listed = run("listed", "labs[0]")
    run("listed", "labs[0]")
    assert is_open(named) and is_open(listed)


def test_the_first_cell_run_again_keeps_one_table(run, folder):
    lab, garage = run("lab", "book.lab('ram')"), run("garage", "book.garage()")
    garage.kind.index = 1
    garage.add.click()
    assert "Not saved yet." in repr(run("first", "book = Workbook.open()\nbook"))
    editor = run("editor", "book.table_editor()")
    editor.settings.controls["ram_dice"].slider.value = 3
    assert lab.answer.house_rules == {"ram_dice": 3}
    editor.save.click()
    garage.save.click()
    assert "Saved to" in garage.message.value
    assert "Not saved" not in repr(run("banner", "book"))
    saved = load_table(folder / "table.toml")
    assert (saved.rules.ram_dice, len(saved.own_vehicles)) == (3, 1)

    (folder / "table.toml").write_text("format = 1\n[house_rules]\nram_dice = 9")
    run("first", "book = Workbook.open()")
    assert lab.answer.house_rules == {"ram_dice": 9}
    assert editor.settings.controls["ram_dice"].slider.value == 9
    assert garage.listing.value == ""


def test_a_replaced_lab_stops_sweeping():
    async def sweep_then_retire():
        lab = Workbook().lab("shooting", tab=LONG)
        cells = lab.details.current._sweep.cells
        done = len(cells)
        await until(lambda: len(cells) > done)
        assert len(cells) < 10_000
        lab.dispose()
        done = len(cells)
        await asyncio.sleep(0.05)
        assert len(cells) == done

    as_in_a_kernel(sweep_then_retire())


def test_only_the_sweep_on_show_is_downloaded_or_shared(monkeypatch):
    sent = []

    async def stop_part_way():
        lab = Workbook().lab("shooting", tab={"Sweep": {"vary": {"base": "1..2"}}})
        monkeypatch.setattr(lab.plot.feed, "send", lambda *message: sent.append(message))
        page = lab.details.current
        page.configure(**LONG["Sweep"])
        page.download.click()
        assert "press Stop" in page._sent.value and sent == []
        page.progress_bar.stop.click()
        page.download.click()
        assert sent.pop()[1][0].count(b"\n") == len(page.study.cells) + 1 < 10_000
        return lab

    lab = as_in_a_kernel(stop_part_way())
    monkeypatch.setattr(Sweep, "add_cell", lambda *_: pytest.fail("It worked the sweep out again."))
    lab.open_tab("Share")
    for label in ("Save picture", "Copy for a forum", "Export"):
        lab.details.current.buttons[label].click()
    picture, post, _export = sent
    assert "Stopped" in json.dumps(picture[0]) and "Stopped after" in post[0]["copy"]


def test_an_interrupted_errand_does_not_claim_to_be_working(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    lab = Workbook().lab("coasting", tab={"Share": {}})
    monkeypatch.setattr(lab.plot.feed, "send", interrupt)
    with pytest.raises(KeyboardInterrupt):
        lab.details.current.buttons["Save"].click()
    assert "Stopped before it was done." in lab.details.current.message.value
