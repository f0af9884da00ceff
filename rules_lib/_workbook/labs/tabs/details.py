"""The tabs under a lab. Each is built when first opened, and only the open one is updated."""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.labs.widgets.factory import Widgets


class Tab(Protocol):
    @property
    def widget(self) -> w.Widget: ...

    def show(self, answer: Answer) -> None: ...


class TextTab:
    def __init__(self, widgets: Widgets, write: Callable[[Answer], str]) -> None:
        self.widget, self._write = widgets.html("vrw-scrolls"), write

    def show(self, answer: Answer) -> None:
        self.widget.value = self._write(answer)


class TabBar:
    def __init__(
        self,
        widgets: Widgets,
        builders: Mapping[str, Callable[[], Tab]],
        unlisted: Collection[str] = (),
    ) -> None:
        """An `unlisted` tab is hidden until a file or a program opens it."""
        self.answer: Answer
        self._widgets, self.builders, self._open = widgets, builders, ""
        self.left: Tab | None = None
        """The tab that the reader has just come from, if they have just changed tabs."""
        self.built: dict[str, Tab] = {}
        self._frame = widgets.box("vrw-frame")
        self._unlisted = set(unlisted)
        listed = [title for title in builders if title not in unlisted]
        self.titles = widgets.make(w.ToggleButtons, "vrw-actions", options=listed, value=None)
        self.widget = widgets.box("vrw-stack vrw-tabs", [self.titles, self._frame])
        widgets.watch(self.titles, lambda: self.show(self.answer))

    @property
    def current(self) -> Tab:
        return self.built[self.titles.value]

    def build(self, title: str) -> Tab:
        if title not in self.built:
            self.built[title] = self.builders[title]()
        return self.built[title]

    def leave_out(self, empty: Collection[str]) -> None:
        """Offer every listed tab but these. The open tab always stays."""
        chosen = self.titles.value
        hidden = {*self._unlisted, *empty} - {chosen}
        if (titles := tuple(t for t in self.builders if t not in hidden)) != self.titles.options:
            with self._widgets.quietly():
                self.titles.options = titles
                self.titles.value = chosen

    def open(self, title: str) -> Tab:
        if title not in self.titles.options:
            self._unlisted.discard(title)
            self.leave_out(self.builders.keys() - {*self.titles.options, title})
        self.titles.value = title
        return self.built[title]

    def forget(self, kind: type) -> None:
        """Tabs of that kind start afresh when they are next opened."""
        self.built = {t: tab for t, tab in self.built.items() if not isinstance(tab, kind)}
        if self.titles.value not in self.built:
            with self._widgets.quietly():
                self.titles.value, self._open = None, ""

    def show(self, answer: Answer) -> None:
        self.answer, title = answer, self.titles.value
        self.left, self._open = self.built.get(self._open) if self._open != title else None, title
        self._frame.children = [self.build(title).widget] if title else []
        if title:
            self.built[title].show(answer)
