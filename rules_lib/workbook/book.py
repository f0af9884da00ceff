"""What a chapter holds: the table's game, and the ways to show it."""

import inspect
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from rules_lib.basics.names import find
from rules_lib.basics.phrases import count
from rules_lib.basics.rule import Game
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.catalogue import look_up
from rules_lib.workbook.files.table_file import load_table, save_table
from rules_lib.workbook.reference.cards import Card
from rules_lib.workbook.reference.index import Entries, entries
from rules_lib.workbook.showing.parts import Source, Statements, Steps
from rules_lib.workbook.showing.shown import Shown
from rules_lib.workbook.table import NUMBERS, RULINGS, Table
from rules_lib.workbook.topics import ask

TABLE_VARIABLE = "VEHICLE_WORKBOOK_TABLE"
Text = TypeVar("Text", bound=Shown)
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
        if on_disk != book._on_disk or (on_disk and on_disk.site != book.table.site):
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

    def _live(self, make: Callable[[], Text]) -> Text:
        """Text that a host with widgets keeps in step with the table."""
        return make()

    def _replay(self, question: Named, dice: Sequence[int], inputs: dict[str, Any]) -> Steps:
        answer, note = self.ask(question, **inputs), ""
        try:
            roll = answer.replay(dice)
        except InputError:
            roll = ask(question, **inputs).replay(dice)
            note = "Your table rolls other dice, so this uses the book's own rules."
        else:
            with suppress(InputError):
                if (
                    self.table != Table()
                    and roll.steps != ask(question, **inputs).replay(dice).steps
                ):
                    note = (
                        "This follows your table's rules. The text around it is about the book's."
                    )
        if not note and (own := [*inputs.get("rulings", ()), *inputs.get("house_rules", ())]):
            rules = answer.in_force
            named = [find(name, rules.fields(), "", "") for name in own]
            named = [n for n in named if getattr(rules, n) != getattr(self.table.rules, n)]
            words = "; ".join(map(rules.in_words, named))
            note = words and f"In this example only. {words}."
        return Steps(roll.steps, roll.in_force, note=note)

    def replay(self, question: Named, /, *, dice: Sequence[int], **inputs: Any) -> Steps:
        """The steps of a worked example. It says so if its rules aren't the book's, or yours."""
        return self._live(lambda: self._replay(question, dice, inputs))

    def rules(self, *ids: str) -> Statements:
        return self._live(lambda: Statements([*map(look_up, ids)], self.table.rules))

    def card(self, topic: str) -> Card:
        """A chapter's rules in order, with the numbers in force."""
        return self._live(lambda: Card.of(topic, self.table))

    def recap(self, topic: str) -> Card:
        return self._live(lambda: Card.of(topic, self.table, recap=True))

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
            f"{table.rules.in_words(name)} ({kind})."
            for kind, names in (("ruling", RULINGS), ("house rule", NUMBERS))
            for name in table.changed(names)
        ]
        if table.own_vehicles:
            parts.append(f"It has {count(len(table.own_vehicles), 'vehicle')} of its own.")
        if table.rules != Table().rules:
            parts.append("Labs, cards and exercises follow these. The prose follows the defaults.")
        ready = "with your table's own game" if parts else "under the workbook's default rulings"
        return " ".join(
            [f"Ready, {ready}.", *parts, *(["Not saved yet."] if table != self._saved else [])]
        )
