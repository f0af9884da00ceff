"""Chances as floats, kept from rounding to "impossible" or "certain" when they aren't."""

import math
from fractions import Fraction

# Two chances this close are the same one, apart from the rounding of floats.
TOLERANCE = 1e-12
ALMOST_CERTAIN = math.nextafter(1, 0)
# A possible chance is never less than this. Its square isn't a subnormal float, which is very slow.
ALMOST_NEVER = 1e-150


def as_float(value: float | Fraction) -> float:
    """The nearest float that is 0 or 1 only if `value` is, so that no chance passes for certain."""
    near = float(value)
    if near == 1 and value < 1:
        return ALMOST_CERTAIN
    return ALMOST_NEVER if near == 0 and value > 0 else near


def precise_chance(chance: float, opposite: float) -> float:
    """A `chance` that was summed in floats, taken as 1 − `opposite` if it is the larger.

    Floats are more precise near 0 than near 1. The result is 1 only if the opposite can't happen.
    """
    if chance < 0.5:
        return chance
    return min(1 - opposite, ALMOST_CERTAIN) if opposite else 1.0
