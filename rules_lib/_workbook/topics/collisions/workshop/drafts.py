"""Candidate damage rules. Each comes down to one formula for each band of closing speed."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from rules_lib._common.fields import exact
from rules_lib._workbook.table import Table
from rules_lib._workbook.topics.collisions.workshop.formulas import formula_for
from rules_lib.d100 import BANDS, Rules
from rules_lib.d100.speed import band_or_top, metres_per_second, middle_kmh
from rules_lib.dice.rule import Rule
from rules_lib.errors import within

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
    "change-of-speed": _draft(
        "change-of-speed",
        "Change of speed",
        "Collisions",
        "Each vehicle rolls dice for each band of its own change of speed. That is the closing "
        "band's middle speed, times the other vehicle's share of their joint mass. Against an "
        "obstacle or the ground, it is the whole of that speed.",
    ),
    "table": _draft(
        "table",
        "Your own table",
        "Collisions",
        "Each band has the damage that you list. Division rounds down.",
    ),
}
TOUGHNESS = _draft(
    "toughness", "Toughness", "Collisions", "Damage that reaches a vehicle's toughness wrecks it."
)


def dice_formula(number: int, sides: int, times: int = 1) -> str:
    if not (number and times):
        return "0"
    return f"{number}d{sides}" + (f" x {times}" if times > 1 else "")


def band_of_change(band: int, masses: Sequence[float], rules: Rules) -> int:
    """Return the band of the first vehicle's change of speed. `masses` has one mass or both."""
    share = exact(masses[-1]) / sum(map(exact, masses))
    return band_or_top(middle_kmh(band, rules) * share, rules)


def energy_steps(band: int, masses: Sequence[float], kj_per_step: float, rules: Rules) -> int:
    """Return the crash's energy in whole steps. `masses` has one vehicle's mass, or both."""
    mass = 1 / sum((1 / exact(kg) for kg in masses), Fraction(0))
    kj = mass * metres_per_second(band, rules) ** 2 / 2000
    return int(kj / exact(kj_per_step) + Fraction(1, 2))


def damage_table(
    rule: Callable[[int, float, float], object], mass: float = 1500, table: Table | None = None
) -> list[str]:
    """Turn your own function into the `damage_table` input of a "collision-draft".

    The result is one formula for each band, so it can be saved in a file, which never holds code.
    To vary more than the band, write a rule of your own with `@rules_lib.question`.

    Args:
        rule: A function of `(band, kmh, mass)`, where `kmh` is the middle speed of the closing
            band. It returns a number, which is rounded, or a formula such as "3d6 + 2".
        mass: The one mass, in kg, that the function is given.
        table: The `Table` whose Speed Bands apply. Without one, the written bands do.

    >>> damage_table(lambda band, kmh, mass: f"{band + 1}d6")
    ['1d6', '2d6', '3d6', '4d6', '5d6', '6d6', '7d6', '8d6', '9d6']
    """
    rules, formulas = (table or Table()).rules, []
    for band in BANDS:
        result = rule(band, float(middle_kmh(band, rules)), mass)
        whole = round(result) if isinstance(result, float) and math.isfinite(result) else result
        with within("damage_table"):
            formulas.append(formula_for(band, whole))
    return formulas
