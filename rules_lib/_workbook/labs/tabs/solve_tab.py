"""A lab's Solve tab."""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.labs.tabs.study_tab import choose_result, offer_results
from rules_lib._workbook.labs.tabs.sweep_tab import Axis, SweepingTab
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.studies.solution import Solution
from rules_lib._workbook.studies.solve import plan_solution
from rules_lib.errors import InputError


class GoalRow:
    def __init__(self, tab: "SolveTab", widgets: Widgets) -> None:
        self._tab = tab
        self.result = tab.control(w.Dropdown, "So that")
        self.relation = tab.control(
            w.Dropdown, "Is", options=[("at least", True), ("at most", False)]
        )
        self.bound = tab.control(w.FloatText, "Goal (in %, for a chance)", value=50)
        self.when = Axis(
            tab, widgets, "When", "As it is set", lambda k: [k.value], "Is (6, or 6..8)"
        )
        parts = [self.result, self.relation, self.bound, self.when.menu, self.when.values]
        self.widget = widgets.box("vrw-grid vrw-goal", parts)

    @property
    def _scale(self) -> int:
        return 100 if self.result.value.startswith("p_") else 1

    def put(
        self,
        result: str | None = None,
        at_least: float | None = None,
        at_most: float = 0,
        when: Mapping[str, Any] | None = None,
    ) -> None:
        choose_result(self.result, self._tab.answer, result)
        self.relation.value = at_least is not None
        self.bound.value = round((at_most if at_least is None else at_least) * self._scale, 9)
        (name, given), *more = (when or {"": ""}).items()
        if more:
            raise InputError("when", "a lab's goal sets one thing. solve() takes more.")
        self.when.put(name, given if isinstance(given, Sequence) else [given])

    def offer(self) -> None:
        offer_results(self.result, self._tab.answer)
        self.when.offer()

    def goal(self, answer: Answer) -> dict[str, Any]:
        if self._scale > 1 and not 0 <= self.bound.value <= self._scale:
            raise InputError("goal", "is a chance. Give a percentage from 0 to 100.")
        relation = "at_least" if self.relation.value else "at_most"
        bound = self.bound.value / self._scale
        return {"result": self.result.value, relation: bound, "when": self.when.vary(answer)}


class SolveTab(SweepingTab):
    noun = "solution"

    def _controls(self) -> list[w.Widget]:
        widgets = self._widgets
        self.axis = Axis(self, widgets, "Find", usual=lambda _: "all")
        self.goals: list[GoalRow] = []
        self._built: list[GoalRow] = []
        self._rows = widgets.box("vrw-stack")
        self.add = widgets.button("Add a goal", lambda: self._resize(1))
        self.remove = widgets.button("Remove the last", lambda: self._resize(-1))
        self._show_goals(1)
        find = [self.axis.menu, self.axis.values, widgets.box("vrw-bar", [self.add, self.remove])]
        return [widgets.box("vrw-grid vrw-thirds", find), self._rows, self._downloads, self._sent]

    def _show_goals(self, wanted: int) -> None:
        self._built += [GoalRow(self, self._widgets) for _ in range(wanted - len(self._built))]
        self.goals = self._built[:wanted]
        self._rows.children = [row.widget for row in self.goals]
        show_if(self.remove, wanted > 1)

    def _resize(self, by: int) -> None:
        self._show_goals(max(1, len(self.goals) + by))
        self.refresh()

    def _configure(
        self, find: str = "", among: Any = "all", goals: Sequence[Any] = (), **one: Any
    ) -> None:
        self.axis.put(find, among)
        self._show_goals(len(goals) or 1)
        for row, goal in zip(self.goals, goals or [one], strict=True):
            row.put(**goal)

    def _plan(self) -> Solution:
        with self._widgets.quietly():
            self.axis.offer()
            for row in self.goals:
                row.offer()
        return self.planned(self._answer)

    def planned(self, answer: Answer) -> Solution:
        if not (vary := self.axis.vary(answer)):
            raise InputError("", "This case has nothing to solve for.")
        ((name, among),) = vary.items()
        return plan_solution(answer, name, among, [row.goal(answer) for row in self.goals])
