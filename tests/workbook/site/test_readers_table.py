"""The site keeps a reader's table as their differences from its own."""

import hashlib
import json
from pathlib import Path

import pytest

from rules_lib import Workbook
from rules_lib._workbook.files.toml_file import FORMAT
from rules_lib._workbook.site.kept_files import KeptFiles

PLAIN = f"format = {FORMAT}\n"
EIGHT = f"{PLAIN}\n[house_rules]\nram_dice = 8\n"
VAN = '\n[[red_vehicles]]  # Mine\nname = "Van"\nhp = 60\nseats = 3\nmove = 15\n'


@pytest.fixture
def store():
    return {}


@pytest.fixture
def load(store, tmp_path_factory, monkeypatch):
    """Start a page of a site that was built with that table. Gives its book and its problems."""
    monkeypatch.delenv("VEHICLE_WORKBOOK_TABLE")
    monkeypatch.setattr("rules_lib._workbook.labs.live_book.workbook.ON_SITE", True)

    def keep(name, text, aside=""):
        name = f"aside: {aside}" if aside else name
        store.pop(name, None)
        if text is not None:
            store[name] = text

    def load(site):
        built = tmp_path_factory.mktemp("built")
        (built / "table.toml").write_text(site)
        monkeypatch.setattr("rules_lib._workbook.files.chapters.originals", lambda: built)
        monkeypatch.setattr("rules_lib._workbook.files.disk.RULE_LISTENERS", [])
        monkeypatch.chdir(tmp_path_factory.mktemp("page"))
        Path("streets.csv").write_text("Published")
        problems = KeptFiles(keep).take({name: (1, text) for name, text in store.items()})
        return Workbook.open(), problems

    return load


def summary(book):
    return book.table.rules.ram_dice, [vehicle.name for vehicle in book.table.own_vehicles]


def test_someone_who_added_a_vehicle_gets_the_new_house_rules(load, store):
    book, _ = load(PLAIN)
    assert store == {}
    book.change_to_file("Open", PLAIN + VAN)
    kept = dict(store)
    book, problems = load(EIGHT + VAN.replace("Van", "Bus"))
    assert (summary(book), problems, store) == ((8, ["Van", "Bus"]), {}, kept)
    assert "# Mine" in book.text()
    book.use(book.table.with_rulings({"ties": "meet"}))
    book, _ = load(EIGHT.replace("8", "9"))
    assert (summary(book), book.table.rules.ties) == ((9, ["Van"]), "meet")


def test_what_the_reader_took_away_stays_away_and_a_clash_is_named(load):
    book, _ = load(EIGHT + VAN)
    book.change_to_file("Open", PLAIN)
    book, _ = load(EIGHT.replace("8", "9") + VAN)
    assert summary(book) == (6, [])
    assert "6 at your table, but 9 at the site's" in repr(book)


def test_going_back_to_the_sites_table_can_be_undone_after_a_reload(load, store):
    book, _ = load(EIGHT)
    book.change_to_file("Open", PLAIN + VAN)
    mine = book.text()
    book.change_to_file("Back", EIGHT)
    book, _ = load(EIGHT)
    assert summary(book) == (8, []) and "my-table.json" not in store
    book.undo(book.last_change())
    book, _ = load(EIGHT)
    assert (book.text(), book.last_change().label) == (mine, "Open")


def backed_up(load, store, table):
    """Another browser's files, named as the page names them when this one has its own."""
    load(PLAIN)[0].change_to_file("In the backup", table)
    backup = {f"from-backup/1.5/{name}": text for name, text in store.items()}
    store.clear()
    return backup


def test_a_backups_table_is_added_to_the_readers(load, store):
    backup = backed_up(load, store, EIGHT + VAN.replace("Van", "Bus"))
    load(PLAIN)[0].change_to_file("Here", PLAIN + '[rulings]\nties = "meet"\n' + VAN)
    for _ in range(2):
        store |= backup
        assert load(PLAIN)[1] == {}
        assert store.keys() == {"my-table.json", "table.undo.json"}
    book, _ = load(PLAIN)
    assert (summary(book), book.table.rules.ties) == ((8, ["Van", "Bus"]), "meet")
    labels = [change["label"] for change in json.loads(store["table.undo.json"])]
    assert labels == ["In the backup", "Here", "Restore a backup"]
    book.undo(book.last_change())
    assert summary(book) == (6, ["Van"])


def test_where_a_backup_clashes_the_readers_stays_and_the_other_is_set_aside(load, store):
    backup = backed_up(load, store, EIGHT + VAN.replace("Van", "Bus"))
    load(PLAIN)[0].change_to_file("Here", EIGHT.replace("8", "9") + VAN)
    store |= backup
    assert summary(load(PLAIN)[0]) == (9, ["Van", "Bus"])
    (aside,) = (name for name in store if name.startswith("aside"))
    assert "9 here, but 8 in the backup" in aside
    store["my-table.json"] = store.pop(aside)
    assert summary(load(PLAIN)[0]) == (8, ["Van", "Bus"])


def test_a_backup_waits_until_a_table_that_cannot_be_read_is_set_aside(load, store):
    store |= backed_up(load, store, EIGHT) | {"my-table.json": "{"}
    before = dict(store)
    assert (list(load(PLAIN)[1]), store) == (["my-table.json"], before)
    del store["my-table.json"]
    assert summary(load(PLAIN)[0]) == (8, [])


def released(text):
    return text.replace(PLAIN, "format = 2\n")


def basis(text):
    return f"?v={hashlib.sha256(released(text).encode()).hexdigest()[:12]}"


@pytest.mark.parametrize(("began_as", "dice"), [(PLAIN, 8), (EIGHT, 6)])
def test_a_table_that_was_kept_whole_is_converted(load, store, began_as, dice):
    store |= {"table.toml": released(PLAIN + VAN), "basis": basis(began_as)}
    load(EIGHT)
    assert not store.keys() & {"table.toml", "basis"}
    book, problems = load(EIGHT)
    assert (summary(book), problems) == ((dice, ["Van"]), {})
    assert "# Mine" in book.text()
    if began_as != EIGHT:
        book.undo(book.last_change())
        assert summary(book) == (6, ["Van"])


def test_a_whole_table_joins_differences_that_are_already_kept(load, store):
    load(PLAIN)[0].change_to_file("Open", EIGHT + VAN.replace("Van", "Bus"))
    store["table.toml"] = EIGHT.replace("8", "3") + VAN
    book, _ = load(PLAIN)
    assert summary(book) == (3, ["Van", "Bus"])
    book.undo(book.last_change())
    book.undo(book.last_change())
    assert book.table.rules.ram_dice == 8


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("table.toml", "format = 99"),
        ("my-table.json", "{"),
        ("my-table.json", '{"site": "format = 2", "mine": "format = 99"}'),
        ("table.undo.json", "[3]"),
        ("from-backup/1/my-table.json", "{"),
        ("from-backup/1/table.undo.json", "[3]"),
        ("../elsewhere", "x"),
        ("numpy.py", "print('From a backup')"),
        ("scenes/../numpy/__init__.pyc", "x"),
        ("streets.csv", "In place of the publisher's"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(load, store, name, text):
    store[name] = text
    book, problems = load(EIGHT)
    assert (summary(book), list(problems), store) == ((8, []), [name], {name: text})
