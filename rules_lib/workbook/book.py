"""What a chapter holds: the table's game, and the ways to show it."""

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from rules_lib.basics.phrases import count
from rules_lib.basics.rule import Game, Step
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.catalogue import look_up
from rules_lib.workbook.files.table_file import load_table, save_table
from rules_lib.workbook.reference.index import Entries, entries
from rules_lib.workbook.showing.parts import Source, Statements, Steps
from rules_lib.workbook.showing.shown import Shown
from rules_lib.workbook.table import NUMBERS, RULINGS, Table
from rules_lib.workbook.topics import ask

TABLE_VARIABLE = "VEHICLE_WORKBOOK_TABLE"
Watcher = Callable[[Table], None]
_OPEN: "WeakValueDictionary[tuple[type, Path, bool], Any]" = WeakValueDictionary()


class Book(Shown):
    """The part of a workbook that needs no widgets. Shows whose rules are in force."""

    template = "banner"

    def __init__(self, table: Table | None = None, path: Path = Path("table.toml")) -> None:
        self.table, self.path = table or Table(), path
        self.watchers: list[Watcher] = []
        self._on_disk: Table | None = None
        self._saved = self.table

    @classmethod
    def open(cls) -> Self:
        """The workbook under this folder's table.toml, if there is one.

        VEHICLE_WORKBOOK_TABLE names another file to use, or none if it is empty.

        Opening it again gives the same workbook, so that a chapter's labs and editors never end up
        at different tables. Unsaved changes stay, unless the file has changed.
        """
        named = os.environ.get(TABLE_VARIABLE)
        path = Path(named or "table.toml")
        wanted = path.exists() if named is None else bool(named)
        on_disk = load_table(path) if wanted else None
        book: Self = _OPEN.setdefault((cls, path.resolve(), named == ""), cls(path=path))
        if on_disk != book._on_disk:
            book._on_disk, book._saved = on_disk, on_disk or Table()
            book.use(book._saved)
        return book

    def use(self, table: Table) -> None:
        """Switch this chapter, and its open labs, to another table."""
        self.table = table
        for watcher in self.watchers:
            watcher(table)

    def save(self) -> None:
        """Write table.toml. Only a file that this workbook itself read or wrote is replaced."""
        if self.path.exists() and load_table(self.path) != self._on_disk:
            raise InputError(
                "",
                "has changed since this chapter was run. Running it again will load that file, in "
                "place of the changes made here.",
                str(self.path),
            )
        save_table(self.table, self.path, replace=True)
        self._on_disk, self._saved = load_table(self.path), self.table

    def ask(self, question: Named, /, **inputs: Any) -> Answer:
        return ask(question, table=self.table, **inputs)

    def replay(self, question: Named, /, *, dice: Sequence[int], **inputs: Any) -> Steps:
        """The steps of a worked example. If this table rolls other dice, the defaults are used."""
        answer = self.ask(question, **inputs)
        try:
            return answer.replay(dice)
        except InputError:
            roll = ask(question, **inputs).replay(dice)
            warning = Step("Your table rolls other dice, so this uses the book's own rules.", ())
            return Steps([warning, *roll], roll.in_force)

    def rules(self, *ids: str) -> Statements:
        return Statements([look_up(rule_id) for rule_id in ids], self.table.rules)

    def code(self, rule: Callable[..., object]) -> Source:
        """A function's own source, so that a chapter can't drift from the library."""
        return Source(inspect.getsource(rule))

    def index(self, game: Game) -> Entries:
        return Entries([e for e in entries() if e.rule.game == game], self.table.rules)

    def open_questions(self, game: Game) -> Entries:
        """Everything that a game's source leaves open, with the default taken and why."""
        assumed = [e for e in self.index(game).entries if e.rule.origin == "assumed"]
        return Entries(assumed, self.table.rules, reasons=True)

    def __repr__(self) -> str:
        table = self.table
        parts = [
            f"{title}. {'; '.join(map(table.rules.in_words, changed))}."
            for title, names in (("Rulings", RULINGS), ("House rules", NUMBERS))
            if (changed := table.changed(names))
        ]
        if table.own_vehicles:
            parts.append(f"It has {count(len(table.own_vehicles), 'vehicle')} of its own.")
        ready = "with your table's own game" if parts else "under the workbook's default rulings"
        return " ".join(
            [f"Ready, {ready}.", *parts, *(["Not saved yet."] if table != self._saved else [])]
        )
