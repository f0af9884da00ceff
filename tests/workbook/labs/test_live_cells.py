"""After a change to the table, a cell shows what a reload would, or says that it doesn't."""

import os

import nbclient
import nbformat
import pytest
from browser import Reader, jupyterlab
from helpers import ROOT, cells
from house_table import HOUSE_TABLE
from jupyter_client.manager import start_new_kernel
from playwright.sync_api import expect

from rules_lib import Workbook

OPEN = "from rules_lib import Workbook\nbook = Workbook.open()\nbook"
DICE = "book.table.rules.ram_dice"
STALE = "Out of date: the table has changed since this cell ran. Run it again."


class Notebook:
    """Sends each output to the cell whose request it answers, as JupyterLab does."""

    def __init__(self, client):
        self.client, self.shown, self._cells = client, {}, {}

    def run(self, cell, source):
        content = {"code": source, "silent": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell})
        self._cells = {key: name for key, name in self._cells.items() if name != cell}
        self._cells[request["msg_id"]], self.shown[cell] = cell, ""
        self.client.shell_channel.send(request)
        while self.hear() != (cell, "idle"):
            pass
        return self.shown[cell]

    def hear(self):
        message = self.client.get_iopub_msg(timeout=120)
        cell, content = self._cells.get(message["parent_header"].get("msg_id")), message["content"]
        match message["msg_type"] if cell else "":
            case "clear_output":
                self.shown[cell] = ""
            case "stream":
                self.shown[cell] += content["text"]
            case "display_data" | "execute_result":
                self.shown[cell] += content["data"]["text/plain"]
            case "error":
                self.shown[cell] += content["evalue"]
        return cell, content.get("execution_state")

    def set_dice(self, dice):
        self.run("change", f"book.use(book.table.with_house_rules({{'ram_dice': {dice}}}))")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("chapters")


@pytest.fixture(scope="module")
def kernel(folder):
    env = {name: value for name, value in os.environ.items() if name != "VEHICLE_WORKBOOK_TABLE"}
    manager, client = start_new_kernel(cwd=str(folder), env=env)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def notebook(kernel):
    notebook = Notebook(kernel)
    notebook.run("open", OPEN)
    notebook.set_dice(6)
    return notebook


def test_a_readers_own_cells_follow_and_their_variables_stay(notebook):
    notebook.run("a", "scale = {'by': 10}")
    notebook.run("b", f"dice = {DICE}\nfor n in (1, 2):\n    print(n * dice * scale['by'])")
    notebook.run("c", "scale['by'] = 0")
    notebook.run("d", "display(dice)\nprint('and')\ndice + 1")
    notebook.run("e", "dice;")
    notebook.set_dice(8)
    assert [notebook.shown[cell] for cell in "abcde"] == ["", "80\n160\n", "", "8and\n9", ""]
    assert "ram: 8" in notebook.shown["open"]
    assert notebook.run("f", "dice").startswith("6Out of date: dice came from a cell that ran")
    assert notebook.run("g", "scale") == "{'by': 0}"


@pytest.mark.parametrize(
    "effect",
    [
        "open('log', 'a').write('x')",
        "log.write('x'); log.flush()",
        "note()",
        "again = note; again()",
        "print('x', end='', file=log, flush=True)",
        "next(notes)",
        "for _ in notes: break",
        "!printf x >> log",
    ],
)
def test_a_cell_with_side_effects_is_not_run_again(notebook, folder, effect):
    notebook.run("a", "log = open('log', 'w')\ndef note(): log.write('x'); log.flush()")
    notebook.run("b", "notes = iter(note, 0)")
    notebook.run("c", f"{effect}\ndice = {DICE}\nprint(dice)")
    notebook.run("d", "print(dice)")
    notebook.set_dice(8)
    notebook.set_dice(9)
    assert (folder / "log").read_text() == "x"
    assert notebook.shown["c"] == notebook.shown["d"] == f"6\n{STALE}"


def test_a_slow_cell_is_not_run_again(notebook):
    notebook.run("a", "from rules_lib._workbook.labs.live_book import live_cells as cells")
    notebook.run("b", "usual, cells.MOST_SECONDS = cells.MOST_SECONDS, 0")
    notebook.run("c", DICE)
    notebook.run("d", "cells.MOST_SECONDS = usual")
    notebook.set_dice(8)
    assert notebook.shown["c"] == f"6{STALE}"


def test_assigning_a_table_uses_it(notebook):
    notebook.run("a", DICE)
    notebook.run("b", "book.table = book.table.with_house_rules({'ram_dice': 8})")
    assert notebook.shown["a"] == "8"


def test_a_roll_is_not_rolled_again(notebook):
    rolled = notebook.run("a", "print(book.ask('ram', vehicle='roadbike', target_hp=25).roll())")
    notebook.set_dice(8)
    assert notebook.shown["a"] == rolled + STALE


def test_a_cell_that_stops_under_one_table_recovers_under_the_next(notebook):
    notebook.run("a", f"part = 12 // (8 - {DICE})\npart")
    notebook.set_dice(8)
    assert "the cell stops" in notebook.shown["a"] and "by zero" in notebook.shown["a"]
    notebook.set_dice(4)
    assert notebook.shown["a"] == "3"


def test_a_list_that_holds_itself_does_no_harm(notebook):
    notebook.run("a", "loop = []\nloop += [loop, loop]")
    assert notebook.run("b", f"len(loop) + {DICE}") == "8"


def test_a_chapter_follows_what_another_saves(notebook, folder):
    notebook.run("a", DICE)
    (folder / "table.toml").write_text("format = 2\n[house_rules]\nram_dice = 9")
    while notebook.shown["a"] != "9":
        notebook.hear()
    (folder / "table.toml").unlink()
    while notebook.shown["a"] != "6":
        notebook.hear()


def content(output):
    if "data" in output:
        return output.data.get("text/html") or output.data["text/plain"]
    return output.text if output.name == "stdout" else ""  # The other reports progress.


def text_in(code_cells):
    return ["".join(map(content, cell.outputs)) for cell in code_cells]


def saved_text(reader, name):
    """What each cell shows in JupyterLab, by way of the file that it saves."""
    with reader.page.expect_response(lambda r: r.request.method == "PUT" and name in r.url):
        reader.page.keyboard.press("Control+s")
    return text_in(nbformat.read(reader.server.folder / name, 4).cells[:-1])


@pytest.fixture
def reader(browser, tmp_path, monkeypatch):
    """Unlike those of other tests, this server's chapters load a table.toml."""
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    with jupyterlab(tmp_path) as server:
        reader = Reader(browser, server)
        yield reader
        reader.close()


def test_a_book_that_loads_no_file_keeps_what_it_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = Workbook.open()
    book.use(book.table.with_house_rules({"ram_dice": 8}))
    book.save()
    assert Workbook.open().table.rules.ram_dice == 8


def test_every_text_in_jupyterlab_equals_a_reload(reader):
    """One notebook has every chapter's cells but the labs, which test_chapter_labs.py compares.

    The reload is a run of that notebook on a new kernel, which needs no browser.
    """
    chapters = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
    sources = [
        cell.source if cell.execution_count else cell.source.partition("book.")[0]
        for path in chapters
        for cell in cells(path, "code")
    ]
    sources = [source for source in sources if source.strip()]
    adopt = "book.lab('driving', rulings={'ties': 'meet'})"
    made = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [*sources, adopt])])
    made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(made, reader.server.folder / "all.ipynb")
    file, lab = reader.server.folder / "table.toml", reader.page.locator(".vrw-lab").last
    reader.open("all.ipynb")
    reader.run_all()
    lab.wait_for()
    before = saved_text(reader, "all.ipynb")
    file.write_text(HOUSE_TABLE.replace('ties = "meet"\n', ""))
    lab.get_by_role("button", name="Make it the table's").click()
    expect(lab).to_contain_text("now your table's rule", timeout=120_000)
    followed = saved_text(reader, "all.ipynb")
    made.cells.pop()
    assert followed == text_in(nbclient.execute(made, cwd=reader.server.folder).cells)
    example = next(n for n, source in enumerate(sources) if "modifier=4, turns=10" in source)
    assert before[example] != followed[example]
