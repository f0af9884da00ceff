"""Checks on the plain arguments of the rules, so that a wrong one is refused by name."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from rules_lib._common.fields import Field, Flag, Number, Whole, exact
from rules_lib._common.names import find, quoted
from rules_lib.errors import InputError

LARGEST = 10**12


def _read(name: str, field: Field, value: object) -> Any:
    try:
        return field.read(value)
    except ValueError as refusal:
        raise InputError(name, str(refusal)) from None


def whole(name: str, value: int, low: int = -LARGEST, high: int = LARGEST) -> int:
    """`value` as a whole number from `low` to `high`, or an InputError that names the argument."""
    if type(value) is int and low <= value <= high:  # The usual case, kept fast for odds.
        return value
    return int(_read(name, Whole(name, low, high), value))


def amount(name: str, value: float | Fraction) -> Fraction:
    """A speed, distance or height, exactly as it was typed."""
    if isinstance(value, Fraction) and value >= 0:
        return value
    return exact(_read(name, Number(name, 0, LARGEST), value))


def flag(name: str, value: bool) -> bool:
    return value if isinstance(value, bool) else bool(_read(name, Flag(name), value))


def one_of(name: str, value: str, known: Collection[str]) -> str:
    return find(value, known, name, "such choice as")


def check_whole(least: int = -LARGEST, **values: int) -> None:
    """Check arguments that are used as they were given. Unlike `whole`, this refuses "3"."""
    for name, value in values.items():
        usual = type(value) is int and least <= value <= LARGEST  # Kept fast for simulations.
        if not usual and whole(name, value, least) != value:
            raise InputError(name, f"{quoted(value)} is text. Give a whole number.")
