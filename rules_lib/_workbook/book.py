"""The part of a workbook that needs no widgets: answers, rules, cards and the index."""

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
"""The books that are open, by class, file and whether that file is ignored."""


class Book(KeptTable, Shown):
    """A table's game, with the ways to show it as text.

    Displaying the book itself gives a banner that lists what the table has changed.
    """

    template = "banner"
    remark = ""
    """A further sentence for the banner, such as why table.toml couldn't be read."""

    @classmethod
    def open(cls) -> Self:
        """Open the workbook, under this folder's table.toml if there is one.

        VEHICLE_WORKBOOK_TABLE names another file to use, or none if it is empty.

        Opening it again gives the same workbook, so that a chapter's labs and editors never end up
        at different tables. Unsaved changes stay, and those made to the file are taken in.

        >>> book = Book.open()
        >>> book is Book.open()
        True
        """
        named = os.environ.get(TABLE_VARIABLE)
        path = Path(named or "table.toml")
        wanted = path.exists() if named is None else bool(named)
        on_disk = load_table(path) if wanted else Table()
        key = cls, path.resolve(), named == ""
        book: Self = _OPEN.get(key) or _OPEN.setdefault(key, cls(path=path))
        if named != "":
            book._merge_from_file(on_disk)
        return book

    def ask(self, question: Named, /, **inputs: Any) -> Answer:
        """Answer a question under this table's rulings, house rules and vehicles.

        Args:
            question: A built-in question's name, or a function that has `@question` above it.
            **inputs: The question's inputs, and any option of `rules_lib.ask` but `table`.

        >>> from rules_lib import Workbook
        >>> Workbook().ask("coasting", current=3).results["rounds"]
        3
        """
        return ask(question, table=self.table, **inputs)

    def replay(self, question: Named, /, *, dice: Sequence[Rolled], **inputs: Any) -> Steps:
        """Play a question with the given dice, as a worked example.

        The steps have a `note` if the table or the example has changed the rules. If the table
        rolls other dice than these, the example is played under the default rules instead.

        Args:
            question: A built-in question's name, or a function that has `@question` above it.
            dice: The throws in order, each as a total or as a list of faces.
            **inputs: The question's inputs, and any `rulings` or `house_rules` for this example.

        >>> from rules_lib import Workbook
        >>> rider = {"vehicle": "roadbike", "ref": 6, "skill": 4}
        >>> Workbook().replay("maneuvers", **rider, maneuvers=["swerve"], dice=[4])[0].text
        'Swerve: 10 + 4 = 14 against DV 13: success.'
        """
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
        """State some rules in full, with the values in force.

        A notebook shows each rule's title and origin, and opens the statements on request.

        Args:
            *ids: The rules' ids, such as "R9" or "ties". A ruling's id is its name.

        >>> from rules_lib import Workbook
        >>> print(Workbook().rules("moto"))  # doctest: +ELLIPSIS
        [RED] A Nomad's Moto (core): A Nomad's rank in Moto is added to every check...
        """
        return FoldedStatements([*map(look_up, ids)], self.table.rules)

    def card(self, topic: str) -> Card:
        """Give a chapter's rules card: its rules in brief, with the numbers in force.

        A phrase that the table has changed ends in a star.

        Args:
            topic: "handling", "speed-bands", "terrain-and-crew", "uncontrolled", "driving",
                "ramming" or "shooting".

        >>> from rules_lib import Table, Workbook
        >>> book = Workbook(Table().with_house_rules({"ram_dice": 8}))
        >>> print(book.card("ramming"))  # doctest: +ELLIPSIS
        [RED] A ram
        - Ram a person, ... take 8d6* damage. (house rule)
        ...
        """
        return Card.of(topic, self.table)

    def recap(self, topic: str) -> Card:
        """Give the main lines of a chapter's card again. A notebook opens them on request.

        Args:
            topic: The chapter's topic, as for `card`.

        >>> from rules_lib import Workbook
        >>> print(Workbook().recap("speed-bands"))  # doctest: +ELLIPSIS
        [d100] Recap
        - Speed is one of nine bands. ...
        """
        return Card.of(topic, self.table, recap=True)

    def code(self, rule: Callable[..., object]) -> Source:
        """Show a function's source, so that a chapter's listing can't drift from the library.

        Args:
            rule: The function.

        >>> from rules_lib import Workbook, red
        >>> print(Workbook().code(red.driving_dv))  # doctest: +ELLIPSIS
        def driving_dv(...
        """
        return Source(inspect.getsource(rule))

    def index(self, game: Game) -> Entries:
        """List every rule of a game, each with a link to the section that teaches it.

        Args:
            game: "d100" or "RED".

        >>> from rules_lib import Workbook
        >>> print(Workbook().index("RED"))  # doctest: +ELLIPSIS
        Getting in and out (written): Chapter 5, “The getaway”
        ...
        """
        return Entries([e for e in entries() if e.rule.game == game], self.table.rules)

    def open_questions(self, game: Game) -> Entries:
        """List what a game's source leaves open, each with this workbook's answer and its reason.

        Args:
            game: "d100" or "RED".

        >>> from rules_lib import Workbook
        >>> print(Workbook().open_questions("RED"))  # doctest: +ELLIPSIS
        One roll or two (assumed): Chapter 6, “What the rule leaves open”
        ...
        """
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
