"""Solve finds what lies between its strides, and claims no more than it tried."""

import pytest

from rules_lib import ask, question, solve


def test_a_goal_that_no_whole_speed_meets():
    goals = [{"result": "mph", "at_least": 62}, {"result": "mph", "at_most": 62.1}]
    found = solve(ask("speed-band", speed=110), "speed", goals=goals, among="90..110")
    assert found.ranges == [pytest.approx((62 * 1.609344, 62.1 * 1.609344), abs=0.001)]


def test_a_peak_between_two_strides():
    @question
    def sweet_spot(dice, speed: int = 10):
        return {"clean": dice.roll("d1000") > abs(speed - 777)}

    assert solve(ask(sweet_spot), "speed", at_least=0.998).ranges == [(775, 779)]


def test_a_window_that_nothing_around_it_hints_at():
    @question
    def gate(dice, speed: int = 10):
        return {"through": 170 <= speed <= 180 and dice.roll("d6") > 1}

    assert solve(ask(gate), "speed", at_least=0.5).ranges == [(170, 180)]


def test_only_a_search_with_no_gaps_says_that_no_value_will_do():
    jump = ask("maneuvers", vehicle="roadbike", ref=7, skill=5, maneuvers=["jump"])
    words = "No value of “Driving or piloting skill” from 0 to 3 makes"
    assert solve(jump, "skill", at_least=1, among="0..3").sentence.startswith(words)
    wall = ask("ram", vehicle="roadbike", target="cover", target_hp=37)
    assert solve(wall, "sp", at_least=0.1).sentence.startswith("No value of “Its SP")
    hopeless = solve(wall, "hp", at_least=0.1).sentence
    assert hopeless.startswith("None of the values tried") and "another might" in hopeless


def test_the_sentence_gives_a_skills_own_range():
    jump = ask("maneuvers", vehicle="roadbike", ref=7, skill=5, maneuvers=["jump"])
    sentence = solve(jump, "skill", at_least=0.9).sentence
    assert "Tried every value from 0 to 10, and " in sentence and "1,000" not in sentence
