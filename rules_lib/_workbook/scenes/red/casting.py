"""Putting people and vehicles into a RED scene, changing them, and taking them away."""

from collections.abc import Sequence
from functools import partial

from rules_lib import red
from rules_lib._workbook.answers.case import Said, said_in
from rules_lib._workbook.scenes.cast import check_free, check_room, revised, seated_in
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, Action, forbid, pick, with_crew
from rules_lib._workbook.scenes.red.gm_actions import put_out
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.sheets import Character, SceneVehicle
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import everything
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError, within
from rules_lib.red.statements import assumed, written


def _enter_vehicle(stage: Stage, sheet: SceneVehicle, side: str) -> Ride:
    check_free(sheet.name, everything(stage))
    hp = sheet.hp or sheet.vehicle.full_hp(sheet.heavy_chassis)
    side = side if sheet.side == "by-place" else sheet.side
    stage.rides.append(Ride(sheet, sheet.name, hp, sheet.sp, sheet.position_m, side))
    return stage.rides[-1]


def _seat(stage: Stage, name: str) -> Ride | None:
    if not name.strip():
        return None
    ride = pick(name, stage.rides, "vehicle", "aboard")
    with within("aboard"):
        stage.check_seat(ride)
    return ride


def _enter_person(stage: Stage, sheet: Character) -> Person:
    check_free(sheet.name, everything(stage))
    seat = _seat(stage, sheet.aboard)
    stage.people.append(Person(sheet, sheet.name, sheet.hp, sheet.sp, sheet.position_m, seat))
    stage.people[-1].side_on_foot = sheet.side
    return stage.people[-1]


def _set_target(stage: Stage, person: Person) -> None:
    others = (piece for piece in everything(stage) if piece is not person)
    name = person.sheet.target.strip()
    person.target = name and pick(name, others, "vehicle or other person").name


def _set_driver(stage: Stage, ride: Ride, name: str) -> None:
    if not name.strip():
        ride.switch_off()
        return
    driver = pick(name, stage.aboard(ride), "person aboard", "driver")
    if driver.out or driver.clinging:
        raise InputError("driver", f"{driver.name} is in no state to drive.")
    forbid(ride.wrecked, "A wreck doesn't run.", written.WRECKS)
    stage.take_wheel(driver, ride)
    ride.moving, driver.jacked_in = True, driver.sheet.plugs


def set_stage(
    vehicles: Sequence[SceneVehicle], people: Sequence[Character], rules: red.Rules
) -> Stage:
    if not people:
        raise InputError("people", "is empty. Give at least one person.")
    stage = Stage(rules, [], [])
    unsaid = [vehicle for vehicle in vehicles if vehicle.side == "by-place"]
    leader = max(unsaid, key=lambda vehicle: vehicle.position_m, default=None)
    has_quarry = any(vehicle.side == "quarry" for vehicle in vehicles)
    for index, vehicle in enumerate(vehicles):
        with within(f"vehicles.{index}"):
            flees = vehicle is leader and not has_quarry
            _enter_vehicle(stage, vehicle, "quarry" if flees else "pursuers")
    for index, person in enumerate(people):
        with within(f"people.{index}"):
            _enter_person(stage, person)
    for index, ride in enumerate(stage.rides):
        with within(f"vehicles.{index}"):
            _set_driver(stage, ride, ride.sheet.driver)
    for index, entered in enumerate(stage.people):
        with within(f"people.{index}"):
            _set_target(stage, entered)
    stage.actor = stage.people[0]
    return stage


def add_vehicle(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    check_room(stage.rides, MOST_ON_STAGE, "vehicles")
    with within("vehicle"):
        ride = _enter_vehicle(stage, SceneVehicle.read(move.vehicle or {}), "pursuers")
    for index, sheet in enumerate(move.crew):
        check_room(stage.people, MOST_ON_STAGE, "people")
        with within(f"crew.{index}"):
            _enter_person(stage, seated_in(ride.name, sheet))
    with within("vehicle"):
        _set_driver(stage, ride, ride.sheet.driver)
    text = f"{ride.name} ({ride.model.name}) joins the scene, at {ride.position:,} m"
    latecomers = [assumed.LATECOMERS] if move.crew else []
    return [step(f"{text}{with_crew(move.crew)}.", assumed.ONE_LINE, *latecomers)]


def add_person(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    check_room(stage.people, MOST_ON_STAGE, "people")
    with within("person"):
        person = _enter_person(stage, Character.read(move.person or {}))
        _set_target(stage, person)
    where = f"in {person.ride.name}" if person.ride else f"on foot at {person.position:,} m"
    return [step(f"{person.name} joins the scene, {where}.", assumed.LATECOMERS)]


def _rename(stage: Stage, piece: Person | Ride, name: str) -> None:
    check_free(name, (other for other in everything(stage) if other is not piece))
    for person in stage.people:
        if person.target == piece.name:
            person.target = name
    piece.name = name


def change_vehicle(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride, changes = pick(move.target, stage.rides, "vehicle"), move.vehicle or {}
    was, unharmed, own_sp = ride.name, ride.hp >= ride.full_hp, ride.sp == ride.model.sp
    with within("vehicle"):
        ride.sheet, words = revised(ride.sheet, changes)
        _rename(stage, ride, ride.sheet.name)
        if stage.free_seats(ride) < 0:
            raise InputError("vehicle", f"has only {ride.model.seats} seats.")
        if "hp" in changes:
            ride.set_hp(ride.sheet.hp or ride.full_hp)
        elif changes.keys() & {"vehicle", "heavy_chassis"}:
            ride.set_hp(ride.full_hp if unharmed else min(ride.hp, ride.full_hp))
        if "sp" in changes or (own_sp and "vehicle" in changes):
            ride.sp = ride.model.sp if changes.get("sp") is None else ride.sheet.sp
        if "glass" in changes:
            ride.windows = {}
        if "driver" in changes:
            _set_driver(stage, ride, ride.sheet.driver)
    ride.position = changes.get("position_m", ride.position)
    ride.side = ride.side if ride.sheet.side == "by-place" else ride.sheet.side
    return [Step(f"The GM changes {was}. {words}.", ())]


def change_person(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    person, changes = pick(move.target, stage.people, "person"), move.person or {}
    was, lost, steps = person.name, person.sheet.hp - person.hp, []
    with within("person"):
        person.sheet, words = revised(person.sheet, changes)
        _rename(stage, person, person.sheet.name)
        if "target" in changes:
            _set_target(stage, person)
        if "aboard" in changes:
            steps, person.side_on_foot = person.leave_wheel(), person.side
            person.standing_at, person.ride, person.clinging = person.position, None, False
            person.ride = _seat(stage, person.sheet.aboard)
    person.hp, person.sp = person.sheet.hp - lost, changes.get("sp", person.sp)
    person.standing_at = changes.get("position_m", person.standing_at)
    person.side_on_foot = changes.get("side", person.side_on_foot)
    person.jacked_in = person.jacked_in and person.sheet.plugs
    return [Step(f"The GM changes {was}. {words}.", ()), *steps]


def remove(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    piece = pick(move.target, everything(stage), "vehicle or person")
    leaving = stage.aboard(piece) if isinstance(piece, Ride) else [piece]
    if len(leaving) == len(stage.people):
        raise InputError("", "That would leave nobody in the scene.")
    stage.people = [person for person in stage.people if person not in leaving]
    for person in stage.people:
        if any(person.target == gone.name for gone in (piece, *leaving)):
            person.target = ""
    if isinstance(piece, Person):
        return put_out(piece, "leaves the scene")
    stage.rides.remove(piece)
    piece.switch_off()
    for person in leaving:
        person.out = True
    return [step(f"{piece.name} leaves the scene{with_crew(leaving)}.", assumed.LATECOMERS)]


def as_it_stands(stage: Stage) -> Said:
    return {
        "vehicles": tuple(
            said_in(ride.sheet)
            | {
                "driver": ride.driver.name if ride.driver else "",
                "position_m": ride.position,
                "hp": None if ride.hp == ride.full_hp else ride.hp,
                "sp": None if ride.sp == ride.model.sp else ride.sp,
                "side": ride.side,
            }
            for ride in stage.rides
        ),
        "people": tuple(
            said_in(p.sheet)
            | {"aboard": p.ride.name if p.ride else "", "position_m": p.position, "sp": p.sp}
            | {"side": p.side_on_foot, "target": p.target}
            for p in stage.people
        ),
    }


_edit = partial(Action[Stage, RedMove], kind="edit")
ACTIONS: Actions = {
    "add-vehicle": _edit("A vehicle joins", add_vehicle, ("vehicle", "crew")),
    "add-person": _edit("A person joins", add_person, ("person",)),
    "change-vehicle": _edit("Change a vehicle", change_vehicle, ("target", "vehicle")),
    "change-person": _edit("Change a person", change_person, ("target", "person")),
    "remove": _edit("Leave the scene", remove, ("target",), names=everything),
}
