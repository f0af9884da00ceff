"""Tied Initiative, explosives, bursts and hands on the wheel, with values worked out apart."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import groupby, permutations, product
from math import prod

import pytest

from rules_lib import InputError, Workbook, ask

CAR = {"vehicle": "compact-groundcar"}
D10 = Counter(
    first + {1: -second, 10: second}.get(first, 0)
    for first, second in product(range(1, 11), repeat=2)
)


@cache
def chance_of_order(refs):
    """That people with these REFs end up in just this order, when those who tie roll again."""
    if len(refs) == 1:
        return Fraction(1)
    settled, all_tied = Fraction(0), Fraction(0)
    for rolls in product(D10, repeat=len(refs)):
        totals = [ref + roll for ref, roll in zip(refs, rolls, strict=True)]
        if totals == sorted(totals, reverse=True):
            p = Fraction(prod(D10[roll] for roll in rolls), 100 ** len(refs))
            if totals[0] == totals[-1]:
                all_tied += p
            else:
                ties = groupby(zip(totals, refs, strict=True), lambda pair: pair[0])
                settled += p * prod(chance_of_order(tuple(r for _, r in tie)) for _, tie in ties)
    return settled / (1 - all_tied)


def queue(*refs, **more):
    return ask(
        "initiative", people=[{"name": f"P{n}", "ref": r} for n, r in enumerate(refs)], **more
    )


@pytest.mark.parametrize("refs", [(6, 6), (5, 9), (7, 8, 6), (6, 6, 7), (4, 4, 4)])
def test_every_place_in_the_queue(refs):
    expected = [[0.0] * len(refs) for _ in refs]
    for order in permutations(range(len(refs))):
        for place, who in enumerate(order):
            expected[who][place] += chance_of_order(tuple(refs[n] for n in order))
    places = queue(*refs).table.frame().set_index("Who").to_numpy().tolist()
    for got, wanted in zip(places, expected, strict=True):
        assert got == pytest.approx(wanted, abs=1e-13)


def test_a_crowd_of_equals_shares_every_place_equally():
    places = queue(*[6] * 20).table.frame().set_index("Who").to_numpy()
    assert abs(places - 1 / 20).max() < 1e-13


def test_each_place_in_a_mixed_crowd_is_held_by_exactly_one():
    places = queue(*[2, 3, 4, 5, 6, 7, 8] * 2).table.frame().set_index("Who")
    assert places.sum().tolist() == pytest.approx([1] * 14, abs=1e-12)


def test_a_tie_is_rolled_again_and_is_core():
    answer = queue(6, 6, 9, dice=[5, 5, 4, 3, 3, 2, 7])
    assert answer.roll.steps[-1].text == "The queue is P2, P1 then P0."
    assert "Tied Initiative (core)" in repr(answer)
    assert "Tied Initiative (house rule)" in repr(
        queue(6, 6, rulings={"initiative_ties": "listed"})
    )


@pytest.mark.parametrize(
    ("blast", "rolled", "told"),
    [
        ("full", 28, "occupant takes 28"),
        ("full", 15, "occupant takes 15"),
        ("full", 14, "It has 1 HP left"),
        ("rest", 28, "occupant takes 13"),
    ],
)
def test_a_blast_through_a_window(blast, rolled, told):
    rocket = {"weapon": "rocket-launcher", "base": 20, "turns": 1, "glass": "bulletproof"}
    answer = ask("shoot-occupant", **rocket, rulings={"blast": blast}, dice=[5, rolled])
    assert told in repr(answer.roll)


@pytest.mark.parametrize(
    ("attack", "sp", "told"),
    [
        ({"weapon": "grenade-launcher"}, 13, "7 damage (20 − 13 armor), and SP drops to 11"),
        ({"weapon": "grenade-launcher", "armor_piercing": False}, 13, "drops to 12"),
        ({"weapon": "assault-rifle"}, 13, "drops to 12"),
        ({"weapon": "assault-rifle", "armor_piercing": True}, 13, "drops to 11"),
        ({"weapon": "rocket-launcher"}, 1, "drops to 0"),
    ],
)
def test_armor_piercing(attack, sp, told):
    assert told in repr(
        ask("shooting", **CAR, **attack, sp=sp, base=20, turns=1, dice=[5, 20]).roll
    )


def test_an_smg_burst_can_hurt_an_armored_chassis():
    # DV 17. A 7 gives × 2, which needs 7 or more on 2d6. An 8 or better gives × 3, and needs 5.
    through = 0.1 * 21 / 36 + 0.3 * 30 / 36
    case = {**CAR, "hp": 1, "sp": 13, "weapon": "smg", "base": 12, "range_m": 10, "turns": 1}
    assert ask("shooting", **case, autofire=True).results["p_wrecked"] == pytest.approx(through)
    assert ask("shooting", **case).results["p_wrecked"] == 0
    del case["weapon"]
    bursts = ask("weapons-compared", **case, autofire=True).table.frame().set_index("Weapon")
    assert bursts["Wrecked within 1 turn"]["SMG on autofire"] == pytest.approx(through)


@pytest.mark.parametrize(
    ("weapon", "dvs", "most"),
    [
        ("smg", [20, 17, 20, 25, 30], 3),
        ("heavy-smg", [20, 17, 20, 25, 30], 3),
        ("assault-rifle", [22, 20, 17, 20, 25], 4),
    ],
)
def test_the_autofire_table(weapon, dvs, most):
    case = {**CAR, "weapon": weapon, "base": 40, "turns": 1, "autofire": True}
    for metres, dv in zip((6, 12, 25, 50, 100), dvs, strict=True):
        roll = repr(ask("shooting", **case, range_m=metres, dice=[5, 7]).roll)
        assert f"against DV {dv}:" in roll
        assert f"takes {7 * most} damage" in roll
    assert "reaches 100 m" in ask("shooting", **case, range_m=101).sentence


def test_a_burst_counts_its_margin_over_a_dodge():
    case = {"weapon": "smg", "base": 12, "turns": 1, "autofire": True, "dodge_base": 12}
    assert "takes 14 damage" in repr(ask("shoot-occupant", **case, dice=[3, 5, 7]).roll)
    tied = ask("shoot-occupant", **case, dice=[5, 5, 7], rulings={"ties": "meet"})
    assert "takes 7 damage" in repr(tied.roll)
    assert "A burst that ties (assumed)" in repr(tied.roll)


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        ({"weapon": "heavy-pistol", "autofire": True}, "autofire: the Heavy pistol has none"),
        ({"weapon": "smg", "autofire": True, "weak_spot": True}, "autofire: .*can't be aimed"),
        ({"weapon": "heavy-melee", "armor_piercing": True}, "no ammunition"),
    ],
)
def test_an_impossible_attack_is_refused(attack, message):
    with pytest.raises(InputError, match=message):
        ask("shooting", **CAR, **attack, base=10, turns=1)


def cast(**driver):
    return {
        "vehicles": [
            {"name": "Van", **CAR, "driver": "Ana"},
            {"name": "Limo", **CAR, "sp": 13, "position_m": 20},
        ],
        "people": [{"name": "Ana", "aboard": "Van", "ref": 6, "skill": 6, "base": 14} | driver],
    }


BEGIN, END = {"action": "roll-initiative", "dice": [5]}, {"action": "end-turn"}
TWO_HANDED = [
    "shotgun",
    "assault-rifle",
    "sniper-rifle",
    "bow",
    "grenade-launcher",
    "rocket-launcher",
]
ONE_HANDED = ["medium-pistol", "heavy-pistol", "very-heavy-pistol", "smg", "heavy-smg"]


@pytest.mark.parametrize("weapon", TWO_HANDED + ONE_HANDED)
@pytest.mark.parametrize(("plugs", "ruling"), [(False, True), (True, True), (False, False)])
def test_a_two_handed_shot_is_letting_go_and_is_warned_of(weapon, plugs, ruling):
    lets_go = weapon in TWO_HANDED and ruling and not plugs
    lab = Workbook().lab(
        "red-scene",
        **cast(weapon=weapon, plugs=plugs),
        steps=[BEGIN],
        rulings={"two_hands": ruling},
    )
    lab.panel.actions.value = "shoot"
    assert ("will let go of the wheel" in lab.panel.odds.value) == lets_go
    lab.panel.go.click()
    lab.panel.close.click()
    assert ("Van is out of control" in lab.answer.sentence) == lets_go


@pytest.mark.parametrize(("skill", "hp"), [({}, 50 - (7 * 3 - 13)), ({"autofire_base": 13}, 49)])
def test_a_burst_in_a_scene(skill, hp):
    burst = {"action": "shoot", "target": "Limo", "autofire": True, "armor_piercing": True}
    scene = ask("red-scene", **cast(weapon="smg", **skill), steps=[BEGIN, burst | {"dice": [9, 7]}])
    limo = scene.table.frame().set_index("Name").loc["Limo"]
    assert (limo["HP"], limo["SP"]) == (hp, 11)


def test_a_modifier_helps_a_driving_check_but_doesnt_spare_it():
    novice, drive = cast(ref=2, skill=2, modifier=4), {"action": "drive", "metres": 9, "dice": [3]}
    scene = ask("red-scene", **novice, steps=[BEGIN, drive])
    assert "8 + 3 = 11 against DV 10: success" in repr(scene.caveats)
