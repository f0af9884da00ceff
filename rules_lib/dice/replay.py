"""Replays a rule with typed dice, in which "3 4 5" may be three totals or one throw's faces.

Only the rule knows what it throws next, so it is played both ways and the better fit is kept. Each
place that could have been read the other way is pointed out.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from rules_lib._common.phrases import listing
from rules_lib.dice.rule import AmbiguousStep, OtherReading, Step
from rules_lib.dice.throws import (
    Dice,
    Faces,
    Reading,
    Rolled,
    Throw,
    written,
)
from rules_lib.dice.typed import MissingRoll, Rolls, TypedDice, as_text
from rules_lib.errors import InputError

Result = TypeVar("Result")
# Two small numbers in a row are often two totals. Three that are all faces of one throw seldom are.
FEWEST_CLEAR_FACES = 3
EXAMPLE_THROWS = 3
# Trying another reading takes a whole play, so in a long roll the rest are offered untried.
MOST_TRIED = 20


class FacesStep(AmbiguousStep):
    """A step which says that numbers that could have been totals were read as faces."""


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
        """Whether the rule used every typed die, and lacked none."""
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


def _looks_like_faces(faces: Trial[Result]) -> bool:
    fork = faces.dice.forks[0]
    return len(fork.faces) == fork.throw.number >= FEWEST_CLEAR_FACES


def _faces_fit_better(totals: Trial[Result], faces: Trial[Result]) -> bool:
    if totals.fits or faces.fits:
        return not totals.fits
    if totals.is_refused:
        return not faces.is_refused or len(faces.dice.unused) < len(totals.dice.unused)
    if isinstance(totals.outcome, MissingRoll):
        return not faces.is_refused and _looks_like_faces(faces)
    # The totals leave dice over, so a face that is missing or can't be is the likelier fault.
    return isinstance(faces.outcome, InputError) or len(faces.dice.unused) < len(totals.dice.unused)


@dataclass
class Replay(Generic[Result]):
    """The reading of the typed dice that was kept, and a step for each ambiguous place in it."""

    kept: Trial[Result]
    readings: list[Step]

    @property
    def result(self) -> Result:
        return self.kept.result

    @property
    def notes(self) -> list[Step]:
        """Steps that say how any ambiguous dice were read, and which dice weren't needed."""
        notes = list(self.readings)
        if spare := self.kept.dice.unused:
            notes.append(Step(f"Dice not needed: {listing(map(written, spare))}.", ()))
        return notes


def _best_fit(play: Callable[[Dice], Result], rolled: Iterable[Rolled] | str) -> Trial[Result]:
    """Play with ambiguous numbers read as totals, or as faces if that fits the rule better."""
    totals = _trial(play, TypedDice(rolled))
    if not totals.dice.forks:
        return totals
    faces = _trial(play, TypedDice(totals.dice.rolled, prefers_faces=True))
    return faces if _faces_fit_better(totals, faces) else totals


def _readings(play: Callable[[Dice], Result], dice: TypedDice) -> Iterator[Step]:
    """A step for each place where the typed dice could have been read the other way."""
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
                yield AmbiguousStep.of(Step(text, ()), other)


def replay(play: Callable[[Dice], Result], rolled: Iterable[Rolled] | str) -> Replay[Result]:
    """Play a rule with typed dice. `play` is called more than once if they are ambiguous."""
    kept = _best_fit(play, rolled)
    return Replay(kept, list(_readings(play, kept.dice)))


def played(play: Callable[[Dice], Result], dice: Rolls) -> Result:
    """The result of `play`, whether `dice` rolls for itself or is a list or text of throws."""
    if hasattr(dice, "roll"):
        return play(cast(Dice, dice))
    return _best_fit(play, cast(Sequence[Rolled], dice)).result


class _ExampleDice:
    """Dice that give a typical result for each of the first few throws, and then end the play."""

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
