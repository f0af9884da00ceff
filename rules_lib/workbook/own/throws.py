"""What a designer's `dice.roll` takes, and the dice for playing a rule aloud."""

import io
import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rules_lib.basics.dice import Dice, Throw, totals
from rules_lib.basics.names import quoted
from rules_lib.errors import InputError

MOST_DICE, MOST_PIPS, MOST_ROLLS = 200, 20_000, 10_000


class Endless(BaseException):
    """Not an Exception, so that the rule's own `except` doesn't swallow it."""


class Faces(NamedTuple):
    throw: Throw
    totals: list[int]
    chances: list[float]
    up_to: list[float]
    """The chance of each total or less, bar the last, which is 1."""
    ways: list[tuple[tuple[int], float]]
    """Each total, ready to add to a path, with its chance."""


@lru_cache(maxsize=512)
def faces_of(given: str | Throw) -> Faces:
    parts = re.fullmatch(r"\s*(\d{0,9})\s*d\s*([1-9]\d{0,8})\s*", str(given).lower())
    if not parts:
        raise InputError(
            "dice.roll",
            f"{quoted(given)} is not allowed. Give a whole number of dice of one kind, such as "
            "'3d6' or 'd8', and do any sums in Python.",
        )
    throw = Throw(int(parts[1] or 1), int(parts[2]))
    if throw.number > MOST_DICE or throw.number * throw.sides > MOST_PIPS:
        problem = f"{throw} is past the limit of {MOST_DICE} dice and {MOST_PIPS:,} pips a roll."
        raise InputError("dice.roll", problem)
    ways, whole = totals(throw), throw.sides**throw.number
    up_to = [n / whole for n in accumulate(ways.values())][:-1]
    odds = {total: n / whole for total, n in ways.items()}
    return Faces(throw, [*odds], [*odds.values()], up_to, [((t,), p) for t, p in odds.items()])


def in_words(throw: str | Throw, purpose: str, total: int) -> str:
    return f"{faces_of(throw).throw}{f' for {purpose}' if purpose else ''} shows {total:,}"


class OwnDice:
    """Any dice, taking "3d6". Keeps each roll, in among whatever the rule prints."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.said = io.StringIO()
        self.rolls: list[str] = []

    def roll(self, throw: str | Throw, purpose: str = "") -> int:
        throw = faces_of(throw).throw
        if not throw.number:
            return 0
        if len(self.rolls) == MOST_ROLLS:
            raise Endless
        total = self._dice.roll(throw, purpose or "your rule")
        self.rolls.append(in_words(throw, purpose, total))
        print(f"{self.rolls[-1]}.", file=self.said)
        return total
