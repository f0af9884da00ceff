"""Damage as a rulebook prints it: 12, 3d6 + 1d4, 2d10 x 5 + 1 or (3d6 + 2) / 2."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from rules_lib._common.fields import Field
from rules_lib._common.names import quoted
from rules_lib.d100 import BANDS
from rules_lib.dice.damage import Damage, as_damage
from rules_lib.dice.notation import BadDice, parsed
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError

MOST_DICE, MOST_DAMAGE = 100, 10**15
FORMULA = "a formula such as 12, 3d6 + 1d4, 2d10 x 5 + 1 or 3d6 / 2"


@lru_cache(maxsize=512)
def _damage(formula: str) -> Damage:
    return as_damage(parsed(formula), MOST_DICE, MOST_DAMAGE)


def roll_damage(formula: str, dice: Dice) -> int:
    return _damage(formula).roll(dice, "damage")


@lru_cache(maxsize=512)
def damage_odds(formula: str) -> dict[int, Fraction]:
    """Return the odds of `roll_damage` as fractions, even for dice that explode."""
    ways = _damage(formula).ways
    in_all = sum(ways.values())
    return {dealt: Fraction(number, in_all) for dealt, number in ways.items()}


def has_dice(formula: str) -> bool:
    return parsed(formula).has_dice


def explodes(formula: str) -> bool:
    return any(term.explodes and term.kept for term in parsed(formula).terms)


def formula_for(band: int, given: object) -> str:
    """Check one band's formula, and return it in its standard spelling."""
    try:
        return str(_damage(str(given)))
    except BadDice as bad:
        advice = bad.advice or f"Give {FORMULA}."
        raise InputError("", f"in band {band}, {quoted(given)} {bad.fault}. {advice}") from None


@dataclass(frozen=True, eq=False)
class Formulas(Field):
    """One formula for each band. Text with commas between them is read as the list."""

    @property
    def allowed(self) -> str:
        return f"{len(BANDS)} items, for bands 0 to 8, each {FORMULA}"

    def parse(self, value: Any) -> tuple[str, ...]:
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) != len(BANDS):
            raise ValueError
        return tuple(formula_for(band, item) for band, item in enumerate(items))

    def describe(self, value: Any) -> str:
        return ", ".join(value)
