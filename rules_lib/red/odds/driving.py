"""The odds of keeping control."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul

from rules_lib.red.driving import Driver, driving_dv
from rules_lib.red.odds.checks import check_chance
from rules_lib.red.rules import DEFAULT, Rules


def control_chance(driver: Driver, maneuver: str | None = None, rules: Rules = DEFAULT) -> Fraction:
    """The chance that a `driver` keeps control for one turn, under `rules` (R5 and R7, written).

    `maneuver` is one of the MANEUVERS, or None for ordinary driving.

    >>> control_chance(Driver(ref=7, skill=5), "jump")
    Fraction(1, 2)
    """
    dv = driving_dv(driver.ref, driver.skill, maneuver, rules)
    return Fraction(1) if dv is None else check_chance(driver.base, dv, rules)


def control_by_turn(driver: Driver, turns: Sequence[str | None], rules: Rules) -> list[Fraction]:
    """The chance that `drive_until_lost` gets past each turn. No turn changes the next."""
    alone = {turn: control_chance(driver, turn, rules) for turn in set(turns)}
    return list(accumulate((alone[turn] for turn in turns), mul))
