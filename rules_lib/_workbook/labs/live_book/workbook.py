"""The book with all that a reader can touch."""

import asyncio
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar

from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.book import Book
from rules_lib._workbook.files.chapters import TABLE_VARIABLE
from rules_lib._workbook.files.table_file import load_table
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.labs.editors.garage import Garage
from rules_lib._workbook.labs.editors.table_editor import TableEditor
from rules_lib._workbook.labs.live_book.live_cells import live_cells
from rules_lib._workbook.labs.opening import open_lab
from rules_lib._workbook.labs.question_lab.lab import Lab
from rules_lib._workbook.labs.study_aids.gallery import Gallery
from rules_lib._workbook.labs.study_aids.quizzes import Quiz
from rules_lib._workbook.labs.study_aids.search_box import Search
from rules_lib._workbook.labs.study_aids.sheets import Sheets
from rules_lib._workbook.table import Table
from rules_lib._workbook.topics.problem import Topic
from rules_lib.errors import InputError

CHECK_SECONDS = 1
Given = ParamSpec("Given")
Made = TypeVar("Made")


def _follows_by_itself(method: Callable[Given, Made]) -> Callable[Given, Made]:
    """So the cell that calls it isn't left behind by a change to the table."""

    @wraps(method)
    def apart(*given: Given.args, **named: Given.kwargs) -> Made:
        if not (cells := live_cells()):
            return method(*given, **named)
        with cells.apart():
            return method(*given, **named)

    return apart


def _read(look: Callable[[], Made]) -> Made:
    cells = live_cells()
    return cells.read(look) if cells else look()


def _update_cells() -> None:
    if cells := live_cells():
        cells.update()


class Workbook(Book):
    """What a chapter holds: the table's game, and the ways to show it."""

    _watching = False

    @classmethod
    def open(cls) -> Self:
        book = super().open()
        # Voilà names no cell, and can't change one, so its labs must not move on without them.
        in_a_cell = (cells := live_cells()) and cells.can_be_changed
        has_file = not ON_SITE and os.environ.get(TABLE_VARIABLE) != ""
        if in_a_cell and has_file and not book._watching:
            book._watching = True
            book._watch(book.path.absolute(), None)
        _update_cells()
        return book

    def _watch(self, path: Path, last: float | None) -> None:
        """Take in what another chapter saves. On the site, the page brings word of that."""
        changed = path.stat().st_mtime if path.exists() else None
        asyncio.get_running_loop().call_later(CHECK_SECONDS, self._watch, path, changed)
        if changed != last:
            try:
                self.remark = ""
                self._take_in(load_table(path) if changed else Table())
            except InputError as error:
                self.remark = f"This chapter keeps the table that it had, since {error}"
            _update_cells()

    def _current(self) -> Table:
        return self._table

    @property
    def table(self) -> Table:
        return _read(self._current)

    @table.setter
    def table(self, table: Table) -> None:
        self.use(table)

    def __repr__(self) -> str:
        return _read(super().__repr__)

    @_follows_by_itself
    def use(self, table: Table) -> None:
        super().use(table)
        try:
            # A reader there has no file to save it in.
            if ON_SITE and (table != self._saved or self._rewording):
                super().save()
        finally:
            _update_cells()

    def save(self) -> None:
        try:
            super().save()
        finally:
            _update_cells()

    @_follows_by_itself
    def lab(self, question: Named, /, **options: Any) -> Lab:
        """A live lab. Takes inputs to open on, `rulings`, and `controls` to offer only some."""
        opened = open_lab(question, self.table, **options)
        opened.join(self)
        return opened

    @_follows_by_itself
    def guess(self, topic: str | Topic) -> Quiz:
        """One question to commit to before a lab gives the answer away."""
        return Quiz([topic], self, guess=True)

    @_follows_by_itself
    def exercises(self, topic: str | Topic, *more: str | Topic) -> Quiz:
        """A chapter's, by its topic, or your own, from `rules_lib.exercise`."""
        return Quiz([topic, *more], self, guess=False)

    @_follows_by_itself
    def search(self) -> Search:
        return Search(self)

    @_follows_by_itself
    def table_editor(self) -> TableEditor:
        return TableEditor(self)

    @_follows_by_itself
    def garage(self) -> Garage:
        return Garage(self)

    @_follows_by_itself
    def gallery(self) -> Gallery:
        return Gallery(self)

    @_follows_by_itself
    def sheets(self) -> Sheets:
        return Sheets(self)
