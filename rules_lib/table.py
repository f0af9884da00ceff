"""One table's game: its rulings, its written numbers and its vehicles, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules_lib.d100 import rules as d100
from rules_lib.d100.vehicles import EXAMPLES
from rules_lib.errors import InputError
from rules_lib.garage import NamedVehicle
from rules_lib.names import fold
from rules_lib.record import plain, respell
from rules_lib.red import rules as red
from rules_lib.red.vehicles import STOCK

RULINGS = d100.Rulings.fields() | red.Rulings.fields()
NUMBERS = d100.Numbers.fields() | red.Numbers.fields()


class Rules(d100.Rules, red.Rules):
    """Both games' values. Each game's functions are typed to see only their own half."""


@dataclass(frozen=True)
class Table:
    rules: Rules = field(default_factory=Rules.model_construct)
    vehicles: tuple[NamedVehicle, ...] = (*EXAMPLES, *STOCK)

    def with_rulings(self, rulings: Mapping[str, Any] | None) -> "Table":
        return self._with("rulings", rulings, RULINGS, "ruling")

    def with_house_rules(self, numbers: Mapping[str, Any] | None) -> "Table":
        return self._with("house_rules", numbers, NUMBERS, "written number")

    def _with(self, section: str, given: Any, known: Mapping[str, object], noun: str) -> "Table":
        if given is None or given == {}:
            return self
        try:
            rules = Rules.read(dict(self.rules) | respell(given, known, noun))
        except InputError as error:
            raise InputError(f"{section}.{error.field}".rstrip("."), error.problem) from None
        return replace(self, rules=rules)

    def with_vehicles(self, vehicles: Iterable[NamedVehicle]) -> "Table":
        """Add vehicles. One with the name of an earlier one of its game takes its place."""
        by_name = {(type(v), fold(v.name)): v for v in (*self.vehicles, *vehicles)}
        return replace(self, vehicles=tuple(by_name.values()))

    @property
    def own_vehicles(self) -> list[NamedVehicle]:
        return [vehicle for vehicle in self.vehicles if not vehicle.is_stock]

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """Those of the named values that differ from the workbook's defaults."""
        values = {name: getattr(self.rules, name) for name in names}
        return {name: plain(v) for name, v in values.items() if v != Rules.defaults()[name]}
