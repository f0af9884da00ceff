"""Who is on which side of a pursuit, and what each of them means to do. All of it is assumed."""

from typing import Literal

from rules_lib import red
from rules_lib._common.phrases import listing
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import everything
from rules_lib.errors import InputError

Ending = Literal["escaped", "caught", "beaten", "undecided"]
WINS: dict[str, tuple[Ending, ...]] = {"quarry": ("escaped", "beaten"), "pursuers": ("caught",)}
Piece = Person | Ride


def plan_of(ride: Ride) -> str:
    usual = "flee" if ride.side == "quarry" else "chase"
    return usual if ride.sheet.plan == "by-side" else ride.sheet.plan


def busy_driving(person: Person, rules: red.Rules) -> bool:
    ride, sheet = person.drives, person.sheet
    return bool(ride and plan_of(ride) != "hold" and red.needs_check(sheet.ref, sheet.skill, rules))


def is_able(person: Person) -> bool:
    return not (person.out or person.clinging or red.is_down(person.hp))


def in_the_fight(stage: Stage) -> list[Piece]:
    """Return the unwrecked vehicles with an able crew, then the able people in them or on foot."""
    able = [person for person in stage.people if is_able(person) and person.side in WINS]
    rides = [r for r in stage.rides if not r.wrecked and any(p.ride is r for p in able)]
    return [*rides, *(person for person in able if person.ride in (None, *rides))]


def check_sides(stage: Stage) -> None:
    for side in WINS:
        if all(piece.side != side for piece in everything(stage)):
            raise InputError("vehicles", f"none is on the side of the {side}. Give each side one.")


def chosen_target(stage: Stage, person: Person) -> Piece | None:
    """Return a person's chosen target, unless a change of sides has made it a friend."""
    chosen = (piece for piece in everything(stage) if piece.name == person.target)
    return next((piece for piece in chosen if piece.side != person.side), None)


def check_targets(stage: Stage) -> None:
    for index, person in enumerate(stage.people):
        if person.target and not chosen_target(stage, person):
            problem = f"{person.target} is on {person.name}'s own side. Choose an enemy."
            raise InputError(f"people.{index}.target", problem)


def _aim(stage: Stage, person: Person) -> str:
    part = {"weak-spot": "a weak spot on ", "driver": "the driver of "}.get(
        person.sheet.aims_at, ""
    )
    target = chosen_target(stage, person)
    if isinstance(target, Person):
        return f"{target.name}, and then {part}the nearest enemy"
    return (
        f"{part}{target.name}, and then the nearest enemy" if target else f"{part}the nearest enemy"
    )


def whom_they_fire_at(stage: Stage) -> list[str]:
    """Return a sentence for each target, naming those who fire at it."""
    names: dict[str, list[str]] = {}
    for person in in_the_fight(stage):
        if isinstance(person, Ride) or busy_driving(person, stage.rules):
            continue
        if person.sheet.aims_at != "nothing":
            names.setdefault(_aim(stage, person), []).append(person.name)
    return [
        f"{listing(who)} {'fires' if len(who) == 1 else 'fire'} at {aim}."
        for aim, who in names.items()
    ]


def who_lets_go(stage: Stage) -> list[str]:
    """Return a sentence for each driver whose plan takes both hands off the wheel."""
    return [
        f"{p.name} fires with both hands, and so keeps losing control."
        for p in stage.people
        if p.drives
        and is_able(p)
        and p.sheet.aims_at != "nothing"
        and not busy_driving(p, stage.rules)
        and red.lets_go(p.sheet.weapon, p.jacked_in, stage.rules)
    ]
