"""How fast two things meet. It is worked out in km/h, because bands don't add."""

import math
from fractions import Fraction

from rules_lib._common.fields import exact
from rules_lib._common.phrases import number
from rules_lib._common.units import KMH_PER_MPS
from rules_lib.d100 import DEFAULT, Descent, Rules, impact_round
from rules_lib.d100.height import GRAVITY, drop_in_round
from rules_lib.d100.speed import band_or_top, metres_per_second, middle_kmh
from rules_lib.dice.rule import Rule

COLLISIONS = {
    "head-on": "Head-on",
    "rear-end": "Rear-end",
    "side": "From the side",
    "obstacle": "A fixed obstacle",
    "ground": "The ground, after a descent",
}
TWO_VEHICLES = ("head-on", "rear-end", "side")
CLOSING = Rule(
    "d100 draft",
    "draft",
    "closing-speed",
    "Closing speed",
    "Collisions",
    "Take each vehicle's speed as the middle of its band. Head-on, add them. Rear-end, take the "
    "difference. From the side, take the root of the sum of their squares. Against an obstacle, "
    "use your own. Against the ground, use only the downward speed. Then look up the band of the "
    "result, using the top band for anything beyond it.",
)


def between(collision: str, band: int, other_band: int, rules: Rules) -> tuple[Fraction, str]:
    """Return two vehicles' closing speed in km/h, and its arithmetic in words."""
    own, other = (middle_kmh(b, rules) for b in (band, other_band))
    a, b = number(max(own, other)), number(min(own, other))
    return {
        "head-on": (own + other, f"{a} + {b}"),
        "rear-end": (abs(own - other), f"{a} − {b}"),
        "side": (exact(math.hypot(own, other)), f"√({a}² + {b}²)"),
        "obstacle": (own, "the middle of its band"),
    }[collision]


def closing_band(band: int, other_band: int, rules: Rules = DEFAULT) -> int:
    """Return the band in which two vehicles meet head-on. This is a draft, not a rule of the game.

    Args:
        band: One vehicle's Current Speed, from 0 to 8. Its speed is taken as the band's middle.
        other_band: The other vehicle's Current Speed.
        rules: The rules in force, such as `table.rules`, for the limits of the bands.

    >>> closing_band(3, 3)  # 75.5 + 75.5 km/h
    4
    """
    kmh, _ = between("head-on", band, other_band, rules)
    return band_or_top(kmh, rules)


def with_the_ground(descent: Descent, altitude: Fraction, rules: Rules) -> Fraction:
    if descent.is_fall:
        free_fall = exact(math.sqrt(2 * GRAVITY * altitude))
        return min(free_fall, metres_per_second(descent.target, rules)) * KMH_PER_MPS
    drop = drop_in_round(descent, impact_round(descent, altitude, rules), rules)
    return drop / exact(rules.round_seconds) * KMH_PER_MPS
