"""Putting people and vehicles into a d100 scene, changing them, and taking them away."""

from fractions import Fraction
from functools import partial

from rules_lib._workbook.answers.case import Said, said_in
from rules_lib._workbook.scenes.cast import check_free, check_room, revised, seated_in
from rules_lib._workbook.scenes.d100.gm_actions import set_band, set_height
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.scenes.d100.sheets import MOST_PEOPLE, CrewMember, SceneCraft, Weather
from rules_lib._workbook.scenes.d100.stage import Craft, Person, Stage
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, Action, pick, with_crew
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError, within


def _everyone(stage: Stage, but: object = None) -> list[Craft | Person]:
    pieces: list[Craft | Person] = [*stage.crafts, *stage.hands]
    return [piece for piece in pieces if piece is not but]


def enter_craft(stage: Stage, sheet: SceneCraft) -> Craft:
    check_free(sheet.name, _everyone(stage))
    at, height = Fraction(sheet.position_m), Fraction(sheet.altitude_m)
    stage.crafts.append(Craft(sheet, sheet.design, sheet.current, at, at, height))
    return stage.crafts[-1]


def _seat(person: Person, craft: Craft) -> None:
    if person.position == "operator" and person.able and craft.operator not in (None, person):
        raise InputError("position", f"{craft.name} has an operator already.")
    if person not in craft.hands:
        craft.hands.append(person)
    person.craft = craft


def enter_person(stage: Stage, sheet: CrewMember) -> Person:
    check_free(sheet.name, _everyone(stage))
    craft = pick(sheet.aboard, stage.crafts, "vehicle", "aboard")
    arrival = 1 + max((other.arrival for other in stage.hands), default=0)
    _seat(person := Person(sheet, sheet.position, craft, arrival), craft)
    return person


def add_vehicle(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    check_room(stage.crafts, MOST_ON_STAGE, "vehicles")
    with within("vehicle"):
        craft = enter_craft(stage, SceneCraft.read(move.vehicle or {}))
    craft.awaits_crew = True
    for index, sheet in enumerate(move.crew):
        check_room(stage.hands, MOST_PEOPLE, "people")
        with within(f"crew.{index}"):
            enter_person(stage, seated_in(craft.name, sheet))
    crew = with_crew(move.crew)
    return [step(f"{craft.name} ({craft.model.name}) joins the scene{crew}.", assumed.GAP_RANGE)]


def add_person(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    check_room(stage.hands, MOST_PEOPLE, "people")
    with within("person"):
        person = enter_person(stage, CrewMember.read(move.person or {}))
    text = f"{person.name} joins the scene, as {person.position} in {person.craft.name}."
    return [step(text, written.POSITIONS)]


def change_vehicle(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft, changes = pick(move.target, stage.crafts, "vehicle"), move.vehicle or {}
    was = craft.name
    with within("vehicle"):
        craft.sheet, words = revised(craft.sheet, changes)
        check_free(craft.name, _everyone(stage, but=craft))
        craft.aircraft = craft.sheet.design
    steps = [Step(f"The GM changes {was}. {words}.", ())]
    if "position_m" in changes:
        craft.least_m = craft.most_m = Fraction(craft.sheet.position_m)
    given = {"target": craft.name, "band": craft.sheet.current, "metres": craft.sheet.altitude_m}
    if not craft.aircraft:
        craft.height, craft.descent = Fraction(0), None
    elif "altitude_m" in changes:
        steps += set_height(stage, move.model_copy(update=given), dice)[1:]
    if "current" in changes:
        steps += set_band(stage, move.model_copy(update=given), dice)[1:]
    return steps


def change_person(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    person, changes = pick(move.target, stage.hands, "person"), move.person or {}
    was, old = person.name, person.craft
    with within("person"):
        person.sheet, words = revised(person.sheet, changes)
        check_free(person.name, _everyone(stage, but=person))
        new = pick(changes.get("aboard", old.name), stage.crafts, "vehicle", "aboard")
        if changes.keys() & {"aboard", "position"}:
            old.hands.remove(person)
            person.position = changes.get("position", person.position)
            _seat(person, new)
    return [Step(f"The GM changes {was}. {words}.", ()), *stage.check_control(old)]


def remove(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    piece = pick(move.target, _everyone(stage), "vehicle or person")
    if isinstance(piece, Person):
        piece.craft.hands.remove(piece)
        left = step(f"{piece.name} leaves the scene.", written.POSITIONS)
        return [left, *stage.check_control(piece.craft)]
    if stage.crafts == [piece]:
        raise InputError("", "That would leave no vehicle in the scene.")
    stage.crafts.remove(piece)
    return [step(f"{piece.name} leaves the scene{with_crew(piece.hands)}.", assumed.GAP_RANGE)]


def set_weather(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    with within("weather"):
        now = Weather.read({"conditions": stage.conditions, "wind": stage.wind})
        weather, words = revised(now, move.weather)
    stage.conditions, stage.wind = list(weather.conditions), weather.wind
    return [step(f"The GM changes the scene. {words}.", written.CONDITIONS)]


def as_it_stands(stage: Stage) -> Said:
    """Return the set-up that would begin a new scene from this state of play."""
    return {
        "vehicles": tuple(
            said_in(craft.sheet)
            | {
                "current": craft.band,
                "position_m": round((craft.least_m + craft.most_m) / 2),
                "altitude_m": round(craft.height),
            }
            for craft in stage.crafts
        ),
        "people": tuple(
            said_in(person.sheet) | {"aboard": person.craft.name, "position": person.position}
            for person in sorted(stage.hands, key=lambda person: person.arrival)
        ),
        "conditions": tuple(stage.conditions),
        "wind": stage.wind,
    }


_edit = partial(Action[Stage, D100Move], kind="edit")
ACTIONS: dict[str, Action[Stage, D100Move]] = {
    "add-vehicle": _edit("A vehicle joins", add_vehicle, ("vehicle", "crew")),
    "add-person": _edit("A person joins", add_person, ("person",)),
    "change-vehicle": _edit("Change a vehicle", change_vehicle, ("target", "vehicle")),
    "change-person": _edit("Change a person", change_person, ("target", "person")),
    "remove": _edit("Leave the scene", remove, ("target",), names=_everyone),
    "set-weather": _edit("Change conditions or wind", set_weather, ("weather",)),
}
