"""The exact odds of a Test and of regaining control, from those rules as they are played."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from rules_lib._common.arguments import whole
from rules_lib._engine.exact import chance_of, odds_of
from rules_lib.d100.handling import (
    D100,
    bonus_hits,
    handling_die,
    roll_handling,
    roll_test,
    succeeds,
)
from rules_lib.d100.recovery import band_entering, recovery_target
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.dice.throws import Throw


@lru_cache(maxsize=1024)
def _success(target: int, rules: Rules) -> Fraction:
    return chance_of(lambda dice: succeeds(target, dice.roll(D100, "the Test"), rules))


@lru_cache(maxsize=1024)
def _d100_hits(target: int, rules: Rules) -> Mapping[int, Fraction]:
    """The odds of each number of Hits with no Handling die. Only a failure has 0 Hits."""
    return odds_of(lambda dice: roll_test(target, dice=dice, rules=rules).hits)


@lru_cache(maxsize=64)
def _bonus_hits(die: Throw, rules: Rules) -> Mapping[int, Fraction]:
    return odds_of(lambda dice: bonus_hits(roll_handling(die, True, "", rules, dice), rules))


@lru_cache(maxsize=1024)
def _hits(target: int, die: Throw, rules: Rules) -> Mapping[int, Fraction]:
    # Playing each face of the die after each face of the d100 is too slow for a key press. So the
    # two are played apart, and a test checks the result against the whole `roll_test`.
    odds: defaultdict[int, Fraction] = defaultdict(Fraction)
    bonuses = _bonus_hits(die, rules)
    for hits, chance in _d100_hits(target, rules).items():
        for bonus, share in bonuses.items():
            odds[hits + bonus if hits else 0] += chance * share
    return odds


def success_chance(target: int, rules: Rules = DEFAULT) -> Fraction:
    """The exact chance that the d100 `succeeds` against a `target`, under `rules`.

    Handling has no part in it (D5, written).

    >>> success_chance(55)
    Fraction(11, 20)
    """
    return _success(whole("target", target), rules)


def hits_odds(
    target: int, handling: int | None = None, rules: Rules = DEFAULT
) -> dict[int, Fraction]:
    """The exact chance of each number of Hits against a `target`, where 0 is a failure.

    `handling` is 1 to 5, or None for no Handling die. `rules` counts the Hits (assumed: `hits`).

    >>> hits_odds(10, handling=1)
    {0: Fraction(9, 10), 1: Fraction(3, 40), 2: Fraction(1, 40)}
    """
    die = None if handling is None else handling_die(handling, rules)
    target = whole("target", target)
    odds = _hits(target, die, rules) if die else _d100_hits(target, rules)
    return dict(sorted(odds.items()))


def mean_hits(target: int, handling: int | None = None, rules: Rules = DEFAULT) -> Fraction:
    """The average number of Hits against a `target`, with a failure as 0 (assumed: `hits`).

    `handling` and `rules` are as in `hits_odds`.

    >>> mean_hits(20)  # Rolls of 1 to 10 give 2 Hits, and 11 to 20 give 1.
    Fraction(3, 10)
    """
    return sum((hits * p for hits, p in hits_odds(target, handling, rules).items()), Fraction(0))


def recovery_chance(
    test_target: int, bands: Sequence[int], rounds: Iterable[int], rules: Rules = DEFAULT
) -> Fraction:
    """The exact chance that some try regains control (D18, written, with assumed figures).

    `test_target`, `bands`, `rounds` and `rules` are as in `regain_control`.

    >>> float(recovery_chance(45, [4, 3], rounds=[1, 2]))  # A try at 25%, then one at 30%
    0.475
    """
    # A fall may allow thousands of tries, and the engine gives no fractions. So each band's try is
    # played once, and a test checks the result against the engine's for `regain_control`.
    tries = Counter(band_entering(bands, n) for n in rounds)
    all_fail = math.prod(
        (1 - success_chance(recovery_target(test_target, band, rules), rules)) ** times
        for band, times in tries.items()
    )
    return 1 - Fraction(all_fail)
