"""What the engine finds out about a rule."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any


class Rounds(dict[str, list[dict[tuple[type, Any], float]]]):
    """For each tracked name and round, each value's weight, keyed by type too, as True == 1."""

    def add(self, done: int, values: Mapping[str, Any], weight: float) -> None:
        """`done` is how many rounds came before this one."""
        for name, value in values.items():
            rounds = self.setdefault(name, [])
            rounds += [defaultdict(int) for _ in range(done + 1 - len(rounds))]
            rounds[done][type(value), value] += weight

    def add_play(self, rounds: Iterable[Mapping[str, Any]], weight: float) -> None:
        for done, values in enumerate(rounds):
            self.add(done, values, weight)


@dataclass
class Findings:
    weights: dict[Any, float] = field(default_factory=lambda: defaultdict(int))
    """Each result's chance or, in a sample, how often it came up."""
    sample: int = 0
    why_sampled: str = ""
    left_out: float | None = None
    """The chance of the paths that were cut short, if they may hold results that aren't here."""
    notes: set[str] = field(default_factory=set)
    """The names that were read from the watched input, and maybe LIBRARY_DICE."""
    rolls: bool = False
    rounds: Rounds = field(default_factory=Rounds)
    rounds_sample: int = 0
    """How many plays the rounds are from, or 0 if they are exact."""
    strategy: Any = None
    """A chains.strategy.Strategy, if the rule holds a choice. Importing that loads numpy."""
