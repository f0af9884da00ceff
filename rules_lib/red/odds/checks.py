"""The odds of a check."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from rules_lib._common.arguments import check_whole
from rules_lib._engine.exact import odds_of
from rules_lib.red.checks import CheckDie, resolve_check, roll_check_die
from rules_lib.red.rules import DEFAULT, Rules

WAYS = 100
"""How many ways two d10 can fall."""


@lru_cache(maxsize=64)
def check_dice(rules: Rules) -> Mapping[CheckDie, int]:
    """In how many ways out of 100 each roll of a check's die comes up, whatever the base and DV."""
    odds = odds_of(lambda dice: roll_check_die("the check", rules, dice))
    return {die: int(chance * WAYS) for die, chance in odds.items()}


@lru_cache(maxsize=4096)
def check_chance(base: int, dv: int, rules: Rules = DEFAULT) -> Fraction:
    """The exact chance that `base` + d10 beats the `dv`, under `rules` (core: `ties`, `criticals`).

    >>> check_chance(12, 17)
    Fraction(1, 2)
    """
    check_whole(base=base, dv=dv)
    rolls = check_dice(rules).items()
    passes = sum(ways for die, ways in rolls if resolve_check(base, die, dv, rules).passed)
    return Fraction(passes, WAYS)
