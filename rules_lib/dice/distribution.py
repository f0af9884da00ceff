"""The odds of one result, in the forms that a designer asks for."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul
from typing import Any, Literal

from rules_lib._common.names import find, quoted
from rules_lib._common.phrases import AtLeast, Estimate
from rules_lib.dice.throws import ALMOST_NEVER, SLACK, as_float, from_the_smaller_side
from rules_lib.errors import InputError

Kind = Literal["flag", "number", "text"]
NEGLIGIBLE = 1e-6


def _tidy(value: float, scale: float) -> float:
    """Without the last digits, which are only the noise of adding floats."""
    return round(value, 13 - math.floor(math.log10(scale))) + 0.0 if scale else 0.0


def share(weight: float, opposite: float, plays: int = 0) -> float:
    """The chance of one of two things. If they are counts of `plays`, it has a margin."""
    whole = weight + opposite
    if plays:
        return Estimate.of_chance(weight / whole, plays)
    if weight < opposite:
        return float(f"{weight / whole:.14g}")
    return from_the_smaller_side(0.5, float(f"{opposite / whole:.14g}"))


class Distribution(Mapping[Any, float]):
    """Each value's chance, in order. If the result doesn't always apply, given that it does."""

    def __init__(
        self,
        label: str,
        weights: Mapping[Any, float],
        kind: Kind = "number",
        *,
        plays: int = 0,
        later: float = 0,
        applies: float = 1.0,
        ordered: bool = True,
    ) -> None:
        """`weights` are chances, or how often each value came up in a sample of `plays`."""
        self.label, self.kind, self.plays = label, kind, plays
        self._weights = weights if kind == "text" else dict(sorted(weights.items()))
        self._values = list(self._weights)
        self.later = later
        """The chance that it hasn't happened by the last turn that was worked out."""
        self.applies = applies
        """The chance that a play has this result at all."""
        self.ordered = ordered
        """False for texts that no Enum or Literal puts in order."""

    @classmethod
    def of(cls, label: str, odds: Mapping[int, float | Fraction]) -> "Distribution":
        return cls(label, {value: as_float(chance) for value, chance in odds.items() if chance})

    @classmethod
    def of_first(cls, label: str, by_turn: Iterable[float | Fraction]) -> "Distribution":
        """From the chance that something has happened by turn 1, 2, …"""
        so_far = [0.0, *map(as_float, by_turn)]
        chances = {
            n: max(b - a, ALMOST_NEVER) if b > 0 and a < 1 else 0.0
            for n, (a, b) in enumerate(pairwise(so_far), 1)
        }
        return cls(label, chances, later=1 - so_far[-1])

    def __getitem__(self, value: Any) -> float:
        return self._chances[value]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Distribution({self.label!r}, {self._chances})"

    # Each tail is summed from its own end, so that a tiny chance isn't lost beside a large one.
    @cached_property
    def _below(self) -> list[float]:
        return list(accumulate(self._weights.values(), initial=0.0))

    @cached_property
    def _above(self) -> list[float]:
        return list(accumulate([*self._weights.values()][::-1], initial=self.later))[::-1]

    @cached_property
    def _chances(self) -> dict[Any, float]:
        sides = zip(self._weights.items(), self._below, self._above[1:], strict=False)
        return {v: share(w, below + above, self.plays) for (v, w), below, above in sides}

    def _around(self, value: Any) -> tuple[int, int]:
        """How many values come before it, and how many don't come after it."""
        if self.kind == "text":
            place = self._values.index(find(getattr(value, "name", value), self, "value", "value"))
            return place, place + 1
        if not self._values:
            raise InputError("value", f"{self.label} never applies, so it has no odds.")
        if not isinstance(value, int | float | Fraction) and not hasattr(value, "__index__"):
            raise InputError("value", f"{quoted(value)} is not allowed. Give a number.")
        return bisect_left(self._values, value), bisect_right(self._values, value)

    def _check_known(self, value: Any, past_the_end: int) -> None:
        if self.later > NEGLIGIBLE and value > self._values[-1] + past_the_end:
            problem = f"{self.label} was only worked out as far as {self._values[-1]:,}."
            raise InputError("value", problem)

    def at_least(self, value: Any) -> float:
        place, _ = self._around(value)
        self._check_known(value, 1)
        return share(self._above[place], self._below[place], self.plays)

    def at_most(self, value: Any) -> float:
        _, place = self._around(value)
        self._check_known(value, 0)
        return share(self._below[place], self._above[place], self.plays)

    def exactly(self, value: Any) -> float:
        """Unlike looking it up, this takes a value that never comes up."""
        first, last = self._around(value)
        self._check_known(value, 0)
        return self[self._values[first]] if first < last else share(0, 1, self.plays)

    def quantile(self, q: float) -> Any:
        """The lowest value whose `at_most` reaches `q`. None if it is past what was worked out."""
        if not isinstance(q, int | float | Fraction) or not 0 <= q <= 1:
            raise InputError("q", f"{quoted(q)} is not allowed. Give a number from 0 to 1.")
        # The slack shrinks to nothing at each end, so those are the least and the most possible.
        allowed = (1 - q + SLACK * min(q, 1 - q)) * self._above[0]
        ends = zip(self._weights.items(), self._above[1:], strict=True)
        return next((v for (v, weight), above in ends if weight and above <= allowed), None)

    def _average(self, figures: Iterable[float]) -> float:
        weights = [*self._weights.values(), self.later]
        return math.fsum(map(mul, figures, weights)) / math.fsum(weights)

    def _numbers(self) -> list[float]:
        """Whatever happens later counts as the very next turn, which gives a lower bound."""
        if self.kind == "text" or not self._values:
            why = "is text" if self._values else "never applies"
            raise InputError("result", f"{self.label} {why}, so it has no average.")
        return [*self._values, self._values[-1] + 1] if self.later else self._values

    def _estimate(self, figures: list[float], mean: float, reach: float) -> Estimate:
        variance = self._average((figure - mean) ** 2 for figure in figures)
        return Estimate.of_mean(mean, variance, reach, self.plays)

    @cached_property
    def mean(self) -> float:
        numbers = self._numbers()
        mean = _tidy(self._average(numbers), self._average(map(abs, numbers)))
        if self.plays:
            reach = max(numbers[-1] - mean, mean - numbers[0]) if numbers[1:] else 0
            margin = self._estimate(numbers, mean, reach).margin
            # The margin allows only for more plays like those that were seen.
            return Estimate(mean, margin, (numbers[0], numbers[-1]))
        return AtLeast(mean) if self.later > NEGLIGIBLE else mean

    @cached_property
    def sd(self) -> float:
        """The standard deviation."""
        numbers = self._numbers()
        middle = self._average(numbers) if numbers[1:] else numbers[0]
        squares = [(number - middle) ** 2 for number in numbers]
        sd = math.sqrt(variance := self._average(squares))
        if self.plays:
            # In units of the largest square, since a huge number's fourth power would overflow.
            unit = max(squares) or 1
            scaled = [square / unit for square in squares]
            margin = self._estimate(scaled, variance / unit, max(scaled)).margin * unit
            return Estimate(sd, math.sqrt(variance + margin) - sd, (0, math.inf))
        return AtLeast(sd) if self.later > NEGLIGIBLE else _tidy(sd, sd)
