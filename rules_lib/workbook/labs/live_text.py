"""Text in a chapter that is shown again whenever the table changes."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from rules_lib.errors import InputError
from rules_lib.workbook.showing.shown import Shown


class Banner(Shown):
    template = "banner"

    def __init__(self, book: object) -> None:
        self._words = repr(book)

    def __repr__(self) -> str:
        return self._words


class LiveText:
    def __init__(self) -> None:
        self._shown: dict[tuple[object, str], tuple[Any, Callable[[], Shown]]] = {}

    def show(self, make: Callable[[], Shown]) -> None:
        shell: Any = get_ipython()
        text, parent = make(), shell.get_parent()
        # By cell, so that running one again replaces what it showed before.
        cell = parent.get("metadata", {}).get("cellId")
        self._shown[cell, repr(text)] = display(text, display_id=True), make

    def update(self) -> None:
        for handle, make in self._shown.values():
            with suppress(InputError):  # Running its cell will say what no longer fits.
                handle.update(make())
