"""What a chapter holds: the table's game, and the ways to show it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rules_lib.catalogue import look_up
from rules_lib.errors import InputError
from rules_lib.phrases import listing
from rules_lib.prose.parts import Statements, Steps
from rules_lib.prose.shown import Shown
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.reference.index import Entries, entries
from rules_lib.rule import Game, Step
from rules_lib.sharing.table_file import load_table
from rules_lib.table import Table

if TYPE_CHECKING:
    from rules_lib.labs.lab import Lab
    from rules_lib.labs.quiz import Quiz
    from rules_lib.labs.search import Search

TABLE_VARIABLE = "VEHICLE_WORKBOOK_TABLE"


class Workbook(Shown):
    """Displays as a banner that says whose rulings are in force."""

    template = "banner"

    def __init__(self, table: Table | None = None) -> None:
        self.table = table or Table()

    @classmethod
    def open(cls) -> "Workbook":
        """The workbook under this folder's table.toml, if there is one.

        VEHICLE_WORKBOOK_TABLE names another file to use, or none if it is empty.
        """
        named = os.environ.get(TABLE_VARIABLE)
        if named is None and Path("table.toml").exists():
            named = "table.toml"
        return cls(load_table(Path(named)) if named else None)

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

    def lab(self, question: str, /, **options: Any) -> "Lab":
        """A live lab. Takes inputs to open on, `rulings`, and `controls` to offer only some."""
        from rules_lib.labs import open_lab  # The command line never needs widgets.

        return open_lab(question, self.table, **options)

    def guess(self, topic: str) -> "Quiz":
        """One question to commit to before a lab gives the answer away."""
        from rules_lib.labs.quiz import Quiz

        return Quiz(topic, self.table, guess=True)

    def exercises(self, topic: str) -> "Quiz":
        from rules_lib.labs.quiz import Quiz

        return Quiz(topic, self.table, guess=False)

    def search(self) -> "Search":
        from rules_lib.labs.search import Search

        return Search(self.table)

    def index(self, game: Game) -> Entries:
        return Entries([e for e in entries() if e.rule.game == game], self.table.rules)

    def open_questions(self, game: Game) -> Entries:
        """Everything that a game's source leaves open, with the default taken and why."""
        assumed = [e for e in self.index(game).entries if e.rule.origin == "assumed"]
        return Entries(assumed, self.table.rules, reasons=True)

    def __repr__(self) -> str:
        changed = listing(f"{name} = {value}" for name, value in self.table.changed.items())
        if changed:
            return f"Ready, under your table's own rulings: {changed}."
        return "Ready, under the workbook's default rulings."
