"""✕ can be undone in every list of every lab, after a reload too."""

import json

import pytest
from helpers import FEW, click, text_of, visible

from rules_lib import Workbook
from rules_lib._common.fields import Rows
from rules_lib._workbook.files import kept_scenes
from rules_lib._workbook.files.scenario import to_text
from rules_lib._workbook.topics import QUESTIONS, question_named

LISTS = [
    (question, name)
    for question in QUESTIONS
    for name, field in question_named(question).fields().items()
    if isinstance(field, Rows) and name != "steps"
]


def opened(question):
    lab = Workbook().lab(question, seed=1, **FEW.get(question, {}))
    if "Set-up" in lab.details.builders:
        lab.open_tab("Set-up")
    return lab


def remove(rows, index):
    rows._rows[index][1].children[-1].click()


def bring_back(rows):
    click(rows.removed.widget, "Bring back")


@pytest.mark.parametrize(("question", "name"), LISTS)
def test_any_row_comes_back_as_it_was(question, name):
    lab = opened(question)
    rows = lab.form.controls[name]
    if not lab.form.value[name]:
        rows.widget.children[-1].click()
    before = to_text(lab.answer)
    for index in range(size := len(lab.form.value[name])):
        remove(rows, index)
        assert len(lab.form.value[name]) == size - 1
        bring_back(rows)
        assert (lab.message.value, to_text(lab.answer)) == ("", before)
    assert list(visible(rows.removed.widget)) == []


@pytest.mark.parametrize(("question", "name"), LISTS)
def test_any_row_comes_back_after_a_reload(question, name):
    lab = opened(question)
    if not lab.form.value[name]:
        lab.form.controls[name].widget.children[-1].click()
    before = to_text(lab.answer)
    remove(lab.form.controls[name], 0)
    later = opened(question)
    later.form.show(lab.form.value)
    bring_back(later.form.controls[name])
    assert (later.message.value, to_text(later.answer)) == ("", before)


@pytest.mark.parametrize("question", ["red-scene", "red-encounter"])
def test_typed_work_comes_back_even_if_some_of_it_was_refused(question):
    people = opened(question).form.controls["people"]
    typed = people.forms[0].controls
    typed["name"].widget.value = "Mags <b>"
    typed["skill"].box.value = 7
    typed["ref"].box.value = 2.5
    remove(people, 0)
    later = opened(question)
    assert later.form.controls["people"].removed.menu.label.startswith("Mags <b> · ")
    bring_back(later.form.controls["people"])
    back = later.form.value["people"][0]
    assert (back["name"], back["skill"], back["ref"]) == ("Mags <b>", 7, 2.5)
    assert "REF" in later.message.value


def test_a_weapon_and_a_vehicle_of_ones_own_come_back_whole():
    van = {"name": "Van", "type": "land", "hp": 61, "seats": 2, "move": 9, "mph": 9}
    lab = opened("red-scene")
    lab.set(vehicles=[*lab.answer.inputs["vehicles"], {"name": "Ours", "vehicle": van}])
    weapon = lab.form.controls["people"].forms[1].controls["weapon"]
    weapon._gate.widget.value = weapon._open
    weapon._inner.controls["name"].widget.value = "Harpoon"
    before = to_text(lab.answer)
    assert "Harpoon" in before and "hp = 61" in before
    remove(lab.form.controls["people"], 1)
    remove(lab.form.controls["vehicles"], 2)
    later = opened("red-scene")
    later.keeper.resume.click()
    for name in ("people", "vehicles"):
        bring_back(later.form.controls[name])
    assert to_text(later.answer) == before


def test_a_resumed_set_up_gets_back_a_vehicle_with_its_driver_and_keeps_later_changes():
    lab = opened("red-scene")
    remove(lab.form.controls["vehicles"], 1)
    lab.form.controls["people"].forms[1].controls["skill"].box.value = 9
    assert "Cruiser" not in to_text(lab.answer) + lab.keeper.file.read_text()
    later = opened("red-scene")
    later.keeper.resume.click()
    bring_back(later.form.controls["vehicles"])
    vehicles, people = (later.answer.inputs[name] for name in ("vehicles", "people"))
    assert (vehicles[1]["name"], vehicles[1]["driver"]) == ("Cruiser", "Sarge")
    assert (people[2]["name"], people[2]["aboard"], people[1]["skill"]) == ("Sarge", "Cruiser", 9)


def test_a_driver_and_their_vehicle_come_back_together():
    for order in (("people", "vehicles"), ("vehicles", "people")):
        lab = opened("red-scene")
        before = to_text(lab.answer)
        for name in order:
            remove(lab.form.controls[name], {"people": 2, "vehicles": 1}[name])
        for name in reversed(order):
            bring_back(lab.form.controls[name])
        assert to_text(lab.answer) == before


def test_someone_whose_name_is_taken_comes_back_under_another():
    remove(opened("red-scene").form.controls["people"], 2)
    later = opened("red-scene")
    bring_back(later.form.controls["people"])
    assert [person["name"] for person in later.answer.inputs["people"][2:4]] == ["Sarge 2", "Sarge"]
    assert later.answer.inputs["vehicles"][1]["driver"] == "Sarge"


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
@pytest.mark.parametrize(
    ("name", "action"), [("people", "add-person"), ("vehicles", "add-vehicle")]
)
def test_in_play_coming_back_is_a_step(question, name, action):
    lab = opened(question)
    lab.panel.go.click()
    gone = lab.form.value[name][0]["name"]
    remove(lab.form.controls[name], 0)
    bring_back(lab.form.controls[name])
    assert [step.action for step in lab.played[1:]] == ["remove", action]
    assert lab.form.value[name][-1]["name"] == gone


def test_a_row_of_a_row_comes_back_and_so_does_a_row_with_rows():
    lab = opened("d100-scene")
    traits = lab.form.controls["vehicles"].forms[0].controls["traits"]
    traits.widget.children[-1].click()
    traits.forms[-1].controls["name"].widget.value = "Skis"
    before = to_text(lab.answer)
    remove(traits, len(traits.forms) - 1)
    later = opened("d100-scene")
    later.keeper.resume.click()
    bring_back(later.form.controls["vehicles"].forms[0].controls["traits"])
    assert to_text(later.answer) == before
    remove(later.form.controls["vehicles"], 0)
    last = opened("d100-scene")
    last.form.show(later.form.value)
    bring_back(last.form.controls["vehicles"])
    assert to_text(last.answer) == before


def test_a_row_comes_back_with_a_warning_if_it_cant_be_kept(scenes_folder):
    scenes_folder.write_text("not a folder")
    lab = opened("initiative")
    before, rows = to_text(lab.answer), lab.form.controls["people"]
    remove(rows, 0)
    assert "can't be brought back after a reload" in text_of(rows.widget)
    bring_back(rows)
    assert to_text(lab.answer) == before


@pytest.mark.parametrize(
    "damage", [{"row": 7}, {"row": {"name": []}}, {"format": 2}, {"index": None}, None]
)
def test_a_damaged_file_hides_no_other_row(damage, scenes_folder):
    rows, other_tab = (opened("initiative").form.controls["people"] for _ in range(2))
    remove(rows, 0)
    (file,) = scenes_folder.iterdir()
    file.write_text(json.dumps(json.loads(file.read_text()) | damage) if damage else "{")
    remove(rows, 0)
    kept_scenes.arrived()
    assert [label for label, _ in other_tab.removed.menu.options] == [rows.removed.menu.label]
