"""Vehicle lists: one vehicle a row, with the columns telling which game."""

import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from rules_lib.d100 import vehicles as d100
from rules_lib.errors import InputError
from rules_lib.fields import Number, Whole
from rules_lib.garage import NamedVehicle
from rules_lib.names import fold, nearest
from rules_lib.phrases import listing
from rules_lib.questions.data_table import DataTable
from rules_lib.red import vehicles as red
from rules_lib.sharing.files import MEGABYTE, check_size, read_bytes
from rules_lib.sharing.spreadsheets import TOP_ROWS, Rows, sheets

KINDS: tuple[type[NamedVehicle], ...] = (red.Vehicle, d100.Vehicle)
MOST_BYTES, MOST_ROWS, MOST_REPORTED = 10 * MEGABYTE, 10_000, 20
ALIASES = {"vehicle": "name", "combatmove": "move", "speedmph": "mph", "masskg": "mass"}


def _column(heading: Any) -> str:
    spelled = re.sub(r"\W", "", fold("" if heading is None else heading))
    return ALIASES.get(spelled, spelled)


def _required(kind: type[NamedVehicle]) -> list[str]:
    return [name for name in kind.fields() if name not in kind.defaults()]


def _matches(row: list[Any], kind: type[NamedVehicle]) -> int:
    return len(set(_required(kind)) & set(map(_column, row)))


def _likeness(row: list[Any]) -> int:
    return max(_matches(row, kind) for kind in KINDS)


def _looks_like_a_vehicle(row: list[Any]) -> bool:
    return sum(str(cell).replace(".", "", 1).isdigit() for cell in row) >= 3


def _kind_of(headings: list[Any], where: str) -> type[NamedVehicle]:
    columns = [_column(heading) for heading in headings]
    complete = [kind for kind in KINDS if _matches(headings, kind) == len(_required(kind))]
    if complete[1:]:
        raise InputError(where, "has the columns of both games. Keep each game in its own list.")
    kind = max(KINDS, key=lambda kind: _matches(headings, kind))
    for name in kind.fields():
        if columns.count(name) > 1:
            raise InputError(where, f"has two columns for {name}. Keep one.")
        if name in _required(kind) and name not in columns:
            unused = [
                h
                for h, column in zip(headings, columns, strict=True)
                if h and column not in kind.fields()
            ]
            typo = nearest(name, unused).replace("Did you mean", "Is it meant to be")
            raise InputError(
                where,
                f"has no {name} column.{typo} A {kind.game} list needs {listing(_required(kind))}.",
            )
    return kind


def _number(cell: Any, whole: bool) -> Any:
    if not isinstance(cell, str):
        return cell
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        if whole and not cell.endswith("000"):  # As a decimal, it wouldn't be whole.
            return re.sub("[.,]", "", cell)
        raise ValueError(
            f"{cell!r} could be thousands or a decimal. Write it without the separator, or "
            "with fewer decimals."
        )
    return re.sub(r"^(\d+),(\d+)$", r"\1.\2", re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", cell))


def _vehicle(kind: type[NamedVehicle], headings: list[Any], row: list[Any]) -> NamedVehicle:
    figures: dict[str, Any] = {}
    notes = []
    for index, cell in enumerate(row):
        if cell is None:
            continue
        if index >= len(headings):
            raise InputError(
                f"{index + 1}",
                f"{cell!r} is past the last heading. Is there a separator inside a name?",
            )
        heading, name = headings[index], _column(headings[index])
        field = kind.fields().get(name)
        if field is None or name == "notes":
            notes.append(f"{heading}: {cell}" if heading and not field else str(cell))
            continue
        try:
            figures[name] = field.read(
                _number(cell, isinstance(field, Whole)) if isinstance(field, Number) else cell
            )
        except ValueError as error:
            raise InputError(str(heading), str(error)) from None
    return kind.read(figures | {"notes": "; ".join(notes)})


def _read_sheet(
    title: str, filled: Rows, seen: dict[tuple[type, str], str]
) -> Iterator[NamedVehicle | InputError]:
    sheet = f"sheet {title}, " * bool(title)
    top = max(
        range(min(len(filled), TOP_ROWS)), key=lambda n: _likeness(filled[n][1]), default=None
    )
    if top is None or _likeness(filled[top][1]) < 3:
        if title and (stray := next((n for n, row in filled if _looks_like_a_vehicle(row)), 0)):
            yield InputError(
                f"{sheet}row {stray}", "looks like a vehicle, but the sheet has no known headings."
            )
        return
    (number, headings), body = filled[top], filled[top + 1 :]
    kind = _kind_of(headings, f"{sheet}row {number}")
    if len(body) + len(seen) > MOST_ROWS:
        raise InputError("", f"has more than the limit of {MOST_ROWS:,} rows.")
    for number, row in filled[:top]:
        if _looks_like_a_vehicle(row):
            yield InputError(
                f"{sheet}row {number}", "looks like a vehicle, but is above the headings."
            )
    for number, row in body:
        where = f"{sheet}row {number}"
        try:
            vehicle = _vehicle(kind, headings, row)
            if (first := seen.setdefault((kind, fold(vehicle.name)), where)) != where:
                raise InputError(
                    "name", f"{vehicle.name!r} is also in {first}. Give each its own name."
                )
            yield vehicle
        except InputError as error:
            yield InputError(f"{where}, column {error.field}", error.problem)


def vehicles_from_bytes(raw: bytes, name: object) -> list[NamedVehicle]:
    try:
        check_size(raw, MOST_BYTES)
        seen: dict[tuple[type, str], str] = {}
        found = [
            item
            for sheet in sheets(raw, _likeness, MOST_ROWS)
            for item in _read_sheet(*sheet, seen)
        ]
        if errors := [item for item in found if isinstance(item, InputError)]:
            more = [str(error.in_file(name)) for error in errors[1:MOST_REPORTED]]
            more += [f"…and {len(errors) - MOST_REPORTED:,} more rows."] * (
                len(errors) > MOST_REPORTED
            )
            raise InputError(errors[0].field, "\n".join([errors[0].problem, *more]))
        if not found:
            needs = " ".join(f"{kind.game}: {', '.join(_required(kind))}." for kind in KINDS)
            raise InputError("", f"holds no vehicles under a row of headings. {needs}")
    except InputError as error:
        raise error.in_file(name) from None
    return [item for item in found if isinstance(item, NamedVehicle)]


def read_vehicles(path: str | PathLike[str]) -> list[NamedVehicle]:
    """Every vehicle in a CSV, TSV or xlsx file. If any row is bad, each is reported."""
    return vehicles_from_bytes(read_bytes(Path(path), MOST_BYTES), path)


def as_table(vehicles: list[NamedVehicle]) -> DataTable:
    rows = [{"game": vehicle.game} | vehicle.figures() for vehicle in vehicles]
    columns = sorted(
        dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "notes"
    )
    return DataTable(columns, [[row.get(name) for name in columns] for row in rows])
