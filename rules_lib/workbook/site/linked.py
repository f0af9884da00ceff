"""The lab that a link opens."""

from rules_lib.workbook.files.scenario import from_link
from rules_lib.workbook.host import worker
from rules_lib.workbook.labs.live_book import Workbook
from rules_lib.workbook.labs.opening import open_lab
from rules_lib.workbook.labs.share_tab import Opener, Shelf
from rules_lib.workbook.labs.tool import Tool


class Linked(Tool):
    def __init__(self) -> None:
        book = Workbook.open()
        super().__init__(book.table)
        kit = self._kit
        kit.book = book
        self.follow(book, kit.use)
        shelf = Shelf(kit, open_lab)
        self.frame("vrw-gallery", [self.message, shelf.widget, Opener(kit, shelf.open).widget])
        if fragment := worker().fragment:
            kit.run(lambda: shelf.open(from_link(fragment)))
