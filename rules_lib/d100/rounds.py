"""What a vehicle may do in one round, and what becomes of it as the round ends."""

from fractions import Fraction
from typing import Literal

from rules_lib._common.arguments import amount, flag, whole
from rules_lib.d100.height import drop_in_round
from rules_lib.d100.outcomes import Descent, RoundEnd
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import change_speed, metres_in_round
from rules_lib.d100.tables.bands import a_band
from rules_lib.d100.uncontrolled import coast, toward

Refusal = Literal["uncontrolled", "falling", "changed-speed", "in-control", "tried"]
"""Why an operator can't do something now."""


def why_not_operate(uncontrolled: bool) -> Refusal | None:
    """Control must be regained before anything else is done with it (D18, written)."""
    return "uncontrolled" if uncontrolled else None


def why_not_change_speed(falling: bool, changed_speed: bool) -> Refusal | None:
    """A vehicle changes speed once a round, and never in a fall (assumed)."""
    if falling:
        return "falling"
    return "changed-speed" if changed_speed else None


def why_not_recover(uncontrolled: bool, tried: bool) -> Refusal | None:
    """An Uncontrolled vehicle gets one try a round at regaining control (assumed)."""
    if not uncontrolled:
        return "in-control"
    return "tried" if tried else None


def end_round(
    current: int,
    listed: int,
    acceleration: int,
    *,
    uncontrolled: bool = False,
    changed_speed: bool = False,
    descent: Descent | None = None,
    rounds_descended: int = 0,
    altitude_m: float | Fraction = 0,
    rules: Rules = DEFAULT,
) -> RoundEnd:
    """A vehicle's band and height as a round ends, and the ground that it covered.

    A descent moves a band toward its target (D17, written), or else an Uncontrolled vehicle coasts
    (D15, written). Any other vehicle above its listed Speed brakes. Each covers ground for its band
    before that change, and a fall covers none (assumed).

    Args:
        current: Its Current Speed.
        listed: Its listed Speed.
        acceleration: Its Acceleration, which sets how hard it brakes.
        uncontrolled: Whether it is Uncontrolled.
        changed_speed: Whether it has changed speed this round, and so doesn't brake.
        descent: What `descend` gave, if it is an aircraft on its way down.
        rounds_descended: How many rounds of that descent came before this one.
        altitude_m: Its height as the round began.
        rules: The table's rulings and house rules.

    >>> print(end_round(3, listed=4, acceleration=1, uncontrolled=True))
    It covers 85 to 166.7 m and coasts: band 2 (Very Slow).
    """
    current, listed = a_band("current", current), a_band("listed", listed)
    altitude = amount("altitude_m", altitude_m)
    metres = metres_in_round(0 if descent and descent.is_fall else current, rules)
    if descent:
        drop = drop_in_round(descent, whole("rounds_descended", rounds_descended, 0) + 1, rules)
        band = toward(current, descent.target, rules)
        return RoundEnd("descends", band, metres, max(Fraction(0), altitude - drop))
    if flag("uncontrolled", uncontrolled):
        return RoundEnd("coasts", coast(current, rules), metres, altitude)
    if current > listed and not flag("changed_speed", changed_speed):
        band = change_speed(current, listed, listed, acceleration, rules)
        return RoundEnd("brakes", band, metres, altitude)
    return RoundEnd("holds", current, metres, altitude)
