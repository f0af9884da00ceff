"""One table's game: its rulings, its written numbers and its vehicles, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rules_lib._common.record import plain, respell
from rules_lib._common.vehicle import NamedVehicle
from rules_lib.d100 import rules as d100
from rules_lib.d100.tables.vehicles import EXAMPLES
from rules_lib.dice.rule import Game
from rules_lib.errors import within
from rules_lib.red import rules as red
from rules_lib.red.tables.vehicles import STOCK

RULINGS = d100.Rulings.fields() | red.Rulings.fields()
NUMBERS = d100.Numbers.fields() | red.Numbers.fields()


def settings_of(game: Game) -> list[str]:
    """The rulings and written numbers that can bear on a question about that game."""
    games = {"RED": [red], "d100": [d100], "d100 draft": [d100]}.get(game, [d100, red])
    return [name for each in games for name in each.Rules.fields()]


def split_settings(values: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rulings among some values, and the written numbers. Other names are left out."""
    return (
        {name: values[name] for name in RULINGS if name in values},
        {name: values[name] for name in NUMBERS if name in values},
    )


class Rules(d100.Rules, red.Rules):
    """Both games' values. Each game's functions are typed to see only their own half."""


def differences(rules: Rules, other: Rules, names: Iterable[str]) -> dict[str, Any]:
    """Those of the named values in `rules` that `other` has otherwise."""
    return {name: v for name in names if (v := getattr(rules, name)) != getattr(other, name)}


@dataclass(frozen=True)
class Table:
    rules: Rules = field(default_factory=Rules.model_construct)
    vehicles: tuple[NamedVehicle, ...] = (*EXAMPLES, *STOCK)
    site: str = ""
    """The address of the table's own site, which links are made to."""

    def with_settings(
        self, rulings: Mapping[str, Any] | None = None, house_rules: Mapping[str, Any] | None = None
    ) -> "Table":
        changes: dict[str, Any] = {}
        for section, given, known in (
            ("rulings", rulings, RULINGS),
            ("house_rules", house_rules, NUMBERS),
        ):
            with within(section):
                named = respell({} if given is None else given, known, "setting")
                changes |= Rules.read_some(named)
        if not changes:
            return self
        with within("rulings"):
            return replace(self, rules=self.rules.model_copy(update=changes).consistent())

    def with_rulings(self, rulings: Mapping[str, Any]) -> "Table":
        return self.with_settings(rulings)

    def with_house_rules(self, house_rules: Mapping[str, Any]) -> "Table":
        return self.with_settings(None, house_rules)

    def with_vehicles(self, vehicles: Iterable[NamedVehicle]) -> "Table":
        """Add vehicles. One with the name of an earlier one of its game takes its place."""
        by_name = {v.key: v for v in (*self.vehicles, *vehicles)}
        return replace(self, vehicles=tuple(by_name.values()))

    def following(self, old: "Table", inputs: Any) -> Any:
        """Some inputs, with each vehicle that was `old`'s replaced by this table's of its name."""
        if isinstance(inputs, NamedVehicle):
            namesakes = (vehicle for vehicle in self.vehicles if vehicle.key == inputs.key)
            return next(namesakes, inputs) if inputs in old.vehicles else inputs
        if isinstance(inputs, dict):
            return {name: self.following(old, value) for name, value in inputs.items()}
        if isinstance(inputs, tuple):
            return tuple(self.following(old, value) for value in inputs)
        return inputs

    @property
    def own_vehicles(self) -> list[NamedVehicle]:
        return [vehicle for vehicle in self.vehicles if not vehicle.is_stock]

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """Those of the named values that differ from the workbook's defaults."""
        values = {name: getattr(self.rules, name) for name in names}
        return {name: plain(v) for name, v in values.items() if v != Rules.defaults()[name]}
