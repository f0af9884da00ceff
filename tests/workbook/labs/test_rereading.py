"""Faces in the labs: typed, rolled, kept, and offered for a total that may hide two sixes."""

import pytest
from helpers import ROOT, click, text_of

from rules_lib import Workbook, ask, load, save

CASE = {"weapon": "assault-rifle", "base": 12, "range_m": 20, "hp": 40, "sp": 11, "turns": 3}
SCENE = load(ROOT / "tests" / "format_2" / "played" / "two-sixes.toml").inputs
BEGIN = SCENE["steps"][0]


def test_each_open_total_has_a_button_even_before_the_roll_is_finished():
    lab = Workbook().lab("shoot-occupant", **CASE)
    lab.roller.typed.value = "7 19 7 20"
    assert "They are at 22 HP" in text_of(lab)
    click(lab, "The 20 had two sixes (roll 4)")
    assert lab.roller.typed.value == "7 19 7 6+6+3+3+2"
    click(lab, "The 19 had two sixes")
    assert "They are at 12 HP" in text_of(lab)
    assert lab.roller.rereading.widget.children == ()


def test_a_labs_own_roll_replays_alike_from_its_file(tmp_path):
    lab, pairs = Workbook().lab("shoot-occupant", **CASE, seed=1), 0
    for _ in range(12):
        click(lab, "Roll ×1")
        shown = lab.roller.steps.value
        save(ask("shoot-occupant", **CASE, dice=lab.roller.last_dice), tmp_path / "a", replace=True)
        again = load(tmp_path / "a").roll
        assert again.html().count("<li>") == shown.count("<li>")
        assert [step.text for step in again if step.text not in shown] == []
        pairs += "has two sixes" in shown
    assert pairs


@pytest.mark.parametrize("before", [[], [{"action": "set-rules", "settings": {"ties": "meet"}}]])
def test_a_scene_offers_the_other_reading_of_its_last_step(before):
    lab = Workbook().lab("red-scene", **SCENE | {"steps": [BEGIN, *before]})
    lab.panel.actions.value = "shoot"
    lab.panel.controls["target"].widget.value = "Bo"
    lab.panel.dice.value = "7 19"
    lab.panel.go.click()
    assert lab.answer.results["people_hp"] == [35, 32]
    click(lab, "The 19 had two sixes")
    assert lab.answer.results["people_hp"] == [35, 27]
    assert load(lab.keeper.file).results["people_hp"] == [35, 27]
    assert len(lab.played) == 2 + len(before)


def test_a_seeded_scene_is_saved_with_its_faces(tmp_path):
    steps, pairs = [BEGIN, {"action": "shoot", "target": "Bo"}], 0
    for seed in range(15):
        scene = ask("red-scene", **SCENE | {"steps": steps}, seed=seed)
        save(scene, tmp_path / "a", replace=True)
        log = repr(load(tmp_path / "a").steps)
        assert log == repr(scene.steps)
        assert "is read as" not in log
        pairs += "has two sixes" in log
    assert pairs
