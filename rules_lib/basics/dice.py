"""Three ways to feed a rule: seeded dice, typed dice, and every total with its weight."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from rules_lib.errors import InputError

Outcome = TypeVar("Outcome", bound=Hashable)
# Two chances this close are the same one, apart from the rounding of floats.
SLACK = 1e-12
ALMOST_CERTAIN = math.nextafter(1, 0)
# Stands for any smaller chance but 0. Two of them multiply without a subnormal, which is very slow.
ALMOST_NEVER = 1e-150


def as_float(value: float | Fraction) -> float:
    """The nearest float that is 0 or 1 only if `value` is, so that no chance passes for certain."""
    near = float(value)
    if near == 1 and value < 1:
        return ALMOST_CERTAIN
    return ALMOST_NEVER if near == 0 and value > 0 else near


def from_the_smaller_side(chance: float, opposite: float) -> float:
    """A chance that was summed in floats. It is 1 only if its opposite can't happen."""
    if chance < 0.5:
        return chance
    return min(1 - opposite, ALMOST_CERTAIN) if opposite else 1.0


class Throw(NamedTuple):
    """Dice that are thrown together and added up, such as 6d6."""

    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"


class Dice(Protocol):
    def roll(self, throw: Throw, purpose: str) -> int: ...


class SeededDice:
    def __init__(self, seed: int | str | None = None) -> None:
        self._random = random.Random(seed)

    def roll(self, throw: Throw, purpose: str) -> int:
        # random() is the one method whose sequence Python keeps from version to version.
        return sum(int(self._random.random() * throw.sides) + 1 for _ in range(throw.number))


class MissingRoll(InputError):
    """The typed dice ran out."""

    throw: Throw
    wanted: str


class TypedDice:
    """Totals read off real dice, one for each throw, in the order that the rule asks for them."""

    def __init__(self, totals: Iterable[int], then: Dice | None = None) -> None:
        self._totals, self._then = tuple(totals), then
        self._purposes: list[str] = []

    @property
    def _used(self) -> int:
        return len(self._purposes)

    @property
    def unused(self) -> tuple[int, ...]:
        return self._totals[self._used :]

    def roll(self, throw: Throw, purpose: str) -> int:
        low, high = throw.number, throw.number * throw.sides
        wanted = f"{throw} for {purpose}: a total from {low} to {high}"
        if self._used == len(self._totals):
            if self._then:
                return self._then.roll(throw, purpose)
            so_far = f" So far: {'; '.join(self._purposes[-8:])}." if self._purposes else ""
            missing = MissingRoll(
                "dice", f"roll {self._used + 1} is missing. Add {wanted}.{so_far}"
            )
            missing.throw, missing.wanted = throw, wanted
            raise missing
        total = self._totals[self._used]
        self._purposes.append(f"{total} for {purpose}")
        if not low <= total <= high:
            raise InputError("dice", f"roll {self._used} can't be {total}. It is {wanted}.")
        return total


Rolls = Dice | Sequence[int]
"""What a rule takes as its `dice`: some that roll, or the totals that were rolled, in order."""


def as_dice(dice: Rolls) -> Dice:
    return cast(Dice, dice) if hasattr(dice, "roll") else TypedDice(dice)


class RecordedDice:
    """Other dice, with a note of each total that they gave."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.totals: list[int] = []

    def roll(self, throw: Throw, purpose: str) -> int:
        self.totals.append(self._dice.roll(throw, purpose))
        return self.totals[-1]


@cache
def totals(throw: Throw) -> Mapping[int, int]:
    """In how many ways each total can come up."""
    ways, none = [1], [0] * (throw.sides - 1)
    for _ in range(throw.number):
        # With one more die, a total is reached from any of the `sides` totals before it.
        below = list(itertools.accumulate([0, *none, *ways, *none]))
        ways = [high - low for low, high in zip(below, below[throw.sides :], strict=False)]
    return dict(enumerate(ways, throw.number))


def weigh(rule: Callable[..., Outcome], *throws: Mapping[Any, int]) -> dict[Outcome, Fraction]:
    """The exact chance of each outcome of `rule`, which takes one total from each throw."""
    ways: Counter[Outcome] = Counter()
    for rolled, weights in zip(
        itertools.product(*throws),
        itertools.product(*(throw.values() for throw in throws)),
        strict=True,
    ):
        ways[rule(*rolled)] += math.prod(weights)
    whole = ways.total()
    return {outcome: Fraction(weight, whole) for outcome, weight in ways.items()}


def chance(rule: Callable[..., bool], *throws: Mapping[Any, int]) -> Fraction:
    return weigh(rule, *throws).get(True, Fraction(0))
