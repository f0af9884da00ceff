"""The public functions, called as a designer would, against values worked out from the text."""

import inspect
import pkgutil
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest

from rules_lib import InputError, SeededDice, Table, d100

FUNCTIONS = [name for name in d100.__all__ if inspect.isfunction(getattr(d100, name))]
GLIDE = d100.descend("glide", listed=4, current=4)


def ruled(**rulings):
    return Table().with_rulings(rulings).rules


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_states_its_origin_and_has_default_rules(name):
    function = getattr(d100, name)
    assert re.search(r"\bwritten\b|\(assumed", function.__doc__)
    parameters = inspect.signature(function).parameters
    if "rules" in parameters:
        assert list(parameters)[-1] == "rules"
        assert parameters["rules"].default is d100.DEFAULT


def test_no_name_hides_a_module():
    assert not set(d100.__all__) & {module.name for module in pkgutil.iter_modules(d100.__path__)}


def test_the_rules_load_nothing_heavy():
    heavy = "{'numpy', 'icepool', 'rules_lib._workbook', 'rules_lib.red'}"
    check = f"import sys, rules_lib.d100; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_before_the_dice():
    assert d100.needs_test(True, True) and not d100.needs_test(True, False)
    assert d100.operating_skill("Walker") == "Piloting"
    assert d100.handling_applies("balance") and not d100.handling_applies("repairs")
    assert d100.target_number(20, 15, 20, modifier=-60) == -5


def test_a_test_with_typed_dice():
    # 23 under the Target is 3 Hits, and a 9 holds two full fours.
    assert d100.roll_test(55, 4, dice=[32, 9]).hits == 5
    assert d100.roll_test(55, dice=[32]).hits == 3
    assert str(d100.roll_test(55, 5, dice=[56, 12])) == "56 against a Target of 55: a failure."
    assert d100.roll_test(55, 1, dice=[55, 4, 4], rules=ruled(bonus_rerolls=1)).hits == 3
    assert d100.roll_test(55, 4, dice=SeededDice(7)) == d100.roll_test(55, 4, dice=SeededDice(7))


def test_the_odds_of_hits():
    ways = Counter(
        1 + (55 - roll) // 10 + face // 4 if roll <= 55 else 0
        for roll in range(1, 101)
        for face in range(1, 9)
    )
    d100.hits_odds(55, 3).clear()  # A caller's changes must not reach the next caller.
    assert d100.hits_odds(55, 3) == {hits: Fraction(n, 800) for hits, n in ways.items()}
    assert d100.mean_hits(55) == Fraction(180, 100)
    assert [d100.success_chance(target) for target in (0, 55, 120)] == [0, Fraction(55, 100), 1]


def test_speeds():
    assert [d100.band_of(kmh) for kmh in (0, 20, 20.5, 21, 1200)] == [0, 1, 2, 2, 8]
    assert d100.kmh_from_mph(100) == Fraction("160.9344")
    assert d100.speed_run(0, 8, listed=5, acceleration=2) == [0, 2, 4, 5]
    assert d100.change_speed(5, 0, listed=5, acceleration=1, rules=ruled(braking=3)) == 2
    assert d100.metres_in_round(3) == (85, Fraction(500, 3))
    assert str(d100.travel_minutes(102, 3)) == "61.2 to 120"


def test_conditions():
    fog = d100.Condition(name="Fog", problem="sight", modifier=-20)
    night = {"name": "Night", "problem": "Sight", "modifier": -10}
    mud = {"name": "Mud", "problem": "grip", "modifier": -15}
    assert d100.stack_conditions([fog, night, mud]).modifier == -35
    low = {"name": "Low-slung", "problem": "grip", "impassable": True}
    assert d100.stack_conditions([fog, mud], [low]).blocked_by == ["Mud"]


def test_crew():
    manned = d100.manning(d100.usual_positions(2), ["operator", "operator", "passenger", None])
    assert manned == ([True, False, False, False], ["navigator"])
    assert d100.system_at("passenger") is None


def test_losing_control():
    assert d100.is_uncontrolled(0, "absent", airborne=True)
    assert not d100.is_uncontrolled(0, "absent")
    bands, metres = d100.coast_to_stop(2)
    assert bands == [2, 1, 0]
    assert metres[-1] == (Fraction(22 * 60, 36), Fraction(70 * 60, 36))
    assert d100.descent_kind("rotorcraft", can_autorotate=False) == "uncontrolled"
    assert d100.descend("glide", listed=7, current=3).bands == [3, 4, 5]


def test_height_and_recovery():
    drift = d100.descend("drift", listed=2, current=2)
    assert d100.height_after(drift, 40, rounds=2) == 4
    assert [d100.impact_round(drift, metres) for metres in (36, 36.1)] == [2, 3]
    rounds = d100.attempt_rounds(first=1, attempts=5, impact=3)
    tries = d100.regain_control(45, [4, 3], rounds, dice=[26, 30, 1])
    assert tries == [(1, 4, 25, 26, False), (2, 3, 30, 30, True)]
    assert d100.recovery_chance(45, [4, 3], rounds) == 1 - Fraction(75 * 70 * 70, 100**3)


@pytest.mark.parametrize(
    ("state", "change", "band"),
    [
        ({}, "brakes", 4),
        ({"changed_speed": True}, "holds", 6),
        ({"uncontrolled": True}, "coasts", 5),
        ({"descent": d100.descend("glide", 3, 6), "altitude_m": 900}, "descends", 5),
    ],
)
def test_a_rounds_end(state, change, band):
    end = d100.end_round(6, listed=3, acceleration=2, **state)
    assert (end.change, end.band) == (change, band)
    assert end.metres == (Fraction(301 * 60, 36), Fraction(500 * 60, 36))


def test_a_fall_gains_no_ground():
    end = d100.end_round(3, 4, 1, descent=d100.descend("uncontrolled", 4, 3), altitude_m=200)
    assert end == ("descends", 4, (0, 0), 200 - Fraction("4.9") * 36)


@pytest.mark.parametrize(
    ("function", "arguments", "field"),
    [
        (d100.handling_die, [0], "handling"),
        (d100.hits_odds, [55, 0], "handling"),
        (d100.success_chance, [55.5], "target"),
        (d100.target_number, [20, "high", 20], "instinct"),
        (d100.resolve_test, [55, 0], "roll"),
        (d100.resolve_test, [55, 5, [13]], "faces"),
        (d100.needs_test, [False, "perhaps"], "consequences"),
        (d100.operating_skill, ["sledge"], "vehicle_type"),
        (d100.limits, [-1], "band"),
        (d100.band_of, [-5], "kmh"),
        (d100.band_of, [float("nan")], "kmh"),
        (d100.travel_minutes, [10, 0], "band"),
        (d100.speed_run, [0, 3, 5, 0], "acceleration"),
        (d100.band_after, [[3, 2], -1], "rounds"),
        (d100.stack_conditions, [[{"name": "Fog", "problem": "sight"}]], "conditions.0.modifier"),
        (d100.manning, [["pilot"], []], "required"),
        (d100.is_uncontrolled, [0, "in control?"], "operator"),
        (d100.descent_kind, ["plane"], "aircraft"),
        (d100.descend, ["glide", 9, 3], "listed"),
        (d100.impact_round, [GLIDE, -1], "altitude_m"),
        (d100.recovery_chance, [45, [4, 3], [0]], "rounds"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(function, arguments, field):
    with pytest.raises(InputError) as refusal:
        function(*arguments)
    assert refusal.value.field == field
