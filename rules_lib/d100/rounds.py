"""What becomes of one vehicle as a round ends."""

from fractions import Fraction
from typing import Literal, NamedTuple

from rules_lib.basics.arguments import amount, flag, whole
from rules_lib.basics.phrases import number
from rules_lib.d100.height import drop_in_round
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import Span, a_band, band_label, change_speed, metres_in_round
from rules_lib.d100.uncontrolled import Descent, coast, toward


class RoundEnd(NamedTuple):
    """What a vehicle did as the round ended, and where that leaves it."""

    change: Literal["descends", "coasts", "brakes", "holds"]
    band: int
    metres: Span
    """The ground that it covered in the round."""
    altitude_m: Fraction

    def __str__(self) -> str:
        height = f", {number(self.altitude_m, 1)} m up" if self.altitude_m else ""
        return f"It covers {self.metres} m and {self.change}: {band_label(self.band)}{height}."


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
    """A descent moves a band toward its target (D17, written), or else an Uncontrolled vehicle
    coasts (D15, written).

    Any other vehicle above its listed Speed brakes, unless it has changed speed this round. Each
    covers ground for its band before that change, and a fall covers none (assumed).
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
