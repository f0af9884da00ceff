"""The base of labs, editors and quizzes, which are closed when their cell is run again.

Jupyter only clears the output. The widgets would live on, working at every change to the table and
slowing each reload of the page.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any
from weakref import WeakSet

import ipywidgets as w
from IPython.core.getipython import get_ipython

from rules_lib._workbook.book import Book
from rules_lib._workbook.files.kept_table import Watcher
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError


class LiveOutput(w.Box):  # type: ignore[misc]
    """A subclass makes its widgets, and then calls `frame` with them."""

    def __init__(self, table: Table, on_error: Callable[[InputError], None]) -> None:
        self._widgets = Widgets(table, on_error)

    def frame(self, children: Iterable[w.Widget], *classes: str) -> None:
        # The Box is initialised only now, so that the page is sent it once, after its children.
        super().__init__(
            list(children), layout=self._widgets.layout, _dom_classes=["vrw", "vrw-lab", *classes]
        )
        if shell := get_ipython():
            _cells_of(shell).fresh.add(self)

    def follow(self, book: Book, watcher: Watcher) -> None:
        """Call `watcher` at each change to the book's table, until this output is disposed of."""
        self._widgets.subscribe(book.watchers, watcher)

    def dispose(self) -> None:
        self.close()
        self._widgets.close()


class Cells:
    """The live output that each cell made and showed when it last ran."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self.fresh: WeakSet[LiveOutput] = WeakSet()
        self._shown: dict[str, LiveOutput] = {}
        shell.events.register("pre_run_cell", lambda _: self.fresh.clear())
        shell.events.register("post_run_cell", self._ran)

    def _ran(self, run: Any) -> None:
        if not (run and run.info.cell_id):
            return
        old = self._shown.pop(run.info.cell_id, None)
        if isinstance(run.result, LiveOutput) and run.result in self.fresh:
            self._shown[run.info.cell_id] = run.result
        if old and not self._is_in_a_variable(old):
            old.dispose()

    def _is_in_a_variable(self, output: LiveOutput) -> bool:
        """Whether one of the reader's variables holds it. Names such as `_3` are IPython's."""
        return any(
            v is output and not name.startswith("_") for name, v in self._shell.user_ns.items()
        )


_cells_of = cache(Cells)
