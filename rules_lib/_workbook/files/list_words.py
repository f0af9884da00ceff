"""How people write a vehicle list's headings, types and numbers."""

import math
import re
from functools import lru_cache

from rules_lib._common.fields import Number, Whole
from rules_lib._common.names import fold
from rules_lib._common.units import KMH_PER_MPH
from rules_lib.d100.tables import vehicles as d100

HEADINGS = {
    "name": "name|model|vehicles?",
    "type": "type|kind|category|class",
    "hp": "(hp|sdp|hitpoints|structuraldamagepoints)+",
    "seats": "seats?|seating(capacity)?",
    "move": "(speed)?(combat|move|movement)+(speed)?",
    "mph": "(speed|narrative|mph|kph|kmh)+",
    "sp": "(body)?(sp|armou?r|stoppingpower)+(body)?",
    "handling": "handling(rating)?",
    "speed": "speed(band|rating)?",
    "acceleration": "acc(el(eration)?)?(rating)?",
    "crew": "(min|minimum)?crew(size|needed|required)?",
    "mass": "(mass|weight)(kg|t|tonnes|lbs?)?",
    "toughness": "toughness",
    "design": "design|aircraftkind|kindaircraft",
    "notes": "notes",
}
"""A pattern for each figure's headings, to match the words of `heading_words` joined together."""
LOOSE = {"kind", "category", "class", "armor", "armour", "speed", "weight", "design"}
"""Headings that may just as well stand over a description, such as "light"."""
_FILLER = {"system", "data", "value", "vehicle", "max", "top", "listed", "in", "no", "number", "of"}

_KMH, _POUND = 1 / float(KMH_PER_MPH), 0.45359237
UNITS: dict[str, dict[str, float]] = {
    "hp": {"hp": 1, "sdp": 1},
    "seats": {"seat": 1, "seats": 1},
    "move": {"move": 1},
    "mph": {"mph": 1, "kph": _KMH, "kmh": _KMH},
    "sp": {"sp": 1},
    "speed": {"speed": 1, "band": 1},
    "crew": {"crew": 1},
    "mass": {"kg": 1, "t": 1000, "tonne": 1000, "tonnes": 1000, "lb": _POUND, "lbs": _POUND},
}
"""Each figure's units, and the factor that converts each to the workbook's unit."""
MEASURED = {"mph": "mph", "mass": "kg"}
"""The figures that people give in other units too, and the unit that the workbook keeps."""

_RED_TYPES = {
    "land": "land ground car groundcar bike motorcycle truck",
    "sea": "sea water watercraft boat ship",
    "air": "air aircraft aerial av",
}
_TYPES = {
    "RED": {word: name for name, words in _RED_TYPES.items() for word in words.split()},
    "d100": {name: name for name in d100.TYPES} | {"bike": "motorcycle", "motorbike": "motorcycle"},
}

_NONE = re.compile(r"[-–—−]+|n/?a|none", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<before>[a-z]*):?\s*(?P<digits>\d(?:[\d.,]|[\s'’](?=\d{3}\b))*(?<![.,]))"
    r"\s*(?P<after>\(\D+\)|(?!per\b)[a-z/]*)\.?"
    r"\s*(?P<aside>[*†‡¹²³]+|\[\^?\w+\]|\(\D+\)|\bper \D+)?",
    re.IGNORECASE,
)


def heading_words(heading: str) -> list[str]:
    words = re.findall(r"[^\W_]+", heading.lower().replace("km/h", "kmh"))
    return [word for word in words if word not in _FILLER] or words


@lru_cache(maxsize=256)
def type_named(text: str, game: str) -> str | None:
    """The type that a cell or a section's heading names, such as "Land vehicles"."""
    word = re.sub(r"^[\W\d]+|\(.*\)|vehicles?|\W", "", fold(text[:100]))
    return _TYPES[game].get(word) or _TYPES[game].get(word.removesuffix("s"))


def is_none(cell: str) -> bool:
    return not cell or bool(_NONE.fullmatch(cell))


def _number(digits: str, whole: bool) -> float:
    digits = re.sub(r"[\s'’]", "", digits)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        if not whole or digits.endswith("000"):  # Otherwise only thousands would be whole.
            raise ValueError(
                f"{digits!r} could be thousands or a decimal. Write it without the separator, or "
                "with fewer decimals."
            )
        return float(re.sub("[.,]", "", digits))
    if grouped := re.fullmatch(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?", digits):
        digits = digits.replace(grouped[2], "")
    try:
        # Twelve digits drop the error that a formula leaves in the last ones.
        return float(f"{float(digits.replace(',', '.')):.12g}")
    except ValueError:
        raise ValueError(f"{digits[:60]!r} is not a number.") from None


def amount(cell: str, name: str, field: Number, unit: str) -> tuple[float | str, str, bool]:
    """A cell's number, the unit that it was in, and whether the cell says more than that.

    `unit` is the heading's. Text that isn't understood is returned as it is, for the field to
    refuse.
    """
    units = UNITS.get(name, {})
    # The rulebook gives a speed twice, as in 100 MPH/161 KPH.
    parts = re.split(r"\s*[/(]\s*(?=\d)", cell) if name == "mph" else [cell]
    if len(parts) == 2 and re.search(r"k[pm]/?h", cell, re.IGNORECASE):
        parts = [part.rstrip(")") for part in parts if "mph" in part.lower()]
    if len(parts) != 1 or len(cell) > 100 or not (match := _AMOUNT.fullmatch(parts[0])):
        return cell, unit, False
    said, aside = re.sub(r"\W", "", match["before"] + match["after"]).lower(), bool(match["aside"])
    if name != "seats" and (match["aside"] or "").lower().startswith("per"):
        return cell, unit, False  # A rate is some other unit.
    if said in units:
        unit = said
    elif said:
        if name in (*MEASURED, "move") or match["before"] or not match["after"].startswith("("):
            return cell, unit, False
        aside = True
    value = _number(match["digits"], isinstance(field, Whole))
    if (factor := units.get(unit, 1)) != 1:
        # Round down, so that a speed at the very top of a band stays in it.
        value = math.floor(value * factor * 100 + 1e-6) / 100
    return (int(value) if value.is_integer() else value), unit, aside
