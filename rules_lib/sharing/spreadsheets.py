"""A CSV, TSV or xlsx file as rows of cells."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from rules_lib.errors import InputError
from rules_lib.sharing.files import MEGABYTE

Rows = list[tuple[int, list[Any]]]
"""The rows that hold anything, numbered as in a spreadsheet, with blank cells as None."""
MOST_UNPACKED = 100 * MEGABYTE
MOST_COLUMNS = 200
TOP_ROWS = 100


def _filled(rows: Iterable[Sequence[Any]], most_rows: int) -> Rows:
    filled: Rows = []
    for number, row in enumerate(rows, 1):
        if not row:
            continue
        cells = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in row]
        if any(cell is not None for cell in cells[MOST_COLUMNS:]):
            raise InputError(f"row {number}", f"has more than the limit of {MOST_COLUMNS} columns.")
        if any(cell is not None for cell in cells):
            filled.append((number, cells[:MOST_COLUMNS]))
        if len(filled) > most_rows + TOP_ROWS:
            raise InputError("", f"has more than the limit of {most_rows:,} rows.")
    return filled


def _cell(result: Any, formula: Any) -> Any:
    """A formula that was never calculated stays as its text, so that it can't pass for a blank."""
    return formula if result.value is None and result.data_type == "n" else result.value


def _workbook(raw: bytes, most_rows: int) -> Iterator[tuple[str, Rows]]:
    import openpyxl  # Slow to load, and most lists are text.

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MOST_UNPACKED:
        raise InputError("", f"unpacks to more than the limit of {MOST_UNPACKED // MEGABYTE} MB.")
    books = (
        openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=d) for d in (True, False)
    )
    for results, formulas in zip(*(book.worksheets for book in books), strict=True):
        for sheet in (results, formulas):
            sheet.reset_dimensions()  # Some programs record the wrong size, which would drop rows.
        pairs = zip(results.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        yield results.title, _filled((list(map(_cell, *pair)) for pair in pairs), most_rows)


def sheets(
    raw: bytes, likeness: Callable[[list[Any]], int], most_rows: int
) -> list[tuple[str, Rows]]:
    """Each sheet's name and rows. Text is split by whichever separator shows the headings."""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "", "is an old or locked Excel file. Save it as xlsx or CSV, with no password."
        )
    if raw.startswith(b"PK\x03\x04"):
        try:
            return list(_workbook(raw, most_rows))
        except InputError:
            raise
        except Exception as error:  # openpyxl has no one exception for a damaged file.
            raise InputError("", f"isn't a readable xlsx file ({type(error).__name__}).") from None
    from bs4 import UnicodeDammit

    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""

    def split(separator: str, strict: bool) -> Any:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    numbers = count(1)
    try:
        best = max(
            ",;\t|", key=lambda s: max(map(likeness, islice(split(s, False), TOP_ROWS)), default=0)
        )
        rows = (row for row, _ in zip(split(best, True), numbers, strict=False))
        return [("", _filled(rows, most_rows))]
    except csv.Error as error:
        raise InputError(
            f"row {next(numbers)}", f"can't be split into cells: {error}. Check its quotes."
        ) from None
