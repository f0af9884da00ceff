"""What the chapters' stand-alone tools share."""

from collections.abc import Callable, Iterable

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.labels import in_words
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.labs.part import Part
from rules_lib.workbook.labs.styles import Styles
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.table import Table


class Tool(Part):
    """A framed box with a line for messages. A subclass builds its parts, then calls `frame`."""

    def __init__(self, table: Table) -> None:
        self._kit = Kit(table, self.refuse)
        self.message = self._kit.html()

    def frame(self, css: str, children: Iterable[w.Widget]) -> None:
        super().__init__(self._kit, [*children, self._kit.make(Styles, "vrw-hidden")], css)

    def tell(self, words: str) -> None:
        self.message.value = render("notice", words) if words else ""

    def refuse(self, error: InputError) -> None:
        self.message.value = render("refusal", in_words(error), False)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}. Run this cell in JupyterLab to use it.>"


def uploader(kit: Kit, label: str, accept: str, take: Callable[[bytes, str], None]) -> w.FileUpload:
    upload = kit.make(w.FileUpload, description=label, tooltip=label, accept=accept, icon="")
    upload.add_class(f"vrw-upload-{upload.model_id}")  # How page.js finds it, to cap the size.

    def arrived() -> None:
        files = upload.value
        with kit.quietly():
            upload.value = ()  # So that the same file can be chosen again once it is mended.
        for file in files:
            take(bytes(file["content"]), file["name"])

    kit.watch(upload, arrived)
    return upload
