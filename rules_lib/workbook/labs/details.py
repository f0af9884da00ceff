"""The tabs under a lab. A page is built when first opened, and only the open one is updated."""

from collections.abc import Callable, Mapping
from typing import Protocol

import ipywidgets as w

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.labs.kit import Kit


class Page(Protocol):
    widget: w.Widget

    def show(self, answer: Answer) -> None: ...


class TextPage:
    def __init__(self, kit: Kit, write: Callable[[Answer], str]) -> None:
        self.widget, self._write = kit.html("vrw-page"), write

    def show(self, answer: Answer) -> None:
        self.widget.value = self._write(answer)


class Details:
    def __init__(self, kit: Kit, builders: Mapping[str, Callable[[], Page]]) -> None:
        self._answer: Answer
        self._kit, self._builders, self._open = kit, builders, ""
        self.left = ""
        """The tab that the reader has just come from, if they have just changed tabs."""
        self.pages: dict[str, Page] = {}
        self._frame = kit.box("vrw-frame")
        self.widget = kit.box("vrw-stack vrw-tabs")
        self.tabs = kit.make(w.ToggleButtons, "vrw-actions", options=list(builders))
        self.widget.children = [self.tabs, self._frame]
        kit.watch(self.tabs, lambda: self.show(self._answer))

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.value]

    def open(self, title: str) -> Page:
        self.tabs.value = title
        return self.pages[title]

    def forget(self, kind: type) -> None:
        """Pages of that kind start afresh when they are next opened."""
        self.pages = {t: page for t, page in self.pages.items() if not isinstance(page, kind)}
        if self.tabs.value not in self.pages:
            with self._kit.quietly():
                self.tabs.index, self._open = 0, ""

    def show(self, answer: Answer) -> None:
        self._answer, title = answer, self.tabs.value
        self.left, self._open = self._open if self._open != title else "", title
        if title not in self.pages:
            self.pages[title] = self._builders[title]()
        self._frame.children = [self.pages[title].widget]
        self.pages[title].show(answer)
