"""Typed dice, where numbers in a row may be the totals of several throws or the faces of one.

Only the rule knows what it throws next, so it is played both ways and the better fit is kept.
Each place that could have been read the other way is pointed out.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from pydantic_core import CoreSchema, core_schema

from rules_lib._common.fields import MOST_ITEMS, Whole, Wholes
from rules_lib._common.phrases import listing, number
from rules_lib.dice.rule import OpenStep, OtherReading, Step
from rules_lib.dice.throws import (
    Dice,
    Faces,
    MissingRoll,
    Reading,
    Rolled,
    Rolls,
    Throw,
    TypedDice,
    as_text,
    throws_in,
    written,
)
from rules_lib.errors import InputError

Result = TypeVar("Result")
# Two small numbers in a row are often two totals. Three that are all faces of one throw seldom are.
TELLING_RUN = 3
EXAMPLE_THROWS = 3
# Trying another reading takes a whole play, so in a long roll the rest are offered untried.
MOST_TRIED = 20


class FacesStep(OpenStep):
    """Says that numbers which could have been totals were read as faces."""


@dataclass
class Trial(Generic[Result]):
    """A rule played with one reading of the dice."""

    dice: TypedDice
    outcome: Result | InputError

    @property
    def is_refused(self) -> bool:
        return isinstance(self.outcome, InputError) and not isinstance(self.outcome, MissingRoll)

    @property
    def fits(self) -> bool:
        """Whether every die was wanted, and none is missing."""
        return not isinstance(self.outcome, InputError) and not self.dice.unused

    @property
    def result(self) -> Result:
        if isinstance(self.outcome, InputError):
            raise self.outcome
        return self.outcome


def _trial(play: Callable[[Dice], Result], dice: TypedDice) -> Trial[Result]:
    try:
        return Trial(dice, play(dice))
    except InputError as error:
        return Trial(dice, error)


def _has_telling_run(faces: Trial[Result]) -> bool:
    fork = faces.dice.forks[0]
    return len(fork.faces) == fork.throw.number >= TELLING_RUN


def _faces_fit_better(totals: Trial[Result], faces: Trial[Result]) -> bool:
    if totals.fits or faces.fits:
        return not totals.fits
    if totals.is_refused:
        return not faces.is_refused or len(faces.dice.unused) < len(totals.dice.unused)
    if isinstance(totals.outcome, MissingRoll):
        return not faces.is_refused and _has_telling_run(faces)
    # The totals leave dice over, so a face that is missing or can't be is the likelier fault.
    return isinstance(faces.outcome, InputError) or len(faces.dice.unused) < len(totals.dice.unused)


@dataclass
class Replay(Generic[Result]):
    kept: Trial[Result]
    readings: list[Step]

    @property
    def result(self) -> Result:
        return self.kept.result

    @property
    def notes(self) -> list[Step]:
        """How the dice were read, if that was open, and which of them weren't needed."""
        notes = list(self.readings)
        if spare := self.kept.dice.unused:
            notes.append(Step(f"Dice not needed: {listing(map(written, spare))}.", ()))
        return notes


def _best_fit(play: Callable[[Dice], Result], rolled: Iterable[Rolled] | str) -> Trial[Result]:
    """Totals are kept if they fit."""
    totals = _trial(play, TypedDice(rolled))
    if not totals.dice.forks:
        return totals
    faces = _trial(play, TypedDice(totals.dice.rolled, prefers_faces=True))
    return faces if _faces_fit_better(totals, faces) else totals


def _readings(play: Callable[[Dice], Result], dice: TypedDice) -> Iterator[Step]:
    for n, (place, faces, throw, purpose, earlier) in enumerate(dice.forks):
        first, run, of = faces[0], " ".join(map(str, faces)), f"{throw} for {purpose}"
        if dice.prefers_faces:
            text = f"{run} is read as faces of the {of}. For a total of {first}, type ={first}."
            total = OtherReading(f"The {first} was a total", place, (first,), 1, earlier)
            yield FacesStep.of(Step(text, ()), total)
        elif len(faces) == throw.number:
            other = OtherReading(f"{run} were one throw", place, faces, len(faces), earlier)
            if n >= MOST_TRIED or not _best_fit(play, other.applied(dice.rolled)).is_refused:
                text = (
                    f"{first} is read as the total of the {of}. If {run} were its faces, type "
                    f"{written(faces)}."
                )
                yield OpenStep.of(Step(text, ()), other)


def replay(play: Callable[[Dice], Result], rolled: Iterable[Rolled] | str) -> Replay[Result]:
    """`play` is called more than once if the dice can be read in more than one way."""
    kept = _best_fit(play, rolled)
    return Replay(kept, list(_readings(play, kept.dice)))


def played(play: Callable[[Dice], Result], dice: Rolls) -> Result:
    """With dice that roll, or typed ones."""
    if hasattr(dice, "roll"):
        return play(cast(Dice, dice))
    return _best_fit(play, cast(Sequence[Rolled], dice)).result


class _ExampleDice:
    """Gives an everyday result for each of the first few throws, and then ends the play."""

    def __init__(self) -> None:
        self.rolled: list[Rolled] = []
        self.has_more = False

    def _next(self, throw: Throw) -> TypedDice:
        if len(self.rolled) == EXAMPLE_THROWS:
            self.has_more = True
            raise InputError("dice", "are only an example.")
        _, middling, _ = throw.examples
        # A single die rolls fairly high, since a miss would show nothing of what follows a hit.
        is_one_die = type(throw) is Throw and throw.number == 1
        self.rolled.append(math.ceil(throw.sides * 7 / 10) if is_one_die else middling)
        return TypedDice(self.rolled[-1:])

    def roll(self, throw: Throw, purpose: str) -> int:
        return self._next(throw).roll(throw, purpose)

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        return self._next(throw).pool(throw, purpose, reads)


def example_for(play: Callable[[Dice], object]) -> str:
    """The first few throws of a play, as they could be typed. Empty if it throws nothing."""
    dice = _ExampleDice()
    with suppress(InputError):
        play(dice)
    return as_text(dice.rolled) + (" …" if dice.has_more else "")


@dataclass(frozen=True, eq=False)
class Throws(Wholes):
    """Dice as people call them out, or as a list."""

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
