"""One table's game: its rulings, its written numbers and its vehicles, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules_lib.d100 import rules as d100
from rules_lib.d100.vehicles import EXAMPLES
from rules_lib.errors import InputError
from rules_lib.garage import NamedVehicle
from rules_lib.record import plain, respell
from rules_lib.red import rules as red
from rules_lib.red.vehicles import STOCK

RULINGS = d100.Rulings.fields() | red.Rulings.fields()


class Rules(d100.Rules, red.Rules):
    """Both games' values. Each game's functions are typed to see only their own half."""


@dataclass(frozen=True)
class Table:
    rules: Rules = field(default_factory=Rules.model_construct)
    vehicles: tuple[NamedVehicle, ...] = (*EXAMPLES, *STOCK)

    def with_rulings(self, rulings: Mapping[str, Any] | None) -> "Table":
        if rulings is None or rulings == {}:
            return self
        try:
            rules = Rules.read(dict(self.rules) | respell(rulings, RULINGS, "ruling"))
        except InputError as error:
            raise InputError(f"rulings.{error.field}".rstrip("."), error.problem) from None
        return replace(self, rules=rules)

    @property
    def changed(self) -> dict[str, Any]:
        """The values that differ from the workbook's defaults."""
        return {name: plain(v) for name, v in self.rules if v != Rules.defaults()[name]}
