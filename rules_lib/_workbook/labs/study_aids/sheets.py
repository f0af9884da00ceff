"""The buttons that download the reference sheets."""

from functools import partial

from rules_lib._workbook.book import Book
from rules_lib._workbook.labs.widgets.framed_box import FramedBox
from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser


class Sheets(FramedBox):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        widgets, self._book, self._to_browser = self._widgets, book, ToBrowser()
        plot = widgets.make(Plot, "vrw-hidden")
        self._to_browser.carrier = plot.feed
        self.buttons = [
            widgets.button(
                f"Download the {game} sheet", partial(self._download, game), "vrw-primary"
            )
            for game in ("d100", "RED")
        ]
        self.frame([widgets.box("vrw-bar", self.buttons), self.message, plot], "vrw-sheets")

    def _download(self, game: str) -> None:
        from rules_lib._workbook.exports.sheet import sheet  # Most readers never need it.

        self._to_browser.download(f"sheet-{game.lower()}.html", sheet(game, self._book.table))
        self.tell("It is in your browser's downloads. Open it, and print.")
