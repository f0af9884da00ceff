"""The book with the parts that a reader can touch."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.book import Book, Text
from rules_lib.workbook.host import ON_SITE
from rules_lib.workbook.labs.garage_tool import GarageTool
from rules_lib.workbook.labs.library_tools import Gallery, Sheets
from rules_lib.workbook.labs.live_text import Banner, LiveText
from rules_lib.workbook.labs.opening import open_lab
from rules_lib.workbook.labs.quizzes import Quiz
from rules_lib.workbook.labs.search_box import Search
from rules_lib.workbook.labs.shell import Lab
from rules_lib.workbook.labs.table_tool import TableTool
from rules_lib.workbook.table import Table


class Workbook(Book):
    """What a chapter holds: the table's game, and the ways to show it."""

    @cached_property
    def _texts(self) -> LiveText:
        return LiveText()

    def _live(self, make: Callable[[], Text]) -> Text:
        text = make()
        if hasattr(get_ipython(), "get_parent"):  # Only a kernel can change what it has shown.
            vars(text)["_ipython_display_"] = partial(self._texts.show, make)
        return text

    def _ipython_display_(self) -> None:
        banner = partial(Banner, self)
        if hasattr(get_ipython(), "get_parent"):
            self._texts.show(banner)
        else:
            display(banner())

    def use(self, table: Table) -> None:
        super().use(table)
        try:
            if ON_SITE and table != self._saved:  # A reader there has no file to save it in.
                super().save()
        finally:
            self._texts.update()

    def save(self) -> None:
        super().save()
        self._texts.update()

    def lab(self, question: Named, /, **options: Any) -> Lab:
        """A live lab. Takes inputs to open on, `rulings`, and `controls` to offer only some."""
        opened = open_lab(question, self.table, **options)
        opened.join(self)
        return opened

    def guess(self, topic: str) -> Quiz:
        """One question to commit to before a lab gives the answer away."""
        return Quiz(topic, self, guess=True)

    def exercises(self, topic: str) -> Quiz:
        return Quiz(topic, self, guess=False)

    def search(self) -> Search:
        return Search(self)

    def table_editor(self) -> TableTool:
        return TableTool(self)

    def garage(self) -> GarageTool:
        return GarageTool(self)

    def gallery(self) -> Gallery:
        return Gallery(self)

    def sheets(self) -> Sheets:
        return Sheets(self)
