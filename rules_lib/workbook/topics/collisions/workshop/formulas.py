"""Damage as a rulebook prints it: 12, 3d6 + 1d4, 2d10 x 5 + 1 or (3d6 + 2) / 2."""

import ast
import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from rules_lib.basics.dice import Dice, Throw, totals, weigh
from rules_lib.basics.fields import Field
from rules_lib.basics.names import quoted
from rules_lib.d100 import BANDS
from rules_lib.errors import InputError

MOST_DICE, MOST_PIPS, MOST_PAIRS, LONGEST = 100, 1_200, 100_000, 100
FORMULA = "a formula such as 12, 3d6 + 1d4, 2d10 x 5 + 1 or 3d6 / 2"
_THROW = re.compile(r"(\d*)d([1-9]\d*)")
_SUMS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
}
Ways = Mapping[int, int]


def _worked(node: ast.expr, ways_of: Callable[[Throw], Ways]) -> Ways:
    """Python only parses it, with 3d6 written as (3, 6). Nothing is ever run."""
    match node:
        case ast.Constant(int(value)):
            return {value: 1}
        case ast.Tuple([ast.Constant(int(number)), ast.Constant(int(sides))]):
            return ways_of(Throw(number, sides))
        case ast.BinOp(left, sign, right) if type(sign) in _SUMS:
            these, those, ways = _worked(left, ways_of), _worked(right, ways_of), Counter[int]()
            if len(these) * len(those) > MOST_PAIRS:
                raise ValueError("has too many possible totals")
            for (a, m), (b, n) in product(these.items(), those.items()):
                ways[_SUMS[type(sign)](a, b)] += m * n
            return ways
    raise SyntaxError


def _parsed(formula: str) -> ast.expr:
    return ast.parse(_THROW.sub(r"(\1, \2)", formula).replace("x", "*"), mode="eval").body


@lru_cache(maxsize=512)
def damage_odds(formula: str) -> dict[int, Fraction]:
    """Division rounds down, and damage is never less than 0."""
    return weigh(lambda dealt: max(0, dealt), _worked(_parsed(formula), totals))


def has_dice(formula: str) -> bool:
    return "d" in formula


def roll_damage(formula: str, dice: Dice) -> int:
    (dealt,) = _worked(_parsed(formula), lambda throw: {dice.roll(throw, "damage"): 1})
    return max(0, dealt)


def _tidied(token: re.Match[str]) -> str:
    throw = Throw(int(token[1] or 1), int(token[2]))
    return str(throw) if throw.number else "0"


def read_formula(given: object) -> str:
    """In its tidy form. A ValueError says what is wrong with it."""
    text = str(given).lower().translate(str.maketrans("−–×*÷", "--xx/"))
    if len(text) > LONGEST or not re.fullmatch(r"[0-9d\s+\-x/()]+", text):
        raise ValueError("can't be read")
    text = re.sub(r"\s*d\s*", "d", re.sub(r"(?<!\d)0+(?=\d)", "", text))
    text = " ".join(re.sub(r"([-+x/])", r" \1 ", _THROW.sub(_tidied, text)).split())
    throws = [(int(number), int(sides)) for number, sides in _THROW.findall(text)]
    if sum(n for n, _ in throws) > MOST_DICE or sum(n * s for n, s in throws) > MOST_PIPS:
        raise ValueError(f"has more than {MOST_DICE} dice or {MOST_PIPS:,} pips")
    try:
        if max(damage_odds(text)) > 10**15:
            raise ValueError("comes to too much")
    except SyntaxError:
        raise ValueError("can't be read") from None
    except ZeroDivisionError:
        raise ValueError("can divide by 0") from None
    return text


def formula_for(band: int, given: object) -> str:
    try:
        return read_formula(given)
    except ValueError as fault:
        raise InputError("", f"in band {band}, {quoted(given)} {fault}. Give {FORMULA}.") from None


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
