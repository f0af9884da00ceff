"""How often each value of a question's distribution has come up, from the marks of its rolls."""

import math
from typing import Any

from rules_lib._workbook.display.charts import Sample


def as_marked(sample: Sample, _: str) -> dict[Any, int]:
    """Where a roll marks the value itself. One that marks no number, as a dodge does, is 0."""
    counts = {mark: n for mark, n in sample.counts.items() if isinstance(mark, int)}
    return counts | {0: counts.get(0, 0) + sample.rolls - sum(counts.values())}


def turns_passed(sample: Sample, _: str) -> dict[Any, int]:
    """Where a roll marks each turn that it gets through."""
    reached = [sample.rolls, *(sample.counts[n + 1] for n in range(len(sample.counts) + 1))]
    return {n: reached[n] - reached[n + 1] for n in range(len(reached) - 1)}


def turn_failed(sample: Sample, name: str) -> dict[Any, int]:
    return {passed + 1: n for passed, n in turns_passed(sample, name).items()}


def turn_it_happened(sample: Sample, _: str) -> dict[Any, int]:
    """Where a roll marks that turn, and each one after it."""
    by_turn: Any = sample.counts
    counts = {turn: n - by_turn[turn - 1] for turn, n in by_turn.items()}
    return counts | {math.inf: sample.rolls - sum(counts.values())}
