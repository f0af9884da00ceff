"""A range, a speed or a rating in a question, and where it falls in a table."""

import re
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from rules_lib import d100, red
from rules_lib._common.units import KMH_PER_MPH
from rules_lib._workbook.table import Table
from rules_lib.d100.statements.assumed import BETWEEN_BANDS
from rules_lib.dice.rule import Rule
from rules_lib.red.statements.assumed import BETWEEN_RANGES
from rules_lib.red.tables.weapons import between_brackets

_NUMBER = r"(?<![\w.,])(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"{_NUMBER}[ -]?(m|met(?:re|er)s?|yards?|yds?|feet|ft)\b")
_BARE_RANGE = re.compile(rf"\b(?:at|from|range) {_NUMBER}()(?= *(?:[?.]? *$|away))")
_METRES = {"y": Fraction("0.9144"), "f": Fraction("0.3048")}
_SPEED = re.compile(
    rf"{_NUMBER} ?(km/?p?h|kph|mph|(?:miles|km|kilomet(?:re|er)s) (?:per|an) hour)\b"
)
_RATINGS = ("one", "two", "three", "four", "five")
_BEFORE_RANGES = 3
"""How many columns come before the ranges, in both tables of weapons."""


class Quantity(NamedTuple):
    said: str
    """The words of the question that gave the quantity."""
    row: int | None = None
    column: int | None = None
    """A quantity that has neither a row nor a column is beyond the table's range."""
    assumes: tuple[Rule, ...] = ()


def _range(words: str, table: Table) -> Quantity | None:
    if not (said := _RANGE.search(words) or _BARE_RANGE.search(words)):
        return None
    metres = float(Fraction(said[1].replace(",", "")) * _METRES.get(said[2][:1], 1))
    if metres > red.RANGES_M[-1]:
        return Quantity(said[0])
    assumes = (BETWEEN_RANGES,) if between_brackets(metres) else ()
    return Quantity(said[0], None, _BEFORE_RANGES + bisect_left(red.RANGES_M, metres), assumes)


def _speed(words: str, table: Table) -> Quantity | None:
    if said := re.search(r"\b(?:band|speed) ([0-8])\b(?![.,]\d| ?[km]\w*/?h)", words):
        return Quantity(said[0], int(said[1]))
    if not (said := _SPEED.search(words)):
        return None
    kmh = Fraction(said[1].replace(",", "")) * (KMH_PER_MPH if said[2][0] == "m" else 1)
    tops = (0, *table.rules.band_limits)
    if kmh > tops[-1]:
        return Quantity(said[0])
    assumes = (BETWEEN_BANDS,) if any(top < kmh < top + 1 for top in tops) else ()
    return Quantity(said[0], d100.band_of(kmh, table.rules), None, assumes)


def _handling(words: str, table: Table) -> Quantity | None:
    if said := re.search(rf"\bhandling (?:of |is |rating )*([1-5]|{'|'.join(_RATINGS)})\b", words):
        rating = int(said[1]) if said[1].isdigit() else _RATINGS.index(said[1]) + 1
        return Quantity(said[0], 0, rating)
    return None


QUANTITIES: dict[str, Callable[[str, Table], Quantity | None]] = {
    "D5": _handling,
    "D7": _speed,
    "weapons": _range,
    "autofire": _range,
}
