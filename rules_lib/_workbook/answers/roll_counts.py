"""Ways to count how often each value of a distribution came up, for `Working.came_up`."""

import math
from typing import Any

from rules_lib._workbook.display.charts import Sample


def as_marked(sample: Sample, _: str) -> dict[Any, int]:
    """Count rolls that mark the value itself. One that marks no number, as a dodge does, is 0."""
    counts = {mark: n for mark, n in sample.counts.items() if isinstance(mark, int)}
    return counts | {0: counts.get(0, 0) + sample.rolls - sum(counts.values())}


def turns_passed(sample: Sample, _: str) -> dict[Any, int]:
    """Count rolls by how many turns they passed, where a roll marks each turn that it passes."""
    reached = [sample.rolls, *(sample.counts[n + 1] for n in range(len(sample.counts) + 1))]
    return {n: reached[n] - reached[n + 1] for n in range(len(reached) - 1)}


def turn_failed(sample: Sample, name: str) -> dict[Any, int]:
    """Count rolls by the turn that they failed in, where a roll marks each turn that it passes."""
    return {passed + 1: n for passed, n in turns_passed(sample, name).items()}


def turn_it_happened(sample: Sample, _: str) -> dict[Any, int]:
    """Count rolls by the turn of an event, where a roll marks that turn and each one after it."""
    by_turn: Any = sample.counts
    counts = {turn: n - by_turn[turn - 1] for turn, n in by_turn.items()}
    return counts | {math.inf: sample.rolls - sum(counts.values())}
