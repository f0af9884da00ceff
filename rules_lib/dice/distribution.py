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
from rules_lib.dice.chances import ALMOST_NEVER, TOLERANCE, as_float, precise_chance
from rules_lib.errors import InputError

Kind = Literal["flag", "number", "text"]
NEGLIGIBLE = 1e-6


def _tidy(value: float, scale: float) -> float:
    """Round to 14 digits of `scale`, since later digits are only the noise of adding floats."""
    return round(value, 13 - math.floor(math.log10(scale))) + 0.0 if scale else 0.0


def share(weight: float, opposite: float, plays: int = 0) -> float:
    """`weight` as a share of itself and its `opposite`. Counts of `plays` give it a margin."""
    whole = weight + opposite
    if plays:
        return Estimate.of_chance(weight / whole, plays)
    if weight < opposite:
        return float(f"{weight / whole:.14g}")
    return precise_chance(0.5, float(f"{opposite / whole:.14g}"))


class Distribution(Mapping[Any, float]):
    """The odds of one result: a mapping from each value, in order, to its chance.

    An answer's `distribution()` gives one. If some plays lack the result, its chances are among
    those that have it.

    Args:
        label: The result's name.
        weights: Each value's chance, or how often it came up in a sample.
        kind: Whether the values are true and false ("flag"), numbers or text.
        plays: The size of the sample, or 0 if the odds are exact.
        later: The chance that the event comes after the last turn that was worked out.
        applies: The chance that a play has this result at all.
        ordered: False for texts that no Enum or Literal puts in order.

    >>> d4 = Distribution("d4", {1: 0.25, 2: 0.25, 3: 0.25, 4: 0.25})
    >>> d4[3], d4.mean, round(d4.sd, 3)
    (0.25, 2.5, 1.118)
    """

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
        self.label, self.kind, self.plays = label, kind, plays
        self._weights = weights if kind == "text" else dict(sorted(weights.items()))
        self._values = list(self._weights)
        self.later, self.applies, self.ordered = later, applies, ordered

    @classmethod
    def of(cls, label: str, odds: Mapping[int, float | Fraction]) -> "Distribution":
        """A distribution called `label`, from the exact `odds` of each number.

        >>> Distribution.of("Hits", {0: Fraction(3, 4), 1: Fraction(1, 4)})
        Distribution('Hits', {0: 0.75, 1: 0.25})
        """
        return cls(label, {value: as_float(chance) for value, chance in odds.items() if chance})

    @classmethod
    def of_first(cls, label: str, by_turn: Iterable[float | Fraction]) -> "Distribution":
        """The turn in which something first happens, called `label`.

        `by_turn` has the chance that it has happened by turn 1, 2 and so on.

        >>> first = Distribution.of_first("First hit", [0.5, 0.75])
        >>> dict(first), first.later
        ({1: 0.5, 2: 0.25}, 0.25)
        """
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
        """How many values are below `value`, and how many are at or below it."""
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
        """The chance of `value` or more.

        >>> Distribution.of("Hits", {0: 0.5, 1: 0.3, 2: 0.2}).at_least(1)
        0.5
        """
        place, _ = self._around(value)
        self._check_known(value, 1)
        return share(self._above[place], self._below[place], self.plays)

    def at_most(self, value: Any) -> float:
        """The chance of `value` or less.

        >>> Distribution.of("Hits", {0: 0.5, 1: 0.3, 2: 0.2}).at_most(1)
        0.8
        """
        _, place = self._around(value)
        self._check_known(value, 0)
        return share(self._below[place], self._above[place], self.plays)

    def exactly(self, value: Any) -> float:
        """The chance of `value`. Unlike `[value]`, this gives 0 for a number that never comes up.

        >>> hits = Distribution.of("Hits", {0: 0.5, 1: 0.3, 2: 0.2})
        >>> hits.exactly(1), hits.exactly(7)
        (0.3, 0.0)
        """
        first, last = self._around(value)
        self._check_known(value, 0)
        return self[self._values[first]] if first < last else share(0, 1, self.plays)

    def quantile(self, q: float) -> Any:
        """The lowest value whose `at_most` reaches `q`. None if it is past what was worked out.

        >>> Distribution.of("Hits", {0: 0.5, 1: 0.3, 2: 0.2}).quantile(0.75)
        1
        """
        if not isinstance(q, int | float | Fraction) or not 0 <= q <= 1:
            raise InputError("q", f"{quoted(q)} is not allowed. Give a number from 0 to 1.")
        # The slack shrinks to nothing at each end, so those are the least and the most possible.
        allowed = (1 - q + TOLERANCE * min(q, 1 - q)) * self._above[0]
        ends = zip(self._weights.items(), self._above[1:], strict=True)
        return next((v for (v, weight), above in ends if weight and above <= allowed), None)

    def _average(self, figures: Iterable[float]) -> float:
        weights = [*self._weights.values(), self.later]
        return math.fsum(map(mul, figures, weights)) / math.fsum(weights)

    def _numbers(self) -> list[float]:
        """The values to average. `later` counts as the next turn, which gives a lower bound."""
        if self.kind == "text" or not self._values:
            why = "is text" if self._values else "never applies"
            raise InputError("result", f"{self.label} {why}, so it has no average.")
        return [*self._values, self._values[-1] + 1] if self.later else self._values

    def _estimate(self, figures: list[float], mean: float, reach: float) -> Estimate:
        variance = self._average((figure - mean) ** 2 for figure in figures)
        return Estimate.of_mean(mean, variance, reach, self.plays)

    @cached_property
    def mean(self) -> float:
        """The average. A sample's has a margin, and one that was cut short is a lower bound."""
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
