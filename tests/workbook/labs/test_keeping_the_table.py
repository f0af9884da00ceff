"""Two chapters share one table.toml, and nothing that either typed is lost."""

import tomllib

import pytest
from helpers import text_of, visible

from rules_lib import InputError, Table, Workbook, ask
from rules_lib._workbook.files.table_file import load_table
from rules_lib.red.tables.vehicles import Vehicle

OURS = """format = 2
[house_rules]
ram_dice = 8  # loud

[[red_vehicles]]  # Lam's
name = "Van"
hp = 60
seats = 3
move = 15
notes = "GM secret"
"""


def van(hp, name="Van"):
    return Vehicle.read({"name": name, "hp": hp, "seats": 3, "move": 15})


@pytest.fixture
def path(tmp_path):
    (tmp_path / "table.toml").write_text(OURS)
    return tmp_path / "table.toml"


@pytest.fixture
def chapter(path, monkeypatch):
    """Opens the book as a new kernel would."""
    monkeypatch.setenv("VEHICLE_WORKBOOK_TABLE", str(path))

    def start():
        monkeypatch.setattr("rules_lib._workbook.book._OPEN", {})
        return Workbook.open()

    return start


def buttons(part):
    return {w.description: w for w in visible(part) if hasattr(w, "click")}


def hp_of(table):
    return {vehicle.name: vehicle.hp for vehicle in table.own_vehicles}


def test_changes_that_do_not_clash_are_merged(chapter, path):
    first, second = chapter(), chapter()
    first.use(first.table.with_rulings({"ties": "meet"}).with_vehicles([van(1, "Punt")]))
    second.use(second.table.with_house_rules({"ram_dice": 6}).with_vehicles([van(2, "Skiff")]))
    first.save()
    second.save()
    saved = load_table(path)
    assert (saved.rules.ties, saved.rules.ram_dice) == ("meet", 6)
    assert hp_of(saved) == {"Van": 60, "Punt": 1, "Skiff": 2}
    assert second.table == saved and "Not saved" not in repr(second)
    assert "# loud" in path.read_text() and "GM secret" in path.read_text()


def test_opening_again_takes_in_the_file_and_keeps_what_is_unsaved(chapter, path):
    book = chapter()
    book.use(book.table.with_vehicles([van(1, "Punt")]))
    path.write_text(OURS.replace("= 8", "= 9"))
    assert Workbook.open() is book
    assert (book.table.rules.ram_dice, hp_of(book.table)) == (9, {"Van": 60, "Punt": 1})


@pytest.mark.parametrize(
    ("button", "kept", "other"), [("Keep this chapter's", 3, 9), ("Keep table.toml's", 9, 3)]
)
def test_a_clash_is_named_and_neither_side_is_lost(chapter, path, button, kept, other):
    book = chapter()
    editor = book.table_editor()
    editor.settings.controls["ram_dice"].slider.value = 3
    editor.settings.controls["jump_dv"].box.value = 20
    path.write_text(OURS.replace("= 8", "= 9"))
    for _ in range(2):
        editor.save.click()
        assert "ram: 3 in this chapter, but 9 in table.toml" in editor.message.value
        saved = load_table(path).rules
        assert (saved.ram_dice, saved.jump_dv, book.table.rules.ram_dice) == (9, 20, 3)
    buttons(editor)[button].click()
    assert load_table(path).rules.ram_dice == book.table.rules.ram_dice == kept
    assert button not in buttons(editor)
    buttons(editor)[f"Undo “{button}”"].click()
    assert book.table.rules.ram_dice == other


def test_a_lab_offers_both_ways_out_of_a_clash(chapter, path):
    lab = chapter().lab("ram", house_rules={"ram_dice": 3})
    path.write_text(OURS.replace("= 8", "= 9"))
    buttons(lab)["Make it the table's"].click()
    assert "3 in this chapter, but 9 in table.toml" in lab.local_rules.words.value
    buttons(lab)["Keep this chapter's"].click()
    assert load_table(path).rules.ram_dice == 3


ADOPT = "Make it the table's"


def test_undo_takes_back_the_ruling_that_was_adopted_last(chapter):
    book = chapter()
    for changes in ({"house_rules": {"ram_dice": 9}}, {"rulings": {"ram_armor": False}}):
        buttons(book.lab("ram", **changes))[ADOPT].click()
    book = chapter()
    editor = book.table_editor()
    for expected in ((9, True), (8, True)):
        buttons(editor)[f"Undo “{ADOPT}”"].click()
        assert (book.table.rules.ram_dice, book.table.rules.ram_armor) == expected


def test_undo_takes_back_the_replacement_of_a_vehicle_of_the_books(chapter, tmp_path):
    book = chapter()
    garage = book.garage()
    garage.path.value = str(tmp_path / "list.csv")
    for hp in (1, 2):
        (tmp_path / "list.csv").write_text(f"name,hp,seats,move\nRoadbike,{hp},1,1")
        garage.load.click()
    for expected in ({"Roadbike": 1, "Van": 60}, {"Van": 60}):
        buttons(garage)["Undo “Replace Roadbike”"].click()
        assert hp_of(book.table) == expected


def changed_in(path):
    table = load_table(path)
    return table.changed(table.rules.fields())


def test_adopting_a_ruling_in_an_example_leaves_the_tables_others(chapter, path):
    lab = chapter().lab("ram")
    wall = {"vehicle": "roadbike", "target": "cover", "target_hp": 20, "sp": 13}
    lab.open_answer(ask("ram", **wall, rulings={"ram_rolls": "separate"}))
    lab.basis.value = True
    lab.rulings.controls["ram_armor"].widget.value = False
    assert "takes only this: Armor counts in a ram: no." in text_of(lab)
    buttons(lab)[ADOPT].click()
    assert changed_in(path) == {"ram_dice": 8, "ram_armor": False}
    buttons(lab)[ADOPT].click()
    assert changed_in(path) == {"ram_dice": 8, "ram_armor": False, "ram_rolls": "separate"}
    assert "In this lab only, and not at your table. d6 in a ram: 6." in text_of(lab)
    assert ADOPT not in buttons(lab)


def test_a_ruling_that_is_put_back_to_its_default_can_be_adopted(chapter, path):
    lab = chapter().lab("ram", tab={"House rules": {}})
    lab.house_rules.controls["ram_dice"].box.value = 6
    buttons(lab)[ADOPT].click()
    assert changed_in(path) == {}


def test_a_ruling_that_the_table_cannot_take_is_refused_beside_its_button(chapter, path):
    path.write_text("format = 2\n[rulings]\nalways_fails_from = 50")
    lab = chapter().lab("test-needed")
    example = lab.answer.inputs
    lab.open_answer(ask("test-needed", **example, rulings={"always_succeeds_to": 60}))
    buttons(lab)[ADOPT].click()
    assert "vrw-refusal" in lab.local_rules.words.value and not lab.stale
    assert changed_in(path) == {"always_fails_from": 50}


def test_a_vehicle_changed_here_and_removed_there_is_a_clash(chapter, path):
    book = chapter()
    book.use(book.table.with_vehicles([van(70)]))
    path.write_text("format = 2\n")
    with pytest.raises(InputError, match=r"Vehicle Van: .*70.* but removed in table\.toml"):
        book.save()
    assert hp_of(book.table) == {"Van": 70}


def test_settings_that_are_only_wrong_together_are_a_clash(chapter, path):
    first, second = chapter(), chapter()
    first.use(first.table.with_rulings({"always_succeeds_to": 50}))
    second.use(second.table.with_rulings({"always_fails_from": 50}))
    first.save()
    with pytest.raises(InputError, match="50 in this chapter"):
        second.save()
    assert load_table(path) == first.table


def test_a_refused_value_holds_back_no_other_and_stops_a_save(chapter, path):
    book = chapter()
    editor = book.table_editor()
    controls = editor.settings.controls
    controls["ram_dice"].box.value = -5
    controls["jump_dv"].box.value = 20
    assert (book.table.rules.ram_dice, book.table.rules.jump_dv) == (8, 20)
    editor.save.click()
    assert "-5" in editor.message.value.replace("−", "-") and controls["ram_dice"].box.value == -5
    assert path.read_text() == OURS


@pytest.mark.parametrize("saved", [True, False])
@pytest.mark.parametrize(
    ("tool", "button", "label"),
    [
        ("garage", "Remove them all", "Remove them all"),
        ("garage", "Remove this one", "Remove Van"),
        ("table_editor", "Back to the book's rules", "Back to the book's rules"),
    ],
)
def test_a_removal_can_be_undone_after_a_restart(chapter, path, tool, button, label, saved):
    book = chapter()
    book.use(book.table.with_house_rules({"jump_dv": 20}))
    before, part = book.table, getattr(book, tool)()
    buttons(part)[button].click()
    assert book.table != before
    if saved:
        book.save()
    for _ in range(2):  # An undo that wasn't saved is offered again.
        book = chapter()
        part = getattr(book, tool)()
        buttons(part)[f"Undo “{label}”"].click()
        assert not any(name.startswith("Undo") for name in buttons(part))
    assert book.table.vehicles == before.vehicles and book.table.rules.ram_dice == 8
    book.save()
    assert "# Lam's" in path.read_text() and "GM secret" in path.read_text()
    assert chapter().last_change() is None


def test_unsaved_vehicles_come_back_and_later_changes_stay(chapter):
    book = chapter()
    book.use(book.table.with_vehicles([van(1, "Punt")]))
    book.garage().clear.click()
    book = chapter()
    book.use(book.table.with_house_rules({"jump_dv": 20}).with_vehicles([van(2, "Skiff")]))
    book.undo(book.last_change())
    assert hp_of(book.table) == {"Van": 60, "Punt": 1, "Skiff": 2}
    assert book.table.rules.jump_dv == 20


def test_what_an_undo_replaces_can_be_brought_back(chapter):
    book = chapter()
    book.garage().clear.click()
    book.use(book.table.with_vehicles([van(70)]))
    book.undo(book.last_change())
    assert hp_of(book.table) == {"Van": 60}
    book.undo(book.last_change())
    assert hp_of(book.table) == {"Van": 70}


def test_a_list_that_replaces_a_vehicle_can_be_undone(chapter, tmp_path):
    (tmp_path / "list.csv").write_text("name,hp,seats,move,GM\nVan,5,1,1,x\nPunt,1,1,1,Stolen")
    book = chapter()
    garage = book.garage()
    garage.path.value = str(tmp_path / "list.csv")
    garage.load.click()
    book.save()
    assert "Stolen" in tomllib.loads(book.text())["red_vehicles"][1]["notes"]
    buttons(garage)["Undo “Replace Van”"].click()
    assert hp_of(book.table) == {"Van": 60}


@pytest.mark.parametrize("text", ["", "{", "[1]", '[{"id": 1}]', "null"])
def test_nothing_is_removed_if_it_could_not_be_undone(chapter, path, text):
    path.with_name("table.undo.json").write_text(text)
    book = chapter()
    garage = book.garage()
    garage.clear.click()
    assert "table.undo.json" in garage.message.value
    assert book.table.vehicles != Table().vehicles
    assert path.with_name("table.undo.json").read_text() == text


def test_a_refused_value_is_not_typed_over_when_another_changes():
    book, shown = Workbook(), []
    editor = book.table_editor()
    box = editor.settings.controls["ram_dice"].box
    box.value = -5
    box.observe(lambda change: shown.append(change.new), "value")
    editor.settings.controls["jump_dv"].box.value = 20
    assert (book.table.rules.jump_dv, box.value, shown) == (20, -5, [])
    assert "d6 in a ram" in editor.message.value
