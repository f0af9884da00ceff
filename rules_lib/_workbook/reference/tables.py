"""The tables that go with some rules, under one table's game."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from rules_lib import d100, red
from rules_lib._common.phrases import signed
from rules_lib._workbook.display.data_table import DataTable
from rules_lib._workbook.reference.marks import Words, is_changed, plain
from rules_lib._workbook.table import Table
from rules_lib.d100.narration.speed import limits_label
from rules_lib.d100.tables.vehicles import TYPES
from rules_lib.dice.rule import Rule

RANGE_HEADINGS = [str(metres) for metres in red.RANGES_M]
"""The last columns of a table of weapons."""


def _handling(table: Table) -> DataTable:
    dice = [f"d{sides}" for sides in table.rules.handling_dice]
    return DataTable(["Handling", *"12345"], [("Die", *dice)])


def _bands(table: Table) -> DataTable:
    rows = [(b, d100.BAND_NAMES[b], limits_label(b, table.rules)) for b in d100.BANDS]
    return DataTable(["Band", "Name", "km/h"], rows)


def _descents(table: Table) -> DataTable:
    rules = table.rules
    falls = (
        "Drag-heavy or partly supported fall",
        "Uncontrolled fall",
        "Streamlined or dense fall",
    )
    return DataTable(
        ["Descent", "Target Speed (band)"],
        [
            ("Lighter than air", f"{rules.buoyant_target}, changed by wind"),
            ("Autorotation", " to ".join(map(str, rules.autorotation_targets))),
            ("Glide", f"Speed − {rules.glide_drop}, at least {rules.glide_minimum}"),
            *zip(falls, rules.fall_targets, strict=True),
        ],
    )


def _maneuvers(table: Table) -> DataTable:
    return DataTable(
        ["Maneuver", "DV"],
        [
            (m.label + (" (aircraft)" if m.aircraft_only else ""), red.maneuver_dv(n, table.rules))
            for n, m in red.MANEUVERS.items()
        ],
    )


def _vehicles(table: Table) -> DataTable:
    listed = [v for v in table.vehicles if isinstance(v, red.Vehicle)]
    columns = ["Vehicle", "HP", "Seats", "MOVE", "Top mph"]
    if any(v.sp for v in listed):
        columns.append("SP")
    rows = [(v.name, v.hp, v.seats, v.move, v.mph, v.sp or None)[: len(columns)] for v in listed]
    return DataTable(columns, rows)


def _examples(table: Table) -> DataTable:
    listed = [v for v in table.vehicles if isinstance(v, d100.Vehicle)]
    return DataTable(
        ["Vehicle", "Handling", "Listed Speed", "Acceleration", "Crew"],
        [(v.name, v.handling, v.speed, v.acceleration, v.crew) for v in listed],
    )


def _skills(table: Table) -> DataTable:
    return DataTable(["Vehicle", "Skill"], [(kind.label, kind.skill) for kind in TYPES.values()])


def _dvs(weapon: red.Weapon) -> list[int | None]:
    return [weapon.range_dv(metres) for metres in red.RANGES_M]


def _weapons(table: Table) -> DataTable:
    bursts = [red.WEAPONS[name].burst for name in ("smg", "assault-rifle")]
    return DataTable(
        ["Weapon", "Damage", "Attacks a turn", *RANGE_HEADINGS],
        [
            (
                w.label.removesuffix(" weapon").replace("Assault rifle on", "Rifle on"),
                f"{w.d6}d6",
                w.attacks,
                *_dvs(w),
            )
            for w in (*red.WEAPONS.values(), *filter(None, bursts))
        ],
    )


def _autofire(table: Table) -> DataTable:
    bursts = {w.label: w.burst for w in red.WEAPONS.values() if w.burst}
    return DataTable(
        ["Weapon", "Damage", "Highest multiplier", *RANGE_HEADINGS],
        [(label, f"{b.d6}d6", b.most_multiplier, *_dvs(b)) for label, b in bursts.items()],
    )


def _glass(table: Table) -> DataTable:
    labels = ("Ordinary", "Bulletproof", "Bulletproof, upgraded twice")
    return DataTable(["Window", "HP"], zip(labels, red.GLASS_HP.values(), strict=True))


def _wounds(table: Table) -> DataTable:
    return DataTable(
        ["Your wounds", "Checks"],
        [
            ("Below half HP", signed(red.WOUNDS["serious"])),
            ("Below 1 HP", signed(red.WOUNDS["mortal"])),
        ],
    )


def _cover(table: Table) -> DataTable:
    covers = list(red.COVERS.values())
    pairs = zip(covers[::2], covers[1::2], strict=True)
    rows = [
        (thick.label.removeprefix("Thick ").capitalize(), thick.hp, thin.hp)
        for thick, thin in pairs
    ]
    return DataTable(["Material", "HP if thick", "HP if thin"], rows)


TABLES: dict[str, Callable[[Table], DataTable]] = {
    "D2": _skills,
    "D5": _handling,
    "D7": _bands,
    "D16": _descents,
    "example-vehicles": _examples,
    "R7": _maneuvers,
    "R17": _vehicles,
    "weapons": _weapons,
    "autofire": _autofire,
    "cover": _cover,
    "bulletproof-glass": _glass,
    "wounds": _wounds,
}


def _marked_row(row: Sequence[str], usual: Sequence[str] | None) -> list[Words]:
    if usual is None:  # A new vehicle is one change, so only its name is marked.
        return [[(cell, place == 0)] for place, cell in enumerate(row)]
    return [[(cell, cell != was)] for cell, was in zip_longest(row, usual, fillvalue="–")]


@dataclass(frozen=True)
class Figures:
    """A rule's table, with what this table's game has changed in it, and what was asked about."""

    standing: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Words]]
    picked_rows: Collection[int] = ()
    picked_columns: Collection[int] = ()
    answers: Sequence[Words] = ()
    """The picked figures in words, since a narrow screen may not reach their cells."""
    assumes: Sequence[Rule] = ()
    """The assumptions that picking those figures rests on."""
    more: int = 0
    """How many rows are left off a long table."""

    @classmethod
    def of(cls, rule: Rule, table: Table) -> "Figures":
        now = TABLES[rule.id](table)
        usual = {row[0]: row for row in TABLES[rule.id](Table()).written()}
        rows = [_marked_row(row, usual.get(row[0])) for row in now.written()]
        figures = cls(rule.standing(table.rules), now.headings, rows)
        return replace(figures, standing="house rule") if figures.changed else figures

    @property
    def changed(self) -> bool:
        return any(is_changed(cell) for row in self.rows for cell in row)

    @property
    def ranges(self) -> list[str]:
        """The headings that are ranges in metres. They share one more heading, above them."""
        return RANGE_HEADINGS if RANGE_HEADINGS[-1] in self.headings else []

    def is_picked(self, row: int, column: int) -> bool:
        """A column asked about by itself is picked in every row."""
        return column in self.picked_columns and (row in self.picked_rows or not self.picked_rows)

    def __str__(self) -> str:
        headings = [f"DV to {h} m" if h in self.ranges else h for h in self.headings]
        return repr(DataTable(headings, [[*map(plain, row)] for row in self.rows]))
