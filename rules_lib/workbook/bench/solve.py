"""Which values of one knob meet a goal. Every value is tried, since odds can rise and then fall."""

import math
from bisect import insort
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from rules_lib.basics.dice import SLACK
from rules_lib.basics.fields import Number
from rules_lib.basics.phrases import as_typed, listing
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.knobs import Cell
from rules_lib.workbook.bench.sweep import Sweep
from rules_lib.workbook.bench.sweep_chart import height, placed, result_axis, series
from rules_lib.workbook.showing import charts as c


class Solution(Sweep):
    def __init__(
        self, answer: Answer, name: str, among: Any, result: str | None, goal: Any, at_least: bool
    ) -> None:
        super().__init__(answer, {name: among}, result)
        (self.knob,), self.at_least = self.knobs, at_least
        self.numeric = isinstance(self.knob.field, Number)
        top = 1 if self.result.startswith("p_") else 10**9
        try:
            self.goal: float = Number("", 0 if top == 1 else -top, top).read(goal)
        except ValueError as error:
            raise InputError("goal", str(error)) from None
        if isinstance(answer.results.get(self.result), str):
            raise InputError("result", f"{self.result} is a name, not a number. Choose another.")
        if self.numeric:
            self.axes[0].sort()

    def meets(self, cell: Cell) -> bool:
        value = cell.results.get(self.result)
        if value is None:
            return False
        # The slack shrinks to nothing at 0% and 100%, which only certainty meets.
        slack = SLACK * (min(self.goal, 1 - self.goal) if self.result.startswith("p_") else 1)
        return bool(value >= self.goal - slack if self.at_least else value <= self.goal + slack)

    def work(self) -> Iterator[int]:
        yield from super().work()
        if not self.numeric:
            return
        for low, high in pairwise(list(self.cells)):
            # Where the verdict flips between two distant values, home in on the whole number.
            while self.meets(low) != self.meets(high) and (
                between := range(math.floor(low.values[0]) + 1, math.ceil(high.values[0]))
            ):
                middle = self.cell(between[len(between) // 2])
                insort(self.cells, middle, key=lambda cell: cell.values)
                low, high = (
                    (middle, high) if self.meets(middle) == self.meets(low) else (low, middle)
                )
                self.size = len(self.cells)
                yield self.size

    @property
    def values(self) -> list[Any]:
        """Every value tried that meets the goal."""
        return [cell.values[0] for cell in self.cells if self.meets(cell)]

    def _stretches(self) -> Iterator[str]:
        for met, group in groupby(self.cells, self.meets):
            names = [self.knob.describe(cell.values[0]) for cell in group]
            if met:
                yield from [f"{names[0]} to {names[-1]}"] if self.numeric and names[1:] else names

    @cached_property
    def sentence(self) -> str:  # type: ignore[override]
        wanted = (
            f"{as_typed(self.goal * 100)}%" if self.result.startswith("p_") else as_typed(self.goal)
        )
        goal = f"“{self.label}” {'at least' if self.at_least else 'at most'} {wanted}"
        ends = [self.knob.describe(self.cells[n].values[0]) for n in (0, -1)]
        tried = f"Tried {len(self.cells):,} values" + (
            f", from {ends[0]} to {ends[1]}" if self.numeric else ""
        )
        tried += ", and then stopped." if len(self.cells) < self.size else "."
        if self.values:
            return (
                f"For {goal}, {self.knob.name} can be {listing(self._stretches(), 'or')}. {tried}"
            )
        filled = [cell for cell in self.cells if self.result in cell.results]
        best = (max if self.at_least else min)(
            filled, key=lambda c: c.results[self.result], default=None
        )
        closest = f" The closest is {self._at(best)}." if best else ""
        return f"No value of {self.knob.name} makes {goal}.{closest} {tried}"

    def chart(self) -> c.Spec:
        places, across = placed(self.knob, [cell.values[0] for cell in self.cells])
        met = {
            x: height(cell, self.result)
            for x, cell in zip(places, self.cells, strict=True)
            if self.meets(cell)
        }
        marker = {"color": c.ORANGE, "size": 11, "symbol": "diamond"}
        traces = [
            c.dashed("Goal", [places[0], places[-1]], [self.goal] * 2, c.RED),
            series("Tried", places, self.cells, self.knobs, self.result),
            c.line(
                "Meets it", [*met], [*met.values()], mode="markers", marker=marker, hoverinfo="skip"
            ),
        ]
        return c.figure(traces, xaxis=across, yaxis=result_axis(self.result, self.label))


def solve(
    answer: Answer,
    name: str,
    result: str | None = None,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    among: Any = "all",
) -> Solution:
    """The values of `name` that bring `result` to the goal. By default, those on its slider."""
    if (at_least is None) == (at_most is None):
        raise InputError("goal", "give either at_least or at_most.")
    solution = Solution(
        answer, name, among, result, at_most if at_least is None else at_least, at_most is None
    )
    solution.finished()
    return solution
