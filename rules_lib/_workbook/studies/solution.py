"""Solving for one knob, by trying each of the values that are given."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from rules_lib._common.phrases import count, listing
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.case import Path
from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.answers.small_print import page
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import writer
from rules_lib._workbook.studies.goals import meets, read_goals
from rules_lib._workbook.studies.knobs import Cell
from rules_lib._workbook.studies.solution_chart import solution_chart
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib.errors import InputError


class Solution(Sweep):
    """The values of one input that meet some goals, as `solve` gives them.

    Its `table`, `frame()` and `csv()` have the rows that it displays. For a number, those are the
    slider's values, and enough beyond them to show where each goal turns from met to missed.

    >>> from rules_lib import ask, solve
    >>> found = solve(ask("driving", ref=5, skill=4), "turns", "p_keep_control", at_least=0.7)
    >>> found.values, found.ranges
    ([1, 2, 3], [(1, 3)])
    """

    def __init__(self, answer: Answer, name: str, among: Any, goals: Sequence[Any]) -> None:
        super().__init__(answer, {name: among})
        (self.knob,) = self.knobs
        self.goals = read_goals(answer, goals, self.knob)
        self._record_varied([self.knob, *(knob for goal in self.goals for knob in goal.knobs)])
        self._among = among
        self._all = isinstance(among, str) and among.strip().lower() == "all"
        self.result = self.goals[0].key
        self._labels |= {goal.key: goal.label + goal.case for goal in self.goals}
        self._wanted |= {goal.result for goal in self.goals}
        self._sampled = False

    def _results(self, settings: Mapping[Path, Any]) -> Job[dict[str, Any]]:
        results: dict[str, Any] = {}
        for when in dict.fromkeys(goal.when for goal in self.goals):
            found = yield from super()._results({**dict(when), **settings})
            self._sampled |= any(hasattr(value, "margin") for value in found.values())
            results |= {} if when else found
            for goal in self.goals:
                if goal.when == when and goal.result in found:
                    results[goal.key] = found[goal.result]
        return results

    def meets(self, cell: Cell) -> bool:
        return meets(cell, self.goals)

    def _has_results(self, cell: Cell) -> bool:
        return all(goal.key in cell.results for goal in self.goals)

    def _shortfall(self, cell: Cell) -> tuple[float, ...]:
        """Return a sort key for how far a cell is from meeting the goals."""
        if not self._has_results(cell):
            return (math.inf,)
        return (round(max(goal.shortfall(cell) for goal in self.goals), 12),)

    def _look_further(self) -> Job[None]:
        """A subclass tries more values here, after those that were given."""
        yield from ()

    def work(self) -> Job[None]:
        yield from super().work()
        yield from self._look_further()
        self.size = len(self.cells)
        for goal in self.goals:
            known = goal.result in self._seen or goal.result in self.answer.labels
            if not known and not goal.result.endswith("_applies"):
                raise InputError("result", f"{goal.result} never comes up. Check its spelling.")

    @property
    def plan(self) -> dict[str, Any]:
        as_text = isinstance(self._among, str) and not isinstance(self.knob.field, VehicleInput)
        return {
            "find": self.knob.name,
            "among": self._among if as_text else tuple(self.axes[0]),
            "goals": tuple({id(goal.plan): goal.plan for goal in self.goals}.values()),
        }

    @property
    def values(self) -> list[Any]:
        """The values that meet every goal."""
        return [cell.values[0] for cell in self.cells if self.meets(cell)]

    @property
    def ranges(self) -> list[tuple[Any, Any]]:
        """The first and last value of each stretch that meets every goal."""
        return [(value, value) for value in self.values]

    def _describe_range(self, low: Any, high: Any) -> str:
        return " to ".join(dict.fromkeys(map(self.knob.describe, (low, high))))

    @property
    def subject(self) -> str:
        return f"Which “{self.knob.label}” makes {listing(self.goals)}?"

    def markdown(self) -> str:
        """Return the sentence and the table as Markdown, as `Study.markdown` does."""
        return page(self.answer, self.sentence, self.labelled, self.provenance)

    def _closest(self) -> str:
        best = min(self.cells, key=self._shortfall)
        if self._shortfall(best)[0] == math.inf:
            return ""
        figures = listing(writer(goal.key)(best.results[goal.key]) for goal in self.goals)
        place = self.knob.at(best.values[0])
        return f" The closest tried is {figures} ({place})."

    def _tried(self) -> str:
        return f"Tried {count(len(self.cells), 'value')}"

    def _tried_everything(self) -> bool:
        return self._all and len(self.cells) == self.size

    def _no_solution(self, name: str, goals: str) -> str:
        if self._sampled:
            return f"No sample shows a value of {name} that makes {goals}, though one might."
        if self._tried_everything():
            return f"No value of {name} makes {goals}."
        return f"None of the values tried for {name} makes {goals}, though another might."

    def _with_limits(self, tried: str) -> str:
        return tried

    @cached_property
    def sentence(self) -> str:  # type: ignore[override]
        goals, name = listing(self.goals), f"“{self.knob.label}”"
        tried = self._tried() + (", and then stopped." if len(self.cells) < self.size else ".")
        if self._sampled:
            tried += " Some figures are sampled, so an edge is only as sure as their margins."
        if any(goal.is_unprovable(cell) for goal in self.goals for cell in self.cells):
            tried += (
                " A sample can't show that something always or never happens, or settle the "
                "average of a result that never varied in it."
            )
        tried = self._with_limits(tried)
        if stretches := [self._describe_range(*ends) for ends in self.ranges]:
            return f"For {goals}, {name} can be {listing(stretches, 'or')}. {tried}"
        return f"{self._no_solution(name, goals)}{self._closest()} {tried}"

    def chart(self) -> c.Spec:
        return solution_chart(self.knob, self._in_view(), self.goals)
