"""What a chapter holds: the table's game, and the ways to show it."""

import inspect
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from rules_lib._common.names import find
from rules_lib._common.phrases import count
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.catalogue import kind_of_change, look_up
from rules_lib._workbook.display.rule_text import FoldedStatements, Source, Steps
from rules_lib._workbook.display.shown import Shown
from rules_lib._workbook.files.chapters import TABLE_VARIABLE
from rules_lib._workbook.files.kept_table import KeptTable
from rules_lib._workbook.files.table_file import load_table
from rules_lib._workbook.reference.cards import Card
from rules_lib._workbook.reference.index import Entries, entries
from rules_lib._workbook.table import NUMBERS, RULINGS, Table
from rules_lib._workbook.topics import ask
from rules_lib.dice.rule import Game
from rules_lib.dice.throws import Rolled
from rules_lib.errors import InputError

_OPEN: "WeakValueDictionary[tuple[type, Path, bool], Any]" = WeakValueDictionary()


class Book(KeptTable, Shown):
    """The part of a workbook that needs no widgets. Shows whose rules are in force."""

    template = "banner"
    remark = ""
    """Something more for the banner to say about the table."""

    @classmethod
    def open(cls) -> Self:
        """The workbook under this folder's table.toml, if there is one.

        VEHICLE_WORKBOOK_TABLE names another file to use, or none if it is empty.

        Opening it again gives the same workbook, so that a chapter's labs and editors never end up
        at different tables. Unsaved changes stay, and those made to the file are taken in.
        """
        named = os.environ.get(TABLE_VARIABLE)
        path = Path(named or "table.toml")
        wanted = path.exists() if named is None else bool(named)
        on_disk = load_table(path) if wanted else Table()
        key = cls, path.resolve(), named == ""
        book: Self = _OPEN.get(key) or _OPEN.setdefault(key, cls(path=path))
        if named != "":
            book._take_in(on_disk)
        return book

    def ask(self, question: Named, /, **inputs: Any) -> Answer:
        return ask(question, table=self.table, **inputs)

    def replay(self, question: Named, /, *, dice: Sequence[Rolled], **inputs: Any) -> Steps:
        """The steps of a worked example. It says so if its rules aren't the book's, or yours."""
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

    def rules(self, *ids: str) -> FoldedStatements:
        return FoldedStatements([*map(look_up, ids)], self.table.rules)

    def card(self, topic: str) -> Card:
        """A chapter's rules in order, with the numbers in force."""
        return Card.of(topic, self.table)

    def recap(self, topic: str) -> Card:
        return Card.of(topic, self.table, recap=True)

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
        table = self._table
        parts = [
            f"{table.rules.in_words(name)} ({kind_of_change(name)})."
            for name in table.changed(RULINGS | NUMBERS)
        ]
        if table.own_vehicles:
            parts.append(f"It has {count(len(table.own_vehicles), 'vehicle')} of its own.")
        if table.rules != Table().rules:
            parts.append("Labs, cards and exercises follow these. The prose follows the defaults.")
        ready = "with your table's own game" if parts else "under the workbook's default rulings"
        if table != self._saved:
            parts.append("Not saved yet.")
        return " ".join(filter(None, [f"Ready, {ready}.", *parts, self.clash, self.remark]))
