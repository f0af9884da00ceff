"""A three-way merge of tables, setting by setting and vehicle by vehicle."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rules_lib._workbook.table import Rules, Table
from rules_lib.errors import InputError

Key = str | tuple[str, str]
"""A setting's name, or a vehicle's key."""
Contents = Mapping[Key, Any]


def contents(table: Table) -> dict[Key, Any]:
    return {**dict(table.rules), **{vehicle.key: vehicle for vehicle in table.vehicles}}


def _table(values: Contents, site: str) -> Table:
    settings = {key: value for key, value in values.items() if isinstance(key, str)}
    vehicles = [value for key, value in values.items() if key not in settings and value]
    rules = Table().rules.model_copy(update=settings).consistent()
    return Table(rules, tuple(vehicles), site)


class Merged(NamedTuple):
    """`mine` and `theirs` both have every change, and differ only where the changes conflict."""

    mine: Table
    theirs: Table
    clashes: list[Key]

    def in_words(self, mine: str, theirs: str) -> str:
        """Describe each conflict, given what to call the two sides."""
        sides = (mine, contents(self.mine)), (theirs, contents(self.theirs))
        return " ".join(
            f"{_name(key, sides[0][1].get(key) or sides[1][1].get(key))}: "
            + ", but ".join(f"{_value(key, values.get(key))} {side}" for side, values in sides)
            + "."
            for key in self.clashes
        )


def _name(key: Key, value: Any) -> str:
    return Rules.fields()[key].label if isinstance(key, str) else f"Vehicle {value.name}"


def _value(key: Key, value: Any) -> str:
    if isinstance(key, str):
        return Rules.fields()[key].describe(value)
    return value.describe().removeprefix(f"{value.name} ") if value else "removed"


def overlaid(under: Contents, over: Contents, keys: Iterable[Key]) -> dict[Key, Any]:
    return {**under, **{key: over.get(key) for key in keys}}


def merge(base: Contents, mine: Table, theirs: Table) -> Merged:
    """Merge two tables that both began as `base`. Vehicles only in `mine` come last."""
    ours, others = contents(mine), contents(theirs)
    differing = [key for key in others | ours if ours.get(key) != others.get(key)]
    changed = [key for key in differing if ours.get(key) != base.get(key)]
    clashes = [key for key in changed if others.get(key) != base.get(key)]

    def merged(clashes: list[Key]) -> Merged:
        both = overlaid(others, ours, [*changed, *clashes])
        sides = both, overlaid(both, others, clashes)
        return Merged(_table(sides[0], theirs.site), _table(sides[1], theirs.site), clashes)

    try:
        return merged(clashes)
    except InputError:  # Each side's settings are allowed, but not together.
        return merged([key for key in differing if isinstance(key, str) or key in clashes])
