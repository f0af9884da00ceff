"""The undo files in tests/format_3/undo were written by an earlier version, and must still open."""

import shutil

import pytest
from helpers import ROOT, click

from rules_lib import Workbook

SAVED = ROOT / "tests" / "format_3" / "undo"


@pytest.fixture(autouse=True)
def saved_folder(tmp_path, scenes_folder, monkeypatch):
    shutil.copytree(SAVED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "scenes").rename(scenes_folder)
    monkeypatch.setenv("VEHICLE_WORKBOOK_TABLE", str(tmp_path / "table.toml"))


def test_changes_to_the_table_are_undone_latest_first():
    book = Workbook.open()
    garage = book.garage()
    click(garage, "Undo “Remove them all”")
    assert {v.name for v in book.table.own_vehicles} == {"Armored limousine", "Canal skiff"}
    click(garage, "Undo “Remove Noodle van”")
    assert sorted(v.hp for v in book.table.own_vehicles) == [30, 60, 70]
    book.save()
    assert book.last_change() is None


def test_a_removed_row_comes_back_in_its_place():
    lab = Workbook().lab("initiative", people=[{"name": "A", "ref": 2}, {"name": "B", "ref": 3}])
    click(lab, "Bring back")
    people = [(person["name"], person["ref"]) for person in lab.answer.inputs["people"]]
    assert people == [("A", 2), ("Solo", 8), ("B", 3)]


def test_undone_steps_are_redone():
    lab = Workbook().lab("red-scene")
    click(lab, "Resume")
    assert [step.action for step in lab.played] == ["roll-initiative"]
    click(lab, "To the end")
    assert [step.action for step in lab.played[1:]] == ["end-turn"] * 3
    assert lab.answer.sentence == "Round 1. Guard has an Action and 12 metres of movement left."
