"""The odds of checks, driving, rams and the queue, against each rule played down every path."""

from collections import Counter
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules_lib import Table, red
from rules_lib._engine.engine import Engine
from rules_lib._engine.exact import chance_of, odds_of
from rules_lib.red import initiative
from rules_lib.red.driving import drive_until_lost, loses_control
from rules_lib.red.initiative import roll_order
from rules_lib.red.odds.driving import control_by_turn
from rules_lib.red.ramming import play_ram

flags = st.booleans()
check_rulings = st.fixed_dictionaries({"criticals": flags}, optional={"ties": st.just("meet")})
entrants = st.builds(red.Entrant, st.just("Someone"), st.integers(2, 9), flags)


def ruled(rulings, **numbers):
    return Table().with_rulings(rulings).with_house_rules(numbers).rules


@settings(max_examples=30)
@given(st.integers(-5, 30), st.integers(5, 25), check_rulings)
def test_a_check(base, dv, rulings):
    rules = ruled(rulings)
    played = chance_of(lambda dice: red.roll_check(base, dv, dice=dice, rules=rules).passed)
    assert red.check_chance(base, dv, rules) == played


@settings(max_examples=12)
@given(
    st.builds(red.Driver, st.integers(3, 8), st.integers(0, 6), st.integers(-4, 2)),
    st.lists(st.sampled_from([None, "swerve", "jump"]), min_size=2, max_size=2),
    check_rulings,
)
def test_a_run_of_turns(driver, turns, rulings):
    rules = ruled(rulings)

    def turns_in_control(dice):
        checks = drive_until_lost(driver, turns, dice, rules)
        return len(checks) - loses_control(checks[-1])

    odds = odds_of(turns_in_control)
    assert control_by_turn(driver, turns, rules) == [1 - odds.get(0, 0), odds.get(2, 0)]


@st.composite
def rams(draw):
    target, hp, sp = st.sampled_from(["pedestrian", "cover", "vehicle"]), (1, 14), (0, 7)
    figures = [draw(target), *(draw(st.integers(*limits)) for limits in (hp, hp, sp, sp))]
    dodges = st.sampled_from([None, 2, 8, 40] if figures[0] == "pedestrian" else [None])
    return red.Ram(*figures, draw(flags), draw(dodges), draw(flags))


@settings(max_examples=40)
@given(rams(), st.sampled_from(["shared", "separate"]), flags, flags)
def test_a_ram(ram, ram_rolls, ram_armor, wreck_stops):
    rulings = {"ram_rolls": ram_rolls, "ram_armor": ram_armor, "wreck_stops": wreck_stops}
    rules = ruled(rulings, ram_dice=2)
    crashes = odds_of(lambda dice: play_ram(ram, dice, rules)[1])
    dodged, damage = crashes.pop(None, Fraction(0)), Counter()
    for crash, p in crashes.items():
        damage[crash.target_damage] += p
    assert red.ram_odds(ram, rules) == (
        dodged,
        sum(p for crash, p in crashes.items() if crash.target_down),
        sum(p for crash, p in crashes.items() if crash.wrecked),
        sum(p for crash, p in crashes.items() if crash.keeps_going) + dodged,
        dict(damage),
    )


def order(dice, people, rules):
    return tuple(roll_order(people, dice, rules))


def small_fights():
    """Three people with the extra d10 would be 21,952 paths."""
    two, three = (st.tuples(*[entrants] * n) for n in (2, 3))
    return st.tuples(two, flags) | st.tuples(three, st.just(False))


@settings(max_examples=8)
@given(small_fights())
def test_places_when_the_list_settles_ties(fight):
    people, criticals = fight
    rules = ruled({"initiative_ties": "listed", "criticals": criticals})
    job = Engine(order, {"people": people, "rules": rules}, tuple).odds()
    with pytest.raises(StopIteration) as end:
        while True:
            next(job)
    found = end.value.value
    assert not found.sample
    for who, places in enumerate(red.place_odds(people, rules)):
        played = [0.0] * len(people)
        for queue, p in found.weights.items():
            played[queue.index(who)] += p
        assert places == pytest.approx(played, abs=1e-12)


@settings(max_examples=8)
@given(small_fights())
def test_places_when_ties_are_rolled_again(fight):
    """One level of the rule is played, and a tie is given the tuned odds of its smaller queue.

    Only the true odds come out of that as they went in.
    """
    people = [person._replace(name=str(n)) for n, person in enumerate(fight[0])]
    rules, ties = ruled({"criticals": fight[1]}), []

    def leave_tied(tied, *_, again):
        ties.append(tuple(tied))
        return range(len(tied))

    def first_rolls(dice):
        ties.clear()
        return (*roll_order(people, dice, rules),), (*ties,)

    with patch.object(initiative, "roll_order", leave_tied):
        odds = odds_of(first_rolls)
    for who, person in enumerate(people):
        played = [0.0] * len(people)
        for (queue, groups), p in odds.items():
            group = next((group for group in groups if person in group), (person,))
            first = queue.index(who) - group.index(person)
            for place, share in enumerate(red.place_odds(group, rules)[group.index(person)], first):
                played[place] += p * share
        assert red.place_odds(people, rules)[who] == pytest.approx(played, abs=1e-12)
