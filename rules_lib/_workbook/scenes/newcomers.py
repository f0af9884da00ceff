"""Adding to a cast: a person, or a vehicle with whoever is in it."""

from typing import NamedTuple

from rules_lib._common.names import fold
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.scenes.cast import MENTIONS, OLD_NAME, free_name, names_taken


class Party(NamedTuple):
    """Rows that join a cast together. They still refer to each other by their earlier names."""

    vehicles: tuple[Said, ...] = ()
    people: tuple[Said, ...] = ()


def crew_of(vehicle: Said, people: tuple[Said, ...]) -> tuple[Said, ...]:
    known_as = fold(vehicle.get(OLD_NAME, vehicle["name"]))
    return tuple(person for person in people if fold(person.get("aboard", "")) == known_as)


def has_room(vehicle: Said, people: tuple[Said, ...]) -> bool:
    """Return whether a vehicle has a free seat. A d100 one has no count of seats, so it does."""
    seats = getattr(vehicle["vehicle"], "seats", None)
    return seats is None or len(crew_of(vehicle, people)) < seats


def _seated(person: Said, said: Said) -> Said:
    """Seat a person in the vehicle that they name if it has room, or else in the last that has."""
    roomy = [vehicle for vehicle in said["vehicles"] if has_room(vehicle, said["people"])]
    if not (roomy and person["aboard"]):
        return person | {"aboard": ""}
    vehicle = next((v for v in roomy if fold(v[OLD_NAME]) == fold(person["aboard"])), roomy[-1])
    positions = [other.get("position") for other in crew_of(vehicle, said["people"])]
    if person.get("position") == "operator" and "operator" in positions:
        person = person | {"position": "passenger"}
    return person | {"aboard": vehicle[OLD_NAME]}


def joined(said: Said, party: Party) -> Said:
    """Return the cast with a party added, renaming any whose names are taken."""
    taken, new_names = names_taken(said), {}
    for row in (*party.vehicles, *party.people):
        name = new_names[fold(row.get(OLD_NAME, row["name"]))] = free_name(row["name"], taken)
        taken.add(fold(name))
    here = {fold(row[OLD_NAME]): row[OLD_NAME] for key in Party._fields for row in said[key]}

    def renamed(row: Said) -> Said:
        name = new_names[fold(row.get(OLD_NAME, row["name"]))]
        mentions = {
            key: new_names.get(fold(row[key])) or here.get(fold(row[key]), "")
            for key in row.keys() & MENTIONS
        }
        if "driver" in row:  # Someone here of the same name is someone else.
            mentions["driver"] = new_names.get(fold(row["driver"]), "")
        return row | mentions | {"name": name, OLD_NAME: name}

    people = party.people if party.vehicles else [_seated(each, said) for each in party.people]
    return said | {
        "vehicles": (*said["vehicles"], *map(renamed, party.vehicles)),
        "people": (*said["people"], *map(renamed, people)),
    }
