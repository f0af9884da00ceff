"""The figures picked out of a table, in words."""

from rules_lib._workbook.reference.marks import Words
from rules_lib._workbook.reference.quantities import Quantity
from rules_lib._workbook.reference.tables import Figures
from rules_lib.red import RANGES_M

MOST_ROWS, MOST_COLUMNS = 4, 5
_AROUND = {
    "Name": ("", ""),
    "Skill": ("", ""),
    "Damage": ("", ""),
    "Attacks a turn": ("attacks a turn: ", ""),
    "HP": ("", " HP"),
    "Top mph": ("", " mph"),
    "km/h": ("", " km/h"),
    "Seats": ("seats ", ""),
    "HP if thick": ("", " HP if thick"),
    "HP if thin": ("", " HP if thin"),
    "Checks": ("", " to checks"),
    "Highest multiplier": ("at most × ", ""),
    "Target Speed (band)": ("a target of ", ""),
}
"""The words before and after a figure, by its column. Any other figure follows its heading."""


def _figure(figures: Figures, row: int, column: int) -> Words:
    heading, ((text, changed),) = figures.headings[column], figures.rows[row][column]
    before, after = _AROUND.get(heading, (f"{heading} ", ""))
    if figures.headings[0] == "Handling":  # The one table that runs across.
        before, after = "", f" for Handling {heading}"
    elif heading in figures.ranges:
        if text == "–":
            return [("out of range", False)]
        least = max((top + 1 for top in RANGES_M if top < int(heading)), default=0)
        before, after = "DV ", f" at {least}–{heading} m"
    return [(before, False), ("0" if text == "–" else text, changed), (after, False)]


def _joined(pieces: list[Words], between: str) -> Words:
    return [piece for each in pieces for piece in ((between, False), *each)][1:]


def in_words(figures: Figures, quantity: Quantity | None) -> list[Words]:
    """A line for each picked row, or for several that have the same figures."""
    if quantity and quantity.row is None and quantity.column is None:
        return [[(f"Off the table: {quantity.said}", False)]]
    columns = figures.picked_columns or range(1, len(figures.headings))
    if len(figures.picked_rows) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        return []
    names: dict[tuple[tuple[str, bool], ...], list[Words]] = {}
    for row in figures.picked_rows:
        said = _joined([_figure(figures, row, column) for column in columns], "; ")
        names.setdefault(tuple(said), []).append(figures.rows[row][0])
    lead = "Band " if figures.headings[0] == "Band" else ""
    return [
        [(lead, False), *_joined(alike, ", "), (": ", False), *said]
        for said, alike in names.items()
    ]
