"""A CSV, TSV, Markdown or xlsx file as rows of text."""

import csv
import io
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from operator import itemgetter
from typing import NamedTuple

from rules_lib._workbook.files.disk import MEGABYTE
from rules_lib._workbook.files.remarks import Remarks, excerpt
from rules_lib.errors import InputError

Rows = list[tuple[int, list[str]]]
"""The rows that hold anything, numbered as in a spreadsheet."""
MOST_UNPACKED = 100 * MEGABYTE
MOST_COLUMNS = 200
TOP_ROWS = 100
XLSX = b"PK\x03\x04"
"""The first bytes of any zip file, which an xlsx file is."""
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ \t|:-]+\r?$", re.MULTILINE)
_MARKUP = re.compile(r"(\*\*|__|[*_`])(.+)\1|\[(.+)\]\(\S*\)")
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_NO_SPREADSHEET = {
    "JSON": r"""\s*(\[\s*)?\{\s*["}]|\s*\[\s*\[\s*["\d]""",
    "a web page or XML": r"(?i)\s*<(!doctype|\?xml|html|table)\b",
    "a PDF": r"%PDF-",
    "a word processor's file": r"\{\\rtf",
    "TOML, like a table.toml or a scenario": r"(#.*\n|\s)*(format\s*=|\[\[\w+_vehicles)",
}


class Sheet(NamedTuple):
    rows: Rows
    title: str = ""
    separator: str = ""
    """The character between the cells, in a text file."""

    def place(self, row: int) -> str:
        return f"sheet {self.title}, row {row}" if self.title else f"row {row}"


def _filled(rows: Iterable[Sequence[str]], most_rows: int) -> Rows:
    filled: Rows = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row]
        if any(cells[MOST_COLUMNS:]):
            raise InputError(f"row {number}", f"has more than the limit of {MOST_COLUMNS} columns.")
        if any(cells):
            filled.append((number, cells[:MOST_COLUMNS]))
        if len(filled) > most_rows + TOP_ROWS:
            raise InputError("", f"has more than the limit of {most_rows:,} rows.")
    return filled


def decimal(value: object) -> str:
    """A number as text. 1.125 is written 1.1250, so that it can't be read as thousands."""
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.15g}")


def _shown(result: object, kind: str, formula: object) -> str:
    """A cell's text. An uncalculated formula stays as written, so that it isn't read as blank."""
    value = formula if result is None and kind == "n" else result
    if isinstance(value, float):
        return decimal(value)
    return "" if value is None else str(value)


def _fill_down(rows: Rows, column: int, top: int, bottom: int) -> None:
    """A cell merged down several rows belongs to each of them."""
    start = bisect_left(rows, top, key=itemgetter(0))
    covered = rows[start : bisect_right(rows, bottom, key=itemgetter(0))]
    if covered and covered[0][0] == top and column < len(covered[0][1]):
        for _, cells in covered[1:]:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = covered[0][1][column]


def _workbook(raw: bytes, most_rows: int, remarks: Remarks) -> Iterator[Sheet]:
    import openpyxl  # This is slow to load, and most lists are text.

    archive = zipfile.ZipFile(io.BytesIO(raw))
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise InputError("", f"unpacks to more than the limit of {MOST_UNPACKED // MEGABYTE} MB.")
    books = (
        openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=d) for d in (True, False)
    )
    for results, formulas in zip(*(book.worksheets for book in books), strict=True):
        if results.sheet_state != "visible":
            remarks.add("Skipped hidden sheets", excerpt(results.title))
            continue
        for sheet in (results, formulas):
            sheet.reset_dimensions()  # Some programs record the wrong size, which would drop rows.
        pairs = zip(results.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        texts = (
            [_shown(cell.value, cell.data_type, f) for cell, f in zip(*pair, strict=True)]
            for pair in pairs
        )
        rows = _filled(texts, most_rows)
        # Read-only mode doesn't list merged cells, and the other mode holds every cell in memory.
        for merged in _MERGED.findall(archive.read(results._worksheet_path)):
            left, top, _, bottom = openpyxl.utils.range_boundaries(merged.decode())
            _fill_down(rows, left - 1, top, bottom)
        yield Sheet(rows, results.title)


def _markdown_row(line: str) -> list[str]:
    if _MARKDOWN_RULE.match(line):
        return []
    cells = (cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|")))
    bare = (m[2] or m[3] if (m := _MARKUP.fullmatch(cell)) else cell for cell in cells)
    return [re.sub(r"\\([^\w\s])", r"\1", cell) for cell in bare]


def _text(text: str, count_headings: Callable[[list[str]], int], most_rows: int) -> Sheet:
    """Split text into cells, by the separator that gives the most recognised headings."""

    def split(separator: str, strict: bool) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        if separator == "|" and "|" in text and _MARKDOWN_RULE.search(text):
            return map(_markdown_row, lines)
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    numbers = count(1)
    try:
        best = max(
            ",;\t|",
            key=lambda s: max(map(count_headings, islice(split(s, False), TOP_ROWS)), default=0),
        )
        rows = (row for row, _ in zip(split(best, True), numbers, strict=False))
        return Sheet(_filled(rows, most_rows), separator=best)
    except csv.Error as error:
        raise InputError(
            f"row {next(numbers)}", f"can't be split into cells: {error}. Check its quotes."
        ) from None


def sheets(
    raw: bytes, count_headings: Callable[[list[str]], int], most_rows: int, remarks: Remarks
) -> list[Sheet]:
    """A file's visible sheets. `count_headings` scores how much a row looks like headings."""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            "", "is an old or locked Excel file. Save it as xlsx or CSV, with no password."
        )
    if raw.startswith(XLSX):
        try:
            return list(_workbook(raw, most_rows, remarks))
        except InputError:
            raise
        except Exception as error:  # openpyxl has no one exception for a damaged file.
            raise InputError("", f"isn't a readable xlsx file ({type(error).__name__}).") from None
    from bs4 import UnicodeDammit

    # Latin-1 takes any bytes, so the library never goes on to guess.
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    if not (encoding := decoded.original_encoding or "utf-8").startswith("utf"):
        remarks.add(
            f"The file isn't UTF-8, so it was read as {encoding} (Western European). If any "
            "letters look wrong, save it as UTF-8: in Excel, choose Save As, then CSV UTF-8"
        )
    text = decoded.unicode_markup or ""
    for kind, opening in _NO_SPREADSHEET.items():
        if re.match(opening, text[:2000]):
            remedy = "Put the vehicles in a spreadsheet, one to a row, and save it as CSV or xlsx."
            raise InputError("", f"is {kind}, and not a vehicle list. {remedy}")
    return [_text(text, count_headings, most_rows)]
