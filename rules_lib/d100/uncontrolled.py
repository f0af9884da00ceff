"""Uncontrolled vehicles, as written: coasting, and an aircraft's target Speed."""

from fractions import Fraction

from rules_lib._common.arguments import flag, one_of, whole
from rules_lib.d100.narration.descents import target_step
from rules_lib.d100.outcomes import Coast, Descent, Span
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import metres_in_round, until_settled
from rules_lib.d100.tables.bands import BANDS, a_band
from rules_lib.d100.tables.descents import AIRCRAFT, DESCENTS, FALLS, OPERATOR_STATES


def is_moving(current: int, airborne: bool = False) -> bool:
    """Any band but Stopped is moving (D7, written), and so is a hover (assumed)."""
    return any([a_band("current", current) > 0, flag("airborne", airborne)])


def in_control(operator: str) -> bool:
    """Whether one of the OPERATOR_STATES leaves someone running the vehicle (D14, written)."""
    return one_of("operator", operator, OPERATOR_STATES) == "in-control"


def is_uncontrolled(current: int, operator: str, airborne: bool = False) -> bool:
    """A vehicle is Uncontrolled if it is moving with nobody in control (D14, written).

    >>> is_uncontrolled(3, "unconscious"), is_uncontrolled(0, "unconscious")
    (True, False)
    """
    moving = is_moving(current, airborne)
    return not in_control(operator) and moving


def coast(current: int, rules: Rules = DEFAULT) -> int:
    """On ground or water, an Uncontrolled vehicle loses a band as a round ends (D15, written)."""
    return max(0, a_band("current", current) - rules.coast_loss)


def coast_to_stop(current: int, rules: Rules = DEFAULT) -> Coast:
    """`coast` until Stopped (D15, written). A round is spent in its opening band (assumed).

    >>> coast_to_stop(3).bands
    [3, 2, 1, 0]
    """
    bands = until_settled(current, lambda band: coast(band, rules))
    metres = [Span(Fraction(0), Fraction(0))]
    for band in bands[:-1]:
        so_far, leg = metres[-1], metres_in_round(band, rules)
        metres.append(Span(so_far.least + leg.least, so_far.most + leg.most))
    return Coast(bands, metres)


def descent_kind(
    aircraft: str, lift_intact: bool = True, can_autorotate: bool = True, fall: str = "uncontrolled"
) -> str:
    """Which of the six DESCENTS one of the AIRCRAFT is in (D16, written).

    A glide needs its wings, and autorotation needs both its rotor and the design for it. Otherwise
    it is in the one of the FALLS that is given. So is an airship with no envelope (assumed).
    """
    aircraft, fall = one_of("aircraft", aircraft, AIRCRAFT), one_of("fall", fall, FALLS)
    if not flag("lift_intact", lift_intact):
        return fall
    if aircraft == "rotorcraft":
        return "autorotation" if flag("can_autorotate", can_autorotate) else fall
    return {"lighter-than-air": "drift", "fixed-wing": "glide"}.get(aircraft, fall)


def target_speed(kind: str, speed: int, current: int, wind: int, rules: Rules) -> int:
    """The band that one of the DESCENTS settles at. A glide starts from `speed` (D16, written)."""
    if kind == "drift":
        return min(max(rules.buoyant_target + wind, 1), BANDS[-1])
    if kind == "autorotation":
        low, high = rules.autorotation_targets
        return {"nearest": min(max(current, low), high), 2: low, 3: high}[rules.autorotation]
    if kind == "glide":
        return max(speed - rules.glide_drop, rules.glide_minimum)
    return rules.fall_targets[list(FALLS).index(kind)]


def toward(current: int, target: int, rules: Rules) -> int:
    """An aircraft moves one band toward its target as a round ends, up or down (D17, written)."""
    return min(max(target, current - rules.descent_step), current + rules.descent_step)


def bands_toward(current: int, target: int, rules: Rules) -> list[int]:
    return until_settled(current, lambda band: toward(band, target, rules))


def descend(kind: str, listed: int, current: int, wind: int = 0, rules: Rules = DEFAULT) -> Descent:
    """Each of the DESCENTS has a target Speed, and nears it a band a round (D16, D17, written).

    The text leaves the wind's bands open, and two readings (assumed: `glide_from`, `autorotation`).

    >>> descend("glide", listed=7, current=3).bands
    [3, 4, 5]
    """
    kind, wind = one_of("kind", kind, DESCENTS), whole("wind", wind)
    listed, current = a_band("listed", listed), a_band("current", current)
    speed = listed if rules.glide_from == "listed" else current
    target = target_speed(kind, speed, current, wind, rules)
    reason = target_step(kind, target, speed, wind, rules)
    return Descent(kind, target, bands_toward(current, target, rules), reason)
