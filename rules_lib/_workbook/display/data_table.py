"""The numbers behind an answer, kept unrounded until they are shown."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rules_lib._common.phrases import Estimate, number, percent
from rules_lib._workbook.display.shown import Shown
from rules_lib.dice.chances import as_float

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Sequence[Any]]
Column = str | tuple[str, Callable[[Any], str]]
"""A heading, and how to write its values if the usual way won't do."""


def simple(value: Any) -> Any:
    """`value` in the types that JSON has."""
    if isinstance(value, (float, int, str)):  # Checked first, as checking for Fraction is slow.
        return value
    if isinstance(value, list | tuple):
        return [simple(item) for item in value]
    return as_float(value) if isinstance(value, Fraction) else value


def write(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return number(value, 6 if 0 < abs(value) < 0.005 else 2)


def writer(result: str) -> Callable[[Any], str]:
    """The function that writes the result of this name: as a percentage, if it is a chance."""
    return percent if result.startswith("p_") or result == "margin" else write


def as_markdown(text: str) -> str:
    """Escape text into one line that Markdown can't take for formatting, maths or a link."""
    marks = r"([\\`*_\[\]<>#|~$&]|^[-+=]|(?<=^\d)\.(?= )|:(?=//))"
    return re.sub(marks, r"\\\1", " ".join(text.split()))


def plain_word(value: Any) -> Any:
    """Spell True and False as a file does, and leave any other value alone."""
    return str(value).lower() if isinstance(value, bool) else value


def spreadsheet_safe(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    value = plain_word(value)
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


class DataTable(Shown):
    template = "table"

    def __init__(self, columns: Sequence[Column], rows: Rows | Callable[[], Rows]) -> None:
        """`rows` may be a function, which is then called only when the rows are first needed."""
        self.columns = columns
        pairs = [(c, write) if isinstance(c, str) else c for c in columns]
        self.headings = [heading for heading, _ in pairs]
        self._writers = [writer for _, writer in pairs]
        self._rows = rows if callable(rows) else list(rows).copy

    @cached_property
    def rows(self) -> list[list[Any]]:
        return [simple(tuple(row)) for row in self._rows()]

    def written(self) -> list[list[str]]:
        return [
            ["–" if v is None else writer(v) for writer, v in zip(self._writers, row, strict=True)]
            for row in self.rows
        ]

    def head(self, most: int) -> str:
        """The first rows as HTML, with a last row that says how many more there are."""
        shown, hidden = DataTable(self.headings, ()), len(self.rows) - most
        shown.rows = DataTable(self.columns, self.rows[:most]).written()
        if hidden > 0:
            shown.rows.append([f"and {hidden:,} more rows", *[""] * (len(self.headings) - 1)])
        return shown.html()

    def frame(self) -> "pd.DataFrame":
        import pandas as pd  # The command line never needs it.

        headings, *rows = self.unrounded()
        return pd.DataFrame(rows, columns=headings)

    def csv(self) -> str:
        text = io.StringIO()
        rows = (map(spreadsheet_safe, row) for row in self.unrounded())
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()

    def unrounded(self) -> list[list[Any]]:
        """The headings and then the rows, with a column for the margins of each sampled one."""
        sampled = sorted({n for r in self.rows for n, v in enumerate(r) if isinstance(v, Estimate)})
        return [
            [*self.headings, *(f"{self.headings[n]} ±" for n in sampled)],
            *([*row, *(getattr(row[n], "margin", None) for n in sampled)] for row in self.rows),
        ]

    def markdown(self) -> str:
        head, *rows = ([as_markdown(cell) for cell in r] for r in (self.headings, *self.written()))
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))

    def __repr__(self) -> str:
        lines = [self.headings, *self.written()]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
