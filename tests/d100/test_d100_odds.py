"""The odds that take a short cut, against the engine playing the whole rule."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import Table, ask, d100, question
from rules_lib._engine.exact import chance_of, odds_of
from rules_lib._workbook.topics.collisions.workshop.formulas import damage_odds, roll_damage

TARGETS = st.integers(-10, 130)
BANDS = st.lists(st.integers(0, 8), min_size=1, max_size=4)
RULINGS = st.fixed_dictionaries(
    {},
    optional={
        "d100_success": st.just("under"),
        "hits": st.sampled_from(["tens-digit", "flat"]),
        "hits_per": st.integers(1, 25),
        "always_succeeds_to": st.integers(0, 10),
        "always_fails_from": st.integers(91, 101),
        "doubles_hits": st.integers(0, 3),
        "bonus_rerolls": st.integers(0, 3),
        "bonus_hits": st.sampled_from(["four-plus", "half", [2, 0, 1] * 4]),
        "recovery_per_band": st.integers(-20, 5),
    },
)
TERMS = st.sampled_from(["3", "d4", "2d6", "3d4", "d10"])
SIGNS = st.sampled_from(["+", "-", "x"])


@settings(max_examples=25, deadline=None)
@given(TARGETS, st.none() | st.integers(1, 5), RULINGS)
def test_hits_are_those_of_the_whole_test(target, handling, rulings):
    rules = Table().with_rulings(rulings).rules
    tests = odds_of(lambda dice: d100.roll_test(target, handling, dice=dice, rules=rules))
    odds = d100.hits_odds(target, handling, rules)
    assert odds == {
        hits: sum(p for test, p in tests.items() if test.hits == hits)
        for hits in {test.hits for test in tests}
    }
    assert d100.mean_hits(target, handling, rules) == sum(t.hits * p for t, p in tests.items())
    assert d100.success_chance(target, rules) == sum(p for t, p in tests.items() if t.success)


def test_two_tries_down_every_path():
    def saved(dice):
        return d100.regain_control(95, [4, 3], [1, 2], dice=dice)[-1].success

    assert d100.recovery_chance(95, [4, 3], [1, 2]) == chance_of(saved)


@settings(max_examples=15, deadline=None)
@given(TARGETS, BANDS, st.integers(1, 4), st.integers(1, 8), RULINGS)
def test_many_tries_under_the_engine(target, bands, first, tries, rulings):
    rounds = range(first, first + tries)

    def saved(dice, rules):
        for now in rounds:
            if d100.regain_control(target, bands, [now], dice=dice, rules=rules)[0].success:
                return {"saved": True}
        return {"saved": False}

    table = Table().with_rulings(rulings)
    answer = ask(question(saved), table=table)
    assert answer.exact
    chance = d100.recovery_chance(target, bands, rounds, table.rules)
    assert answer.results["p_saved"] == pytest.approx(float(chance), abs=1e-12)


@settings(max_examples=25, deadline=None)
@given(TERMS, SIGNS, TERMS, st.integers(1, 3))
def test_a_formulas_odds_are_those_of_rolling_it(first, sign, second, share):
    formula = f"({first} {sign} {second}) / {share}"
    assert damage_odds(formula) == odds_of(lambda dice: roll_damage(formula, dice))


@pytest.mark.parametrize("formula", ["d4! - 3", "3d4kh2 - 4", "2dF x 3"])
def test_unusual_dice_under_the_engine(formula):
    def dealt(dice):
        return max(0, dice.roll(formula))

    played = ask(question(dealt)).distribution()
    for damage, chance in damage_odds(formula).items():
        assert played.exactly(damage) == pytest.approx(float(chance), abs=1e-9)
