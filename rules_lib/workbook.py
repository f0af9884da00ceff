"""What a chapter holds: the table's game, and the ways to show it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rules_lib.catalogue import look_up
from rules_lib.phrases import listing
from rules_lib.prose.parts import Statements
from rules_lib.prose.shown import Shown
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.sharing.table_file import load_table
from rules_lib.table import Table

if TYPE_CHECKING:
    from rules_lib.labs.lab import Lab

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

    def rules(self, *ids: str) -> Statements:
        return Statements([look_up(rule_id) for rule_id in ids], self.table.rules)

    def lab(self, question: str, /, **options: Any) -> "Lab":
        """A live lab. Takes inputs to open on, `rulings`, and `controls` to offer only some."""
        from rules_lib.labs.lab import Lab  # The command line never needs widgets.

        return Lab(question, self.table, **options)

    def __repr__(self) -> str:
        changed = listing(f"{name} = {value}" for name, value in self.table.changed.items())
        if changed:
            return f"Ready, under your table's own rulings: {changed}."
        return "Ready, under the workbook's default rulings."
