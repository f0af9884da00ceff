"""One case, worked out for every combination of some values."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from rules_lib._common.phrases import count, duration, listing
from rules_lib._common.record import Record
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer, start_study
from rules_lib._workbook.answers.case import Path
from rules_lib._workbook.answers.custom import DesignersWorking, ImpliedChances
from rules_lib._workbook.answers.job import (
    Job,
    Progress,
    Report,
    finish,
    map_progress,
    print_progress,
)
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.answers.small_print import Provenance, page
from rules_lib._workbook.display.charts import Spec
from rules_lib._workbook.display.data_table import DataTable, plain_word, writer
from rules_lib._workbook.studies.knobs import (
    Cell,
    Knob,
    answering_with,
    check_distinct,
    check_size,
    knob_named,
    read_values,
)
from rules_lib._workbook.studies.study import Study, result_named, with_results_of
from rules_lib._workbook.studies.sweep_chart import sweep_chart
from rules_lib.errors import InputError

MOST_REASONS = 3


def _name_or_value(value: Any) -> Any:
    return dict(value)["name"] if isinstance(value, Record) else value


def _id_or_name(value: Any) -> Any:
    return value.id if isinstance(value, NamedVehicle) and value.is_stock else _name_or_value(value)


class Sweep(Study):
    """The results of one case for every combination of some values, as `sweep` gives them.

    Making one checks the plan, and `work` then fills its cells. `table` has a column for each thing
    varied and each single result, and a "reason" column if any combination isn't legal.
    """

    def __init__(self, answer: Answer, vary: Mapping[str, Any], result: str | None = None) -> None:
        if not isinstance(vary, Mapping) or not vary:
            raise InputError("vary", "give at least one input or ruling, with its values.")
        answer.check_current()
        self.answer, self.result = answer, result_named(answer, result)
        self._base = start_study(answer)
        self.knobs = [knob_named(answer, name) for name in vary]
        check_distinct([knob.path for knob in self.knobs])
        self.axes = [
            read_values(k, v, answer) for k, v in zip(self.knobs, vary.values(), strict=True)
        ]
        self.size = math.prod(map(len, self.axes))
        check_size(self.size)
        self.cells: list[Cell] = []
        self._seen: set[str] = set()
        self._record_varied(self.knobs)
        self.seconds, self._labels = 0.0, dict(answer.labels)
        self._wanted: set[str] = set()
        self._found: list[tuple[dict[str, Any], ImpliedChances]] = []

    def _record_varied(self, knobs: Iterable[Knob]) -> None:
        self._varied = {knob.path: knob for knob in knobs}
        self.provenance = Provenance({path: knob.label for path, knob in self._varied.items()})

    def _results(self, settings: Mapping[Path, Any]) -> Job[dict[str, Any]]:
        answer = with_results_of((yield from answering_with(self._base, settings)), self.answer)
        place = "; ".join(self._varied[path].at(value) for path, value in settings.items())
        self.provenance.add(answer, place, settings.values())
        self._labels |= answer.labels
        self._seen.update(answer.results)
        results = {name: v for name, v in answer.results.items() if not isinstance(v, list)}
        if isinstance(answer.working, DesignersWorking):
            self._found.append((results, answer.working.implied))
            self._fill_implied_chances()
        return results

    def _fill_implied_chances(self) -> None:
        """A text that a designer's rule gives in one cell gets a chance of 0 in the others."""
        fresh, self._wanted = not self._seen <= self._wanted, self._wanted | self._seen
        for results, implied in self._found if fresh else self._found[-1:]:
            results |= implied.chances(sorted(self._wanted - results.keys()))

    def add_cell(self, *values: Any) -> Job[Cell]:
        """Return a job that works out the cell at one value of each knob, and keeps it."""
        began, before, case = time.monotonic(), self.seconds, self.answer.case

        def overall(progress: Progress) -> Progress:
            place = f"Cell {len(self.cells) + 1:,} of {self.size:,}. {progress.words}"
            self.seconds = before + time.monotonic() - began
            return Progress((len(self.cells) + progress.share) / self.size, place, self._so_far)

        job = self._results({k.path: v for k, v in zip(self.knobs, values, strict=True)})
        try:
            cell = Cell(values, (yield from map_progress(job, overall)))
        except InputError as error:
            cell = Cell(values, {}, str(error), in_words(error, case.question, case.said))
        self.seconds = before + time.monotonic() - began
        self.cells.append(cell)
        self._after_cell()
        yield Progress(len(self.cells) / self.size, self.progress, self._so_far)
        return cell

    def _so_far(self) -> "Sweep | None":
        return self if self.cells else None

    def _after_cell(self) -> None:
        """A subclass can reorder the cells here, after each one is added."""

    def work(self) -> Job[None]:
        for values in product(*self.axes):
            yield from self.add_cell(*values)

    @property
    def progress(self) -> str:
        left = duration(math.ceil(self.seconds * (self.size / len(self.cells) - 1)) / 60)
        return f"Swept {len(self.cells):,} of {self.size:,} cells. About {left} to go."

    def finished(self, report: Report = print_progress) -> "Sweep":
        finish(self.work(), report)
        return self

    @property
    def plan(self) -> dict[str, Any]:
        """The arguments that repeat this sweep. It holds whole vehicles, so it suits any table."""
        vary = {knob.name: tuple(axis) for knob, axis in zip(self.knobs, self.axes, strict=True)}
        return {"result": self.result, "vary": vary}

    @property
    def label(self) -> str:
        return self._labels.get(self.result, self.result)

    def _at(self, cell: Cell) -> str:
        places = map(Knob.at, self.knobs, cell.values)
        return f"{writer(self.result)(cell.results[self.result])} ({'; '.join(places)})"

    @cached_property
    def sentence(self) -> str:  # type: ignore[override]
        filled = [cell for cell in self.cells if self.result in cell.results]
        words = f"{self.label}: no cell has this result."
        if filled:
            low, high = (pick(filled, key=lambda c: c.results[self.result]) for pick in (min, max))
            words = f"{self.label}: from {self._at(low)} to {self._at(high)}."
            if low is high:
                value = low.results[self.result]
                always = "in every sample," if hasattr(value, "margin") else "always"
                words = f"{self.label}: {always} {writer(self.result)(value)}."
        idle = [f"“{k.label}”" for k in self.knobs if k.name in self.answer.case.hidden]
        if idle and len({cell.results.get(self.result) for cell in filled}) == 1:
            words += f" This case doesn't use {listing(idle, 'or')}."
        if illegal := sum(bool(cell.reason) for cell in self.cells):
            words += f" {count(illegal, 'combination is', 'combinations are')} not legal."
        stopped = f" Stopped after {len(self.cells):,} of {self.size:,} cells."
        return words + stopped if len(self.cells) < self.size else words

    def _in_view(self) -> list[Cell]:
        """Return the cells that get a row, on screen and in every file."""
        return self.cells

    def _columns(self, cells: Sequence[Cell]) -> list[str]:
        """Return the chosen result, and every other that one of those cells has."""
        seen = {self.result, *(name for cell in cells for name in cell.results)}
        return [name for name in dict.fromkeys([*self._labels, self.result]) if name in seen]

    @cached_property
    def table(self) -> DataTable:  # type: ignore[override]
        return self._table_by_key(_id_or_name)

    def _unrounded(self) -> DataTable:
        """The CSV gives every vehicle by its name and not its id, as a list of vehicles does."""
        return self._table_by_key(_name_or_value)

    def _table_by_key(self, name: Callable[[Any], Any]) -> DataTable:
        cells = self._in_view()
        names, reasons = self._columns(cells), any(cell.reason for cell in cells)
        return DataTable(
            [
                *((k.name, lambda value: str(plain_word(value))) for k in self.knobs),
                *((n, writer(n)) for n in names),
                *(["reason"] if reasons else []),
            ],
            [
                (
                    *map(name, cell.values),
                    *map(cell.results.get, names),
                    *([cell.reason or None] if reasons else []),
                )
                for cell in cells
            ],
        )

    def chart(self) -> Spec:
        return sweep_chart(self.knobs, self.axes, self.cells, self.result, self.label)

    @property
    def subject(self) -> str:
        return f"{self.label}, by {listing(f'“{knob.label}”' for knob in self.knobs)}"

    @property
    def written_up(self) -> DataTable:
        """The table for a manuscript. Over two things it is a grid, with the shorter across."""
        if len(self.knobs) != 2:
            return self.labelled
        down, across = sorted(range(2), key=lambda n: -len(self.axes[n]))
        found = {(c.values[down], c.values[across]): c.results.get(self.result) for c in self.cells}
        rows, columns = self.knobs[down], self.knobs[across]
        return DataTable(
            [
                (f"{rows.label} ↓ / {columns.label} →", str),
                *((columns.describe(value), writer(self.result)) for value in self.axes[across]),
            ],
            [
                (rows.describe(row), *(found.get((row, value)) for value in self.axes[across]))
                for row in self.axes[down]
            ],
        )

    def markdown(self) -> str:
        """Return the sweep as Markdown. Over two things, its table is a grid of one result.

        >>> from rules_lib import ask
        >>> swept = sweep(ask("driving", ref=5, skill=3), {"skill": "3..5", "turns": "1, 10"})
        >>> "| 4 | 90% | 34.9% |" in swept.markdown()
        True
        """
        words = ""
        if len(self.knobs) == 2:  # A grid has no room to name its result, or to explain a gap.
            reasons = list(dict.fromkeys(cell.why for cell in self.cells if cell.why))
            more = ["There are other reasons too."] if reasons[MOST_REASONS:] else []
            words = " ".join([self.sentence, *reasons[:MOST_REASONS], *more])
        return page(self.answer, words, self.written_up, self.provenance)

    @property
    def labelled(self) -> DataTable:
        cells = self._in_view()
        knobs, names = [(knob.label, knob.describe) for knob in self.knobs], self._columns(cells)
        why = ["Why not"] if any(cell.why for cell in cells) else []
        return DataTable(
            [*knobs, *((self._labels.get(n, n), writer(n)) for n in names), *why],
            [(*c.values, *map(c.results.get, names), *(c.why or None for _ in why)) for c in cells],
        )


def sweep(answer: Answer, vary: Mapping[str, Any], result: str | None = None) -> Sweep:
    """Work out an answer's case again for every combination of some values.

    A combination that isn't legal gets an empty row with its reason. The limit is 10,000
    combinations, and the chart shows at most two things varied.

    Args:
        answer: The case to start from, as `ask` gives it.
        vary: The values to try, by the name of an input, a ruling or a house rule. A name may be a
            path, such as "vehicle.hp" or "conditions.0.modifier". The values are a list, a range, a
            numpy array, or text: "1..10", "0..1 by 0.25", "beat, meet", or "all" for every choice
            or the whole of the lab's slider.
        result: The result to chart and to sum up in the sentence. It defaults to the answer's first
            chance. The table has every result that is a single value.

    Returns:
        A `Sweep`, which displays itself, and has `sentence`, `table`, `frame()`, `figure()`,
        `markdown()` and `csv()`.

    >>> from rules_lib import ask
    >>> sweep(ask("driving", ref=5, skill=3, turns=10), {"skill": "3..5"}).table
    skill  needs_check  p_keep_control
    3      yes          10.7%
    4      yes          34.9%
    5      no           100%
    """
    return Sweep(answer, vary, result).finished()
