"""The line that says where a lab's rules aren't the table's."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.clash import clash_buttons
from rules_lib._workbook.labs.controls.lab_rules import LabRules
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.table import Rules, differences, settings_of, split_settings
from rules_lib.dice.rule import Game
from rules_lib.errors import InputError

ADOPT = "Make it the table's"


def _listed(rules: Rules, names: Iterable[str]) -> str:
    return "; ".join(map(rules.in_words, names))


class LocalRules:
    """Lists a lab's own settings, with buttons to give them to the table or to drop them."""

    def __init__(self, widgets: Widgets, lab_rules: LabRules) -> None:
        self._widgets, self._lab_rules = widgets, lab_rules
        self._offered: dict[str, Any] = {}
        self._notice = ""
        self.widget = widgets.box("vrw-frame")

    @cached_property
    def _parts(self) -> list[w.Widget]:
        widgets = self._widgets
        self.words = widgets.html()
        # vrw-once ignores a double click's second half, which might act on other rules by then.
        self.adopt = widgets.button(ADOPT, self._adopt, "vrw-primary vrw-once")
        self.revert = widgets.button(
            "Use the table's", self._lab_rules.back_to_the_table, "vrw-once"
        )
        return [self.words, widgets.box("vrw-bar", [self.adopt, self.revert])]

    def show(self, rules: Rules, game: Game) -> None:
        table = self._widgets.table
        differing = differences(rules, table.rules, settings_of(game))
        self._offered = self._lab_rules.to_adopt(differing) if self._widgets.book else {}
        self._notice, self.widget.children = "", self._parts if differing else []
        if differing:
            words = f"In this lab only, and not at your table. {_listed(rules, differing)}."
            if own := table.changed(differing):
                words += f" Your table has its own: {_listed(table.rules, own)}."
            if self._offered and self._offered != differing:
                words += f" “{ADOPT}” takes only this: {_listed(rules, self._offered)}."
            self.words.value = self._notice = render("notice", words)
            show_if(self.adopt, bool(self._offered))

    def _adopt(self) -> None:
        book = self._widgets.book
        assert book
        try:
            book.change(ADOPT, book.table.with_settings(*split_settings(self._offered)))
        except InputError as error:  # Shown here, since the lab's own answer is still valid.
            self.words.value = render("refusal", in_words(error), False) + self._notice
        else:
            self._try_saving(book.save)

    @cached_property
    def _clash_bar(self) -> w.Box:
        return self._widgets.box("vrw-bar", clash_buttons(self._widgets, self._settle))

    def _settle(self, settle: Callable[[], None]) -> None:
        if self._try_saving(settle):
            self.words.value = render("notice", "Saved. Undo in chapter 9 brings back the other.")

    def _try_saving(self, save: Callable[[], None]) -> bool:
        assert self._widgets.book
        try:
            save()
        except InputError as error:
            words = f"It is now this chapter's, but it couldn't be saved for the others. {error}"
            self.words.value = render("refusal", words, False)
            self.widget.children = [
                self.words,
                *([self._clash_bar] if self._widgets.book.clash else []),
            ]
            return False
        self.words.value = render("adopted") + self._notice
        self.widget.children = self._parts if self._notice else [self.words]
        return True
