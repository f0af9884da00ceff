"""The odds of a rule of a few rolls, as fractions, from playing it down every path."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from rules_lib._engine.limits import RuleFailed
from rules_lib._engine.paths import LEFT_OUT, PathDice
from rules_lib.dice.counting import pools, totals
from rules_lib.dice.throws import Dice, Reading, Throw
from rules_lib.dice.ways import Ways

Outcome = TypeVar("Outcome", bound=Hashable)


def _ways_of(throw: Throw, reads: Reading | None) -> Ways:
    if type(throw) is not Throw:
        from rules_lib.dice.counting import ways_of  # It loads the notation, which is slow.

        return ways_of(throw, reads)
    ways: Mapping[Any, int] = pools(throw, reads) if reads else totals(throw)
    return Ways(tuple(ways), tuple(ways.values()), throw.sides**throw.number)


def odds_of(play: Callable[[Dice], Outcome]) -> dict[Outcome, Fraction]:
    """The exact chance of each thing that `play` can return.

    >>> from rules_lib.dice.throws import Throw
    >>> odds_of(lambda dice: dice.roll(Throw(2, 6), "the test") == 7)
    {False: Fraction(5, 6), True: Fraction(1, 6)}
    """
    dice = PathDice(_ways_of, Fraction)
    odds: defaultdict[Outcome, Fraction] = defaultdict(Fraction)
    try:
        for outcome, share, _ in dice.walk(lambda: play(dice)):
            odds[outcome] += share
    except RuleFailed as fault:
        raise fault.error from None
    if LEFT_OUT in odds:
        raise ValueError("A rule that can go on rolling has no odds in fractions.")
    return dict(odds)


def chance_of(play: Callable[[Dice], bool]) -> Fraction:
    return odds_of(play).get(True, Fraction(0))
