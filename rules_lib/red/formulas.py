"""A ram's damage as a formula, which is a house rule: (2 + metres / 10)d6 + max_hp / 10.

The notation is slow to load, so each function imports it only when it is called.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

from rules_lib._common.fields import Text
from rules_lib._common.names import quoted
from rules_lib._common.phrases import listing
from rules_lib.errors import InputError
from rules_lib.red.tables.cover import COVERS
from rules_lib.red.tables.vehicles import MOST_HP, STOCK

if TYPE_CHECKING:
    from rules_lib.dice.damage import Damage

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
    """It is the table's rule that is at fault, so a simulation must not just try another move."""


@lru_cache(maxsize=256)
def names_in(*formulas: str) -> tuple[str, ...]:
    """Those that any of these tidy formulas uses, in the order of NAMES."""
    words = re.findall("[a-z_]+", " ".join(formulas))
    return tuple(name for name in NAMES if name in words)


def in_words(figures: Figures) -> str:
    return listing(f"{name} is {value:,}" for name, value in figures)


@contextmanager
def _explained(formula: str, setting: str = "", figures: Figures = ()) -> Iterator[None]:
    from rules_lib.dice.notation import BadDice

    try:
        yield
    except BadDice as bad:
        when = f" when {in_words(figures)}" if figures else ""
        advice = bad.advice or f"Write dice such as '{EXAMPLE}'."
        raise BadFormula(setting, f"{quoted(formula)} {bad.fault}{when}. {advice}") from None


@lru_cache(maxsize=512)
def damage_of(formula: str, figures: Figures, setting: str = "") -> "Damage":
    """The dice that a formula comes to in one ram. An error names the `setting`.

    >>> print(damage_of(EXAMPLE, (("metres", 45), ("max_hp", 50))))
    6d6 + 5
    """
    from rules_lib.dice.damage import as_damage
    from rules_lib.dice.notation import parsed_formula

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
    """It is tried on the book's least and greatest figures, so as to fail now and not in play."""
    from rules_lib.dice.notation import parsed_formula

    with _explained(given):
        formula = parsed_formula(given, tuple(NAMES)).text
    values = _in_the_book()
    ends = ([(name, min(values[name])), (name, max(values[name]))] for name in names_in(formula))
    for figures in product(*ends):
        damage_of(formula, figures)
    return formula


@dataclass(frozen=True, eq=False)
class RamFormula(Text):
    """A blank is no formula."""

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
