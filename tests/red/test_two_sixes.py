"""Two sixes against a person. Expected odds come from every face of every die."""

from collections import Counter
from functools import cache
from itertools import product

import pytest

from rules_lib import InputError, SeededDice, Table, ask, question, red
from rules_lib._workbook.scenes.red.pursuit import KeyedDice
from rules_lib.dice.counting import pools
from rules_lib.dice.throws import Throw

D10 = Counter(a + {1: -b, 10: b}.get(a, 0) for a, b in product(range(1, 11), repeat=2))
RIFLE = red.Attack("assault-rifle", 12, range_m=20)
CASE = {"weapon": "assault-rifle", "base": 12, "range_m": 20, "hp": 40, "sp": 11}


@cache
def every_throw(d6):
    return Counter((sum(f), f.count(6) > 1) for f in product(range(1, 7), repeat=d6))


def drops(d6, base, dv, hp, sp, shots, *, extra=5, most=1, window=0, blast=False, dodge=None):
    @cache
    def chance(left, sp, window, shots):
        if left < 1 or not shots:
            return float(left < 1)
        dvs = {dv: 100}
        if dodge and not window:
            dvs = {dodge - 2 * (left < hp / 2) + roll: ways for roll, ways in D10.items()}
        margins = Counter()
        for (roll, a), (needed, b) in product(D10.items(), dvs.items()):
            margins[min(max(base + roll - needed, 0), most)] += a * b / 10_000
        total = margins.pop(0, 0) * chance(left, sp, window, shots - 1)
        for (times, p), ((pips, pair), ways) in product(margins.items(), every_throw(d6).items()):
            damage = pips * times
            if window and not (blast and damage >= window):
                after = left, sp, max(window - damage, 0)
            else:
                worn = max(sp - 1 - blast, 0) if damage > sp else sp
                after = left - max(damage - sp, 0) - extra * pair, worn, 0
            total += p * ways / 6**d6 * chance(*after, shots - 1)
        return total

    return chance(hp, sp, window, shots)


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({}, lambda: drops(5, 12, 15, 40, 11, 6)),
        ({"rulings": {"critical_damage": False}}, lambda: drops(5, 12, 15, 40, 11, 6, extra=0)),
        ({"weapon": "smg", "hp": 5, "sp": 12}, lambda: drops(2, 12, 15, 5, 12, 6)),
        ({"autofire": True}, lambda: drops(2, 12, 17, 40, 11, 6, most=4)),
        ({"glass": "bulletproof"}, lambda: drops(5, 12, 15, 40, 11, 6, window=15)),
        ({"dodge_base": 10}, lambda: drops(5, 12, 15, 40, 11, 6, dodge=10)),
        (
            {"weapon": "grenade-launcher", "glass": "double-bulletproof"},
            lambda: drops(6, 12, 15, 40, 11, 6, window=30, blast=True),
        ),
    ],
    ids=["rifle", "ruled out", "nothing else gets through", "burst", "window", "dodge", "blast"],
)
def test_the_chance_that_they_drop(case, expected):
    found = ask("shoot-occupant", **CASE | case, turns=6).results["p_down"]
    assert found == pytest.approx(expected(), abs=1e-12)


@pytest.mark.parametrize(
    ("attack", "target", "damage", "lost", "sp"),
    [
        (RIFLE, {"sp": 11}, [6, 6, 3, 2, 2], 8 + 5, 10),
        (RIFLE, {"sp": 11}, [2, 6, 6, 6, 6], 15 + 5, 10),
        (RIFLE, {"sp": 11}, [6, 5, 4, 2, 2], 8, 10),
        (RIFLE, {"sp": 19}, [6, 6, 3, 2, 2], 5, 19),
        (RIFLE, {"window_hp": 15}, [6, 6, 3, 2, 2], 0, 0),
        (red.Attack("smg", 20, autofire=True), {}, [6, 6], 12 * 3 + 5, 0),
        (red.Attack("grenade-launcher", 12), {"window_hp": 15}, [6, 6, 1, 1, 1, 1], 16 + 5, 0),
        (red.Attack("grenade-launcher", 12), {"window_hp": 30}, [6, 6, 1, 1, 1, 1], 0, 0),
    ],
)
def test_one_shot(attack, target, damage, lost, sp):
    shot = red.roll_shot(attack, red.Exposure(**target), dice=[7, damage])
    assert (shot.hp_lost, shot.after.sp) == (lost, sp)


def test_two_sixes_add_nothing_to_a_vehicle_or_a_ram():
    assert red.roll_attack(RIFLE, 50, dice=[7, [6, 6, 3, 2, 2]]).hp == 50 - 19
    ram = red.roll_ram(red.Ram("pedestrian", 40, 50), dice=[[6, 6, 1, 1, 1, 1]])
    assert ram.crash.target_damage == 16 + 5  # That 5 is Whiplash.


@pytest.mark.parametrize("d6", range(1, 7))
def test_a_bare_total_has_two_sixes_only_if_it_must_and_says_where_that_is_open(d6):
    gun = red.Attack({"name": "Gun", "d6": d6, "dvs": [10]}, 12)
    for total in range(d6, 6 * d6 + 1):
        readings = {pair for pips, pair in every_throw(d6) if pips == total}
        shot = red.roll_shot(gun, dice=[7, total])
        assert shot.hp_lost == total + 5 * (readings == {True})
        assert ("is read as" in repr(shot)) == (len(readings) == 2)
        if len(readings) == 2:
            assert red.roll_shot(gun, dice=[7, shot.steps[-1].other.faces]).hp_lost == total + 5


@pytest.mark.parametrize(
    "faces", [[6, 6, 3], [7, 6, 3, 2, 2], [6, 6, 3, 2, 2, 1], [6, 0, 3, 2, 2], [], [[6]], ["six"]]
)
def test_impossible_faces_are_refused(faces):
    with pytest.raises(InputError, match=r"^dice: .*faces"):
        ask("shoot-occupant", **CASE, turns=1, dice=[7, faces])


def keyed():
    dice = KeyedDice()
    dice.turn_to(1, 2, 3)
    return dice


@pytest.mark.parametrize(
    ("dice", "released"),
    [(SeededDice(7), [12, 12, 11, 19, 16, 14]), (keyed(), [16, 13, 16, 15, 19, 24])],
)
def test_faces_add_up_to_the_totals_that_the_same_seed_has_always_rolled(dice, released):
    assert [sum(dice.pool(Throw(5, 6), "")) for _ in released] == released


def test_every_pool_has_its_share_of_the_ways():
    every = Counter(tuple(sorted(f, reverse=True)) for f in product(range(1, 7), repeat=4))
    assert pools(Throw(4, 6)) == every


def test_a_pursuit_counts_them_and_its_fights_keep_the_faces():
    # An SMG never gets through SP 12, so only two sixes can drop her.
    vehicles = [
        {"name": "Bike", "vehicle": "roadbike", "driver": "Bo", "position_m": 10, "plan": "hold"},
        {"name": "Van", "vehicle": "compact-groundcar", "driver": "Ana", "plan": "hold"},
    ]
    people = [
        {"name": "Bo", "aboard": "Bike", "ref": 6, "skill": 6, "hp": 5, "sp": 12},
        {"name": "Ana", "aboard": "Van", "ref": 6, "skill": 6, "weapon": "smg", "base": 10}
        | {"aims_at": "driver"},
    ]
    case = {"vehicles": vehicles, "people": people, "rounds": 10, "fights": 600}
    answer = ask("red-encounter", **case)
    caught = answer.results["p_caught"]
    assert caught == pytest.approx(drops(2, 10, 13, 5, 12, 10), abs=1.5 * caught.margin)
    fight = answer.fight(answer.working.fights["The quarry is caught"])
    assert "6+6 has two sixes. Bo loses 5" in repr(fight.steps)
    without = ask("red-encounter", **case | {"fights": 50}, rulings={"critical_damage": False})
    assert without.results["p_caught"] == 0


def test_a_designers_rule_that_shoots_twice_has_exact_odds():
    @question
    def two_shots(dice, rules):
        target, lost = red.Exposure(sp=11), 0
        for _ in range(2):
            shot = red.roll_shot(RIFLE, target, dice=dice, rules=rules)
            target, lost = shot.after, lost + shot.hp_lost
        return {"down": lost >= 20}

    plain = Table().with_rulings({"criticals": False})  # Fewer paths, and the same 70% to hit.
    answer = ask(two_shots, table=plain, dice=[7, [6, 6, 3, 2, 2], 7, 19])
    assert answer.exact
    assert answer.results["p_down"] == pytest.approx(drops(5, 12, 15, 20, 11, 2), abs=1e-12)
    assert "shows 6+6+3+2+2" in repr(answer.roll)
    assert "Down: yes" in repr(answer.roll)


def test_a_mistake_in_a_designers_rule_is_shown_with_the_faces_that_led_to_it():
    @question
    def unlucky(dice):
        return {"share": 1 / (18 - sum(dice.pool("3d6")))}

    with pytest.raises(InputError, match=r"3d6 shows 6\+6\+6"):
        ask(unlucky)
