"""Editing the table's rulings and house rules, and saving them for the whole book."""

from dataclasses import replace

import ipywidgets as w

from rules_lib.basics.record import Record
from rules_lib.d100 import rules as d100
from rules_lib.red import rules as red
from rules_lib.workbook.book import Book
from rules_lib.workbook.labs.settings import SettingsPanel
from rules_lib.workbook.labs.table_keeper import TableKeeper
from rules_lib.workbook.labs.tool import Tool
from rules_lib.workbook.table import Table, split_settings

SECTIONS: dict[str, type[Record]] = {
    "RED house rules": red.Numbers,
    "RED rulings": red.Rulings,
    "d100 house rules": d100.Numbers,
    "d100 rulings": d100.Rulings,
}


class TableTool(Tool):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        kit, self._book = self._kit, book
        self.section = kit.make(w.ToggleButtons, "vrw-actions", options=SECTIONS)
        self.settings = SettingsPanel(
            kit, "A change applies to this chapter's labs at once.", "", self._apply
        )
        keeping = TableKeeper(
            kit, book, f"Save to {book.path.name}", self.tell, self._apply
        ).widgets
        self.save = keeping[0]
        self.reset = kit.button(
            "Back to the book's rules", lambda: self._use(replace(book.table, rules=Table().rules))
        )
        kit.watch(self.section, self._offer)
        self._offer()
        self.follow(book, self._changed)
        self.frame(
            "vrw-table-editor",
            [
                self.section,
                self.settings.widget,
                self.message,
                kit.box("vrw-bar", [*keeping, self.reset]),
            ],
        )

    def _offer(self) -> None:
        self.settings.offer(self.section.value.fields(), self._book.table.rules)

    def _apply(self) -> None:
        self._use(self._book.table.with_settings(*split_settings(self.settings.chosen)))

    def _use(self, table: Table) -> None:
        self._book.use(table)
        self.tell(repr(self._book))

    def _changed(self, _: Table) -> None:
        self.settings.chosen = {}
        self._offer()
        self.tell("")
