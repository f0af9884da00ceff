"""The box around an editor, a quiz or anything else live that isn't a lab."""

from collections.abc import Iterable

import ipywidgets as w

from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.widgets.live_output import LiveOutput
from rules_lib._workbook.labs.widgets.styles import Styles
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError


class FramedBox(LiveOutput):
    """A live output with one line for notices and errors."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, self.refuse)
        self.message = self._widgets.html()

    def frame(self, children: Iterable[w.Widget], *classes: str) -> None:
        super().frame([*children, self._widgets.make(Styles, "vrw-hidden")], *classes)

    def tell(self, words: str) -> None:
        self.message.value = render("notice", words) if words else ""

    def refuse(self, error: InputError) -> None:
        self.message.value = render("refusal", in_words(error), False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}. Run this cell in JupyterLab to use it.>"
