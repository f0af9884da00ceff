"""One case, worked out for every combination of some values."""

import csv
import io
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from rules_lib.basics.phrases import count, duration, listing
from rules_lib.basics.record import plain
from rules_lib.basics.vehicle import NamedVehicle
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.knobs import Cell, check_size, knob_named, read_values, turned
from rules_lib.workbook.bench.study import Study, result_named
from rules_lib.workbook.bench.sweep_chart import sweep_chart
from rules_lib.workbook.showing.charts import Spec
from rules_lib.workbook.showing.data_table import DataTable, writer

if TYPE_CHECKING:
    import pandas as pd


# A sweep that will be over by the first needs no commentary. A longer one reports at the second.
QUIET_SECONDS, REPORT_SECONDS = 20, 10
Report = Callable[[str], None]


def print_progress(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def plain_word(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def spreadsheet_safe(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    value = plain_word(value)
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


class Sweep(Study):
    """Planned when it is made. `work` fills its cells."""

    def __init__(self, answer: Answer, vary: Mapping[str, Any], result: str | None = None) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise InputError("vary", "give at least one input or ruling, with its values.")
        self.answer, self.result = answer, result_named(answer, result)
        self.knobs = [knob_named(answer, name) for name in vary]
        if len({knob.path for knob in self.knobs}) < len(self.knobs):
            raise InputError("vary", "names the same thing twice. Give each once.")
        self.axes = [
            read_values(k, v, answer) for k, v in zip(self.knobs, vary.values(), strict=True)
        ]
        self.size = math.prod(map(len, self.axes))
        check_size(self.size)
        self.cells: list[Cell] = []
        self.seconds = 0.0

    def cell(self, *values: Any) -> Cell:
        try:
            results = turned(
                self.answer, {k.path: v for k, v in zip(self.knobs, values, strict=True)}
            ).results
        except InputError as error:
            return Cell(values, {}, str(error))
        return Cell(values, {name: v for name, v in results.items() if not isinstance(v, list)})

    def work(self) -> Iterator[int]:
        """Work out one cell at a time, giving the number done, so that a caller can stop."""
        for values in product(*self.axes):
            began = time.monotonic()
            self.cells.append(self.cell(*values))
            self.seconds += time.monotonic() - began
            yield len(self.cells)

    @property
    def seconds_left(self) -> float:
        return self.seconds * (self.size / len(self.cells) - 1)

    @property
    def progress(self) -> str:
        left = duration(math.ceil(self.seconds_left) / 60)
        return f"Swept {len(self.cells):,} of {self.size:,} cells. About {left} to go."

    def finished(self, report: Report = print_progress) -> "Sweep":
        due = 1.0
        for _ in self.work():
            if self.seconds > due and self.seconds + self.seconds_left > QUIET_SECONDS:
                report(self.progress)
                due = self.seconds + REPORT_SECONDS
        return self

    @property
    def plan(self) -> dict[str, Any]:
        """The sweep as it stands in a scenario file."""
        vary = {
            k.name: [plain(v) for v in axis] for k, axis in zip(self.knobs, self.axes, strict=True)
        }
        return {"result": self.result, "vary": vary}

    @property
    def label(self) -> str:
        return self.answer.labels[self.result]

    def _at(self, cell: Cell) -> str:
        places = (
            f"{k.name} = {k.describe(v)}" for k, v in zip(self.knobs, cell.values, strict=True)
        )
        return f"{writer(self.result)(cell.results[self.result])} ({listing(places)})"

    @cached_property
    def sentence(self) -> str:  # type: ignore[override]
        filled = [cell for cell in self.cells if self.result in cell.results]
        words = f"{self.label}: no cell has this result."
        if filled:
            low, high = (pick(filled, key=lambda c: c.results[self.result]) for pick in (min, max))
            words = f"{self.label}: from {self._at(low)} to {self._at(high)}."
            if low is high:
                words = f"{self.label}: always {writer(self.result)(low.results[self.result])}."
        if illegal := sum(bool(cell.reason) for cell in self.cells):
            words += f" {count(illegal, 'combination is', 'combinations are')} not legal."
        stopped = f" Stopped after {len(self.cells):,} of {self.size:,} cells."
        return words + stopped if len(self.cells) < self.size else words

    @cached_property
    def table(self) -> DataTable:  # type: ignore[override]
        seen = {name for cell in self.cells for name in cell.results}
        names = [name for name in self.answer.labels if name in seen or name == self.result]
        names += sorted(seen - set(names))
        reasons = any(cell.reason for cell in self.cells)
        return DataTable(
            [
                *((k.name, lambda value: str(plain_word(value))) for k in self.knobs),
                *((n, writer(n)) for n in names),
                *(["reason"] if reasons else []),
            ],
            [
                (
                    *(
                        (v.id if v.is_stock else v.name) if isinstance(v, NamedVehicle) else v
                        for v in cell.values
                    ),
                    *map(cell.results.get, names),
                    *([cell.reason or None] if reasons else []),
                )
                for cell in self.cells
            ],
        )

    def chart(self) -> Spec:
        return sweep_chart(self.knobs, self.axes, self.cells, self.result, self.label)

    def frame(self) -> "pd.DataFrame":
        return self.table.frame()

    def csv(self) -> str:
        text = io.StringIO()
        rows = [self.table.headings, *self.table.rows]
        csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_safe, row) for row in rows)
        return text.getvalue()


def sweep(answer: Answer, vary: Mapping[str, Any], result: str | None = None) -> Sweep:
    """Vary inputs, rulings or written numbers around an answer. `result` is the one to chart."""
    return Sweep(answer, vary, result).finished()
