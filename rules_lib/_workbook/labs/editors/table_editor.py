"""Editing the table's rulings and house rules, and saving them for the whole book."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets as w

from rules_lib._common.record import Record
from rules_lib._workbook.book import Book
from rules_lib._workbook.labs.controls.settings import SettingsPanel
from rules_lib._workbook.labs.editors.table_keeper import TableKeeper
from rules_lib._workbook.labs.widgets.framed_box import FramedBox
from rules_lib._workbook.table import Table, split_settings
from rules_lib.d100 import rules as d100
from rules_lib.errors import InputError
from rules_lib.red import rules as red

SECTIONS: dict[str, type[Record]] = {
    "RED house rules": red.Numbers,
    "RED rulings and core rules": red.Rulings,
    "d100 house rules": d100.Numbers,
    "d100 rulings": d100.Rulings,
}
BACK = "Back to the book's rules"


def _with(table: Table, settings: dict[str, Any]) -> Table:
    return table.with_settings(*split_settings(settings))


class TableEditor(FramedBox):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        widgets, self._book = self._widgets, book
        self._refused: dict[str, Any] = {}
        self.section = widgets.make(w.ToggleButtons, "vrw-actions", options=SECTIONS)
        self.settings = SettingsPanel(
            widgets, "A change applies to this chapter's labs at once.", "", self._apply
        )
        self.keeper = TableKeeper(
            widgets, book, f"Save to {book.path.name}", self.tell, self._apply
        )
        self.save = self.keeper.bar[0]
        self.reset = widgets.button(BACK, self._reset)
        widgets.watch(self.section, self._offer)
        self._offer()
        self.follow(book, self._changed)
        self.frame(
            [
                self.section,
                self.settings.widget,
                self.message,
                widgets.box("vrw-bar", [*self.keeper.bar, self.reset, self.keeper.undo]),
            ],
            "vrw-table-editor",
        )

    def _offer(self) -> None:
        self.settings.offer(self.section.value.fields(), self._book.table.rules)

    def _apply(self) -> None:
        """Use every setting that is allowed. A refused value stays in its control."""
        table, refused = self._book.table, dict(self.settings.chosen)
        with suppress(InputError):  # Try them all first, as some are allowed only together.
            table, refused = _with(table, refused), {}
        for name in list(refused):
            with suppress(InputError):
                table = _with(table, {name: refused[name]})
                del refused[name]
        # The refused values' controls are left alone, as the reader may be typing in one by now.
        self._refused = refused
        try:
            self._book.use(table)
        finally:
            self._refused = {}
        _with(table, refused)  # This raises the error for any refused value.
        self.tell(repr(self._book))

    def _reset(self) -> None:
        self._book.change(BACK, replace(self._book.table, rules=Table().rules))
        self.tell(repr(self._book))

    def _changed(self, _: Table) -> None:
        self.settings.chosen = dict(self._refused)
        self._offer()
        self.keeper.follow()
        self.tell("")
