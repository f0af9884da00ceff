"""Dice that someone rolled at the table and typed in, as totals or as faces."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from pydantic_core import CoreSchema, core_schema

from rules_lib._common.fields import MOST_ITEMS, Whole, Wholes
from rules_lib._common.phrases import count, number
from rules_lib.dice.throws import (
    BareTotal,
    Dice,
    Faces,
    Reading,
    Rolled,
    Throw,
    UnusualThrow,
    spread_evenly,
    written,
)
from rules_lib.errors import InputError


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


@dataclass(frozen=True, eq=False)
class Throws(Wholes):
    """The input field for typed dice: text such as "7 3+4+5", or a list of totals and faces."""

    @property
    def allowed(self) -> str:
        return (
            f"a list of up to {MOST_ITEMS:,} throws, each a total from {number(self.low)} to "
            f"{number(self.high)} or a list of its faces"
        )

    def schema(self) -> CoreSchema:
        total = core_schema.no_info_plain_validator_function(Whole("", self.low, self.high).read)
        faces = core_schema.tuple_schema(
            [total], variadic_item_index=0, min_length=1, max_length=MOST_ITEMS
        )
        return core_schema.list_schema(
            core_schema.union_schema([total, faces]), max_length=MOST_ITEMS
        )

    def parse(self, value: Any) -> tuple[Any, ...]:
        return super().parse(throws_in(value) if isinstance(value, str) else value)

    def describe(self, value: Any) -> str:
        return ", ".join(map(written, value))
