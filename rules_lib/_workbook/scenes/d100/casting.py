"""Putting people and vehicles into a d100 scene, changing them, and taking them away."""

from fractions import Fraction
from functools import partial

from rules_lib._common.phrases import listing
from rules_lib._workbook.answers.case import Said, said_in
from rules_lib._workbook.scenes.cast import check_free, check_room, revised, seated_in
from rules_lib._workbook.scenes.d100.gm_actions import set_band, set_height
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.scenes.d100.sheets import MOST_HANDS, CrewMember, SceneCraft, Weather
from rules_lib._workbook.scenes.d100.stage import Craft, Hand, Stage
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, Action, pick
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError, within


def _everyone(stage: Stage, but: object = None) -> list[Craft | Hand]:
    pieces: list[Craft | Hand] = [*stage.crafts, *stage.hands]
    return [piece for piece in pieces if piece is not but]


def enter_craft(stage: Stage, sheet: SceneCraft) -> Craft:
    check_free(sheet.name, _everyone(stage))
    at, height = Fraction(sheet.position_m), Fraction(sheet.altitude_m)
    stage.crafts.append(Craft(sheet, sheet.design, sheet.current, at, at, height))
    return stage.crafts[-1]


def _seat(hand: Hand, craft: Craft) -> None:
    if hand.position == "operator" and hand.able and craft.operator not in (None, hand):
        raise InputError("position", f"{craft.name} has an operator already.")
    if hand not in craft.hands:
        craft.hands.append(hand)
    hand.craft = craft


def enter_hand(stage: Stage, sheet: CrewMember) -> Hand:
    check_free(sheet.name, _everyone(stage))
    craft = pick(sheet.aboard, stage.crafts, "vehicle", "aboard")
    arrival = 1 + max((other.arrival for other in stage.hands), default=0)
    _seat(hand := Hand(sheet, sheet.position, craft, arrival), craft)
    return hand


def add_vehicle(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    check_room(stage.crafts, MOST_ON_STAGE, "vehicles")
    with within("vehicle"):
        craft = enter_craft(stage, SceneCraft.read(move.vehicle or {}))
    craft.awaits_crew = True
    for index, sheet in enumerate(move.crew):
        check_room(stage.hands, MOST_HANDS, "people")
        with within(f"crew.{index}"):
            enter_hand(stage, seated_in(craft.name, sheet))
    crew = f", with {listing(sheet.name for sheet in move.crew)}" if move.crew else ""
    return [step(f"{craft.name} ({craft.model.name}) joins the scene{crew}.", assumed.GAP_RANGE)]


def add_person(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    check_room(stage.hands, MOST_HANDS, "people")
    with within("person"):
        hand = enter_hand(stage, CrewMember.read(move.person or {}))
    text = f"{hand.name} joins the scene, as {hand.position} in {hand.craft.name}."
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
    hand, changes = pick(move.target, stage.hands, "person"), move.person or {}
    was, old = hand.name, hand.craft
    with within("person"):
        hand.sheet, words = revised(hand.sheet, changes)
        check_free(hand.name, _everyone(stage, but=hand))
        new = pick(changes.get("aboard", old.name), stage.crafts, "vehicle", "aboard")
        if changes.keys() & {"aboard", "position"}:
            old.hands.remove(hand)
            hand.position = changes.get("position", hand.position)
            _seat(hand, new)
    return [Step(f"The GM changes {was}. {words}.", ()), *stage.check_control(old)]


def remove(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    piece = pick(move.target, _everyone(stage), "vehicle or person")
    if isinstance(piece, Hand):
        piece.craft.hands.remove(piece)
        left = step(f"{piece.name} leaves the scene.", written.POSITIONS)
        return [left, *stage.check_control(piece.craft)]
    if stage.crafts == [piece]:
        raise InputError("", "That would leave no vehicle in the scene.")
    stage.crafts.remove(piece)
    crew = f", with {listing(hand.name for hand in piece.hands)}" if piece.hands else ""
    return [step(f"{piece.name} leaves the scene{crew}.", assumed.GAP_RANGE)]


def set_weather(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    with within("weather"):
        now = Weather.read({"conditions": stage.conditions, "wind": stage.wind})
        weather, words = revised(now, move.weather)
    stage.conditions, stage.wind = list(weather.conditions), weather.wind
    return [step(f"The GM changes the scene. {words}.", written.CONDITIONS)]


def as_it_stands(stage: Stage) -> Said:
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
            said_in(hand.sheet) | {"aboard": hand.craft.name, "position": hand.position}
            for hand in sorted(stage.hands, key=lambda hand: hand.arrival)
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
