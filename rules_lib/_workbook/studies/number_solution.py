"""Solving for a number. Odds can rise and then fall, so the search doesn't assume a trend.

Every value on the knob's slider is tried, then doubling strides out to the legal limits. Wherever a
goal turns from met to missed, bisection finds the edge. If nothing has met the goals by then, the
gaps are searched too: first around the closest value, and then the widest.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

from rules_lib._common.fields import Number, Whole, exact
from rules_lib._common.phrases import count
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.studies.knobs import Cell
from rules_lib._workbook.studies.solution import Solution

MOST_IN_GAPS = (250, 25)
"""How many values to try in the gaps, at the first resolution and at the finer one."""
Gap = tuple[Cell, Cell]


def _middle(gap: Gap, resolution: Fraction) -> float | None:
    """Return the multiple of `resolution` halfway across a gap, or None if there isn't one."""
    first, last = (exact(cell.values[0]) / resolution for cell in gap)
    if not (between := range(math.floor(first) + 1, math.ceil(last))):
        return None
    half = between[len(between) // 2] * resolution
    return int(half) if half.denominator == 1 else float(half)


def _strides(start: float, end: float, stride: float) -> Iterator[float]:
    """Yield values from just past `start` as far as `end`, doubling the stride each time."""
    stride = stride if end > start else -stride
    while abs(stride) < abs(end - start):
        yield round(start + stride, 9)
        stride *= 2
    if start != end:
        yield end


class NumberSolution(Solution):
    def __init__(self, answer: Answer, name: str, among: Any, goals: Sequence[Any]) -> None:
        super().__init__(answer, name, among, goals)
        assert isinstance(self.knob.field, Number)
        number, (usual,) = self.knob.field, self.axes
        usual.sort()
        self._step = number.step
        ends = [(usual[0], number.low), (usual[-1], number.high)] if self._all else []
        self._beyond = [list(_strides(*way, number.step)) for way in ends]
        self.size += sum(map(len, self._beyond))

    def _after_cell(self) -> None:
        self.cells.sort(key=lambda cell: cell.values)

    def _verdicts(self, cell: Cell) -> list[bool]:
        return [bool(cell.reason), *(goal.is_met(cell) for goal in self.goals)]

    def _resolutions(self) -> list[Fraction]:
        """Return the step sizes to search at. A built-in question tries whole numbers first."""
        if isinstance(self.knob.field, Whole):
            return [Fraction(1)]
        fine = exact(self._step) / 1000
        return [Fraction(1), fine] if self._step >= 1 and not self.whose else [fine]

    def _distance_off_slider(self, value: float) -> float:
        usual = self.axes[0]
        return float(max(usual[0] - value, value - usual[-1], 0))

    def _shortfall(self, cell: Cell) -> tuple[float, ...]:
        """Of two values that miss by as much, the one nearer the slider counts as closer."""
        unusual = self._distance_off_slider(*cell.values) if self._has_results(cell) else 0
        return *super()._shortfall(cell), unusual

    def _halve(self, gap: Gap, resolution: Fraction) -> Job[list[Gap]]:
        self.size = len(self.cells) + 2
        middle = yield from self.add_cell(_middle(gap, resolution))
        return [(gap[0], middle), (middle, gap[1])]

    def _find_edges(self, resolution: Fraction) -> Job[None]:
        gaps = list(pairwise(self.cells))
        while gaps:
            low, high = gap = gaps.pop()
            if self._verdicts(low) != self._verdicts(high) and _middle(gap, resolution) is not None:
                gaps += yield from self._halve(gap, resolution)

    def _search_gaps(self, resolution: Fraction, most: int) -> Job[None]:
        """Try up to `most` values in the gaps, as a result can peak between two misses."""
        span = self.axes[0][-1] - self.axes[0][0] or 1

        def prioritized(gaps: Iterable[Gap]) -> dict[tuple[Any, ...], tuple[float, Gap]]:
            """Score each gap by its width, discounted by its distance from the slider."""
            return {
                (*low.values, *high.values): (
                    (high.values[0] - low.values[0])
                    / (span + max(map(self._distance_off_slider, (*low.values, *high.values))))
                    ** 2,
                    (low, high),
                )
                for low, high in gaps
                if not (low.reason and high.reason) and _middle((low, high), resolution) is not None
            }

        closest, gaps = min(self.cells, key=self._shortfall), prioritized(pairwise(self.cells))
        for _ in range(most):
            if not gaps or self.meets(closest):
                return
            best = max(gaps, key=lambda ends: (closest.values[0] in ends, gaps[ends][0]))
            halves = yield from self._halve(gaps.pop(best)[1], resolution)
            closest = min(closest, halves[0][1], key=self._shortfall)
            gaps |= prioritized(halves)

    def _look_further(self) -> Job[None]:
        for way in self._beyond:
            before = None
            for value in way:
                cell = yield from self.add_cell(value)
                # Ever larger samples of a result that has stopped moving would take minutes.
                figures = [cell.results.get(goal.key) for goal in self.goals]
                if cell.reason or (figures == before and hasattr(figures[0], "margin")):
                    break
                before = figures
        for resolution, most in zip(self._resolutions(), MOST_IN_GAPS, strict=False):
            yield from self._find_edges(resolution)
            # Each sampled value takes seconds, and its noise would be mistaken for a peak.
            if not self.values and not self._sampled:
                yield from self._search_gaps(resolution, most)
                yield from self._find_edges(resolution)
            if self.values:
                break

    @property
    def values(self) -> list[Any]:
        """The values on the slider that meet every goal or, if none does, those tried beyond it."""
        met = super().values
        return [value for value in met if not self._distance_off_slider(value)] or met

    @property
    def ranges(self) -> list[tuple[Any, Any]]:
        runs = [[c.values[0] for c in run] for met, run in groupby(self.cells, self.meets) if met]
        return [(run[0], run[-1]) for run in runs]

    def _describe_range(self, low: Any, high: Any) -> str:
        describe = self.knob.describe
        (first,), (last,) = self.cells[0].values, self.cells[-1].values
        below, above = (bool(way) for way in self._beyond or ([], []))
        down, up = below and low == first, above and high == last
        if up != down and len(self.cells) == self.size:
            return f"{describe(low)} or more" if up else f"{describe(high)} or less"
        return super()._describe_range(low, high)

    def _has_no_gaps(self, cells: Sequence[Cell]) -> bool:
        """Return whether the cells hold every legal value from the first to the last."""
        whole = isinstance(self.knob.field, Whole)
        return whole and cells[-1].values[0] - cells[0].values[0] == len(cells) - 1

    def _ends(self, cells: Sequence[Cell]) -> str:
        return "from " + " to ".join(self.knob.describe(cells[n].values[0]) for n in (0, -1))

    def _tried(self) -> str:
        usual = [cell for cell in self.cells if not self._distance_off_slider(*cell.values)]
        many = "every value" if self._has_no_gaps(usual) else count(len(usual), "value")
        beyond = len(self.cells) - len(usual)
        return f"Tried {many} {self._ends(usual)}" + (f", and {beyond:,} beyond" if beyond else "")

    def _tried_everything(self) -> bool:
        return self._has_no_gaps(self.cells) and super()._tried_everything()

    def _no_solution(self, name: str, goals: str) -> str:
        if self._has_no_gaps(self.cells) and not self._beyond and not self._sampled:
            return f"No value of {name} {self._ends(self.cells)} makes {goals}."
        return super()._no_solution(name, goals)

    def _with_limits(self, tried: str) -> str:
        describe = self.knob.describe
        for pair in pairwise(self.cells):
            for met, past in (pair, pair[::-1]):
                if past.reason and self.meets(met):
                    tried += f" At {describe(past.values[0])} there is no answer: {past.why}"
        if self._beyond and self.values and self._distance_off_slider(self.values[0]):
            usual = f"{describe(self.axes[0][0])} to {describe(self.axes[0][-1])}"
            return f"Nothing in its usual range of {usual} will do. {tried}"
        return tried

    def _in_view(self) -> list[Cell]:
        """Return the slider's cells, and enough beyond them to show where each goal turns."""
        flips = [
            cell.values[0]
            for pair in pairwise(self.cells)
            if self._verdicts(pair[0]) != self._verdicts(pair[1])
            and not any(c.reason for c in pair)
            for cell in pair
        ]
        low, high = min(*flips, *self.axes[0], math.inf), max(*flips, *self.axes[0], -math.inf)
        low -= (high - low) * (low < self.axes[0][0])
        high += (high - low) * (high > self.axes[0][-1])
        return [cell for cell in self.cells if low <= cell.values[0] <= high]
