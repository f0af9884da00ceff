"""Makes one lab's widgets, and catches what their callbacks raise."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import ipywidgets as w
from IPython.core.getipython import get_ipython

from rules_lib._workbook.book import Book
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

HIDDEN = "vrw-hidden"
Watcher = TypeVar("Watcher")
_SHARED: dict[type, w.Widget] = {}


def show_if(widget: w.DOMWidget, shown: bool) -> None:
    (widget.remove_class if shown else widget.add_class)(HIDDEN)


def _shared(kind: type[w.Widget]) -> w.Widget:
    """One instance for all widgets, since one each would triple what the page loads."""
    if kind not in _SHARED or _SHARED[kind].comm is None:
        _SHARED[kind] = kind()
    return _SHARED[kind]


class Widgets:
    def __init__(self, table: Table, on_error: Callable[[InputError], None]) -> None:
        self.table = table
        self._on_error = on_error
        self.layout = _shared(w.Layout)
        self._quiet = 0
        self.book: Book | None = None
        self.follows_drags = True
        """Whether a slider reports each step of a drag, or only where it is let go."""
        self.on_table: list[Callable[[], None]] = []
        self.on_close: list[Callable[[], None]] = []

    def close(self) -> None:
        """Close the widgets, latest first, so that a box is closed before its children."""
        while self.on_close:
            self.on_close.pop()()

    def subscribe(self, watchers: list[Watcher], watcher: Watcher) -> None:
        """Keep `watcher` in that list until these widgets are closed."""
        watchers.append(watcher)
        self.on_close.append(lambda: watchers.remove(watcher))

    def use(self, table: Table) -> None:
        new_vehicles, self.table = table.vehicles is not self.table.vehicles, table
        with self.quietly():
            for update in self.on_table if new_vehicles else ():
                update()

    def make(self, kind: Any, *classes: str, **options: Any) -> Any:
        if style := getattr(kind, "style", None):
            options["style"] = _shared(style.klass)
        widget = kind(layout=self.layout, _dom_classes=classes, **options)
        self.on_close.append(widget.close)
        return widget

    def box(self, css: str, children: Iterable[w.Widget] = ()) -> w.Box:
        return self.make(w.Box, *css.split(), children=tuple(children))

    def html(self, css: str = "", value: str = "") -> w.HTML:
        return self.make(w.HTML, *css.split(), value=value)

    def button(
        self, label: str, action: Callable[[], object], css: str = "", tip: str = ""
    ) -> w.Button:
        button = self.make(w.Button, *css.split(), description=label, tooltip=tip or label)
        button.on_click(lambda _: self.run(action))
        return button

    def toggle(self, label: str, action: Callable[[], object]) -> w.ToggleButton:
        """A toggle that looks like a line of text, and unfolds something."""
        toggle = self.make(w.ToggleButton, "vrw-opens", description=label)
        self.watch(toggle, action)
        return toggle

    def watch(self, widget: w.Widget, action: Callable[[], object], name: str = "value") -> None:
        widget.observe(lambda _: None if self._quiet else self.run(action), name)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Change widgets without setting off their callbacks."""
        self._quiet += 1
        try:
            yield
        finally:
            self._quiet -= 1

    def run(self, action: Callable[[], object]) -> None:
        """Call `action`, and show any error in the lab. Jupyter would only log it."""
        try:
            action()
        except InputError as error:
            if ON_SITE:
                sites_shell: Any = get_ipython()
                sites_shell.point_at(error)
            self._on_error(error)
        except Exception as error:
            self._on_error(InputError("", f"The workbook has a fault, not your input: {error!r}."))
            raise
