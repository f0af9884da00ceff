"""Ordinary driving and maneuvers."""

from typing import NamedTuple

from rules_lib.basics.phrases import listing
from rules_lib.basics.rule import step
from rules_lib.errors import InputError
from rules_lib.red import written
from rules_lib.red.rules import Rules
from rules_lib.red.vehicles import Vehicle

CONTROL_LOST = step(
    "Control is lost. The GM moves the vehicle this turn, and hitting anything is a ram.",
    written.LOSING_CONTROL,
)


class Maneuver(NamedTuple):
    label: str
    aircraft_only: bool

    def dv(self, rules: Rules) -> int:
        return int(getattr(rules, f"{self.label.lower()} dv".replace(" ", "_")))

    def suits(self, vehicle: Vehicle) -> bool:
        return vehicle.type == "air" or not self.aircraft_only


MANEUVERS = {
    "swerve": Maneuver("Swerve", False),
    "sharp-turn": Maneuver("Sharp turn", False),
    "emergency-stop": Maneuver("Emergency stop", False),
    "landing": Maneuver("Landing", True),
    "drift": Maneuver("Drift", False),
    "jump": Maneuver("Jump", False),
    "aerobatics": Maneuver("Aerobatics", True),
}


def needs_check(ref: int, skill: int, rules: Rules) -> bool:
    return ref + skill <= rules.driving_threshold


def check_maneuver(name: str, vehicle: Vehicle, field: str) -> None:
    if not MANEUVERS[name].suits(vehicle):
        if vehicle.type is None:
            raise vehicle.lacks("type", f"{name}, which is for aircraft,", field)
        possible = [other for other, maneuver in MANEUVERS.items() if maneuver.suits(vehicle)]
        raise InputError(
            field,
            f"{name} is for aircraft ({written.MANEUVERS.id}), and the {vehicle.name} is a "
            f"{vehicle.type} vehicle. Use {listing(possible, 'or')}.",
        )


def drives_as_it_starts(must_check: bool, rules: Rules) -> bool:
    return rules.drive_on_start and not must_check
