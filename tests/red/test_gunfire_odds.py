"""The tuned odds of gunfire and rams, beside the engine running each rule as it is played."""

from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rules_lib import red
from rules_lib._engine import hitting_times
from rules_lib._engine.engine import Engine
from rules_lib._engine.exact import chance_of, odds_of
from rules_lib.dice.throws import Throw
from rules_lib.red.occupants import play_shot
from rules_lib.red.odds.shooting import to_hit_odds
from rules_lib.red.odds.wearing_down import wrecked_by_base
from rules_lib.red.ramming import rammer_blow
from rules_lib.red.shooting import play_attack, roll_to_hit

RULES = st.builds(
    red.Rules,
    ties=st.sampled_from(["beat", "meet"]),
    criticals=st.booleans(),
    blast=st.sampled_from(["full", "rest"]),
    critical_damage=st.booleans(),
    vehicle_ablation=st.booleans(),
    ram_armor=st.booleans(),
    ram_dice=st.integers(1, 6),
    weak_spot_penalty=st.integers(-8, 0),
    weak_spot_multiplier=st.integers(1, 3),
)
# Few dice and few HP keep the engine quick, and still reach every branch.
GRENADE = {"name": "Small grenade", "d6": 2, "dvs": [13, 15], "explosive": True}
BASES, RANGES = st.integers(6, 22), st.sampled_from([5, 10, 10, 900])
PIERCING = st.sampled_from([None, True, False])
GUNS = st.one_of(
    st.builds(
        red.Attack,
        st.sampled_from(["medium-pistol", GRENADE]),
        BASES,
        RANGES,
        armor_piercing=PIERCING,
    ),
    st.builds(red.Attack, st.just("smg"), BASES, RANGES, autofire=st.just(True)),
)
ATTACKS = GUNS | st.builds(
    red.Attack,
    st.sampled_from(["heavy-pistol", "medium-melee"]),
    BASES,
    RANGES,
    weak_spot=st.booleans(),
    moving=st.booleans(),
)
HP, SP, TURNS = st.integers(1, 14), st.integers(0, 8), st.integers(1, 3)
DODGES = st.integers(4, 16)
EXPOSURES = st.builds(red.Exposure, st.integers(0, 8), SP, st.none() | DODGES)
# A second d10 on both sides is eight times the paths, and the first test covers it.
PLAIN_CHECKS = RULES.map(lambda rules: rules.model_copy(update={"criticals": False}))
PLAIN = red.Rules(criticals=False)
ONLY_THE_REST = red.Rules(blast="rest", criticals=False)


def some(number):
    return settings(max_examples=number, deadline=None)


def by_turn(rule, **inputs):
    """The chance that `rule`, which returns a turn or 0, has ended by each turn."""
    task = Engine(rule, inputs, lambda turn: turn).odds()
    try:
        while True:
            next(task)
    except StopIteration as end:
        found = end.value
    assert not found.sample, found.why_sampled
    each = (found.weights.get(turn, 0) for turn in range(1, inputs["turns"] + 1))
    return pytest.approx(list(accumulate(each)), abs=1e-12)


def turn_of_the_wreck(dice, attack, hp, sp, turns, rules):
    for turn in range(1, turns + 1):
        for _ in range(attack.per_turn):
            hp, sp = play_attack(attack, hp, sp, dice, rules)[1:3]
            if red.is_down(hp):
                return turn
    return 0


def ram_that_wrecks(dice, hp, sp, turns, plow_first, rules):
    for ram in range(1, turns + 1):
        blow = rammer_blow(dice.roll(Throw(rules.ram_dice, 6), "the ram"), sp, plow_first, rules)
        hp, sp = hp - blow.hp_lost, blow.sp_after
        if red.is_down(hp):
            return ram
    return 0


def turn_of_the_first_hit(dice, attack, target, turns, rules):
    for turn in range(1, turns + 1):
        for _ in range(attack.per_turn):
            target, blow, _ = play_shot(attack, target, dice, rules).landing
            if blow:
                return turn
    return 0


def turn_they_drop(dice, attack, hp, target, turns, rules):
    left, unhurt_dodge = hp, target.dodge_base
    for turn in range(1, turns + 1):
        for _ in range(attack.per_turn):
            target, hp_lost = play_shot(attack, target, dice, rules).landing[::2]
            left -= hp_lost
            if red.is_down(left):
                return turn
            if unhurt_dodge is not None:
                target = target._replace(dodge_base=red.wounded_dodge(unhurt_dodge, left, hp))
    return 0


@some(25)
@given(GUNS, DODGES, RULES)
def test_one_roll_stands_for_all_that_lead_the_dodge_by_as_much(attack, dodge, rules):
    aim = attack.aim(rules)
    played = odds_of(lambda dice: roll_to_hit(aim, dodge, dice, rules).times)
    assert to_hit_odds(aim, dodge, rules) == played
    hits = chance_of(lambda dice: roll_to_hit(aim, dodge, dice, rules).times > 0)
    assert red.person_hit_chance(attack, dodge, rules) == hits


@some(30)
@given(ATTACKS, SP, RULES)
def test_mean_damage(attack, sp, rules):
    played = odds_of(lambda dice: 1000 - play_attack(attack, 1000, sp, dice, rules).hp)
    assert red.mean_damage(attack, sp, rules) == sum(lost * p for lost, p in played.items())


@some(12)
@given(ATTACKS, HP, SP, TURNS, RULES)
def test_wrecks(attack, hp, sp, turns, rules):
    played = by_turn(turn_of_the_wreck, attack=attack, hp=hp, sp=sp, turns=turns, rules=rules)
    assert red.wrecked_by_turn(attack, hp, sp, turns, rules) == played
    (on_the_map,) = wrecked_by_base(replace(attack, base=3), [attack.base], hp, sp, turns, rules)
    assert on_the_map == pytest.approx(played.expected[-1], abs=1e-12)


@some(20)
@given(st.integers(1, 50), SP, TURNS, st.booleans(), RULES)
def test_rams(hp, sp, rams, plow_first, rules):
    played = by_turn(ram_that_wrecks, hp=hp, sp=sp, turns=rams, plow_first=plow_first, rules=rules)
    assert [1 - p for p in red.running_by_ram(hp, sp, rams, plow_first, rules)] == played


@some(12)
@given(GUNS, EXPOSURES, TURNS, PLAIN_CHECKS)
@example(
    red.Attack(GRENADE, 10), red.Exposure(7, 20, 9), 3, red.Rules(blast="rest", criticals=False)
)
def test_first_hits(attack, target, turns, rules):
    played = by_turn(turn_of_the_first_hit, attack=attack, target=target, turns=turns, rules=rules)
    assert red.struck_by_turn(attack, target, turns, rules) == played


@some(8)
@given(GUNS, st.integers(1, 8), EXPOSURES, st.integers(1, 2), PLAIN_CHECKS)
@example(red.Attack(GRENADE, 10), 9, red.Exposure(4, 2, 9), 2, PLAIN)
@example(red.Attack("medium-pistol", 10), 9, red.Exposure(3, 2, 9), 2, PLAIN)
def test_dropping(attack, hp, target, turns, rules):
    played = by_turn(turn_they_drop, attack=attack, hp=hp, target=target, turns=turns, rules=rules)
    assert red.down_by_turn(attack, hp, target, turns, rules) == played


@pytest.mark.parametrize("few_moves", [0, 1_000], ids=["arrays", "lists"])
def test_a_chain_ends_alike_however_it_is_followed(few_moves, monkeypatch):
    monkeypatch.setattr(hitting_times, "FEW_MOVES", few_moves)

    def two_heads(heads):
        return {heads: 0.5, None if heads else 1: 0.5}

    ended = hitting_times.ended_by_attempt(0, two_heads, 2_000)
    assert ended[:4] == [0, 1 / 4, 4 / 8, 11 / 16]
    assert ended[-1] < 1
    assert hitting_times.ended_by_attempt(2, lambda left: {left - 1 or None: 1.0}, 3) == [0, 1, 1]
