"""A CSV, TSV or xlsx file as rows of cells."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from rules_lib.errors import InputError
from rules_lib.sharing.files import MEGABYTE

Rows = list[list[Any]]
MOST_UNPACKED = 100 * MEGABYTE
MOST_COLUMNS = 200
TOP_ROWS = 100


def _workbook(raw: bytes, most_rows: int) -> Iterator[tuple[str, Rows]]:
    import openpyxl  # Slow to load, and most lists are text.

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MOST_UNPACKED:
        raise InputError("", f"unpacks to more than the limit of {MOST_UNPACKED // MEGABYTE} MB.")
    for sheet in openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # Some programs record the wrong size, which would drop rows.
        rows: Rows = []
        filled = 0
        for row in sheet.iter_rows(values_only=True):
            if any(cell is not None for cell in row[MOST_COLUMNS:]):
                raise InputError("", f"has more than the limit of {MOST_COLUMNS} columns.")
            rows.append(list(row[:MOST_COLUMNS]))
            filled += any(cell is not None for cell in row)
            if filled > most_rows + TOP_ROWS:
                break
        yield sheet.title, rows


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

    rows: Rows = []
    try:
        best = max(
            ",;\t|", key=lambda s: max(map(likeness, islice(split(s, False), TOP_ROWS)), default=0)
        )
        rows.extend(split(best, True))
    except csv.Error as error:
        raise InputError(
            f"row {len(rows) + 1}", f"can't be split into cells: {error}. Check its quotes."
        ) from None
    return [("", rows)]
