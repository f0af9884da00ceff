"""Stand-ins for the parts of IPython and anywidget that labs use. The real ones start slowly."""

import ast
import io
import linecache
import os
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from types import ModuleType, SimpleNamespace
from typing import Any

from rules_lib._common.printout import Printout
from rules_lib._workbook.no_input import refuse_input
from rules_lib._workbook.site.mistakes import Mistake, Run, lines_of, words_for

MOST_OUTPUTS = 100


class Printed(str):
    """What a cell printed."""


TOO_MANY = Printed(f"… and more, which is left out. A cell shows at most {MOST_OUTPUTS} things.")


class Bundle(dict[str, Any]):
    """One thing to show, by the media types that it is given in."""


class Area:
    """Where things are shown: beneath a cell, or in an `Output` widget."""

    def __init__(self) -> None:
        self.printed = Printout()
        self.outputs: list[object] = []
        self._is_full = False

    def __len__(self) -> int:
        return len(self.outputs)

    def put(self, value: object) -> None:
        self.outputs.append(value)

    def empty(self) -> None:
        self.outputs.clear()

    def flush(self) -> None:
        if text := self.printed.take():
            self.put(Printed(text))

    def add(self, value: object) -> None:
        """Show a value after whatever has been printed, if there is still room."""
        if len(self) < MOST_OUTPUTS or isinstance(value, Mistake):
            self.flush()
            self.put(value)
        elif not self._is_full:
            self._is_full = True
            self.put(TOO_MANY)

    def clear(self) -> None:
        self._is_full = False
        self.printed.clear()
        self.empty()


class NoInput(io.TextIOBase):
    read = readline = refuse_input


class Events:
    def __init__(self) -> None:
        self._listeners: dict[str, list[Callable[..., None]]] = defaultdict(list)

    def register(self, event: str, listener: Callable[..., None]) -> None:
        self._listeners[event].append(listener)

    def unregister(self, event: str, listener: Callable[..., None]) -> None:
        self._listeners[event].remove(listener)

    def trigger(self, event: str, *given: object) -> None:
        for listener in list(self._listeners[event]):
            listener(*given)


class Shell:
    def __init__(
        self, changed: Callable[[str, list[object]], None], mistaken: Callable[..., None]
    ) -> None:
        """`changed` is called with a cell's outputs, and `mistaken` with each line in error."""
        self.events, self._changed, self._mistaken = Events(), changed, mistaken
        self.user_ns: dict[str, Any] = {"__name__": "__main__", "display": self.display}
        self._cell = ""
        self._runs: dict[str, Run] = {}
        self._areas: dict[str, Area] = {}
        self._area = Area()
        """Where output goes now. This first area is never shown, like Jupyter's log."""

    def get_parent(self) -> dict[str, Any]:
        return {"metadata": {"cellId": self._cell}}

    def showtraceback(self) -> None:
        traceback.print_exc()

    def point_at(self, error: BaseException, beneath: Run | None = None) -> Mistake:
        """Have the page mark each line that led to an error. `beneath` is the cell it stopped."""
        lines = lines_of(error, self._runs)
        for n, (run, line) in enumerate(lines.items(), 1):
            words = words_for(error) if n == len(lines) else ""
            self._mistaken(
                **run._asdict(), line=line, words=words, beneath=beneath and beneath.cell
            )
        return Mistake(error, lines.get(beneath) if beneath else None)

    def display(self, *values: Any, raw: bool = False, clear: bool = False) -> None:
        if clear:
            self.clear_output()
        for value in values:
            self._area.add(Bundle(value) if raw else value)

    def clear_output(self, wait: bool = False) -> None:
        self._area.clear()

    @contextmanager
    def showing_in(self, area: Area) -> Iterator[None]:
        """Whatever is printed or displayed in here is added to that area."""
        self._area.flush()
        outer, self._area = self._area, area
        try:
            with redirect_stdout(area.printed):
                yield
            area.flush()
        finally:
            self._area = outer

    @contextmanager
    def beneath(self, cell: str) -> Iterator[None]:
        """Add whatever is shown in here to a cell's outputs, and then send those to the page."""
        outer, self._cell, area = self._cell, cell, self._areas[cell]
        try:
            with self.showing_in(area):
                yield
        finally:
            self._cell = outer
        try:
            self._changed(cell, area.outputs)
        except Exception as error:
            area.outputs = [self.point_at(error)]
            self._changed(cell, area.outputs)

    def _evaluate(self, run: Run) -> object:
        # This can be imported only once the kernel is set up.
        from rules_lib._workbook.labs.live_book.cell_code import evaluate

        name, source = f"<cell {len(self._runs) + 1}>", run.source
        self._runs[name] = run
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
        return evaluate(ast.parse(source, name), name, self.user_ns)

    def run(self, cell: str, source: str) -> list[str] | None:
        """Run a cell. Returns the names that it changed, or None if it raised an error."""
        run, before, ended = Run(cell, source), dict(self.user_ns), False
        self._cell, self._areas[cell] = cell, Area()
        info = SimpleNamespace(cell_id=cell, raw_cell=source)
        self.events.trigger("pre_run_cell", info)
        with self.beneath(cell):
            try:
                value, ended = self._evaluate(run), True
            except BaseException as error:
                value = self.point_at(error, run)
            if value is not None:
                self.display(value)
        self.events.trigger("post_run_cell", SimpleNamespace(info=info, result=value))
        return [n for n, v in self.user_ns.items() if before.get(n) is not v] if ended else None


def _module(name: str, **values: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(values)


def install_stand_ins(shell: Shell) -> None:
    sys.stdin = NoInput()
    for name in ("IPython", "IPython.core", "IPython.core.getipython"):
        _module(name, get_ipython=lambda: shell)
    _module("IPython.core.interactiveshell", InteractiveShell=Shell)
    _module("IPython.display", display=shell.display, clear_output=shell.clear_output)
    vars(sys.modules["IPython"])["display"] = sys.modules["IPython.display"]
    # With these, a plotly figure's `show` hands it to `display`.
    os.environ["PLOTLY_RENDERER"] = "plotly_mimetype"
    _module("nbformat", __version__="5")

    from ipywidgets import DOMWidget
    from traitlets import Unicode

    class AnyWidget(DOMWidget):  # type: ignore[misc]
        """The page already has its script. See assets/widgets.js."""

        _view_name = Unicode("AnyView").tag(sync=True)

    _module("anywidget", AnyWidget=AnyWidget)
