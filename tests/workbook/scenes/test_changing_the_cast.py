"""What has been played stays as it was, whoever comes, goes or changes."""

import html

import pytest
from helpers import text_of

from rules_lib import InputError, Workbook, ask, load, save
from rules_lib._workbook.topics import question_named

# Sarge, who is driving, then Jolt (16), Vex (13) and the Guard (7).
BEGIN = {"action": "roll-initiative", "dice": [9, 5, 2, 2]}
END = {"action": "end-turn"}


def opened(game="red", *steps):
    return Workbook().lab(f"{game}-scene", seed=1, steps=steps, tab={"Set-up": {}})


def scene(*steps):
    return ask("red-scene", **question_named("red-scene").example, steps=steps)


def row(lab, rows, index):
    return lab.form.controls[rows].forms[index].controls


def add(lab, rows):
    lab.form.controls[rows].widget.children[-1].click()


def remove(lab, rows, index):
    lab.form.controls[rows]._rows[index][1].children[-1].click()


def log(lab):
    return repr(lab.answer.steps).splitlines()


def queue(answer):
    return [name for place, name, *_ in answer.table.rows if place]


def test_a_change_is_logged_alike_whichever_order_its_figures_come_in():
    for changes in ({"hp": 20, "vehicle": "roadbike"}, {"vehicle": "roadbike", "hp": 20}):
        move = {"action": "change-vehicle", "target": "Cruiser", "vehicle": changes}
        assert "Vehicle: Roadbike and Its current HP: 20" in repr(scene(BEGIN, move).steps)


@pytest.mark.parametrize(
    ("face", "order", "next_up"),
    [
        ("10 3", "Sarge Ganger Jolt Vex Guard", "Vex"),  # Their place has passed.
        ("9", "Sarge Jolt Ganger Vex Guard", "Ganger"),
        ("7", "Sarge Jolt Vex Ganger Guard", "Vex"),  # A tie goes to whoever was there.
    ],
)
def test_someone_who_joins_rolls_for_their_own_place(face, order, next_up):
    lab = opened("red", BEGIN, END)
    before = log(lab)
    add(lab, "people")
    assert lab.answer.sentence == "Roll Initiative for Ganger."
    lab.panel.dice.value = face
    lab.panel.go.click()
    lab.panel.close.click()
    assert queue(lab.answer) == order.split()
    assert lab.answer.sentence.startswith(f"Round 1. {next_up} ")
    assert log(lab)[: len(before)] == before


def test_a_late_driver_goes_where_the_card_says():
    crew = [{"name": "Kite", "ref": 1}, {"name": "Pillion", "ref": 10}]
    bike = {"name": "Hog", "vehicle": "roadbike", "driver": "Kite"}
    late = {"action": "add-vehicle", "vehicle": bike, "crew": crew}
    answer = scene(BEGIN, late, {"action": "roll-initiative", "dice": [2, 9]})
    # Kite has the lowest total, 3, and Pillion the highest, 19.
    assert queue(answer) == ["Kite", "Sarge", "Pillion", "Jolt", "Vex", "Guard"]
    card = repr(Workbook().rules("latecomers"))
    assert "One who is driving goes to the very front" in card
    assert "Anyone else goes after the drivers" in card


@pytest.mark.parametrize("game", ["red", "d100"])
def test_a_refused_row_waits_and_blocks_no_other(game):
    lab = opened(game)
    lab.panel.go.click()
    first = lab.form.value["people"][0]["name"]
    row(lab, "people", 2)["name"].widget.value = first
    row(lab, "vehicles", 1)["name"].widget.value = first
    row(lab, "people", 3)["skill"].box.value = 9
    remove(lab, "people", 1)
    assert [(m.action, m.person) for m in lab.played[1:]] == [
        ("change-person", {"skill": 9}),
        ("remove", None),
    ]
    for rows in ("vehicles", "people"):
        card = lab.form.controls[rows].forms[1]
        assert card.controls["name"].widget.value == first and "used twice" in text_of(card.widget)
    row(lab, "people", 1)["name"].widget.value = "Mags"
    assert lab.played[-1].person == {"name": "Mags"}
    assert text_of(lab.form.widget).count("used twice") == 1


def test_a_refused_newcomer_limit_or_removal_blocks_nothing_either():
    lab = opened("red", BEGIN)
    lab.form.controls["rounds"].box.value = 0
    row(lab, "people", 0)["skill"].box.value = 9
    assert (len(lab.played), lab.form.value["rounds"], lab.answer.asked.rounds) == (2, 0, 20)
    for _ in range(4):
        remove(lab, "people", 0)
    assert "would leave nobody" in lab.panel.odds.value
    row(lab, "people", 0)["skill"].box.value = 8
    assert (lab.played[-1].target, lab.played[-1].person) == ("Guard", {"skill": 8})
    for _ in range(19):
        lab.form.controls["vehicles"].forms[0].copy.click()
    row(lab, "people", 0)["skill"].box.value = 7
    assert (len(lab.form.value["vehicles"]), len(lab.answer.results["vehicle_hp"])) == (21, 20)
    assert lab.played[-1].person == {"skill": 7}


def test_someone_who_leaves_takes_their_dice_with_them():
    lab = opened("red", BEGIN)
    remove(lab, "people", 0)
    assert queue(lab.answer) == ["Sarge", "Vex", "Guard"]
    assert "Vex rolls 8 + 5 = 13" in repr(lab.answer.steps)
    remove(lab, "vehicles", 0)
    assert log(lab)[-1].split(". ", 1)[1].startswith("Getaway leaves the scene, with Vex.")
    assert lab.answer.results["people_hp"] == [35, 30]


def test_a_new_weapon_and_armor_count_from_now_on():
    shot = {"action": "shoot", "target": "Cruiser", "dice": [5, 20]}
    lab = opened("red", BEGIN, END, END, shot, *[END] * 4)
    assert lab.answer.results["vehicle_hp"][1] == 50 - (20 - 13)
    assert row(lab, "vehicles", 1)["sp"].box.value == 12
    row(lab, "people", 1)["weapon"]._gate.widget.value = "sniper-rifle"
    row(lab, "vehicles", 1)["sp"].box.value = 5
    lab.take(lab.answer.asked.step_type.read(shot))
    assert lab.answer.results["vehicle_hp"][1] == 50 - (20 - 13) - (20 - 5)
    assert "Assault rifle" in repr(lab.answer.steps)


@pytest.mark.parametrize("through_the_table", [False, True])
def test_a_new_ruling_doesnt_bring_back_a_wreck(through_the_table, tmp_path):
    book = Workbook()
    weak = {"action": "set-hp", "target": "Cruiser", "hp": 10}
    crash = {"action": "ram-cover", "cover": "thick-steel", "dice": [20]}
    lab = book.lab("red-scene", rulings={"ram_armor": False}, steps=[BEGIN, weak, crash])
    before = log(lab)
    if through_the_table:
        book.use(book.table.with_rulings({"ram_armor": False}))
        book.use(book.table.with_rulings({"ram_armor": True}))
    else:
        lab.details.open("Rulings").controls["ram_armor"].widget.value = True
    save(lab.answer, tmp_path / "scene.toml")
    for answer in (lab.answer, load(tmp_path / "scene.toml")):
        *earlier, last = repr(answer.steps).splitlines()
        assert (earlier, answer.results["wrecks"]) == (before, 1)
        assert "From now on, Armor counts in a ram: yes." in last
    lab.undo_button.click()
    assert (log(lab), lab.rulings.chosen) == (before, {"ram_armor": False})


def test_a_tie_is_a_house_rule_only_after_the_table_makes_it_one():
    tie = {"action": "maneuver", "dice": [2]}
    meet = {"action": "set-rules", "settings": {"ties": "meet"}}
    played = scene(BEGIN, tie, {"action": "gm-steer"}, meet, *[END] * 4, tie)
    first, second = (line for line in repr(played.steps).splitlines() if "a tie" in line)
    assert "a failure" in first and "Beating the DV (core)" in first
    assert "a success" in second and "Beating the DV (house rule)" in second


@pytest.mark.parametrize("steps", [(), (BEGIN,)], ids=["before", "in play"])
def test_a_name_is_only_a_label(steps):
    lab = opened("red", *steps)
    add(lab, "vehicles")
    row(lab, "people", 3)["aboard"].widget.value = "Bike"
    add(lab, "vehicles")
    assert row(lab, "vehicles", 3)["name"].widget.value == "Bike 2"
    row(lab, "vehicles", 3)["name"].widget.value = "bike"
    assert "used twice" in lab.fault.widget.value
    assert lab.fault.widget in lab.form.controls["vehicles"].forms[3].widget.children
    row(lab, "vehicles", 3)["name"].widget.value = "Scooter"
    row(lab, "vehicles", 2)["name"].widget.value = "Hog"
    assert lab.fault.widget.value == ""
    assert {row[1]: row[2] for row in lab.answer.table.rows}["Guard"] == "in Hog"
    offered = [name for name, _ in row(lab, "people", 0)["aboard"].widget.options]
    assert offered == ["On foot", "Getaway", "Cruiser", "Hog", "Scooter"]


@pytest.mark.parametrize("undone", [1, 2])
def test_undo_rename_and_redo(undone):
    lab = opened("red", BEGIN, {"action": "set-hp", "target": "Getaway", "hp": 9})
    lab.undo(undone)
    row(lab, "vehicles", 0)["name"].widget.value = "Van"
    for _ in range(undone):
        lab.redo_button.click()
    assert "The GM sets Van to 9 HP" in log(lab)[-1]


def test_a_driver_who_is_out_drives_no_more():
    out = [BEGIN, {"action": "drive", "metres": 40}, END, {"action": "take-out", "target": "Sarge"}]
    skid = scene(*out, END, END, END)
    assert skid.sentence == "GM: Cruiser is out of control. Where does it go?"
    later = scene(*out, END, END, END, {"action": "gm-steer"}, *[END] * 4)
    assert later.sentence.startswith("Round 3. Jolt")
    with pytest.raises(InputError, match="Sarge is out of the fight"):
        scene(*out, END, END, END, {"action": "gm-steer"}, {"action": "drive", "metres": 1})


def test_a_d100_scene_takes_changes_too():
    lab = opened("d100", {"action": "test", "target": "Truck", "dice": [50, 1]})
    before = log(lab)
    row(lab, "people", 0)["skill"].box.value = 10
    lab.set(wind=2, rulings={"d100_success": "under"})
    add(lab, "vehicles")
    row(lab, "vehicles", 3)["current"].box.value = 2
    assert lab.answer.results["uncontrolled"] == 0  # It has until the round ends to get a driver.
    lab.panel.actions.value, lab.panel.dice.value = "test", "00 1"
    lab.panel.go.click()
    assert "shows 100" in repr(lab.answer.caveats) and "Target of 30" in repr(lab.answer.caveats)
    remove(lab, "people", 2)
    lab.panel.close.click()
    assert lab.answer.sentence == "Round 2. Uncontrolled: Truck, Bike and Car."
    assert log(lab)[: len(before)] == before


def test_the_panel_offers_what_is_legal_and_never_shows_a_result():
    lab = opened("red", BEGIN, END)
    panel = lab.panel
    assert [name for _, name in panel.actions.options] == ["start", "jack-in", "shoot", "get-out"]
    assert "Jolt isn't at the wheel" in html.unescape(panel.barred.value)
    panel.actions.value = "shoot"
    panel.controls["weak_spot"].widget.value = True
    panel.close.click()
    panel.actions.value = "shoot"
    assert not panel.controls["weak_spot"].widget.value
    panel.gm.value = True
    panel.actions.value = "set-hp"
    panel.controls["target"].widget.value, panel.controls["hp"].box.value = "Vex", -10
    assert "Not done yet" in panel.odds.value
    panel.go.click()
    assert "sets" not in panel.odds.value
    assert "still in the fight?" in lab.board.value


def test_a_new_scene_is_plain_and_leaves_the_last_on_disk(scenes_folder):
    lab = opened("red")
    lab.panel.go.click()
    lab.new_button.click()
    assert (lab.answer.results["people_hp"], lab.played) == ([35, 35], ())
    assert [len(load(file).inputs["steps"]) for file in scenes_folder.iterdir()] == [1]
    assert not {"Sweep", "Compare", "Solve"} & set(lab.details.titles.options)
