"""The public functions, called directly, against values worked out from the rules' text."""

import inspect
import pkgutil
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from rules_lib import InputError, SeededDice, Table, red

RIFLE = red.Attack("assault-rifle", 13, range_m=20)


def ruled(**rulings):
    return Table().with_rulings(rulings).rules


@pytest.mark.parametrize("name", red.__all__)
def test_an_export_is_documented(name):
    assert name not in {module.name for module in pkgutil.iter_modules(red.__path__)}
    assert f"`{name}`" in (Path(__file__).parents[2] / "docs" / "red.md").read_text("utf-8")
    function = inspect.unwrap(getattr(red, name))
    if inspect.isfunction(function):
        assert re.search(r"written|core|assumed", function.__doc__)
        parameters = inspect.signature(function).parameters
        if "rules" in parameters:
            assert list(parameters)[-1] == "rules"
            assert parameters["rules"].default is red.DEFAULT


def test_importing_it_loads_no_arithmetic():
    code = "import sys, rules_lib.red; sys.exit(bool({'numpy', 'icepool'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_check():
    assert not red.roll_check(12, 17, dice=[5]).passed
    assert red.roll_check(12, 17, dice=[5], rules=ruled(ties="meet")).passed
    assert red.roll_check(5, 17, dice=[10, 3]).total == 18
    assert red.roll_check(5, 17, dice=SeededDice(4)) == red.roll_check(5, 17, dice=SeededDice(4))


def test_who_checks_and_against_what():
    assert [red.driving_dv(5, skill) for skill in (4, 5)] == [10, None]
    assert [red.driving_dv(9, 9, name) for name in red.MANEUVERS] == [13] * 4 + [17] * 3
    assert red.roll_driving(red.Driver(5, 5, -4), dice=[]) is None
    assert red.roll_driving(red.Driver(5, 4, -2), dice=[3]).total == 10
    # Base 9 fails DV 10 only on a natural 1.
    assert red.control_chance(red.Driver(5, 4)) == Fraction(9, 10)
    assert red.control_chance(red.Driver(5, 5, -4)) == 1


@pytest.mark.parametrize("name", red.MANEUVERS)
def test_each_maneuver_reads_its_own_number(name):
    rules = Table().with_house_rules({f"{name} dv": 30}).rules
    assert [other for other in red.MANEUVERS if red.maneuver_dv(other, rules) == 30] == [name]


def test_a_getaway():
    plan = red.plan_getaway(20, ref=5, skill=5)
    assert [plan.metres_by(turn) for turn in (1, 2, 3)] == [0, 40, 80]
    assert [plan.turn_to_reach(metres) for metres in (80, 81)] == [3, 4]
    assert red.plan_getaway(20, 5, 4).first_moving_turn == 3
    assert red.plan_getaway(20, 5, 4, "running").first_moving_turn == 1
    assert not red.drives_as_it_starts(5, 5, ruled(drive_on_start=False))


def test_hands():
    assert (red.free_hands(), red.free_hands(jacked_in=True)) == (1, 2)
    assert red.lets_go("shotgun")
    assert not red.lets_go("heavy-smg")
    assert not red.lets_go("shotgun", jacked_in=True)
    assert not red.lets_go("shotgun", rules=ruled(two_hands=False))


def test_the_queue():
    people = [red.Entrant("Ana", 6), red.Entrant("Bo", 6), red.Entrant("Cy", 2, driving=True)]
    assert red.roll_queue(people, dice=[5, 5, 2, 3, 4]).order == [2, 1, 0]
    assert red.place_odds(people)[0] == pytest.approx([0, 0.5, 0.5])
    with pytest.raises(InputError, match="Bo's Initiative, again after a tie"):
        red.roll_queue(people, dice=[5, 5, 2, 3])


def test_a_ram():
    guard = red.Ram("Pedestrian", 30, hp=50, target_sp=7, dodge_base=8)
    crash = red.roll_ram(guard, dice=[5, 22]).crash
    assert (crash.target_damage, crash.to_rammer.hp_lost, crash.keeps_going) == (20, 22, True)
    assert red.roll_ram(guard, dice=[6]).crash is None
    assert red.roll_dodge(8, dice=[6]).passed
    assert red.ram_odds(guard).dodged == Fraction(1, 2)
    assert red.ram_odds(red.Ram("cover", 36, hp=50)).keeps_going == Fraction(1, 6**6)
    assert [red.can_be_rammed(hp) for hp in (0, 1)] == [False, True]


def test_whiplash():
    assert red.who_gets_whiplash("cover") == (True, False)
    assert red.who_gets_whiplash("vehicle", plow_first=True) == (False, True)
    assert (red.whiplash_damage(), red.whiplash_damage(has_whiplash=True)) == (5, 0)


def test_rams_in_a_row():
    assert red.running_by_ram(7, rams=2) == pytest.approx([6.0**-6, 0])
    assert red.running_by_ram(1, rams=2, plow_first=True) == [1, 1]


def test_an_attack_on_a_vehicle():
    swing = red.Attack("very-heavy-melee", 0, weak_spot=True, moving=False)
    blow = red.attack_blow(swing, 14, sp=13)
    assert (blow.hp_lost, blow.sp_after) == ((14 - 7) * 2, 12)
    assert red.hit_chance(swing) == 1
    assert red.roll_attack(RIFLE, 50, 13, dice=[3, 20])[:2] == (43, 12)
    # 13 beats DV 15 on a 3 or more, and 5d6 averages 17.5.
    assert red.mean_damage(RIFLE) == Fraction(8, 10) * Fraction(35, 2)
    assert red.wrecked_by_turn(RIFLE, hp=5, turns=2) == pytest.approx([0.8, 0.96])


def test_a_shot_at_someone_inside():
    shot = red.roll_shot(RIFLE, red.Exposure(window_hp=15), dice=[3, 20])
    assert (shot.after.window_hp, shot.hp_lost) == (0, 0)
    assert red.roll_shot(RIFLE, red.Exposure(sp=7), dice=[3, 20]).hp_lost == 13
    assert red.person_hit_chance(RIFLE, 13, ruled(criticals=False)) == Fraction(45, 100)
    assert red.struck_by_turn(RIFLE, turns=2) == pytest.approx([0.8, 0.96])
    assert [red.can_dodge_shots(ref) for ref in (7, 8)] == [False, True]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: red.Attack("rifle", 10), "weapon: there is no weapon 'rifle'"),
        (lambda: red.Attack("smg", 10, range_m=-1), "range_m: "),
        (lambda: red.Attack("rocket-launcher", 10, weak_spot=True), "weak_spot: "),
        (lambda: red.attack_blow(RIFLE, 10, sp=-1), "sp: -1 is not allowed"),
        (lambda: red.check_chance(10.5, 13), "base: 10.5 is not allowed"),
        (lambda: red.driving_dv(5, 5, "swirve"), "Did you mean swerve"),
        (lambda: red.place_odds([]), "people: is empty"),
        (lambda: red.plan_getaway(0, 5, 5), "move: "),
        (lambda: red.plan_getaway(20, 5, 5, "parked"), "start: "),
        (lambda: red.Ram("wall", 20, 50), "target: "),
        (lambda: red.Ram("cover", 0, 50), "it isn't a ram"),
        (lambda: red.Ram("cover", 20, 0), "hp: 0 is not allowed"),
        (lambda: red.Ram("vehicle", 20, 50, dodge_base=8), "only a pedestrian"),
        (lambda: red.roll_check(5, 13, dice=[11]), "can't be 11"),
        (lambda: red.roll_shot(red.Attack("heavy-melee", 10), dice=[5]), "weapon: "),
        (lambda: red.running_by_ram(50, rams=0), "rams: "),
        (lambda: red.wrecked_by_turn(RIFLE, hp=0), "hp: "),
    ],
)
def test_a_wrong_argument_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
