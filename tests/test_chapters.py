"""The chapters' form. nbval, under the same pytest command, checks what they show."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from helpers import CHAPTERS, ROOT, cells, each_chapter, run_cells, words_of

from rules_lib import InputError, Table, Workbook
from rules_lib._workbook.studies.what_matters import what_matters

LIVE = re.compile(
    r"^book\.(lab|guess|exercises|search|table_editor|garage|gallery|sheets)\(", re.MULTILINE
)


@each_chapter
def test_stored_form(path):
    assert path.stat().st_size <= 200_000
    assert "jupyter.widget" not in path.read_text("utf-8")
    for cell in cells(path, "code"):
        assert len(cell.source.splitlines()) <= 10
        # nbval would skip a text cell that was stored without its count.
        assert (cell.execution_count is None) == bool(LIVE.search(cell.source))
        assert cell.execution_count or not cell.outputs


@each_chapter
def test_prose(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    assert "Run All Cells" in prose.splitlines()[0]
    assert len(prose.split()) <= 1500
    for link in re.findall(r"\]\(([^)#]+)", prose):
        assert (path.parent / link).exists()


@pytest.mark.parametrize("path", CHAPTERS[1:8], ids=lambda path: path.stem)
def test_no_other_output_comes_between_the_card_and_the_first_lab(path):
    code = [cell.source for cell in cells(path, "code")]
    (card,) = (place for place, source in enumerate(code) if source.startswith("book.card("))
    assert code[card + 1].startswith("book.lab(")


def in_view(shown):
    """The words that a reader sees before opening anything."""
    return words_of(re.sub(r"(?s)(?<=</summary>).*?</details>", "", shown.html()))


def test_a_rule_is_stated_on_request_and_its_origin_is_always_in_view():
    stated = Workbook().rules("R9", "whiplash", "ram_rolls")
    assert in_view(stated) == (
        "In full: Ramming (written) What Whiplash does (core) One roll or two (assumed)"
    )
    assert "each side takes 6d6 damage" in words_of(stated.html())
    assert in_view(Workbook().recap("ramming")) == "The main rules again, from the card"


@pytest.mark.parametrize(("name", "roll"), [("always_fails_from", 96), ("always_succeeds_to", 5)])
def test_a_roll_that_never_comes_is_called_never(name, roll):
    assert "In force: never." in repr(Workbook().rules(name))
    assert f"In force: {roll}." in repr(Workbook(Table().with_rulings({name: roll})).rules(name))

    lab = Workbook().lab("vehicle-test")
    lab.rulings.show(lab.answer)
    control = lab.rulings.controls[name].widget
    (menu,) = control.children
    assert menu.label == "never"
    menu.label = "a roll of…"
    assert getattr(lab.answer.in_force, name) == roll
    menu.label = "never"
    assert lab.answer.in_force == Table().rules


def test_nbval_notices_a_changed_rule(tmp_path):
    shutil.copytree(
        ROOT / "rules_lib", tmp_path / "rules_lib", ignore=shutil.ignore_patterns("*.pyc")
    )
    shutil.copy(ROOT / "notebooks" / "06_ramming.ipynb", tmp_path)
    rule = tmp_path / "rules_lib" / "red" / "ramming.py"
    rule.write_text(rule.read_text("utf-8").replace("DAMAGE = 5", "DAMAGE = 4"), "utf-8")
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "06_ramming.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(nbval, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Cell outputs differ" in done.stdout
    assert "caused an exception" not in done.stdout


def test_a_chapter_loads_table_toml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.toml").write_text('format = 1\n[rulings]\nties = "meet"')
    assert Workbook.open().table == Table()
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    book = Workbook.open()
    assert "A check must: meet or beat the DV" in repr(book)
    assert "(house rule)" in repr(book.rules("ties"))
    (tmp_path / "table.toml").write_text('format = 1\n[rulings]\nties = "met"')
    with pytest.raises(InputError, match=r"table\.toml: rulings\.ties: .* Did you mean meet"):
        Workbook.open()


def test_a_worked_example_survives_a_table_that_rolls_other_dice():
    book = Workbook(Table().with_rulings({"ram_rolls": "separate"}))
    steps = book.replay("ram", vehicle="roadbike", target="cover", target_hp=5, dice=[20])
    assert "uses the book's own rules" in repr(steps)
    assert "It has 15 HP left" in repr(steps)


@each_chapter
def test_a_chapter_runs_under_a_table_of_house_rules(path, tmp_path, monkeypatch):
    (tmp_path / "table.toml").write_text(
        "format = 1\n[rulings]\nties = 'meet'\ncriticals = false\nram_rolls = 'separate'\n"
        "[house_rules]\nram_dice = 3\nhandling_dice = [2, 3, 4, 5, 6]\njump_dv = 20\n"
        "band_limits = [10, 30, 60, 120, 240, 480, 700, 900]\ndriving_threshold = 12\n"
    )
    monkeypatch.setenv("VEHICLE_WORKBOOK_TABLE", str(tmp_path / "table.toml"))
    names = run_cells(cells(path, "code"))
    assert "d6 in a ram: 3" in repr(names["book"])
    assert "3d6" in repr(names["book"].rules("R9"))


def test_the_designers_bench_ranks_what_its_prose_says(monkeypatch):
    opened, build = [], Workbook.lab
    monkeypatch.setattr(Workbook, "lab", lambda *a, **k: opened.append(build(*a, **k)))
    path = ROOT / "notebooks" / "09_designers_bench.ipynb"
    monkeypatch.chdir(path.parent)
    code = cells(path, "code")
    run_cells([code[0], *(cell for cell in code if "What matters most?" in cell.source)])
    (lab,) = opened
    assert lab.details.titles.value == "What matters most?"
    for result, orange in (("p_recovered", 5), ("target", 1)):
        bars = what_matters(lab.answer, result).charted
        assert sum(bar.kind == "Assumed ruling" for bar in bars) == orange
