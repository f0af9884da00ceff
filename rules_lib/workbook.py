"""What a chapter holds: the table's game, and the ways to show it."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakValueDictionary

from rules_lib.catalogue import look_up
from rules_lib.errors import InputError
from rules_lib.phrases import count, listing
from rules_lib.prose.parts import Statements, Steps
from rules_lib.prose.shown import Shown
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.reference.index import Entries, entries
from rules_lib.rule import Game, Step
from rules_lib.sharing.table_file import load_table, save_table
from rules_lib.table import NUMBERS, RULINGS, Table

TABLE_VARIABLE = "VEHICLE_WORKBOOK_TABLE"
Watcher = Callable[[Table], None]
_OPEN: "WeakValueDictionary[tuple[type, Path, bool], Workbook]" = WeakValueDictionary()


class Workbook(Shown):
    """Displays as a banner that says whose rules are in force."""

    template = "banner"

    def __init__(self, table: Table | None = None, path: Path = Path("table.toml")) -> None:
        self.table, self.path = table or Table(), path
        self.watchers: list[Watcher] = []
        self._on_disk: Table | None = None
        self._saved = self.table

    @classmethod
    def open(cls) -> "Workbook":
        """The workbook under this folder's table.toml, if there is one.

        VEHICLE_WORKBOOK_TABLE names another file to use, or none if it is empty.

        Opening it again gives the same workbook, so that a chapter's labs and editors never end up
        at different tables. Unsaved changes stay, unless the file has changed.
        """
        named = os.environ.get(TABLE_VARIABLE)
        path = Path(named or "table.toml")
        wanted = path.exists() if named is None else bool(named)
        on_disk = load_table(path) if wanted else None
        book = _OPEN.setdefault((cls, path.resolve(), named == ""), cls(path=path))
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

    def ask(self, question: str, /, **inputs: Any) -> Answer:
        return ask(question, table=self.table, **inputs)

    def replay(self, question: str, /, *, dice: Sequence[int], **inputs: Any) -> Steps:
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

    def index(self, game: Game) -> Entries:
        return Entries([e for e in entries() if e.rule.game == game], self.table.rules)

    def open_questions(self, game: Game) -> Entries:
        """Everything that a game's source leaves open, with the default taken and why."""
        assumed = [e for e in self.index(game).entries if e.rule.origin == "assumed"]
        return Entries(assumed, self.table.rules, reasons=True)

    @property
    def _tools(self) -> ModuleType:
        """What makes the parts that a reader can touch. The static site has its own."""
        from rules_lib import labs  # The command line never needs widgets.

        return labs

    def lab(self, question: str, /, **options: Any) -> Any:
        """A live lab. Takes inputs to open on, `rulings`, and `controls` to offer only some."""
        return self._tools.lab(self, question, **options)

    def guess(self, topic: str) -> Any:
        """One question to commit to before a lab gives the answer away."""
        return self._tools.quiz(self, topic, guess=True)

    def exercises(self, topic: str) -> Any:
        return self._tools.quiz(self, topic, guess=False)

    def search(self) -> Any:
        return self._tools.search(self)

    def table_editor(self) -> Any:
        return self._tools.table_editor(self)

    def garage(self) -> Any:
        return self._tools.garage(self)

    def gallery(self) -> Any:
        return self._tools.gallery(self)

    def sheets(self) -> Any:
        return self._tools.sheets(self)

    def __repr__(self) -> str:
        table = self.table
        parts = [
            f"{title}: {listing(f'{name} = {value}' for name, value in changed.items())}."
            for title, names in (("Rulings", RULINGS), ("House rules", NUMBERS))
            if (changed := table.changed(names))
        ]
        if table.own_vehicles:
            parts.append(f"It has {count(len(table.own_vehicles), 'vehicle')} of its own.")
        ready = "with your table's own game" if parts else "under the workbook's default rulings"
        return " ".join([f"Ready, {ready}.", *parts, *["Not saved yet."] * (table != self._saved)])
