"""A ram's damage as a formula, which is a house rule: (2 + metres / 10)d6 + max_hp / 10."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from rules_lib._common.fields import Text
from rules_lib._common.names import quoted
from rules_lib._common.phrases import listing
from rules_lib.dice.damage import Damage, as_damage
from rules_lib.dice.notation import BadDice, parsed_formula
from rules_lib.errors import InputError
from rules_lib.red.tables.cover import COVERS
from rules_lib.red.tables.vehicles import MOST_HP, STOCK

NAMES = {
    "move": "the rammer's MOVE",
    "metres": "how far the rammer has driven this turn",
    "max_hp": "the rammer's HP when undamaged",
    "target_max_hp": "the target's HP when undamaged",
}
EXAMPLE = "(2 + metres / 10)d6 + max_hp / 10"
MOST_DICE = 200
Figures = tuple[tuple[str, int], ...]
"""Each name in a formula, with its value in one ram."""


class BadFormula(InputError):
    """A fault in the table's formula. A simulation must stop at it, and not try another move."""


@lru_cache(maxsize=256)
def names_in(*formulas: str) -> tuple[str, ...]:
    """The NAMES that any of these formulas uses, in that order. The formulas are in lower case."""
    words = re.findall("[a-z_]+", " ".join(formulas))
    return tuple(name for name in NAMES if name in words)


def in_words(figures: Figures) -> str:
    return listing(f"{name} is {value:,}" for name, value in figures)


@contextmanager
def _explained(formula: str, setting: str = "", figures: Figures = ()) -> Iterator[None]:
    """Reword an error in the notation as a BadFormula that names the formula and its figures."""
    try:
        yield
    except BadDice as bad:
        when = f" when {in_words(figures)}" if figures else ""
        advice = bad.advice or f"Write dice such as '{EXAMPLE}'."
        raise BadFormula(setting, f"{quoted(formula)} {bad.fault}{when}. {advice}") from None


@lru_cache(maxsize=512)
def damage_of(formula: str, figures: Figures, setting: str = "") -> Damage:
    """The dice that a formula comes to in one ram. An error names the `setting`.

    >>> print(damage_of(EXAMPLE, (("metres", 45), ("max_hp", 50))))
    6d6 + 5
    """
    with _explained(formula, setting, figures):
        read = parsed_formula(formula, tuple(NAMES))
        return as_damage(read.filled_in(dict(figures)), MOST_DICE, MOST_HP)


def _in_the_book() -> Mapping[str, list[int]]:
    """The values that each name has with the book's own vehicles and cover."""
    hp = [v.full_hp(heavy and v.takes_heavy_chassis) for v in STOCK for heavy in (False, True)]
    return {
        "move": [vehicle.move for vehicle in STOCK],
        "metres": [0, *(vehicle.metres_a_turn for vehicle in STOCK)],
        "max_hp": hp,
        "target_max_hp": [*hp, *(cover.hp for cover in COVERS.values() if cover.hp)],
    }


def _tidied(given: str) -> str:
    """The formula in its standard spelling.

    It is tried on the book's least and greatest figures, so that a bad one fails now, not in play.
    """
    with _explained(given):
        formula = parsed_formula(given, tuple(NAMES)).text
    values = _in_the_book()
    ends = ([(name, min(values[name])), (name, max(values[name]))] for name in names_in(formula))
    for figures in product(*ends):
        damage_of(formula, figures)
    return formula


@dataclass(frozen=True, eq=False)
class RamFormula(Text):
    """The input field for a formula. Blank text means that there is none."""

    blank: bool = True

    @property
    def allowed(self) -> str:
        return (
            f"a formula of up to {self.longest} characters, such as {EXAMPLE}, which may use "
            f"{listing(NAMES)}"
        )

    def parse(self, value: Any) -> str:
        given = "" if value is None else super().parse(value).strip()
        return given and _tidied(given)

    def describe(self, value: Any) -> str:
        return str(value or "no formula")
