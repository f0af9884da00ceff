"""The gallery of worked examples, and the reference sheets."""

from functools import partial

import ipywidgets as w

from rules_lib.workbook.book import Book
from rules_lib.workbook.files.examples import examples
from rules_lib.workbook.labs.courier import Courier
from rules_lib.workbook.labs.opening import open_lab
from rules_lib.workbook.labs.plot import Plot
from rules_lib.workbook.labs.share_tab import Opener, Shelf
from rules_lib.workbook.labs.tool import Tool


class Gallery(Tool):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        kit = self._kit
        kit.book = book
        self.follow(book, kit.use)
        options = [
            (f"{a.title} ({a.game}, chapter {int(name[:2])})", name)
            for name, a in examples().items()
        ]
        self.menu = kit.make(
            w.Dropdown, "vrw-control", description="Worked example", options=options
        )
        self.shelf = Shelf(kit, open_lab)
        self.opener = Opener(kit, self.shelf.open)
        kit.watch(self.menu, self._open)
        self._open()
        self.frame("vrw-gallery", [self.menu, self.opener.widget, self.message, self.shelf.widget])

    def _open(self) -> None:
        self.shelf.open(examples()[self.menu.value])


class Sheets(Tool):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        kit, self._book, self._courier = self._kit, book, Courier()
        plot = kit.make(Plot, "vrw-hidden")
        self._courier.carrier = plot.feed
        self.buttons = [
            kit.button(f"Download the {game} sheet", partial(self._download, game), "vrw-primary")
            for game in ("d100", "RED")
        ]
        self.frame("vrw-sheets", [kit.box("vrw-bar", self.buttons), self.message, plot])

    def _download(self, game: str) -> None:
        from rules_lib.workbook.web.sheet import sheet  # Most readers never need it.

        self._courier.download(f"sheet-{game.lower()}.html", sheet(game, self._book.table))
        self.tell("It is in your browser's downloads. Open it, and print.")
