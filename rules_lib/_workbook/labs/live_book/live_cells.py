"""Keeps what a chapter's cells show in step with the table.

A cell that only asks and shows is run again, on a copy of the values that it had, and its output is
replaced. The reader's own variables never change. Any other cell says that it is out of date.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

import ipywidgets as w
from IPython.core.getipython import get_ipython
from IPython.display import clear_output, display

from rules_lib._common.printout import Printout
from rules_lib._workbook.book import Book
from rules_lib._workbook.display.shown import Shown
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.labs.live_book.cell_code import CellCode, copied, evaluate, is_inert

MOST_SECONDS = 30
"""A cell that took more processor time isn't run again, as it would delay every change."""
OUT_OF_DATE = "Out of date: the table has changed since this cell ran. Run it again."
Seen = TypeVar("Seen")
Reads = dict[Callable[[], object], object]
"""Each function through which a cell read the book, and the value that it returned."""


class Notice(Shown):
    template = "notice"

    def __init__(self, words: str) -> None:
        self._words = words

    def __repr__(self) -> str:
        return self._words


def _is_result(value: object) -> bool:
    """Whether a value could go stale. Books, widgets, functions and modules don't."""
    return not (callable(value) or isinstance(value, Book | w.Widget | ModuleType))


def _same(one: object, other: object) -> bool:
    return one is other or (is_inert([one, other]) and one == other)


@dataclass(eq=False)
class Cell:
    """One run of a cell whose output depends on the table."""

    code: CellCode
    parent: dict[str, Any] | None
    """The request that ran the cell, which is where output goes. None once it is run again."""
    reads: Reads
    inputs: dict[str, Any]
    sources: dict[str, "Cell"]
    """For each input that may depend on the table, the cell that assigned it."""
    assigned: dict[str, Any]
    """The values that the cell left in the reader's variables."""
    would_assign: dict[str, Any] | None
    """What the cell would assign under the table as it is now, or None if that isn't known."""
    repeatable: bool

    def is_stale(self, name: str) -> bool:
        return self.would_assign is None or not _same(
            self.assigned[name], self.would_assign.get(name)
        )


class LiveCells:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._cells: list[Cell] = []
        self._by_id: dict[str, Cell] = {}
        self._assigned_by: dict[str, Cell] = {}
        self._updating = False
        self._begin(None)
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    def _begin(self, info: Any) -> None:
        self._reads: Reads = {}
        self._started, self._before = time.process_time(), dict(self._shell.user_ns)
        if info and info.cell_id:
            self._forget(info.cell_id)
            for name in CellCode(info.raw_cell).names & self._before.keys():
                self._before[name] = copied(self._before[name])

    def _forget(self, cell_id: str) -> None:
        if old := self._by_id.pop(cell_id, None):
            old.parent = None
        needed = {*self._by_id.values(), *self._assigned_by.values()}
        for cell in reversed(self._cells):
            if cell in needed:
                needed.update(cell.sources.values())
        self._cells = [cell for cell in self._cells if cell in needed]

    def _end(self, run: Any) -> None:
        before, self._before = self._before, {}
        if not (run and run.info.cell_id):
            return
        code, names = CellCode(run.info.raw_cell), self._shell.user_ns
        known = before | {name: names[name] for name in code.defined & names.keys()}
        inputs = {name: known[name] for name in code.needed & known.keys()}
        sources = {
            name: self._assigned_by[name] for name in inputs.keys() & self._assigned_by.keys()
        }
        assigned = {
            name: copied(names[name])
            for name in code.names & names.keys()
            if name not in inputs or not _same(inputs[name], names[name])
        }
        for name in {*assigned, *code.defined}:
            self._assigned_by.pop(name, None)
        if not (self._reads or sources):
            return
        quick = time.process_time() - self._started < MOST_SECONDS
        repeatable = quick and code.is_harmless(inputs)
        parent = self._shell.get_parent()
        cell = Cell(
            code, parent, dict(self._reads), inputs, sources, assigned, assigned, repeatable
        )
        self._cells.append(cell)
        self._by_id[run.info.cell_id] = cell
        self._assigned_by |= {name: cell for name, value in assigned.items() if _is_result(value)}
        if behind := sorted(name for name, source in sources.items() if source.is_stale(name)):
            cell.repeatable = False  # The reader may mean to compare the old with the new.
            self._mark_stale(
                cell,
                f"Out of date: {', '.join(behind)} came from a cell that ran before the table "
                "changed. Run that cell again, and then this one.",
            )

    @property
    def can_be_changed(self) -> bool:
        return "cellId" in self._shell.get_parent().get("metadata", ())

    def read(self, look: Callable[[], Seen]) -> Seen:
        """Call `look`, and record that the running cell depends on its result."""
        seen = self._reads[look] = look()
        return seen

    @contextmanager
    def apart(self) -> Iterator[Reads]:
        """Reads inside this block are collected apart, and not recorded for the running cell."""
        outer, self._reads = self._reads, {}
        try:
            yield self._reads
        finally:
            self._reads = outer

    def update(self) -> None:
        if self._updating:  # A cell that opens the book may find that the file has changed.
            return
        self._updating = True
        try:
            for cell in self._cells:
                self._update(cell)
        finally:
            self._updating = False

    def _update(self, cell: Cell) -> None:
        if cell.would_assign is None:
            return
        if any(name not in (source.would_assign or ()) for name, source in cell.sources.items()):
            return self._mark_stale(cell, OUT_OF_DATE)
        given = {name: (source.would_assign or {})[name] for name, source in cell.sources.items()}
        same_inputs = all(_same(cell.inputs[name], value) for name, value in given.items())
        if same_inputs and all(look() == seen for look, seen in cell.reads.items()):
            return
        if not cell.repeatable:
            return self._mark_stale(cell, OUT_OF_DATE)
        cell.inputs |= given
        self._run_again(cell)

    def _mark_stale(self, cell: Cell, words: str) -> None:
        cell.would_assign = None
        if cell.parent:
            with self._beneath(cell.parent):
                display(Notice(words))

    def _run_again(self, cell: Cell) -> None:
        assert cell.code.tree
        shown: list[object] = []
        names = {name: copied(value) for name, value in cell.inputs.items()}
        printed = Printout()

        def show(*values: object) -> None:
            if text := printed.take():
                shown.append(_Printed(text))
            shown.extend(values)

        with self.apart() as cell.reads:
            try:
                # A long sweep reports its progress, which is over before anything is shown.
                with redirect_stdout(printed), redirect_stderr(Printout()):
                    names["display"] = show
                    value = evaluate(cell.code.tree, "<cell>", names)
                cell.would_assign = {
                    name: names[name] for name in cell.assigned.keys() & names.keys()
                }
            except Exception as error:
                value, cell.would_assign = Notice(f"Under this table, the cell stops: {error}"), {}
            show(*([] if value is None else [value]))
            if cell.parent:
                self._replace(cell.parent, shown)

    def _replace(self, parent: dict[str, Any], shown: list[object]) -> None:
        with self._beneath(parent):
            clear_output(wait=bool(shown))
            for value in shown:
                if isinstance(value, _Printed):
                    print(value, end="", flush=True)
                else:
                    display(value)

    @contextmanager
    def _beneath(self, parent: dict[str, Any]) -> Iterator[None]:
        """Whatever is shown in here goes to the cell that `parent` ran."""
        if ON_SITE:
            with self._shell.beneath(parent["metadata"]["cellId"]):
                yield
            return
        current = self._shell.get_parent()
        sys.stdout.flush()
        self._shell.set_parent(parent)
        try:
            yield
        finally:
            self._shell.set_parent(current)


class _Printed(str):
    """Text that a cell printed, and not a string that it displayed."""


_cells_of = cache(LiveCells)


def live_cells() -> LiveCells | None:
    """The kernel's LiveCells. Outside a kernel this is None, as output can't be replaced."""
    shell = get_ipython()
    return _cells_of(shell) if hasattr(shell, "get_parent") else None
