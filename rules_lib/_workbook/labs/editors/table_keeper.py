"""The buttons that save the table, or on the site download it, and the Undo button."""

from collections.abc import Callable
from contextlib import suppress

import ipywidgets as w

from rules_lib._workbook.book import Book
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.chapters import sites_table
from rules_lib._workbook.files.table_file import table_from_bytes
from rules_lib._workbook.files.undo import Change
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.labs.controls.clash import clash_buttons
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser
from rules_lib._workbook.labs.widgets.upload import uploader
from rules_lib.errors import InputError

RELOAD = "The text around the labs is out of date. Save the table, and then reload this page."
BACK = "Back to the site's table"


class TableKeeper:
    def __init__(
        self,
        widgets: Widgets,
        book: Book,
        label: str,
        tell: Callable[[str], None],
        apply: Callable[[], None] = lambda: None,
    ) -> None:
        """`apply` is called before a save, and raises if what is on screen isn't allowed."""
        self._book, self._tell, self._apply = book, tell, apply
        self._last: Change | None = None
        widgets.book = book
        self.undo = widgets.button("Undo", self._undo)
        self._clash_buttons = clash_buttons(widgets, self._save_by)
        if ON_SITE:  # The site saves the table at every change.
            plot, self._to_browser = widgets.make(Plot, "vrw-hidden"), ToBrowser()
            self._to_browser.carrier = plot.feed
            keeping = [
                widgets.button("Download table.toml", self._download, "vrw-primary"),
                uploader(widgets, "Open a table.toml", ".toml,.txt", self._open),
                widgets.button(BACK, lambda: self._use(BACK, sites_table(), "The site's own")),
                plot,
            ]
        else:
            keeping = [widgets.button(label, self._save, "vrw-primary")]
        self._first_table, self._in_voila = book.table, widgets.html("vrw-in-voila")
        self.bar: list[w.Widget] = [*keeping, *self._clash_buttons, self._in_voila]
        self.follow()

    def follow(self) -> None:
        """Show the buttons that apply to the table as it is now."""
        behind = self._book.table != self._first_table
        self._in_voila.value = render("notice", RELOAD) if behind else ""
        self._last = None
        with suppress(InputError):  # The next change that needs the file will say what is wrong.
            self._last = self._book.last_change()
        self.undo.description = f"Undo “{self._last.label}”" if self._last else "Undo"
        show_if(self.undo, bool(self._last))
        for button in self._clash_buttons:
            show_if(button, bool(self._book.clash))

    def _save(self) -> None:
        self._apply()
        self._save_by(self._book.save)

    def _save_by(self, save: Callable[[], None]) -> None:
        try:
            save()
        finally:
            self.follow()
        self._tell(f"Saved to {self._book.path}, for every chapter.")

    def _undo(self) -> None:
        if change := self._last:
            self._book.undo(change)
            self._tell(f"“{change.label}” is undone. {self._book!r}")

    def _download(self) -> None:
        self._apply()
        self._tell(self._to_browser.download("table.toml", self._book.text()))

    def _use(self, label: str, text: str, name: str) -> None:
        self._book.change_to_file(label, text)
        self._tell(f"{name} is now your table.")

    def _open(self, raw: bytes, name: str) -> None:
        table_from_bytes(raw, name)
        self._use("Open a table.toml", raw.decode(), name)
