"""What a question works out. A scene and a pursuit each hold more than the rest."""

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
    """Draws the answer, with the rolls so far over it. None draws its distributions."""
    caveats: Sequence[Step] = ()
    """What the reader must know before trusting the answer."""
    also: Sequence[Rule] = ()
    """Rules that the answer, its table or a roll of it relies on, but no step cites."""
    odds: Odds = field(default_factory=dict)
    """The exact chance of each mark that a roll can score. Empty if nothing is rolled."""
    counted: Mapping[str, Collection[Hashable]] = field(default_factory=dict)
    """What a tally of rolls reports, each with its marks, of which a roll has at most one."""
    distribution: Distribution | None = None
    came_up: Callable[[Sample, str], Mapping[Any, int]] | None = None
    """How often each value of the named distribution has come up in the rolls."""
    document: str = ""
    """The answer as a Markdown page, for a question that has one."""
    exact: bool = True
    tracked: Mapping[str, list[Distribution]] = field(default_factory=dict)
    """The odds of each thing that a designer's rule tracks, from round 1."""

    @property
    def distributions(self) -> Mapping[str, Distribution]:
        """By name, which is the first word of the label."""
        only = self.distribution
        return {} if only is None else {only.label.split()[0].lower(): only}

    def may_have(self, result: str) -> bool:
        """Whether another case could have a result of that name, which this one doesn't list."""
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
    """The first fight that ended in each way."""
