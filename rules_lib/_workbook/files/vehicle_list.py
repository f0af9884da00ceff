"""Vehicle lists: one vehicle a row, among the titles, sections and totals that people add."""

import re
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rules_lib._common.names import fold
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.display.data_table import DataTable
from rules_lib._workbook.files.disk import MEGABYTE, check_size, naming_file, read_bytes
from rules_lib._workbook.files.list_columns import (
    KINDS,
    NEEDED,
    Columns,
    count_headings,
    headings_problem,
)
from rules_lib._workbook.files.list_words import type_named
from rules_lib._workbook.files.remarks import Remarks, excerpt
from rules_lib._workbook.files.spreadsheets import Rows, Sheet, decimal, sheets
from rules_lib.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MOST_BYTES, MOST_ROWS, MOST_REPORTED = 10 * MEGABYTE, 10_000, 20
_STOCK = {vehicle.key: vehicle for kind in KINDS for vehicle in kind.stock()}
_TOTAL = re.compile(
    r"\W*((grand|sub|land|sea|air)\W?)?(totals?|sum|average|count)\b", re.IGNORECASE
)


class VehicleList(NamedTuple):
    vehicles: list[NamedVehicle]
    remarks: list[str]
    """What was skipped, assumed or kept only as notes, in sentences."""


class VehicleListWarning(UserWarning):
    """Something in a vehicle list was skipped, assumed or kept only as notes."""


def _numbers_in(row: list[str]) -> int:
    return sum(cell[:1].isdecimal() for cell in row)


def _looks_like_a_vehicle(row: list[str]) -> bool:
    """Whether a row has three numbers, even if the wrong separator left them in one cell."""
    cells = [part.strip() for cell in row for part in re.split(r"[,;\t|]", cell)]
    return sum(bool(re.fullmatch(r"\d+(\.\d+)?", cell)) for cell in cells) >= 3


def _blocks(rows: Rows) -> Iterator[tuple[int, list[str], Rows]]:
    """Each row of headings, with its number and the rows under it.

    The first block is the rows above any headings, so its own headings are empty.
    """
    number, headings, body = 0, list[str](), Rows()
    for at, row in rows:
        numbers = _numbers_in(row)
        if headings and not body and not numbers:
            # Headings can take two rows, such as Speed over Combat and Narrative.
            stacked = [low or high for high, low in zip_longest(headings, row, fillvalue="")]
            known = all(count_headings([cell]) for cell in row if cell)
            if not headings_problem(stacked) and (headings_problem(headings) or known):
                headings = stacked if headings_problem(row) else row
                continue
        # Name alone is enough to start a table of something else, such as weapons.
        enough = 4 if numbers else 1 if row[0].lower() == "name" and not _is_lone(row) else 2
        if (numbers < 3 or not headings) and count_headings(row) >= enough:
            yield number, headings, body
            number, headings, body = at, row, []
        else:
            body.append((at, row))
    yield number, headings, body


class _Reader:
    def __init__(self) -> None:
        self.vehicles: list[NamedVehicle] = []
        self.remarks = Remarks()
        self.errors: list[InputError] = []
        self.near_misses: list[InputError] = []
        """Errors for headings that lack a column. They are reported if no vehicle is found."""
        self._seen: dict[tuple[str, str], str] = {}
        self._titles: list[tuple[str, str]] = []
        """The place and text of the rows of words since the last vehicle."""
        self._heading = ""
        """The title of the section that is being read, if it names a type."""

    def read(self, sheet: Sheet) -> None:
        blocks, self._heading = list(_blocks(sheet.rows)), ""
        has_list = any(headings and not headings_problem(headings) for _, headings, _ in blocks)
        for number, headings, body in blocks:
            where = sheet.place(number)
            if headings and (problem := headings_problem(headings)):
                self.near_misses.append(InputError(where, f"{problem}."))
                last = body[-1][0] if body else number
                self.remarks.add(f"Skipped {where} to row {last}, a table that {problem}")
                self._heading = ""
                self._skip_titles()
                # The title of the next table comes at the foot of this one.
                self._titles = [
                    (sheet.place(at), "".join(row)) for at, row in body[-1:] if _is_lone(row)
                ]
            elif headings:
                self._table(sheet, Columns(headings, where, sheet.separator, self.remarks), body)
            elif has_list:
                for at, row in body:
                    self._words(sheet.place(at), row, "is above the headings")
        if sheet.title and sheet.rows and not blocks[1:]:
            self.remarks.add("Skipped sheets with no vehicle headings", excerpt(sheet.title))
        self._skip_titles()

    def _words(self, where: str, row: list[str], fault: str) -> None:
        if _looks_like_a_vehicle(row):
            self.errors.append(InputError(where, f"looks like a vehicle, but {fault}."))
        elif not row[0].startswith("sep="):  # Excel may write this as the first line.
            self._titles.append((where, ", ".join(filter(None, row))))

    def _skip_titles(self) -> None:
        for where, text in self._titles:
            self.remarks.add("Skipped rows that aren't vehicles", f"{where} ({excerpt(text)})")
        self._titles = []

    def _section(self, game: str) -> str:
        """The last pending title that names a vehicle type, if any does. The rest are skipped."""
        named = [title for title in self._titles if type_named(title[1], game)][-1:]
        self._titles = [title for title in self._titles if title not in named]
        self._skip_titles()
        return named[0][1] if named else ""

    def _table(self, sheet: Sheet, columns: Columns, body: Rows) -> None:
        if len(body) + len(self._seen) > MOST_ROWS:
            raise InputError("", f"has more than the limit of {MOST_ROWS:,} rows.")
        for number, row in body:
            where = sheet.place(number)
            if _is_total(columns, row):
                self.remarks.add("Skipped totals", f"{where} ({excerpt(next(filter(None, row)))})")
            elif _is_words(columns, row):
                self._words(where, row, "isn't split into the same columns as the headings")
            else:
                if self._titles:
                    self._heading = self._section(columns.kind.game)
                try:
                    self._add(columns, row, where, self._heading or sheet.title)
                except InputError as error:
                    self.errors.append(InputError(f"{where}, column {error.field}", error.problem))

    def _add(self, columns: Columns, row: list[str], where: str, section: str) -> None:
        kind, figures = columns.kind, columns.figures(row)
        name = str(figures.get("name", ""))
        key = kind.game, fold(name)
        if "type" not in figures:
            if named := type_named(section, kind.game):
                figures["type"] = named
                self.remarks.add(
                    f"Type {named} was taken from the heading {excerpt(section)}", name
                )
            elif key in _STOCK:
                figures["type"] = _STOCK[key].type
                self.remarks.add("Type was taken from the stock vehicle of the same name", name)
        vehicle = kind.read(figures)
        if (first := self._seen.setdefault(key, where)) != where:
            raise InputError("name", f"{name!r} is also in {first}. Give each its own name.")
        for figure in ("type", "mph"):
            if figure in kind.fields() and figure not in figures:
                self.remarks.add(f"No {figure} is given, so whatever needs it will say so", name)
        self.vehicles.append(vehicle)


def _is_lone(row: list[str]) -> bool:
    return len(row) - row.count("") == 1


def _is_total(columns: Columns, row: list[str]) -> bool:
    """Whether a row is a total. A vehicle called Total has a type, or else every figure."""
    label = next(filter(None, row))
    if not (match := _TOTAL.match(label)):
        return False
    typed = columns.cell(row, "type")
    if typed != label and type_named(typed, columns.kind.game):
        return False
    only_that = not re.sub(r"\(.*\)|\W", "", label[match.end() :])
    return only_that or not all(columns.cell(row, name) for name in NEEDED[columns.kind])


def _is_words(columns: Columns, row: list[str]) -> bool:
    """Whether a row is a title or a footnote, which its own commas may have split."""
    needed = NEEDED[columns.kind]
    if any(columns.cell(row, name)[:1].isdecimal() for name in needed if name != "name"):
        return False
    typed = type_named(columns.cell(row, "type"), columns.kind.game)
    return _is_lone(row) or not (typed or all(columns.cell(row, name) for name in needed))


def vehicles_from_bytes(raw: bytes, name: object) -> VehicleList:
    reader = _Reader()
    with naming_file(name):
        check_size(raw, MOST_BYTES)
        found = sheets(raw, count_headings, MOST_ROWS, reader.remarks)
        about_the_file = reader.remarks.sentences()
        for sheet in found:
            reader.read(sheet)
    if reader.vehicles and not reader.errors:
        return VehicleList(reader.vehicles, reader.remarks.sentences())
    needs = " ".join(f"{kind.game}: {', '.join(NEEDED[kind])}." for kind in KINDS)
    empty = InputError("", f"holds no vehicles under a row of headings. {needs}")
    first, *others = errors = reader.errors or reader.near_misses or [empty]
    lines = [first.problem, *(str(error.in_file(name)) for error in others[: MOST_REPORTED - 1])]
    if len(errors) > MOST_REPORTED:
        lines.append(f"…and {len(errors) - MOST_REPORTED:,} more rows.")
    # A hidden sheet or the encoding may well be the cause.
    raise InputError(first.field, "\n".join([*lines, *about_the_file]), str(name))


def read_list(path: str | PathLike[str]) -> VehicleList:
    """The vehicles in a CSV, TSV, Markdown or xlsx file, and remarks on how it was read."""
    return vehicles_from_bytes(read_bytes(Path(path), MOST_BYTES), path)


def read_vehicles(source: "str | PathLike[str] | pd.DataFrame") -> list[NamedVehicle]:
    """Read a list of vehicles, one to a row, for `Table.with_vehicles`.

    Bad rows raise InputError. Whatever was skipped or assumed is reported as a warning.

    Args:
        source: The path of a CSV, TSV, Markdown or xlsx file, or a pandas DataFrame.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "garage.csv")
    ...     _ = path.write_text("name,type,hp,seats,move,mph\\nNoodle van,land,60,3,15,70")
    ...     (van,) = read_vehicles(path)
    >>> van.name, van.hp
    ('Noodle van', 60)
    """
    if isinstance(source, str | PathLike):
        name, (vehicles, remarks) = source, read_list(source)
    else:
        has_names = source.index.inferred_type != "integer"
        text = source.to_csv(
            sep="\t",
            index=has_names,
            index_label=str(source.index.name or "name"),
            float_format=decimal,
        )
        name, (vehicles, remarks) = "DataFrame", vehicles_from_bytes(text.encode(), "DataFrame")
    for remark in remarks:
        warnings.warn(f"{name}: {remark}", VehicleListWarning, stacklevel=2)
    return vehicles


def as_table(vehicles: list[NamedVehicle]) -> DataTable:
    rows = [{"game": vehicle.game} | vehicle.figures() for vehicle in vehicles]
    given = {name for row in rows for name in row}
    usual = dict.fromkeys(["game", *(name for kind in KINDS for name in kind.fields())])
    columns = sorted((name for name in usual if name in given), key=lambda name: name == "notes")
    return DataTable(columns, [[row.get(name) for name in columns] for row in rows])
