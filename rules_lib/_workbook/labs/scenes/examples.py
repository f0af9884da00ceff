"""People and vehicles to start a row from. We made them up: they are in neither game's rules."""

from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.scenes.newcomers import Party
from rules_lib.dice.rule import Game

ANY_VEHICLE = "Any vehicle"


def _alone(person: Said) -> Party:
    return Party(people=({"aboard": ANY_VEHICLE} | person,))


def _crewed(vehicle: Said, *crew: Said) -> Party:
    return Party((vehicle,), tuple(person | {"aboard": vehicle["name"]} for person in crew))


def _driven(name: str, vehicle: str, driver: Said, *others: Said) -> Party:
    return _crewed({"name": name, "vehicle": vehicle, "driver": driver["name"]}, driver, *others)


DRIVER = {"name": "Driver", "ref": 6, "skill": 5, "sp": 7}
GUNNER = {"name": "Gunner", "ref": 6, "weapon": "assault-rifle", "base": 12, "sp": 7}
RIDER = {"name": "Rider", "ref": 6, "skill": 4, "weapon": "smg", "hp": 30, "sp": 4}
VETERAN = GUNNER | {"name": "Veteran", "ref": 8, "skill": 4, "base": 14, "hp": 40, "sp": 11}
OPERATOR = {"name": "Driver", "skill": 20}
PASSENGER = {"name": "Passenger", "position": "passenger"}

EXAMPLES: dict[Game, dict[str, Party]] = {
    "RED": {
        "Driver, with a pistol": _alone(DRIVER),
        "Gunner, with a rifle": _alone(GUNNER),
        "Veteran, with a rifle": _alone(VETERAN),
        "Car and driver": _driven("Car", "compact-groundcar", DRIVER),
        "Car, driver and gunner": _driven("Car", "compact-groundcar", DRIVER, GUNNER),
        "Fast car and driver": _driven("Fast car", "high-performance-groundcar", DRIVER),
        "Bike and rider": _driven("Bike", "roadbike", RIDER),
    },
    "d100": {
        "Trained driver": _alone(OPERATOR),
        "Navigator": _alone({"name": "Navigator", "position": "navigator", "skill": 20}),
        "Car and driver": _crewed({"name": "Car", "vehicle": "family-car"}, OPERATOR),
        "Truck, driver and passenger": _crewed(
            {"name": "Truck", "vehicle": "cargo-truck"}, OPERATOR, PASSENGER
        ),
        "Bike and rider": _crewed(
            {"name": "Bike", "vehicle": "dirt-bike"}, OPERATOR | {"name": "Rider", "exposed": True}
        ),
    },
}
