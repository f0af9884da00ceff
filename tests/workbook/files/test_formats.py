"""Files that a release saved. Never change one: every later release must still pass this."""

import json

import pytest
from helpers import ROOT, written

from rules_lib import Workbook, load, save, sweep
from rules_lib._workbook.files.scenario import study_of

FORMAT_1, FORMAT_2, FORMAT_3 = FORMATS = [ROOT / "tests" / f"format_{n}" for n in (1, 2, 3)]
# Format 1 gave tied Initiative to whoever was listed first. test_red_core.py checks these figures.
CORRECTED = {
    "initiative": {
        "p_first": 0.3209032755017,
        "p_first_each": [0.3209032755017, 0.4581832180250, 0.2209135064733],
    }
}
NEWER_ROWS = ("standard deviation", "quartile")


@pytest.mark.parametrize(
    "path",
    [path for folder in FORMATS for path in sorted(folder.glob("*.toml"))],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_saved_file_opens_with_the_same_results(path):
    answer = load(path)
    expected = json.loads(path.with_name("expected.json").read_text("utf-8"))[path.stem]
    for name, value in (expected["results"] | CORRECTED.get(path.stem, {})).items():
        assert answer.results[name] == pytest.approx(value, abs=1e-12), name
    assert [answer.title, answer.notes] == expected["words"]
    study = study_of(answer)
    rows = study and [row for row in study.table.rows if not str(row[0]).endswith(NEWER_ROWS)]
    assert (rows and len(rows)) == expected["study_rows"]


def test_a_format_1_scene_opens_to_the_state_that_was_played(tmp_path):
    first = load(FORMAT_1 / "played" / "old-rules.toml")
    save(first, tmp_path / "again.toml")
    assert (tmp_path / "again.toml").read_text("utf-8").startswith("format = 3")
    lab = Workbook().lab("red-scene")
    lab.open_answer(first)
    for scene in (first, load(tmp_path / "again.toml"), lab.answer):
        assert scene.sentence == "Round 2. Ana has an Action and 30 metres of movement left."
        assert scene.table.frame()[["Name", "HP", "SP"]].to_numpy().tolist() == [
            ["Ana", 35, 0],
            ["Bo", 33, 10],
            ["Cy", 35, 0],
            ["Van", 50, 0],
            ["Limo", 43, 12],
        ]
        for title in (
            "Tied Initiative",
            "Explosives and cover",
            "Two-handed weapons",
            "Plain grenades and rockets",
        ):
            assert f"{title} (house rule)" in repr(scene.steps)


def test_a_format_1_scene_shows_only_two_sixes_where_no_other_old_rule_mattered():
    scene = load(FORMAT_1 / "08-the-ramp.toml")
    house = [rule.id for rule in scene.rules if rule.standing(scene.in_force) == "house rule"]
    assert house == ["critical_damage"]


def test_format_1_dice_that_tie_play_as_far_as_the_tie():
    roll = repr(load(FORMAT_1 / "played" / "tied-dice.toml").roll)
    assert "A and B tie, and roll again" in roll
    assert "Add their dice" in roll


def test_a_format_1_vehicles_own_sp_follows_the_vehicle():
    limousine = load(FORMAT_1 / "played" / "own-sp.toml")
    assert limousine.inputs["sp"] == 13
    # Unarmored, 35 HP outlasts one 6d6 and seldom two.
    assert sweep(limousine, {"vehicle": ["roadbike"]}).frame()["likely_rams"].tolist() == [1]


def test_restarting_a_format_1_scene_plays_by_todays_rules():
    lab = Workbook().lab("red-scene")
    lab.open_answer(load(FORMAT_1 / "played" / "old-rules.toml"))
    lab.restart_button.click()
    rules = lab.answer.in_force
    assert (rules.initiative_ties, rules.blast, rules.two_hands) == ("reroll", "full", True)
    assert rules.critical_damage


@pytest.mark.parametrize("name", ["two-sixes.toml", "two-sixes-link.txt"])
def test_a_format_2_scene_has_no_two_sixes_until_it_is_restarted(name):
    lab = Workbook().lab("red-scene")
    lab.open_answer(load(FORMAT_2 / "played" / name))
    assert lab.answer.results["people_hp"] == [35, 40 - (28 - 11)]
    assert "Two sixes against a person (house rule)" in repr(lab.answer.steps)
    lab.restart_button.click()
    assert lab.answer.in_force.critical_damage


def test_restart_keeps_a_choice_to_play_without_two_sixes():
    lab = Workbook().lab("red-scene", rulings={"critical_damage": False})
    lab.panel.go.click()
    lab.restart_button.click()
    assert not lab.answer.in_force.critical_damage


def test_any_other_older_file_gets_two_sixes(tmp_path):
    text = (FORMAT_3 / "faces.toml").read_text("utf-8").replace("critical_damage = true", "")
    older = written(tmp_path, text.replace("format = 3", "format = 2"))
    assert load(older).results["p_down"] == pytest.approx(0.458430716965)


def test_saved_faces_replay_as_they_were_rolled():
    roll = load(FORMAT_3 / "faces.toml").roll
    left = [step.text for step in roll if step.text.startswith("They are at")]
    assert left == ["They are at 27 HP.", "They are at 18 HP.", "They are at −6 HP."]


@pytest.mark.parametrize("question", ["red-scene", "d100-scene"])
def test_a_long_format_2_scene_replays_as_it_was_played(question):
    scene = load(FORMAT_2 / "played" / f"{question}.toml")
    expected = json.loads((FORMAT_2 / "played" / "expected.json").read_text("utf-8"))[question]
    found = {"sentence": scene.sentence, "results": scene.results, "rows": scene.table.rows}
    assert found | {"lines": len(scene.steps)} == expected
