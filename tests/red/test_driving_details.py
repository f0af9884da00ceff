"""The edges of the driving, ramming and Initiative rules, and what they ask for and cite."""

import pytest

from rules_lib import InputError, Table, red
from rules_lib.dice.typed import TypedDice
from rules_lib.red.boarding import in_reach
from rules_lib.red.driving import drive_until_lost

SEPARATE = Table().with_rulings({"ram_rolls": "separate"}).rules


def test_reach_is_two_metres():
    assert [in_reach(2), in_reach(3)] == [True, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: red.driving_dv(5.5, 5), "ref: 5.5"),
        (lambda: red.place_odds([red.Entrant("Ana", 5.5)]), "ref: 5.5"),
        (lambda: red.roll_queue([red.Entrant("Ana", 5)], dice=[]), "Ana's Initiative: "),
        (lambda: drive_until_lost(red.Driver(5, 4), ["jump"], TypedDice([])), "for the jump"),
        (lambda: drive_until_lost(red.Driver(5, 4), [None] * 2, TypedDice([9])), "for turn 2"),
        (lambda: red.roll_ram(red.Ram("vehicle", 9, 9), dice=[], rules=SEPARATE), "other vehicle"),
    ],
)
def test_what_is_asked_for(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_tied_drivers_go_to_the_front_once():
    drivers = [red.Entrant(name, 5, driving=True) for name in ("Ana", "Bo")]
    steps = red.roll_queue(drivers, dice=[4, 4, 2, 3]).steps
    assert [each.text for each in steps[2:]] == [
        "Ana and Bo tie, and roll again.",
        "Ana rolls 5 + 2 = 7.",
        "Bo rolls 5 + 3 = 8.",
        "The queue is Bo then Ana.",
    ]


@pytest.mark.parametrize(
    ("dice", "cited"), [([6], ["R12"]), ([10, 2], ["R12", "criticals"]), ([5, 20], ["R12", "ties"])]
)
def test_a_check_cites_only_what_came_up(dice, cited):
    dodge = red.roll_ram(red.Ram("pedestrian", 30, 50, dodge_base=8), dice=dice).steps[0]
    assert [rule.id for rule in dodge.rules] == cited


def test_a_pedestrian_who_is_down_can_still_be_hit():
    assert red.resolve_crash(red.Ram("pedestrian", 0, 50), 20, 20).target_damage == 25


@pytest.mark.parametrize(("target", "sp_after"), [("vehicle", 7), ("pedestrian", 6)])
def test_only_vehicles_are_spared_wear_by_the_ruling(target, sp_after):
    rules = Table().with_rulings({"vehicle_ablation": False}).rules
    crash = red.resolve_crash(red.Ram(target, 30, 50, target_sp=7, sp=13), 20, 20, rules)
    assert (crash.to_target.sp_after, crash.to_rammer.sp_after) == (sp_after, 13)


def test_a_plow_needs_no_roll_of_its_own():
    ram = red.Ram("cover", 20, 50, plow_first=True)
    assert red.roll_ram(ram, dice=[20], rules=SEPARATE).crash.keeps_going
