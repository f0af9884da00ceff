"""Dice for playing a whole rule once, and stand-ins for a rule and for one of its inputs."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any

from rules_lib._engine.limits import MOST_PATHS
from rules_lib.dice.choice import Choice, offered
from rules_lib.dice.counting import totals_of
from rules_lib.dice.notation import notation, rolled_pool
from rules_lib.dice.rolling import (
    MOST_ROLLS,
    Endless,
    SeededDice,
    choice_in_words,
    draw_in_words,
    in_words,
    pick_in_words,
)
from rules_lib.dice.throws import Reading, Throw
from rules_lib.dice.ways import TooLarge, Ways, drawn, options_of, random_hand, tracked


class RuleWrapper:
    """A function that calls a rule with some arguments filled in. The compiler sees through it."""

    __wrapped__: Callable[..., Any]

    def completed(self, given: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        """The named arguments that the function gets."""
        raise NotImplementedError


class ReadRecorder:
    """A proxy for an object, which records the names of the attributes that are read from it."""

    def __init__(self, values: object) -> None:
        self._values, self._generation = values, 0
        self._read: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._values, name)
        self._read.add(name)
        return value

    def __hash__(self) -> int:
        """Changes when the record is cleared, or a rule's own cache would hide the next read."""
        return hash((id(self), self._generation))

    def notes(self) -> set[str]:
        read, self._read = self._read, set()
        self._generation += 1
        return read


def _up_to(ways: Ways) -> list[float]:
    return [float(n / ways.whole) for n in accumulate(ways.ways)][:-1]


@lru_cache(maxsize=512, typed=True)
def _totals(throw: str | Throw) -> tuple[Sequence[int], list[float]] | None:
    try:
        return totals_of(throw).values, _up_to(totals_of(throw))
    except TooLarge:
        return None


class ScriptedDice:
    """Dice for one play. Once their script runs out, they roll and choose at random."""

    def __init__(self, source: Random, script: Iterable[Any] = ()) -> None:
        self._random, self._script = source.random, iter(script)
        self.script: list[Any] = []
        self._asked: list[tuple[Any, str]] = []
        self.rounds: list[dict[str, Any]] = []
        self.has_chosen = False
        self.decide: Callable[[Choice], int] | None = None
        """If set, it makes each choice that isn't in the script."""

    def _gave(self, asked: Any, purpose: str, result: Any) -> Any:
        if len(self.script) == MOST_ROLLS:
            raise Endless
        self.script.append(result)
        self._asked.append((asked, purpose))
        return result

    def roll(self, throw: str | Throw, purpose: str = "") -> Any:
        total = next(self._script, None)
        if total is None:
            if not isinstance(throw, str | Throw) or not (odds := _totals(throw)):
                total = notation(throw).roll(_SharedRandomDice(self._random), purpose)
            else:
                total = odds[0][bisect(odds[1], self._random())]
        return self._gave(throw, purpose, total)

    def pool(self, throw: str | Throw, purpose: str = "", reads: Reading = tuple) -> Any:
        faces = next(self._script, None)
        if faces is None:
            faces = rolled_pool(throw, _SharedRandomDice(self._random), purpose)
        return (*self._gave(throw, purpose, faces),)  # A script may hold one tuple twice.

    def scored_pool(self, throw: str, score: object) -> Any:
        return self.pool(throw)

    def pick(self, options: Sequence[Any] | Mapping[Any, Any], purpose: str = "") -> Any:
        ways, place = options_of(options), next(self._script, None)
        if place is None:
            place = bisect(_up_to(ways), self._random())
        return ways.values[self._gave(partial(pick_in_words, ways.values[place]), purpose, place)]

    def draw(self, deck: list[Any], n: int, purpose: str = "") -> tuple[Any, ...]:
        if (places := next(self._script, None)) is None:
            places = random_hand(deck, n, self._random)
        cards = drawn(deck, places)
        self._gave(partial(draw_in_words, cards), purpose, places)
        return cards

    def choose(
        self, options: Any, purpose: str = "", *, most: Any = None, least: Any = None
    ) -> Any:
        items, choice = offered(options, purpose, most, least)
        self.has_chosen = True
        if (place := next(self._script, None)) is None:
            place = self.decide(choice) if self.decide else int(self._random() * len(items))
        return items[self._gave(partial(choice_in_words, choice.options[place]), purpose, place)]

    def track(self, /, **values: Any) -> None:
        if len(self.rounds) == MOST_ROLLS:
            raise Endless
        self.rounds.append(tracked(values))

    def _throws(self) -> Iterable[tuple[Any, str, Any]]:
        for (asked, purpose), result in zip(self._asked, self.script, strict=True):
            if callable(asked) or notation(asked).has_dice:
                yield asked, purpose, result

    @property
    def paths(self) -> float:
        """Estimates the rule's paths: how many there would be if all forked as this play did."""
        paths = 1.0
        for (asked, _), result in zip(self._asked, self.script, strict=True):
            if isinstance(result, tuple):
                paths *= math.comb(min(99, len(result) + max((2, *result))), len(result[:50]))
            elif callable(asked):
                paths *= 2 * result + 1
            else:
                paths *= len((_totals(asked) or [range(MOST_PATHS)])[0])
        return paths

    @property
    def has_rolled(self) -> bool:
        return any(self._throws())

    @property
    def used_the_library(self) -> bool:
        """Whether a rule of either game rolled. Those pass a Throw, and a designer text."""
        return any(isinstance(asked, Throw) for asked, _ in self._asked)

    def in_words(self) -> list[str]:
        return [
            asked(purpose) if callable(asked) else in_words(asked, purpose, result)
            for asked, purpose, result in self._throws()
        ]


class _SharedRandomDice(SeededDice):
    """Dice on a generator that exists already, since seeding a new one is slow."""

    def __init__(self, random: Callable[[], float]) -> None:
        self._draw = random
