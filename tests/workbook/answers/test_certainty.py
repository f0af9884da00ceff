"""Only certainty is 100%, and only the impossible is 0%."""

import re

import pytest

from rules_lib import ask, compare, solve, sweep

SHOTS = {"weapon": "heavy-pistol", "base": 16, "range_m": 10}
RIFLE = {"vehicle": "roadbike", "weapon": "assault-rifle", "range_m": 20}
GLIDE = {"aircraft": "fixed-wing", "listed_speed": 7, "current": 7, "altitude_m": 3000}
NEARLY = [
    ("shoot-occupant", {**SHOTS, "turns": 8}, "p_struck"),
    ("shoot-occupant", {**SHOTS, "turns": 1000, "glass": "bulletproof"}, "p_struck"),
    ("shooting", {**RIFLE, "base": 13, "turns": 1000}, "p_wrecked"),
    ("shooting", {**RIFLE, "base": 0, "hp": 10_000, "turns": 400}, "p_wrecked"),
    ("weak-spot-map", {**RIFLE, "base": 20, "turns": 500}, "p_unaimed"),
    ("rams-survived", {"vehicle": "av-4", "hp": 1000, "rams": 160}, "p_running"),
    ("driving", {"ref": 1, "skill": 0, "turns": 1000}, "p_keep_control"),
    ("descent", {**GLIDE, "test_target": 120, "attempts": 60}, "p_recovered"),
]


@pytest.mark.parametrize(("question", "inputs", "result"), NEARLY)
def test_what_can_go_either_way_is_never_certain(question, inputs, result):
    answer = ask(question, **inputs)
    assert 0 < answer.results[result] < 1
    assert not re.search(r"\b(100|0)%", answer.sentence)
    again = {"dodge_dv": [13]}
    assert re.search("always (over 99.9|under 0.0001)%", sweep(answer, again, result).sentence)
    for goal in ({"at_least": 1}, {"at_most": 0}):
        assert solve(answer, "dodge_dv", result, among=[13], **goal).values == []


def test_what_is_certain_says_so():
    sledge = {"weapon": "very-heavy-melee", "base": 0, "moving": False}
    swings = ask("shooting", vehicle="roadbike", **sledge, turns=1)
    # Each blow deals 4 to 24 of the 35 HP.
    assert solve(swings, "turns", "p_wrecked", at_least=1).values[0] == 9
    assert solve(swings, "turns", "p_wrecked", at_most=0).values == [1]


def test_a_comparisons_running_totals_end_in_certainty():
    ram = ask("ram", vehicle="roadbike", target="cover", target_hp=25, house_rules={"ram_dice": 7})
    for mode, end in (("at-least", 0), ("at-most", -1)):
        heights = list(compare(ram, ram, mode).figure().data[0].y)
        assert (heights[end], heights.count(1)) == (1, 1)


def test_solve_repeats_its_goal_to_the_last_digit():
    answer = ask("shooting", **RIFLE, base=13, turns=1)
    assert "at least 99.99%" in solve(answer, "turns", "p_wrecked", at_least=0.9999).sentence
