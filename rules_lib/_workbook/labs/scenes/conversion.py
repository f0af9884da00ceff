"""Converting a cast between a RED scene and a simulated pursuit."""

from collections.abc import Sequence

from rules_lib._common.names import fold
from rules_lib._workbook.answers.case import Case, Said
from rules_lib._workbook.scenes.cast import LISTS, followed, marked
from rules_lib._workbook.scenes.newcomers import has_room
from rules_lib._workbook.scenes.play import play
from rules_lib._workbook.scenes.recasting import EditedCast
from rules_lib._workbook.scenes.red import ACTIONS
from rules_lib._workbook.table import Rules, Table
from rules_lib._workbook.topics.at_the_table.red_encounter import RedEncounter
from rules_lib._workbook.topics.at_the_table.red_scene import RedScene


def as_scene(said: Said, table: Table) -> Case:
    return Case(RedScene, {name: said[name] for name in RedScene.fields()}, table)


def as_pursuit(said: Said, table: Table) -> Case:
    """The cast as a pursuit. Bystanders hold their fire, or the pursuit would refuse them."""

    def standing_by(person: Said) -> Said:
        on_a_side = person["aboard"].strip() or person.get("side", "none") != "none"
        return person if on_a_side or said["steps"] else person | {"aims_at": "nothing"}

    people = tuple(map(standing_by, said["people"]))
    return Case(RedEncounter, RedEncounter.defaults() | said | {"people": people}, table)


def _rear(vehicles: Sequence[Said]) -> int:
    return int(min((vehicle["position_m"] for vehicle in vehicles), default=0))


def _within_the_seats(said: Said) -> Said:
    """Put anyone who doesn't fit in their vehicle on foot beside it.

    That happens when someone took a seat that another person left in play.
    """
    vehicles = {fold(vehicle["name"]): vehicle for vehicle in said["vehicles"]}
    drivers = {fold(vehicle["driver"]) for vehicle in said["vehicles"]}
    people = list(said["people"])
    for index, person in reversed([*enumerate(people)]):
        vehicle, others = vehicles.get(fold(person["aboard"])), people[:index] + people[index + 1 :]
        if vehicle and fold(person["name"]) not in drivers and not has_room(vehicle, (*others,)):
            people[index] = (
                person | {"aboard": ""} | {n: vehicle[n] for n in ("position_m", "side")}
            )
    return said | {"people": tuple(people)}


def without_play(case: Case) -> tuple[Said, Rules]:
    """The set-up and the rules of a pursuit under way, with every edit that was made in play."""
    scene = as_scene(case.said, case.table).asked()
    assert isinstance(scene, RedScene)
    stage, recast = scene.set_stage(case.table.rules)[0], EditedCast(case.said)
    stood = scene.as_it_stands(stage)
    for move, _ in play(stage, ACTIONS, scene.steps, None):
        # A place that was typed in play keeps its distance from the last vehicle.
        gone = _rear(stood["vehicles"]) - _rear(_still_here(recast, stood)["vehicles"])
        edit, stood = scene.said_by(move), scene.as_it_stands(stage)
        for noun in LISTS.values():
            if "position_m" in (edit[noun] or ()):
                edit[noun] = edit[noun] | {"position_m": edit[noun]["position_m"] - gone}
        recast.edit(edit)
    cast = followed(marked(recast.rows), marked(_still_here(recast, stood)))
    if cast != marked({key: case.said[key] for key in LISTS}):
        # Otherwise a newcomer who is in front would become the quarry.
        sides = zip(cast["vehicles"], stage.rides, strict=True)
        cast["vehicles"] = tuple(row | {"side": ride.side} for row, ride in sides)
    assert isinstance(stage.rules, Rules)
    return case.said | _within_the_seats(cast) | {"steps": ()}, stage.rules


def _still_here(recast: EditedCast, standing: Said) -> Said:
    return {key: [recast.named(row["name"]) for row in standing[key]] for key in LISTS}
