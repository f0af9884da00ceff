"""Candidate damage rules. Each comes down to one formula for each band of closing speed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple

from rules_lib.basics.dice import Throw, totals, weigh
from rules_lib.basics.fields import Field, exact
from rules_lib.basics.rule import Rule
from rules_lib.basics.units import KMH_PER_MPS
from rules_lib.d100 import BANDS, Rules
from rules_lib.d100.speed import metres_per_second
from rules_lib.errors import InputError
from rules_lib.workbook.table import Table

MOST_PIPS = 1_200
_draft = partial(Rule, "d100 draft", "draft")
DRAFTS = {
    "flat": _draft(
        "flat", "Flat dice", "Collisions", "Every crash rolls the same dice, as in RED."
    ),
    "per-band": _draft(
        "per-band",
        "Dice per band",
        "Collisions",
        "A crash rolls dice for each band of closing speed.",
    ),
    "energy": _draft(
        "energy",
        "Kinetic energy",
        "Collisions",
        "The roll is multiplied by the crash's energy, counted in steps and rounded. The energy is "
        "half the mass times the square of the closing band's middle speed. Between two vehicles, "
        "the mass is their product over their sum.",
    ),
    "table": _draft(
        "table", "Your own table", "Collisions", "Each band has the damage that you list."
    ),
}
TOUGHNESS = _draft(
    "toughness", "Toughness", "Collisions", "Damage that reaches a vehicle's toughness wrecks it."
)


class Damage(NamedTuple):
    """Dice, times a number, plus a number."""

    dice: int
    sides: int = 6
    times: int = 1
    plus: int = 0

    @property
    def throw(self) -> Throw | None:
        return Throw(self.dice, self.sides) if self.dice and self.times else None

    def dealt(self, rolled: int) -> int:
        return max(0, rolled * self.times + self.plus)

    def __str__(self) -> str:
        if not self.throw:
            return str(self.dealt(0))
        plus = f" {'+' if self.plus > 0 else '-'} {abs(self.plus)}" if self.plus else ""
        return str(self.throw) + (f" x {self.times}" if self.times != 1 else "") + plus

    @classmethod
    def read(cls, formula: object) -> "Damage":
        text = re.sub(r"\s", "", str(formula).lower().replace("−", "-"))
        if re.fullmatch(r"\d{1,12}", text):
            return cls(0, plus=int(text))
        parts = re.fullmatch(r"(\d{0,3})d([1-9]\d{0,2})(?:[x×*](\d{1,9}))?([-+]\d{1,9})?", text)
        if not parts or int(parts[1] or 1) * int(parts[2]) > MOST_PIPS or int(parts[1] or 1) > 100:
            raise ValueError
        return cls(int(parts[1] or 1), int(parts[2]), int(parts[3] or 1), int(parts[4] or 0))


@lru_cache(maxsize=512)
def damage_odds(damage: Damage) -> dict[int, Fraction]:
    return weigh(damage.dealt, totals(damage.throw) if damage.throw else {0: 1})


@dataclass(frozen=True, eq=False)
class Formulas(Field):
    """One formula for each band. Text with commas between them is read as the list."""

    @property
    def allowed(self) -> str:
        return (
            f"{len(BANDS)} formulas, for bands 0 to 8, such as 12, 3d6 or 2d10 x 5 + 1, each with "
            f"at most 100 dice and {MOST_PIPS:,} pips"
        )

    def parse(self, value: Any) -> tuple[str, ...]:
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) != len(BANDS):
            raise ValueError
        return tuple(str(Damage.read(item)) for item in items)

    def describe(self, value: Any) -> str:
        return ", ".join(value)


def energy_steps(band: int, masses: Sequence[float], kj_per_step: float, rules: Rules) -> int:
    """The crash's energy, in whole steps. `masses` is one vehicle's, or both vehicles'."""
    mass = 1 / sum((1 / exact(kg) for kg in masses), Fraction(0))
    kj = mass * metres_per_second(band, rules) ** 2 / 2000
    return int(kj / exact(kj_per_step) + Fraction(1, 2))


def damage_table(
    rule: Callable[[int, float, float], object], mass: float = 1500, table: Table | None = None
) -> list[str]:
    """Turn your own function into a draft that can be saved, since a file never holds code.

    `rule(band, kmh, mass)` gets each band and its middle speed, and returns a number or a formula.
    """
    rules, formulas = (table or Table()).rules, []
    for band in BANDS:
        result = rule(band, float(metres_per_second(band, rules) * KMH_PER_MPS), mass)
        try:
            formulas.append(
                str(Damage.read(round(result) if isinstance(result, float) else result))
            )
        except (ValueError, OverflowError):
            problem = (
                f"for band {band} your function gave {result!r}. Return 0 or more, or a "
                "formula such as '3d6'."
            )
            raise InputError("damage_table", problem) from None
    return formulas
