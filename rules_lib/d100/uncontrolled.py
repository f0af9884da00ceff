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
    """Any `current` band but Stopped is moving (D7, written), as is anything `airborne` (assumed).

    >>> is_moving(0), is_moving(0, airborne=True)
    (False, True)
    """
    return any([a_band("current", current) > 0, flag("airborne", airborne)])


def in_control(operator: str) -> bool:
    """Whether an `operator`, in one of the OPERATOR_STATES, runs the vehicle (D14, written).

    >>> in_control("in-control"), in_control("cannot-act")
    (True, False)
    """
    return one_of("operator", operator, OPERATOR_STATES) == "in-control"


def is_uncontrolled(current: int, operator: str, airborne: bool = False) -> bool:
    """A vehicle is Uncontrolled if it is moving with nobody in control (D14, written).

    `current` is its band, and `operator` is one of the OPERATOR_STATES. A craft that is `airborne`
    counts as moving (assumed).

    >>> is_uncontrolled(3, "unconscious"), is_uncontrolled(0, "unconscious")
    (True, False)
    """
    moving = is_moving(current, airborne)
    return not in_control(operator) and moving


def coast(current: int, rules: Rules = DEFAULT) -> int:
    """The band of an Uncontrolled vehicle on ground or water as a round ends (D15, written).

    It loses one band from its `current` one, or as many as a house rule in `rules` says.

    >>> coast(3)
    2
    """
    return max(0, a_band("current", current) - rules.coast_loss)


def coast_to_stop(current: int, rules: Rules = DEFAULT) -> Coast:
    """Each round of a `coast` under `rules`, from the `current` band to Stopped (D15, written).

    A round's distance is that of the band in which the round starts (assumed).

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
    """Which of the six DESCENTS an Uncontrolled aircraft is in (D16, written).

    Args:
        aircraft: One of the AIRCRAFT.
        lift_intact: Whether its wings or rotor still work. An airship needs its envelope (assumed).
        can_autorotate: Whether a rotorcraft's design allows autorotation.
        fall: Which of the FALLS it is in, if nothing holds it up.

    >>> descent_kind("rotorcraft"), descent_kind("rotorcraft", can_autorotate=False)
    ('autorotation', 'uncontrolled')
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
    """An Uncontrolled aircraft moves a band a round toward a target Speed (D16, D17, written).

    Args:
        kind: One of the DESCENTS, from `descent_kind`.
        listed: Its listed Speed.
        current: Its Current Speed when control was lost.
        wind: The bands that wind adds to a drift, which the text leaves open.
        rules: Settles two more gaps in the text (assumed: `glide_from`, `autorotation`).

    >>> descend("glide", listed=7, current=3).bands
    [3, 4, 5]
    """
    kind, wind = one_of("kind", kind, DESCENTS), whole("wind", wind)
    listed, current = a_band("listed", listed), a_band("current", current)
    speed = listed if rules.glide_from == "listed" else current
    target = target_speed(kind, speed, current, wind, rules)
    reason = target_step(kind, target, speed, wind, rules)
    return Descent(kind, target, bands_toward(current, target, rules), reason)
