"""`Workbook`, which adds the labs and other widgets to a `Book`, and keeps its cells up to date."""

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
    """Mark a method whose result follows the table by itself, as a lab does.

    The method may read the table without its cell being run again or marked as out of date.
    """

    @wraps(method)
    def untracked(*given: Given.args, **named: Given.kwargs) -> Made:
        if not (cells := live_cells()):
            return method(*given, **named)
        with cells.apart():
            return method(*given, **named)

    return untracked


def _tracked(read: Callable[[], Made]) -> Made:
    """Call `read`, and note that the running cell's output depends on its result."""
    cells = live_cells()
    return cells.read(read) if cells else read()


def _update_cells() -> None:
    if cells := live_cells():
        cells.update()


class Workbook(Book):
    """One table's game, with the ways to show it: answers, rules cards, labs and exercises.

    A chapter starts with `Workbook.open()`, which loads the folder's table.toml. Call the class
    itself to set the rules in code.

    Args:
        table: The rulings, house rules and vehicles to use. Without one, the defaults apply.
        path: The file that `save` writes.

    >>> Workbook(Table().with_rulings({"ram_armor": False}))  # doctest: +ELLIPSIS
    Ready, with your table's own game. Armor counts in a ram: no (ruling). ...
    """

    _watching = False

    @classmethod
    def open(cls) -> Self:
        """Open the workbook, under this folder's table.toml if there is one.

        Opening it again gives the same workbook, and keeps its unsaved changes. In JupyterLab it
        also follows what other chapters save. The environment variable VEHICLE_WORKBOOK_TABLE
        names another file to use, or none if it is empty.

        >>> book = Workbook.open()
        >>> book is Workbook.open()
        True
        """
        book = super().open()
        # Voilà can't update a cell's output, so labs that followed the file would contradict it.
        in_a_cell = (cells := live_cells()) and cells.can_be_changed
        has_file = not ON_SITE and os.environ.get(TABLE_VARIABLE) != ""
        if in_a_cell and has_file and not book._watching:
            book._watching = True
            book._watch(book.path.absolute(), None)
        _update_cells()
        return book

    def _watch(self, path: Path, last: float | None) -> None:
        """Poll table.toml for what other chapters save. On the site, the page reports that."""
        changed = path.stat().st_mtime if path.exists() else None
        asyncio.get_running_loop().call_later(CHECK_SECONDS, self._watch, path, changed)
        if changed != last:
            try:
                self.remark = ""
                self._merge_from_file(load_table(path) if changed else Table())
            except InputError as error:
                self.remark = f"This chapter keeps the table that it had, since {error}"
            _update_cells()

    def _current(self) -> Table:
        return self._table

    @property
    def table(self) -> Table:
        """The rulings, house rules and vehicles in force. Assigning one is the same as `use`.

        >>> Workbook().table.rules.ram_dice
        6
        """
        return _tracked(self._current)

    @table.setter
    def table(self, table: Table) -> None:
        self.use(table)

    def __repr__(self) -> str:
        return _tracked(super().__repr__)

    @_follows_by_itself
    def use(self, table: Table) -> None:
        """Switch this chapter, with its labs and cards, to another table.

        Other chapters follow only after `save`. On the site, the change is saved at once.

        Args:
            table: The new table.

        >>> book = Workbook()
        >>> book.use(book.table.with_house_rules({"ram_dice": 8}))
        >>> book.table.rules.ram_dice
        8
        """
        super().use(table)
        try:
            # The site has no Save button, so each change is saved as it is made.
            if ON_SITE and (table != self._saved or self._text_to_edit):
                super().save()
        finally:
            _update_cells()

    def save(self) -> None:
        """Write this chapter's changes into table.toml, beside any that were made elsewhere.

        Raises:
            InputError: If the file has another change to the same setting. The rest is saved.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     book = Workbook(path=Path(folder, "table.toml"))
        ...     book.use(book.table.with_house_rules({"ram_dice": 8}))
        ...     book.save()
        ...     "ram_dice = 8" in book.text()
        True
        """
        try:
            super().save()
        finally:
            _update_cells()

    @_follows_by_itself
    def lab(self, question: Named, /, **options: Any) -> Lab:
        """Open a live lab, with controls, an answer, a chart and dice. It follows the table.

        Args:
            question: A built-in question's name, or a function that has `@question` above it.
            **options: The inputs to open on, and any of these. `controls` lists the inputs that
                get a control at first. `rulings`, `house_rules` and `seed` are as for
                `rules_lib.ask`. `tab` opens a tab with its settings, as in `{"Sweep": {}}`.

        >>> lab = Workbook().lab("coasting", current=2, controls=["current"])
        >>> lab.set(current=5)
        >>> lab.answer.results["rounds"]
        5
        """
        opened = open_lab(question, self.table, **options)
        opened.join(self)
        return opened

    @_follows_by_itself
    def guess(self, topic: str | Topic) -> Quiz:
        """Ask one question for the reader to commit to, before a lab gives the answer away.

        Args:
            topic: A chapter's topic, as for `card`, or the result of `rules_lib.exercise`.

        >>> len(Workbook().guess("ramming").cards)
        1
        """
        return Quiz([topic], self, guess=True)

    @_follows_by_itself
    def exercises(self, topic: str | Topic, *more: str | Topic) -> Quiz:
        """Set exercises, which are marked as soon as they are answered.

        Args:
            topic: A chapter's topic, as for `card`, or the result of `rules_lib.exercise`.
            *more: Further topics, whose exercises are numbered on from the first one's.

        >>> first = Workbook().exercises("ramming").cards[0]
        >>> first.prompt.value.startswith("<b>1.</b>")
        True
        """
        return Quiz([topic, *more], self, guess=False)

    @_follows_by_itself
    def search(self) -> Search:
        """Open a search box that finds the rules, or the figure, that answer a player's question.

        >>> box = Workbook().search()
        >>> box.words.value = "drift DV"
        >>> "DV 17" in box.found.outputs[0]["data"]["text/html"]
        True
        """
        return Search(self)

    @_follows_by_itself
    def table_editor(self) -> TableEditor:
        """Open an editor for the table's rulings and house rules, with a button to save them.

        >>> book = Workbook()
        >>> book.table_editor().settings.controls["ram_dice"].box.value = 8
        >>> book.table.rules.ram_dice
        8
        """
        return TableEditor(self)

    @_follows_by_itself
    def garage(self) -> Garage:
        """Open an editor for the table's own vehicles, which are typed in or read from a list.

        >>> from rules_lib import red
        >>> van = red.Vehicle(name="Van", hp=60, seats=6, move=20)
        >>> "Van" in Workbook(Table().with_vehicles([van])).garage().listing.value
        True
        """
        return Garage(self)

    @_follows_by_itself
    def gallery(self) -> Gallery:
        """Open a menu of the worked examples, each in a lab. It opens a reader's own files too.

        >>> Workbook().gallery().menu.label
        'The borrowed racer (d100, chapter 1)'
        """
        return Gallery(self)

    @_follows_by_itself
    def sheets(self) -> Sheets:
        """Offer each game's rules cards as one page to print, under the table's rules.

        >>> [button.description for button in Workbook().sheets().buttons]
        ['Download the d100 sheet', 'Download the RED sheet']
        """
        return Sheets(self)
