"""Recognising a vehicle list's headings, and reading the figures in each row under them."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rules_lib._common.fields import Number
from rules_lib._common.names import fold, nearest
from rules_lib._common.phrases import listing
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.files import list_words as words
from rules_lib._workbook.files.remarks import Remarks, excerpt
from rules_lib.d100.tables import vehicles as d100
from rules_lib.errors import InputError
from rules_lib.red.tables import vehicles as red

KINDS: tuple[type[NamedVehicle], ...] = (red.Vehicle, d100.Vehicle)
NEEDED = {
    kind: [name for name in kind.fields() if name not in (*kind.defaults(), "type")]
    for kind in KINDS
}
"""The columns that a list must have. A type can come from a section's title."""
_UNLIKELY_BELOW = {"hp": 10, "mph": 10, "mass": 100}
_PROSE = re.compile("note|comment|remark|descr|owner", re.IGNORECASE)


class Column(NamedTuple):
    heading: str
    figure: str = ""
    """The vehicle's field that the column gives. It is empty if the column is only notes."""
    unit: str = ""
    loose: bool = False

    @property
    def vagueness(self) -> int:
        """How vague the heading is. Of two columns for one figure, the less vague is read."""
        if fold(self.heading) == self.figure:
            return 0
        converted = words.UNITS.get(self.figure, {}).get(self.unit, 1) != 1
        vague = self.loose or fold(self.heading) == "model"
        return 4 if vague else 3 if converted else 1 if self.unit else 2


@lru_cache(maxsize=1024)
def _column(heading: str, kind: type[NamedVehicle]) -> Column:
    said = words.heading_words(heading[:100])
    spelled = "".join(said)
    for name in kind.fields():
        if re.fullmatch(words.HEADINGS[name], spelled):
            units = words.UNITS[name] if name in words.MEASURED else {}
            named = [unit for unit in units if unit in said or (unit[2:] and unit in spelled)]
            unit = named[0] if len(named) == 1 else ""
            return Column(heading, name, unit, spelled in words.LOOSE and spelled != name)
    return Column(heading)


def _matches(row: list[str], kind: type[NamedVehicle]) -> int:
    return len({_column(cell, kind).figure for cell in row if cell} - {""})


def count_headings(row: list[str]) -> int:
    """How many of one game's figures a row has headings for."""
    return max(_matches(row, kind) for kind in KINDS)


def _missing(row: list[str], kind: type[NamedVehicle]) -> list[str]:
    present = {_column(cell, kind).figure for cell in row}
    return [name for name in NEEDED[kind] if name not in present]


def headings_problem(row: list[str]) -> str:
    """Why a row isn't a vehicle list's headings, in words. It is empty if the row is."""
    kind = min(KINDS, key=lambda kind: (len(_missing(row, kind)), -_matches(row, kind)))
    if not (missing := _missing(row, kind)):
        return ""
    unused = [cell for cell in row if cell.isprintable() and not _column(cell, kind).figure]
    typo = nearest(missing[0], unused).replace("Did you mean", "Is it meant to be")
    return f"has no {missing[0]} column.{typo} A {kind.game} list needs {listing(NEEDED[kind])}"


class Columns:
    """Reads the rows under a row of headings that has every needed column."""

    def __init__(self, headings: list[str], where: str, separator: str, remarks: Remarks) -> None:
        self.kind, *others = [kind for kind in KINDS if not _missing(headings, kind)]
        if others:
            raise InputError(
                where, "has the columns of both games. Keep each game in its own list."
            )
        self._separator, self._remarks = separator, remarks
        self._columns = [_column(heading, self.kind) for heading in headings]
        self._at: dict[str, int] = {}
        for index, column in sorted(enumerate(self._columns), key=lambda pair: pair[1].vagueness):
            if column.figure and (first := self._at.setdefault(column.figure, index)) != index:
                if self._columns[first].vagueness == column.vagueness:
                    raise InputError(where, f"has two columns for {column.figure}. Keep one.")
                self._columns[index] = Column(column.heading)
        self._fields = self.kind.fields()

    def cell(self, row: list[str], figure: str) -> str:
        index = self._at.get(figure, len(row))
        return row[index] if index < len(row) else ""

    def _check_commas(self, row: list[str]) -> None:
        """Refuse a number such as 1,200 that was split in two, which a notes column can hide."""
        long = len(row) > len(self._columns)
        # Look at thousands first, since in 100,30,000 they are the likelier split.
        columns = enumerate(self._columns[: len(row) - 1])
        for index, column in sorted(columns, key=lambda at: not row[at[0] + 1].startswith("00")):
            if column.figure not in _UNLIKELY_BELOW and (column.figure or not long):
                continue
            left, right = row[index : index + 2]
            if not (len(left) <= 3 and left.isdecimal() and right[:1].isdecimal()):
                continue
            units = "|".join(words.UNITS.get(column.figure, ()))
            if re.fullmatch(rf"\d{{3}}(\.\d+)?\s*(({units})\b.*)?", right, re.IGNORECASE):
                split = (
                    long
                    or right.startswith("0")
                    or int(left) < _UNLIKELY_BELOW[column.figure]
                    or (int(left) < 100 and bool(_PROSE.search(self._columns[index + 1].heading)))
                )
            else:
                split = long and column.figure in words.MEASURED and right.isdecimal()
            if split:
                unit = words.MEASURED.get(column.figure, column.figure)
                raise InputError(
                    column.heading or str(index + 1),
                    f"{left},{right} could be one number that its comma split in two. Write it "
                    "without the comma."
                    + (f" If {left} is right, write {left} {column.unit or unit}." if unit else ""),
                )

    def _figure(self, column: Column, cell: str, notes: list[str]) -> object:
        name, field = column.figure, self._fields[column.figure]
        if name == "type":
            # A virtual tabletop's type is the kind of item, which is always "vehicle".
            named = words.type_named(cell, self.kind.game)
            return None if cell.lower() == "vehicle" else field.read(named or cell)
        if not isinstance(field, Number):
            return field.read(" ".join(cell.split()))  # A name may be wrapped, or pasted.
        if cell.isdecimal() and len(cell) < 12 and column.unit == words.MEASURED.get(name, ""):
            return field.read(cell)  # Most cells are plain numbers, and this is quicker.
        value, unit, aside = words.amount(cell, name, field, column.unit)
        figure = field.read(value)
        if aside:
            notes.append(f"{column.heading}: {cell}")
            self._remarks.add("Read as just the number, with the rest in notes", excerpt(cell))
        if (own := words.MEASURED.get(name, unit)) != unit and fold(column.heading) != name:
            how = f"Converted to {own}" if unit else f"The unit isn't clear, so read as {own}"
            self._remarks.add(how, f"column {excerpt(column.heading)}")
        elif unit and own != unit:
            self._remarks.add(f"Converted to {own}", excerpt(cell))
        return figure

    def figures(self, row: list[str]) -> dict[str, object]:
        if self._separator == ",":
            self._check_commas(row)
        figures: dict[str, object] = {}
        notes: list[str] = []
        for index, (known, cell) in enumerate(zip_longest(self._columns, row), 1):
            column = known or Column("")
            if not cell or (column.figure != "name" and words.is_none(cell)):
                continue
            if known is None and self._separator:
                raise InputError(
                    str(index),
                    f"{excerpt(cell)} is past the last heading. Is there a separator inside a name "
                    "or a number? Put that cell in double quotes.",
                )
            if column.figure == "notes":
                notes.append(cell)
                continue
            if column.figure:
                try:
                    if (figure := self._figure(column, cell, notes)) is not None:
                        figures[column.figure] = figure
                    continue
                except ValueError as error:
                    if not column.loose or (column.figure != "type" and re.search(r"\d", cell)):
                        raise InputError(column.heading, str(error)) from None
            notes.append(f"{column.heading}: {cell}" if column.heading else cell)
            about = f"column {excerpt(column.heading) if column.heading else index}"
            self._remarks.add(
                "Kept only as notes", f"{excerpt(cell)} in {about}" if column.figure else about
            )
        return figures | {"notes": "; ".join(notes)}
