"""What a question works out, from which its `Answer` is shown."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rules_lib._workbook.display.charts import Sample, Spec
from rules_lib._workbook.display.data_table import DataTable
from rules_lib._workbook.display.shown import Shown
from rules_lib.dice.distribution import Distribution
from rules_lib.dice.rule import Rule, Step

Odds = Mapping[Any, float | Fraction]
Results = Mapping[str, tuple[str, object]]
"""Each result's name, with its label and value. A value of None doesn't apply to this case."""


@dataclass(frozen=True)
class Working:
    sentence: str
    results: Results
    steps: Sequence[Step]
    table: DataTable
    chart: Callable[[Sample], Spec] | None
    """Draws the answer, with the rolls so far over it. If None, its distributions are drawn."""
    caveats: Sequence[Step] = ()
    """What the reader must know before trusting the answer."""
    also: Sequence[Rule] = ()
    """Rules that the answer, its table or a roll of it relies on, but no step cites."""
    odds: Odds = field(default_factory=dict)
    """The exact chance of each event that a roll can mark. It is empty if nothing is rolled."""
    counted: Mapping[str, Collection[Hashable]] = field(default_factory=dict)
    """The lines of a lab's tally of rolls, each with the mutually exclusive marks that count."""
    distribution: Distribution | None = None
    came_up: Callable[[Sample, str], Mapping[Any, int]] | None = None
    """Counts how often each value of the named distribution has come up in a lab's rolls."""
    document: str = ""
    """The answer as a Markdown page, for a question that has one."""
    exact: bool = True
    tracked: Mapping[str, list[Distribution]] = field(default_factory=dict)
    """The odds of each thing that a designer's rule tracks, from round 1."""

    @property
    def distributions(self) -> Mapping[str, Distribution]:
        """The distributions by name. A built-in one is named by the first word of its label."""
        only = self.distribution
        return {} if only is None else {only.label.split()[0].lower(): only}

    def may_have(self, result: str) -> bool:
        """Return whether another case could have a result of that name, though this one doesn't."""
        return False


@dataclass(frozen=True, kw_only=True)
class SceneWorking(Working):
    stage: Any
    """The state of play."""
    board: Shown
    """What a page shows in place of the chart."""


@dataclass(frozen=True, kw_only=True)
class PursuitWorking(Working):
    fights: Mapping[str, int]
    """The number of the first fight that ended in each way."""
