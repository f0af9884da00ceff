"""What a designer's rule gave, play by play, and the odds of each of its results."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

from rules_lib.basics.dice import ALMOST_NEVER, Throw, from_the_smaller_side
from rules_lib.basics.names import quoted
from rules_lib.basics.phrases import Estimate, listing
from rules_lib.workbook.own.guard import Misplay

Outcome = tuple[tuple[str, Any], ...]
"""The results of one play, each with its name."""
MOST_TEXTS = 200


def _plain(name: object, value: Any) -> Any:
    value = value.name if isinstance(value, Enum) else value
    value = value.item() if getattr(value, "shape", None) == () else value  # One of numpy's.
    if not (isinstance(name, str) and name.strip()):
        raise Misplay(f"It returned a result named {quoted(name)}. Name each one with text.")
    if isinstance(value, str) or (
        isinstance(value, int | float | Fraction) and -1e100 < value < 1e100
    ):
        return value
    raise Misplay(
        f"It returned {quoted(value)} as {name}. Return numbers, text, or True or False, as in "
        "return {'damage': damage}."
    )


def outcome_of(returned: object) -> Outcome:
    results = returned if isinstance(returned, Mapping) and returned else {"result": returned}
    return tuple((name, _plain(name, value)) for name, value in results.items())


def _tidy(value: float, scale: float) -> float:
    """Without the last digits, which are only the noise of adding floats."""
    return round(value, 13 - math.floor(math.log10(scale))) + 0.0 if scale else 0.0


@dataclass(frozen=True)
class Spread:
    """One result. Its weights are chances, or in a sample how often each value came up."""

    name: str
    kind: Literal["flag", "number", "text"]
    weights: dict[Any, float]
    sample: int
    """How many plays, or 0 if it is exact."""

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    def _chance(self, weight: float, opposite: float) -> float:
        p, q = weight / (weight + opposite), opposite / (weight + opposite)
        if not self.sample:
            return from_the_smaller_side(_tidy(p, p), _tidy(q, q))
        return Estimate.of_chance(p, self.sample)

    @cached_property
    def chances(self) -> dict[Any, float]:
        weights, whole = self.weights, math.fsum(self.weights.values())

        def others(value: Any) -> float:
            return math.fsum(w for other, w in weights.items() if other != value)

        return {
            value: self._chance(w, whole - w if w < whole / 2 else others(value))
            for value, w in weights.items()
        }

    def at_least(self) -> list[float]:
        weights = list(self.weights.values())
        above = list(accumulate(reversed(weights)))[::-1]
        return list(map(self._chance, above, accumulate(weights, initial=0.0)))

    def _average(self, values: Iterable[float]) -> float:
        weights = self.weights.values()
        return math.fsum(v * w for v, w in zip(values, weights, strict=True)) / math.fsum(weights)

    def mean(self) -> float:
        mean = self._average(self.weights)
        if not self.sample:
            return _tidy(mean, self._average(map(abs, self.weights)))
        variance = self._average((value - mean) ** 2 for value in self.weights)
        return Estimate.of_mean(mean, variance, self.sample)

    def results(self) -> Iterator[tuple[str, str, float]]:
        """The name, label and value of each figure that sums it up."""
        if self.kind == "number":
            yield f"mean_{self.name}", f"Average {self.words}", self.mean()
        elif self.kind == "flag":
            yield f"p_{self.name}", f"Chance: {self.words}", self.chances[True]
        else:
            for value, chance in self.chances.items():
                name = "_".join(["p", self.name, *re.findall(r"\S+", value)])
                yield name, f"Chance: {self.words} is {value}", chance


class Tally:
    def __init__(self) -> None:
        self.weights: dict[Outcome, float] = {}
        self.throws: set[str | Throw] = set()
        self.plays, self.sampled, self.left_out = 0, False, False
        self._is_text: dict[str, bool] = {}
        self._flags: set[str] = set()

    def check(self, outcome: Outcome) -> None:
        is_text = {name: isinstance(value, str) for name, value in outcome}
        self._is_text = known = self._is_text or is_text
        if odd := sorted(is_text.keys() ^ known.keys()):
            raise Misplay(f"It returns {listing(odd)} only some of the time. Always return each.")
        if is_text != known:
            odd = [name for name in known if known[name] != is_text[name]]
            raise Misplay(f"It returns {listing(odd)} as text only some of the time. Keep to one.")
        self._flags.update(name for name, value in outcome if isinstance(value, bool))

    def add(self, outcome: Outcome, weight: float) -> None:
        if outcome not in self.weights:
            self.check(outcome)
        self.weights[outcome] = self.weights.get(outcome, 0) + weight

    def spreads(self) -> list[Spread]:
        found: dict[str, defaultdict[Any, float]] = {n: defaultdict(float) for n in self._is_text}
        for outcome, weight in self.weights.items():
            for name, value in outcome:
                found[name][as_value(value)] += max(weight, ALMOST_NEVER)
        return [self._spread(name, weights) for name, weights in found.items()]

    def _spread(self, name: str, weights: Mapping[Any, float]) -> Spread:
        sample = self.plays if self.sampled else 0
        # Python's `and` and `or` can give 0 for False, so any True or False among them decides.
        if name in self._flags and weights.keys() <= {0, 1}:
            unseen = (
                ALMOST_NEVER if self.left_out else 0.0
            )  # It may be on a path that was left out.
            return Spread(name, "flag", {v: weights.get(v, unseen) for v in (False, True)}, sample)
        if self._is_text[name] and len(weights) > MOST_TEXTS:
            raise Misplay(f"{name} has over {MOST_TEXTS} different texts. Print them instead.")
        kind: Literal["text", "number"] = "text" if self._is_text[name] else "number"
        return Spread(name, kind, dict(sorted(weights.items())), sample)


def as_value(value: Any) -> Any:
    """So that 0.1 + 0.2 counts with 0.3, and 2.0 with 2."""
    if isinstance(value, str):
        return value
    near = value if isinstance(value, int) else float(f"{float(value):.14g}")
    return int(near) if near == int(near) else near
