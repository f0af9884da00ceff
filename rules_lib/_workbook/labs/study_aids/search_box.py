"""A search box over the index of rules."""

import ipywidgets as w

from rules_lib._workbook.book import Book
from rules_lib._workbook.labs.widgets.framed_box import FramedBox


class Search(FramedBox):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        widgets, self._book = self._widgets, book
        self.follow(book, lambda _: self._look())
        self.words = widgets.make(
            w.Text, "vrw-control", description="A term, or a question from the table"
        )
        self.game = widgets.make(
            w.ToggleButtons, "vrw-actions", options={"Both games": "", "d100": "d100", "RED": "RED"}
        )
        # In an Output, unlike an HTML widget, a link to a chapter opens in the same JupyterLab.
        self.found = widgets.make(w.Output)
        widgets.watch(self.words, self._look)
        widgets.watch(self.game, self._look)
        self.frame([self.words, self.game, self.message, self.found], "vrw-search")
        self.words.value = "do passengers take the 6d6?"

    def _look(self) -> None:
        words, html = self.words.value.strip(), ""
        if words:
            from rules_lib._workbook.reference.search import search  # Loaded only for a search.

            html = search(words, self._book.table, self.game.value or None)._repr_html_()
        shown = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
        self.found.outputs = (shown,)
