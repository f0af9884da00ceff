"""Ordinary driving and maneuvers."""

from collections.abc import Iterable
from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.fields import Choice
from rules_lib._common.names import find
from rules_lib._common.phrases import listing
from rules_lib.dice.throws import Dice
from rules_lib.dice.typed import Rolls
from rules_lib.errors import InputError
from rules_lib.red.checks import Check, roll_check
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.tables.vehicles import Vehicle


class Maneuver(NamedTuple):
    label: str
    aircraft_only: bool = False
    ends_still: bool = False

    def suits(self, vehicle: Vehicle) -> bool:
        return vehicle.type == "air" or not self.aircraft_only


MANEUVERS = {
    "swerve": Maneuver("Swerve"),
    "sharp-turn": Maneuver("Sharp turn"),
    "emergency-stop": Maneuver("Emergency stop", ends_still=True),
    "landing": Maneuver("Landing", aircraft_only=True, ends_still=True),
    "drift": Maneuver("Drift"),
    "jump": Maneuver("Jump"),
    "aerobatics": Maneuver("Aerobatics", aircraft_only=True),
}
MANEUVER = Choice("Maneuver", {name: maneuver.label for name, maneuver in MANEUVERS.items()})


class Driver(NamedTuple):
    """Whoever has the wheel, with their `ref` and their `skill` for this kind of vehicle.

    `modifier` is wounds, Moto and the like. It changes their rolls, but not whether they must roll.
    """

    ref: int
    skill: int
    modifier: int = 0

    @property
    def base(self) -> int:
        return self.ref + self.skill + self.modifier


def maneuver_dv(maneuver: str, rules: Rules = DEFAULT) -> int:
    """The DV of a `maneuver` from MANEUVERS: 13 or 17, unless `rules` differs (R7, written).

    >>> maneuver_dv("swerve"), maneuver_dv("jump")
    (13, 17)
    """
    dvs = {
        "swerve": rules.swerve_dv,
        "sharp-turn": rules.sharp_turn_dv,
        "emergency-stop": rules.emergency_stop_dv,
        "landing": rules.landing_dv,
        "drift": rules.drift_dv,
        "jump": rules.jump_dv,
        "aerobatics": rules.aerobatics_dv,
    }
    return dvs[find(maneuver, dvs, "maneuver", "maneuver")]


def driving_dv(
    ref: int, skill: int, maneuver: str | None = None, rules: Rules = DEFAULT
) -> int | None:
    """The DV that a driver faces this turn under `rules`, or None if there is nothing to roll.

    A `maneuver` is always a check (R7, written), in place of the ordinary one (assumed). Ordinary
    driving is a check only for those with too little `ref` + `skill` (R5, written).

    >>> driving_dv(ref=7, skill=5, maneuver="jump")
    17
    """
    check_whole(ref=ref, skill=skill)
    if maneuver is not None:
        return maneuver_dv(maneuver, rules)
    if ref + skill > rules.driving_threshold:
        return None
    return rules.driving_dv


def needs_check(ref: int, skill: int, rules: Rules = DEFAULT) -> bool:
    """Whether ordinary driving takes a driver's Action and a check each turn (R5, written).

    It does at a `ref` + `skill` of 9 or less, unless `rules` has another threshold.

    >>> needs_check(ref=6, skill=3), needs_check(ref=6, skill=4)
    (True, False)
    """
    return driving_dv(ref, skill, rules=rules) is not None


def roll_driving(
    driver: Driver,
    maneuver: str | None = None,
    *,
    dice: Rolls,
    purpose: str = "driving",
    rules: Rules = DEFAULT,
) -> Check | None:
    """One turn's check, or None if none is needed. A failure loses control (R5 and R7, written).

    The `driver` tries a `maneuver` from MANEUVERS, or None for ordinary driving. `dice`, `purpose`
    and `rules` are as in `roll_check`.

    >>> roll_driving(Driver(ref=7, skill=5), "swerve", dice=[4])
    12 + 4 = 16 against DV 13: success
    """
    dv = driving_dv(driver.ref, driver.skill, maneuver, rules)
    if dv is None:
        return None
    return roll_check(driver.base, dv, dice=dice, purpose=purpose, rules=rules)


def drive_until_lost(
    driver: Driver, turns: Iterable[str | None], dice: Dice, rules: Rules = DEFAULT
) -> list[Check | None]:
    """Each turn's check, as far as the first failure, which loses control (R5 and R7, written).

    A turn is a maneuver, or None for ordinary driving.
    """
    checks = []
    for turn, maneuver in enumerate(turns, 1):
        purpose = f"the {maneuver}" if maneuver else f"turn {turn}"
        check = roll_driving(driver, maneuver, dice=dice, purpose=purpose, rules=rules)
        checks.append(check)
        if loses_control(check):
            break
    return checks


def loses_control(check: Check | None) -> bool:
    return check is not None and not check.passed


def check_maneuver(name: str, vehicle: Vehicle, field: str) -> None:
    """Landing and aerobatics are for aircraft (R7, written)."""
    if not MANEUVERS[name].suits(vehicle):
        if vehicle.type is None:
            raise vehicle.lacks("type", f"{name}, which is for aircraft,", field)
        possible = [each.label.lower() for each in MANEUVERS.values() if each.suits(vehicle)]
        raise InputError(
            field,
            f"{name} is for aircraft, and the {vehicle.name} is a "
            f"{vehicle.type} vehicle. Use {listing(possible, 'or')}.",
        )
