"""The Bring back menu, for the rows that were removed from a list, even before a restart."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import ipywidgets as w

from rules_lib._common.fields import Rows
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files import kept_scenes, undo
from rules_lib._workbook.files.undo import Removal
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib.errors import InputError


class RemovedMenu:
    def __init__(
        self, widgets: Widgets, field: Rows, place: str, put_back: Callable[[Removal], None]
    ) -> None:
        """`place` is the list's name in the names of its undo files."""
        self._widgets, self._field, self._place, self._put_back = widgets, field, place, put_back
        self._folder = kept_scenes.FOLDER.absolute()
        self._seen: set[Path] = set()
        self._offered: dict[Path, Removal] = {}
        self.widget = widgets.box("vrw-stack vrw-hidden")
        widgets.subscribe(kept_scenes.RULE_LISTENERS, self._look)
        self._look()

    @cached_property
    def menu(self) -> w.Dropdown:
        """The menu is built on first use, since most lists never need one."""
        widgets = self._widgets
        menu = widgets.make(w.Dropdown, "vrw-dice", description="Removed")
        self._message = widgets.html()
        tip = f"Put this {self._field.noun} in the list again"
        bar = widgets.box(
            "vrw-bar", [menu, widgets.button("Bring back", self._bring_back, tip=tip)]
        )
        self.widget.children = [bar, self._message]
        return menu

    def _look(self) -> None:
        files = undo.removal_files(self._folder, self._place)
        new = [file for file in reversed(files) if file not in self._seen]
        self._seen.update(new)
        for file in new:
            # A damaged file is left alone, and the others are still offered.
            with suppress(InputError):
                self._offered[file] = undo.read_removal(file, self._field)
        if new:
            self._list()

    def _list(self) -> None:
        self.menu.options = [(each.label, file) for file, each in reversed(self._offered.items())]
        self.menu.index = 0 if self._offered else None
        self._message.value = ""
        show_if(self.widget, bool(self._offered))

    def add(self, removal: Removal) -> None:
        file = undo.removal_file(self._folder, self._place, removal)
        self._seen.add(file)
        self._offered.pop(file, None)
        self._offered[file] = removal
        self._list()
        try:
            undo.write_removal(file, removal)
        except InputError as error:
            advice = f"This {self._field.noun} can't be brought back after a reload."
            self._message.value = render("refusal", f"{advice} {error}", False)

    def _bring_back(self) -> None:
        """Put the chosen row back.

        Its file stays, since most labs forget their rows on a reload.
        """
        if self._offered:  # A double click can arrive after the last row has gone.
            removal = self._offered.pop(self.menu.value)
            self._list()
            self._put_back(removal)
