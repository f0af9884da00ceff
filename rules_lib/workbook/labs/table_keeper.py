"""The buttons that keep the table: in its file, or on the site as a download."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib.workbook.book import Book
from rules_lib.workbook.files.chapters import sites_table
from rules_lib.workbook.files.disk import write_whole
from rules_lib.workbook.files.table_file import table_from_bytes
from rules_lib.workbook.host import ON_SITE
from rules_lib.workbook.labs.courier import Courier
from rules_lib.workbook.labs.kit import Kit, show_if
from rules_lib.workbook.labs.plot import Plot
from rules_lib.workbook.labs.tool import uploader


class TableKeeper:
    def __init__(
        self,
        kit: Kit,
        book: Book,
        label: str,
        tell: Callable[[str], None],
        apply: Callable[[], None] = lambda: None,
    ) -> None:
        """`apply` comes before a save, and refuses if what is on screen can't be the table."""
        self._book, self._tell, self._apply = book, tell, apply
        self.widgets: list[w.Widget] = [kit.button(label, self._save, "vrw-primary")]
        if ON_SITE:  # The table is kept at every change there.
            plot, self._courier = kit.make(Plot, "vrw-hidden"), Courier()
            self._courier.carrier, self._before = plot.feed, ""
            self._swap = kit.button("Swap with my last table", self._swap_back, "vrw-hidden")
            self.widgets = [
                kit.button("Download table.toml", self._download, "vrw-primary"),
                uploader(kit, "Open a table.toml", ".toml,.txt", self._open),
                kit.button(
                    "Back to the site's table", lambda: self._use(sites_table(), "The site's own")
                ),
                self._swap,
                plot,
            ]

    def _save(self) -> None:
        self._apply()
        self._book.save()
        self._tell(f"Saved to {self._book.path}. Each chapter picks it up when it is next run.")

    def _text(self) -> str:
        return self._book.path.read_bytes().decode()

    def _download(self) -> None:
        self._courier.download("table.toml", self._text())
        self._tell("table.toml is in your browser's downloads.")

    def _use(self, text: str, name: str) -> None:
        if text != self._text():
            self._before = self._text()
            write_whole(self._book.path, text, replace=True)
            self._book.open()
            show_if(self._swap, True)
        self._tell(f"{name} is now your table.")

    def _open(self, raw: bytes, name: str) -> None:
        table_from_bytes(raw, name)
        self._use(raw.decode(), name)

    def _swap_back(self) -> None:
        self._use(self._before, "The other one")
