"""Vehicle types, and this workbook's own example vehicles: the d100 text lists none."""

from dataclasses import replace
from typing import Annotated, NamedTuple

from rules_lib._common.fields import Choice, Number, Whole
from rules_lib._common.vehicle import NamedVehicle, Notes
from rules_lib.d100.tables.descents import AIRCRAFT


class VehicleType(NamedTuple):
    label: str
    skill: str
    surface: str = "ground"


TYPES = {
    "car": VehicleType("Car", "Driving"),
    "motorcycle": VehicleType("Motorcycle", "Driving"),
    "truck": VehicleType("Truck", "Driving"),
    "tracked": VehicleType("Tracked vehicle", "Driving"),
    "boat": VehicleType("Boat", "Boating", "water"),
    "submersible": VehicleType("Submersible", "Boating", "water"),
    "aircraft": VehicleType("Aircraft", "Piloting", "air"),
    "vtol": VehicleType("VTOL", "Piloting", "air"),
    "walker": VehicleType("Walker", "Piloting"),
}
TYPE = Choice("Vehicle type", {name: kind.label for name, kind in TYPES.items()})
MASS = Number("Mass (kg)", 1, 10**9, slider=(100, 20_000), step=100, start=1500)
TOUGHNESS = Whole("Toughness", 1, 1_000_000, slider=(5, 200), step=5, start=40)


class Vehicle(NamedVehicle):
    """A vehicle's `handling`, listed `speed`, `acceleration` and `crew` (D5, D8, D11, written).

    It also has a `name`, a `type` from TYPES and any `notes`. An aircraft's `design` is one of the
    AIRCRAFT. Only the collision drafts read `mass` and `toughness`.
    """

    game = "d100"

    type: Annotated[str, TYPE]
    handling: Annotated[int, Whole("Handling", 1, 5)]
    speed: Annotated[int, Whole("Listed Speed", 0, 8)]
    acceleration: Annotated[int, Whole("Acceleration", 1, slider=(1, 8))]
    crew: Annotated[int, Whole("Crew", 1, slider=(1, 8))]
    mass: Annotated[float | None, replace(MASS, switch="Has a mass, for collision drafts")] = None
    toughness: Annotated[int | None, replace(TOUGHNESS, switch="Has a toughness, for drafts")] = (
        None
    )
    design: Annotated[
        str | None,
        Choice("Kind of aircraft", AIRCRAFT, switch="Say how it flies", start="fixed-wing"),
    ] = None
    notes: Notes = ""

    @classmethod
    def stock(cls) -> tuple["Vehicle", ...]:
        return EXAMPLES

    @property
    def surface(self) -> str:
        return TYPES[self.type].surface


EXAMPLES = tuple(
    Vehicle.listed(*row)
    for row in (
        ("Dirt bike", "motorcycle", 4, 4, 3, 1),
        ("Family car", "car", 3, 4, 1, 1),
        ("Sports car", "car", 4, 5, 2, 1),
        ("Cargo truck", "truck", 1, 3, 1, 1),
        ("Tracked carrier", "tracked", 2, 2, 1, 3),
        ("Patrol boat", "boat", 2, 3, 1, 2),
        ("Rescue helicopter", "aircraft", 3, 5, 1, 2, None, None, "rotorcraft"),
        ("Courier jet", "aircraft", 5, 7, 2, 1, None, None, "fixed-wing"),
    )
)
