"""The odds of a number, in the forms that a designer asks for."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from rules_lib.basics.dice import ALMOST_NEVER, SLACK, as_float, from_the_smaller_side
from rules_lib.basics.phrases import number

MODES = {"exactly": "Exactly", "at-least": "At least", "at-most": "At most"}


class Distribution(NamedTuple):
    label: str
    chances: Mapping[int, float]
    later: float = 0
    """The chance that it hasn't happened by the last turn that was worked out."""

    @classmethod
    def of(cls, label: str, odds: Mapping[int, float | Fraction]) -> "Distribution":
        return cls(label, {value: as_float(odds[value]) for value in sorted(odds) if odds[value]})

    @classmethod
    def of_first(cls, label: str, by_turn: Iterable[float | Fraction]) -> "Distribution":
        """From the chance that something has happened by turn 1, 2, …"""
        so_far = [0.0, *map(as_float, by_turn)]
        chances = {
            n: max(b - a, ALMOST_NEVER) if b > 0 and a < 1 else 0.0
            for n, (a, b) in enumerate(pairwise(so_far), 1)
        }
        return cls(label, chances, 1 - so_far[-1])

    def beside(self, *others: "Distribution") -> "Distribution":
        """With a chance of 0 at the others' values, as far as it is known to be 0."""
        end = max(self.chances) if self.later else math.inf
        values = sorted({v for other in (self, *others) for v in other.chances if v <= end})
        return self._replace(chances={value: self.chances.get(value, 0.0) for value in values})

    def view(self, mode: str) -> dict[int, float]:
        values, chances = list(self.chances), list(self.chances.values())
        below = list(accumulate(chances, initial=0.0))
        above = list(accumulate(reversed(chances), initial=self.later))[::-1]
        if mode == "at-most":
            chances = list(map(from_the_smaller_side, below[1:], above[1:]))
        elif mode == "at-least":
            chances = list(map(from_the_smaller_side, above[:-1], below[:-1]))
        return dict(zip(values, chances, strict=True))

    def percentile(self, share: float) -> int | None:
        return next((v for v, p in self.view("at-most").items() if p >= share - SLACK), None)

    def summary(self) -> dict[str, str]:
        last = max(self.chances)
        mean = sum(v * p for v, p in self.chances.items()) + (last + 1) * self.later
        marks = {"10th percentile": 0.1, "median": 0.5, "90th percentile": 0.9}
        found = {name: self.percentile(share) for name, share in marks.items()}
        return {"mean": ("at least " if self.later > 1e-6 else "") + number(mean)} | {
            name: f"over {last:,}" if value is None else f"{value:,}"
            for name, value in found.items()
        }
