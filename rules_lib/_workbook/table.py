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
    """Return the names of the rulings and written numbers that can bear on one game."""
    games = {"RED": [red], "d100": [d100], "d100 draft": [d100]}.get(game, [d100, red])
    return [name for each in games for name in each.Rules.fields()]


def split_settings(values: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split some values into rulings and written numbers, dropping any other name."""
    return (
        {name: values[name] for name in RULINGS if name in values},
        {name: values[name] for name in NUMBERS if name in values},
    )


class Rules(d100.Rules, red.Rules):
    """Both games' rulings and written numbers. Each game's functions see only their own half."""


def differences(rules: Rules, other: Rules, names: Iterable[str]) -> dict[str, Any]:
    """Return the named values of `rules` that differ from those of `other`."""
    return {name: v for name in names if (v := getattr(rules, name)) != getattr(other, name)}


@dataclass(frozen=True)
class Table:
    """One table's game: its rulings, its house rules and its vehicles. Give it to `ask`.

    `Table()` has the defaults. A table never changes, so each `with_` method returns a new one.

    Args:
        rules: The rulings and written numbers of both games, which any rule takes as `rules`.
        vehicles: The vehicles that can be named. They default to the d100 examples and RED's stock.
        site: The address of the table's own site, which links are made to.

    >>> from rules_lib import ask
    >>> table = Table().with_rulings({"ties": "meet"})
    >>> ask("driving", ref=5, skill=3, table=table).results["p_keep_control"]
    0.9
    """

    rules: Rules = field(default_factory=Rules.model_construct)
    vehicles: tuple[NamedVehicle, ...] = field(default_factory=lambda: (*EXAMPLES, *STOCK))
    site: str = ""

    def with_settings(
        self, rulings: Mapping[str, Any] | None = None, house_rules: Mapping[str, Any] | None = None
    ) -> "Table":
        """Return this table with some rulings and some house rules changed.

        Args:
            rulings: As for `with_rulings`.
            house_rules: As for `with_house_rules`.

        >>> Table().with_settings({"ties": "meet"}, {"jump_dv": 15}).changed(["ties", "jump_dv"])
        {'ties': 'meet', 'jump_dv': 15}
        """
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
        """Return this table with some rulings changed. A ruling fills a gap in the rules.

        Args:
            rulings: The new value of each ruling, by its name.

        >>> Table().with_rulings({"ties": "meet"}).rules.ties
        'meet'
        """
        return self.with_settings(rulings)

    def with_house_rules(self, house_rules: Mapping[str, Any]) -> "Table":
        """Return this table with some written numbers replaced. Answers mark them as house rules.

        Args:
            house_rules: The new value of each written number, by its name.

        >>> Table().with_house_rules({"jump_dv": 15}).rules.jump_dv
        15
        """
        return self.with_settings(None, house_rules)

    def with_vehicles(self, vehicles: Iterable[NamedVehicle]) -> "Table":
        """Return this table with more vehicles.

        Args:
            vehicles: Vehicles of either game, such as those from `read_vehicles`. One with the name
                of an earlier vehicle of its game takes that one's place.

        >>> from rules_lib import red
        >>> van = red.Vehicle(name="Van", hp=60, seats=3, move=15)
        >>> [vehicle.name for vehicle in Table().with_vehicles([van]).own_vehicles]
        ['Van']
        """
        by_name = {v.key: v for v in (*self.vehicles, *vehicles)}
        return replace(self, vehicles=tuple(by_name.values()))

    def following(self, old: "Table", inputs: Any) -> Any:
        """Return some inputs with their vehicles brought up to date, after a change of table.

        Args:
            old: The table before the change. Only vehicles that came from it are replaced, each by
                this table's vehicle of the same name.
            inputs: A vehicle, or dicts and tuples that hold vehicles at any depth.

        >>> from rules_lib import red
        >>> van, tougher = (red.Vehicle(name="Van", hp=hp, seats=3, move=15) for hp in (60, 70))
        >>> old = Table().with_vehicles([van])
        >>> old.with_vehicles([tougher]).following(old, van).hp
        70
        """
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
        """The vehicles that the table has added or changed."""
        return [vehicle for vehicle in self.vehicles if not vehicle.is_stock]

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """Return the settings that differ from the workbook's defaults, with their values.

        Args:
            names: The rulings and written numbers to look at.

        >>> Table().with_rulings({"ties": "meet"}).changed(["ties", "jump_dv"])
        {'ties': 'meet'}
        """
        values = {name: getattr(self.rules, name) for name in names}
        return {name: plain(v) for name, v in values.items() if v != Rules.defaults()[name]}
