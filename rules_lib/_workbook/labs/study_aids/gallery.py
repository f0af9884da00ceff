"""The gallery of worked examples."""

import ipywidgets as w

from rules_lib._workbook.book import Book
from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.labs.opening import open_lab
from rules_lib._workbook.labs.tabs.lab_slot import LabSlot, Opener
from rules_lib._workbook.labs.widgets.framed_box import FramedBox


class ScenarioBox(FramedBox):
    """Opens any scenario in a lab that follows the book."""

    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        self._widgets.book = book
        self.follow(book, self._widgets.use)
        self.lab_slot = LabSlot(self._widgets, open_lab)
        self.opener = Opener(self._widgets, self.lab_slot.open)


class Gallery(ScenarioBox):
    """A menu of the worked examples, over a lab that shows the chosen one."""

    def __init__(self, book: Book) -> None:
        super().__init__(book)
        widgets = self._widgets
        options = [
            (f"{a.title} ({a.game}, chapter {int(name[:2])})", name)
            for name, a in examples(rough=True).items()
        ]
        self.menu = widgets.make(
            w.Dropdown, "vrw-control", description="Worked example", options=options
        )
        widgets.watch(self.menu, self._open)
        self._open()
        self.frame(
            [self.menu, self.opener.widget, self.message, self.lab_slot.widget], "vrw-gallery"
        )

    def _open(self) -> None:
        self.lab_slot.open(examples(rough=True)[self.menu.value])
