"""Saving loses nothing that was in the file."""

import stat
from dataclasses import replace

import pytest

from rules_lib import InputError, Table, Workbook
from rules_lib._workbook.files.disk import write_whole
from rules_lib._workbook.files.table_file import load_table
from rules_lib._workbook.files.toml_file import FORMAT
from rules_lib.red.tables.vehicles import Vehicle

KEPT = f'''# Thursday's game
Format = {FORMAT}  # don't touch

[House-Rules]
"Ram Dice" = 8  # we like it loud
jump_dv = 17    # as in the book

# What we agreed
[rulings]
ties = 'Beat'  # the default, on purpose

[[RED-vehicles]]  # Lam's
Name = "Noodle van"
HP = 60  # dented
seats = 3
move = 15
mph = 70
notes = """
[rulings]
# not a comment"""

# The other game
[[d100_vehicles]]
name = "Mule"
type = "Truck"
handling = 2
speed = 3
acceleration = 1
crew = 1

# Just as in the book
[[RED-vehicles]]
name = "Roadbike"
type = "land"
hp = 35
seats = 2
move = 20
mph = 100
'''
SKIFF = Vehicle.read({"name": "Skiff", "hp": 30, "seats": 3, "move": 25})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.toml"


def saved(path, text, change):
    path.write_bytes(text.encode())
    book = Workbook(path=path)
    book._merge_from_file(load_table(path))
    book.use(table := change(book.table))
    book.save()
    again = load_table(path)
    assert (again.rules, set(again.vehicles)) == (table.rules, set(table.vehicles))
    return path.read_bytes().decode()


@pytest.mark.parametrize("text", [KEPT, "\ufeff" + KEPT.replace("\n", "\r\n")], ids=["", "Notepad"])
def test_only_what_changed_is_written(path, text):
    assert saved(path, text, lambda table: table) == text
    louder = saved(path, text, lambda table: table.with_house_rules({"ram_dice": 9}))
    assert louder == text.replace('Dice" = 8', 'Dice" = 9')


def test_a_new_setting_joins_its_section_and_one_set_back_keeps_its_line(path):
    text = saved(path, KEPT, lambda table: table.with_house_rules({"ram_dice": 6, "drift_dv": 9}))
    assert text == KEPT.replace('Dice" = 8', 'Dice" = 6').replace(
        "as in the book\n\n# What", "as in the book\ndrift_dv = 9\n\n# What"
    )


def test_vehicles_are_changed_and_added_in_place(path):
    def change(table):
        van = next(v for v in table.vehicles if v.name == "Noodle van")
        return table.with_vehicles([van.model_copy(update={"hp": 70, "mph": None}), SKIFF])

    assert saved(path, KEPT, change) == KEPT.replace("= 60", "= 70").replace("mph = 70\n", "") + (
        '\n[[RED-vehicles]]\nname = "Skiff"\nhp = 30\nseats = 3\nmove = 25\nsp = 0\n'
    )


def test_removing_vehicles_keeps_what_is_around_them(path):
    text = saved(path, KEPT, lambda table: replace(table, vehicles=Table().vehicles))
    assert "Noodle" not in text and "# The other game" in text
    assert text.endswith(KEPT[KEPT.index("# Just as") :])


@pytest.mark.parametrize(
    "layout",
    [
        "",
        'rulings.ties = "meet"\nhouse_rules.jump_dv = 5\nrulings.ram_armor = false',
        'rulings = { ties = "meet" }\nhouse_rules = {}\nred_vehicles = []',
        'red_vehicles = [\n  { name = "Skiff", hp = 1, seats = 1, move = 1, mph = 2 },\n'
        '  { name = "Gone", hp = 1, seats = 1, move = 1 },\n]\n[rulings]',
    ],
)
def test_any_layout_of_an_old_file_is_edited_and_gets_the_current_format(path, layout):
    mine = Table().with_settings({"hits": "flat"}, {"ram_dice": 2})
    mine = mine.with_vehicles([SKIFF, SKIFF.model_copy(update={"name": "Punt"})])
    text = saved(path, f"format = 1 # mine\n{layout}", lambda _: mine)
    assert text.startswith(f"format = {FORMAT} # mine\n")


def test_two_vehicles_of_one_name_are_refused(path):
    path.write_text(KEPT.replace("Roadbike", "noodle-VAN"))
    with pytest.raises(InputError, match="red_vehicles: vehicles 1 and 2 are both called"):
        load_table(path)


def test_a_file_that_cant_be_read_isnt_replaced(path):
    path.write_text("format = 1\n[rulings")
    with pytest.raises(InputError, match="isn't valid TOML"):
        Workbook(path=path).save()
    assert path.read_text() == "format = 1\n[rulings"


def test_a_link_is_written_through_and_permissions_stay(path, tmp_path):
    (real := tmp_path / "real.toml").write_text("old")
    real.chmod(0o640)
    path.symlink_to(real.name)
    write_whole(path, "new", True)
    assert (path.is_symlink(), real.read_text()) == (True, "new")
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_read_only_file_or_a_folder_is_refused(path, tmp_path):
    path.write_text(KEPT)
    path.chmod(0o444)
    with pytest.raises(InputError, match="is read-only"):
        Workbook(path=path).save()
    with pytest.raises(InputError, match="isn't a file"):
        write_whole(tmp_path, "new", True)
    assert (path.read_text(), list(tmp_path.iterdir())) == (KEPT, [path])


def test_a_failed_write_leaves_the_old_file(path, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path.write_text(KEPT)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        Workbook(path=path).save()
    assert (path.read_text(), list(tmp_path.iterdir())) == (KEPT, [path])
