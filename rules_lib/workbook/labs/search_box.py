"""A search box over the index of rules."""

import ipywidgets as w

from rules_lib.workbook.book import Book
from rules_lib.workbook.labs.tool import Tool
from rules_lib.workbook.reference.index import Entries
from rules_lib.workbook.reference.search import search


class Search(Tool):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        kit, self._book = self._kit, book
        self.follow(book, lambda _: self._look())
        self.words = kit.make(
            w.Text, "vrw-control", description="A term, or a question from the table"
        )
        self.game = kit.make(
            w.ToggleButtons, "vrw-actions", options={"Both games": "", "d100": "d100", "RED": "RED"}
        )
        # In an Output, unlike an HTML widget, a link to a chapter opens in the same JupyterLab.
        self.found = kit.make(w.Output)
        kit.watch(self.words, self._look)
        kit.watch(self.game, self._look)
        self.frame("vrw-search", [self.words, self.game, self.message, self.found])
        self.words.value = "do passengers take the 6d6?"

    def _put(self, content: str, kind: str) -> None:
        self.found.outputs = (
            {"output_type": "display_data", "data": {kind: content}, "metadata": {}},
        )

    def _look(self) -> None:
        rules = self._book.table.rules
        found = search(self.words.value, rules, self.game.value or None)
        self._put(
            Entries(found, rules)._repr_html_() if self.words.value.strip() else "", "text/html"
        )
