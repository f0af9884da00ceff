"""Dice to feed a rule, seeded or typed, and the ways in which a throw can come up."""

import itertools
import math
import random
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple, Protocol, cast

from rules_lib._common.phrases import count
from rules_lib.errors import InputError

# Two chances this close are the same one, apart from the rounding of floats.
SLACK = 1e-12
ALMOST_CERTAIN = math.nextafter(1, 0)
# A possible chance is never less than this. Its square isn't a subnormal float, which is very slow.
ALMOST_NEVER = 1e-150


def as_float(value: float | Fraction) -> float:
    """The nearest float that is 0 or 1 only if `value` is, so that no chance passes for certain."""
    near = float(value)
    if near == 1 and value < 1:
        return ALMOST_CERTAIN
    return ALMOST_NEVER if near == 0 and value > 0 else near


def from_the_smaller_side(chance: float, opposite: float) -> float:
    """A `chance` that was summed in floats, taken as 1 − `opposite` if it is the larger.

    Floats are more precise near 0 than near 1. The result is 1 only if the opposite can't happen.
    """
    if chance < 0.5:
        return chance
    return min(1 - opposite, ALMOST_CERTAIN) if opposite else 1.0


class Throw(NamedTuple):
    """A `number` of dice with so many `sides`, thrown together. `Throw(6, 6)` is 6d6."""

    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"

    def faces(self, draw: Callable[[], float]) -> list[int]:
        """Roll each die, with `draw` giving a random number from 0 up to 1 for each.

        >>> Throw(2, 6).faces(lambda: 0.5)
        [4, 4]
        """
        return [int(draw() * self.sides) + 1 for _ in range(self.number)]

    def face(self, typed: int) -> int:
        """The face that a `typed` number means. A d10 shows 10 as 0, and percentile dice 100.

        >>> Throw(1, 10).face(0), Throw(1, 10).face(7)
        (10, 7)
        """
        return self.sides if typed == 0 and self.sides in (10, 100) else typed

    def has_face(self, typed: int) -> bool:
        """Whether one of these dice can show the `typed` number.

        >>> Throw(2, 6).has_face(6), Throw(2, 6).has_face(7)
        (True, False)
        """
        return 1 <= self.face(typed) <= self.sides

    @property
    def examples(self) -> Sequence["Rolled"]:
        """A low, a middling and a high roll, as they could be typed."""
        low, high = self.number, self.number * self.sides
        return low, (low + high) // 2, high


class UnusualThrow(Throw):
    """A throw that isn't of dice numbered from 1 and added up, such as Fate dice or a card draw.

    It has its own test of what may be typed, and `pool` returns the typed numbers as they are.
    """

    @property
    def asks(self) -> str:
        """What to type for this throw, in words."""
        raise NotImplementedError

    def allows(self, typed: Sequence[int]) -> bool:
        """Whether the throw can come up as these numbers."""
        raise NotImplementedError


Faces = tuple[int, ...]
Rolled = int | Faces
"""One throw, as it is typed or saved: its total, or its faces."""
Reading = Callable[[Faces], Hashable]
"""A function that gives all that a rule needs from a pool's faces. See `Dice.pool`."""


class Dice(Protocol):
    """What the library's rules need of their `dice`. `SeededDice` and `TypedDice` both have it."""

    def roll(self, throw: Throw, purpose: str) -> int:
        """The total of a `throw`. `purpose` says what it is for, in messages.

        >>> TypedDice([19]).roll(Throw(5, 6), "damage")
        19
        """

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        """The faces of a `throw`, highest first. `purpose` says what it is for, in messages.

        `reads` is a function that gives all that the rule needs from the faces, such as their
        total. Exact odds then play only one of the pools for which it gives the same.

        >>> TypedDice([(2, 6, 3)]).pool(Throw(3, 6), "damage")
        (6, 3, 2)
        """


class SeededDice:
    def __init__(self, seed: int | str | None = None) -> None:
        # random() is the one method whose sequence Python keeps from version to version.
        self._draw = random.Random(seed).random

    def roll(self, throw: Throw, purpose: str) -> int:
        return sum(throw.faces(self._draw))

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        return tuple(sorted(throw.faces(self._draw), reverse=True))


def spread_evenly(total: int, number: int) -> Faces:
    """The faces that make a total with the fewest high ones, highest first."""
    return tuple((total + n) // number for n in reversed(range(number)))


class BareTotal(Faces):
    """Faces that stand in for a total which was given without them."""

    place: int
    """Which of the typed throws it was, from 0."""


def written(rolled: Rolled) -> str:
    """One throw as it is typed, such as 7 or 3+4+5."""
    faces = rolled if isinstance(rolled, Sequence) else (rolled,)
    return "+".join(map(str, faces)).replace("+-", "-")


def as_text(rolled: Iterable[Rolled]) -> str:
    """Throws as they would be typed, so that `throws_in` gives them back."""
    return " ".join(
        f"={each[0]}" if isinstance(each, Sequence) and len(each) == 1 else written(each)
        for each in rolled
    )


def throws_in(text: str) -> list[Rolled]:
    """Parse typed dice, or raise ValueError.

    3+4+5 is one throw, =6 is a total and never a face, and percentile dice show 100 as 00.
    """
    text = re.sub(r"(?<=\d)\s*\+\s*", "+", text.replace("−", "-"))
    throws: list[Rolled] = []
    for word in re.findall(r"[^\s,;]+", text):
        parts = re.split(r"(?<=\d)(?:\+(?!\+)|(?=-))", word.removeprefix("="))
        numbers = (100,) if parts == ["00"] else tuple(map(int, parts))
        throws.append(numbers if numbers[1:] or word.startswith("=") else numbers[0])
    return throws


def not_dice(example: str = "7 19 or 7 3+4+5") -> str:
    return (
        "Those aren't dice. Type each roll's total or faces, with spaces between, such as "
        f"{example}."
    )


class MissingRoll(InputError):
    """The typed dice ran out at a `throw`. `wanted` says what to type for it."""

    throw: Throw
    wanted: str


class Fork(NamedTuple):
    """An ambiguous run of typed numbers: a throw's total and later throws, or all its faces."""

    place: int
    faces: Faces
    throw: Throw
    purpose: str
    earlier: tuple[Rolled, ...]
    """The throws before this one, written so that they are no longer ambiguous."""


def _can_show(throw: Throw, parts: Faces, needs_faces: bool) -> bool:
    """Whether a throw can come up as the typed `parts`.

    Unless the rule needs the faces, each part may be the sum of several dice, as in 9+10 for 5d6.
    """
    if isinstance(throw, UnusualThrow):
        return throw.allows(parts)
    if needs_faces and len(parts) not in (1, throw.number):
        return False
    fewest_dice = sum(-(-part // throw.sides) for part in parts)
    return min(parts, default=0) >= 1 and fewest_dice <= throw.number <= sum(parts)


def _wanted(throw: Throw, purpose: str, with_faces: bool) -> str:
    if isinstance(throw, UnusualThrow):
        return f"{throw} for {purpose}: {throw.asks}"
    number, sides = throw
    faces = f", or its {number} faces, each from 1 to {sides}" if with_faces and number > 1 else ""
    return f"{throw} for {purpose}: a total from {number} to {number * sides}{faces}"


class TypedDice:
    """Throws read off real dice, in the order that the rule asks for them.

    Args:
        rolled: Each throw's total or faces, as a list or as text such as "7 3+4+5".
        then: Dice to go on with when those run out. Without them, that is an InputError.
        prefers_faces: Whether to read "3 4 5" as the faces of a 3d6, and not as its total of 3 and
            two more throws. Each such ambiguous place is noted in `forks`.
    """

    def __init__(
        self, rolled: Iterable[Rolled] | str, then: Dice | None = None, prefers_faces: bool = False
    ) -> None:
        try:
            self.rolled = tuple(throws_in(rolled) if isinstance(rolled, str) else rolled)
        except ValueError:
            raise InputError("dice", not_dice()) from None
        self._then, self.prefers_faces = then, prefers_faces
        self.forks: list[Fork] = []
        self._read: list[Rolled] = []
        self._used = self._in_whole_throws = 0
        self._purposes: list[str] = []

    @property
    def unused(self) -> tuple[Rolled, ...]:
        return self.rolled[self._used :]

    @property
    def whole_throws(self) -> tuple[Rolled, ...]:
        """What has been read, less the faces of a throw that is unfinished."""
        return self.rolled[: self._in_whole_throws]

    def roll(self, throw: Throw, purpose: str) -> int:
        """The next typed total, for a `throw`. If it can't be, the error names the `purpose`.

        >>> TypedDice("3+4+5").roll(Throw(3, 6), "damage")
        12
        """
        if self._then and self._used == len(self.rolled):
            return self._then.roll(throw, purpose)
        return sum(self._next(throw, purpose, needs_faces=False))

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        """The next typed faces, with `throw`, `purpose` and `reads` as in `Dice.pool`.

        A total that was typed without its faces is spread evenly over the dice.

        >>> TypedDice("11").pool(Throw(3, 6), "damage")
        (4, 4, 3)
        """
        if self._then and self._used == len(self.rolled):
            return self._then.pool(throw, purpose, reads)
        parts = self._next(throw, purpose, needs_faces=True)
        if len(parts) == throw.number or isinstance(throw, UnusualThrow):
            return tuple(sorted(parts, reverse=True))
        faces = BareTotal(spread_evenly(sum(parts), throw.number))
        faces.place = self._used - 1
        return faces

    def _next(self, throw: Throw, purpose: str, needs_faces: bool) -> Faces:
        """Read the next throw: its faces, or its total as a tuple of one."""
        if self._used == len(self.rolled):
            raise self._missing(throw, _wanted(throw, purpose, needs_faces))
        place = self._used
        run, rolled = self._run_of_faces(throw, purpose), self.rolled[place]
        self._used += len(run) or 1
        if 0 < len(run) < throw.number and all(map(throw.has_face, run)) and not self.unused:
            more = count(throw.number - len(run), "more face")
            raise self._missing(throw, f"{more} of the {throw} for {purpose}")
        typed = run or (tuple(rolled) if isinstance(rolled, Sequence) else (rolled,))
        are_faces = len(typed) >= throw.number
        parts = tuple(map(throw.face, typed)) if are_faces else typed
        if not _can_show(throw, parts, needs_faces or bool(run)):
            wanted = _wanted(throw, purpose, len(parts) > 1)
            problem = f"roll {len(self._purposes) + 1} can't be {written(typed)}. It is {wanted}."
            raise InputError("dice", problem)
        self._in_whole_throws = self._used
        was_open = self.forks and self.forks[-1].place == place
        self._read.append(typed if run or was_open else rolled)
        self._purposes.append(f"{written(parts)} for {purpose}")
        return parts

    def _run_of_faces(self, throw: Throw, purpose: str) -> Faces:
        """The next numbers, if they are to be read as this throw's faces."""
        ahead = self.rolled[self._used : self._used + throw.number]
        run = cast(Faces, tuple(itertools.takewhile(lambda each: isinstance(each, int), ahead)))
        if len(run) < 2 or not all(map(throw.has_face, run[:2])):
            return ()
        if not _can_show(throw, run[:1], needs_faces=False):
            return run
        self.forks.append(Fork(self._used, run, throw, purpose, tuple(self._read)))
        return run if self.prefers_faces else ()

    def _missing(self, throw: Throw, wanted: str) -> MissingRoll:
        so_far = f" So far: {'; '.join(self._purposes[-8:])}." if self._purposes else ""
        problem = f"roll {len(self._purposes) + 1} is missing. Add {wanted}.{so_far}"
        missing = MissingRoll("dice", problem)
        missing.throw, missing.wanted = throw, wanted
        return missing


Rolls = Dice | Sequence[int | Sequence[int]] | str
"""What a rule takes as its `dice`: some that roll, or each throw's total or faces, in order."""


def as_dice(dice: Rolls) -> Dice:
    return cast(Dice, dice) if hasattr(dice, "roll") else TypedDice(cast(Sequence[Rolled], dice))


class RecordedDice:
    """Wraps other dice and records what they gave: faces where a rule asked, or else the total."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.rolled: list[Rolled] = []

    def roll(self, throw: Throw, purpose: str) -> int:
        total = self._dice.roll(throw, purpose)
        # A low total goes in a tuple, or a replay could read it as the first of the throw's faces.
        self.rolled.append((total,) if throw.number > 1 and throw.has_face(total) else total)
        return total

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        self.rolled.append(faces := self._dice.pool(throw, purpose, reads))
        return faces


@cache
def totals(throw: Throw) -> Mapping[int, int]:
    """In how many ways each total can come up."""
    ways, none = [1], [0] * (throw.sides - 1)
    for _ in range(throw.number):
        # With one more die, a total is reached from any of the `sides` totals before it.
        below = list(itertools.accumulate([0, *none, *ways, *none]))
        ways = [high - low for low, high in zip(below, below[throw.sides :], strict=False)]
    return dict(enumerate(ways, throw.number))


def every_pool(number: int, die: Mapping[int, int]) -> dict[Faces, int]:
    """The ways to each pool of like dice, given the ways to each face. Highest faces come first."""
    faces = sorted(die, reverse=True)
    lowest, found = faces.pop(), {}
    ends = [((lowest,) * left, die[lowest] ** left) for left in range(number + 1)]

    def fill(pool: Faces, ways: int, left: int, start: int) -> None:
        for after, face in enumerate(faces[start:], start + 1):
            found[pool + (face,) * left] = ways * die[face] ** left
            for n in range(left - 1, 0, -1):
                fill(
                    pool + (face,) * n, ways * math.comb(left, n) * die[face] ** n, left - n, after
                )
        found[pool + ends[left][0]] = ways * ends[left][1]

    fill((), 1, number, 0)
    return found


def as_read(every: Mapping[Faces, int], reads: Reading) -> dict[Faces, int]:
    """Merge the pools for which `reads` gives the same, keeping the one with the lowest total.

    The result runs from the lowest total to the highest.
    """
    in_order = sorted(every, key=sum)
    if reads is tuple:
        return {faces: every[faces] for faces in in_order}
    firsts: dict[Hashable, Faces] = {}
    ways: Counter[Faces] = Counter()
    for faces in in_order:
        ways[firsts.setdefault(reads(faces), faces)] += every[faces]
    return ways


@lru_cache(maxsize=64)
def pools(throw: Throw, reads: Reading = tuple) -> Mapping[Faces, int]:
    """In how many ways each pool can come up, in the order of `as_read`."""
    return as_read(every_pool(throw.number, dict.fromkeys(range(1, throw.sides + 1), 1)), reads)
