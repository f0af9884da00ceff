"""What the GM can do to a d100 scene."""

from fractions import Fraction
from functools import partial

from rules_lib._common.names import fold
from rules_lib._common.phrases import signed
from rules_lib._workbook.scenes.d100.crew_actions import crafts
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.scenes.d100.stage import Person, Stage
from rules_lib._workbook.scenes.play import Action, describe_gap, forbid, pick
from rules_lib.d100 import Condition
from rules_lib.d100.recovery import keeps_descending
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.d100.uncontrolled import bands_toward
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError


def lose_operator(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft = pick(move.target, stage.crafts, "vehicle")
    forbid(not craft.operator, f"{craft.name} has no operator to lose.", written.UNCONTROLLED)
    assert craft.operator
    return _disable(stage, craft.operator)


def _disable(stage: Stage, person: Person) -> list[Step]:
    person.able = False
    out = step(f"{person.name} can no longer act.", written.UNCONTROLLED)
    return [out, *stage.check_control(person.craft)]


def take_out(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    person = pick(move.target, stage.hands, "person")
    forbid(not person.able, f"{person.name} is out already.", written.UNCONTROLLED)
    return _disable(stage, person)


def revive(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    person = pick(move.target, stage.hands, "person")
    forbid(person.able, f"{person.name} can act already.", written.UNCONTROLLED)
    if person.position == "operator" and person.craft.operator:
        person.position = "passenger"
    person.able = True
    return [step(f"{person.name} can act again, as {person.position}.", written.POSITIONS)]


def lose_lift(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft = pick(move.target, stage.crafts, "vehicle")
    forbid(not craft.airborne, f"{craft.name} isn't in the air.", written.DESCENT_TARGET)
    forbid(not craft.lift_intact, f"{craft.name} has no lift left.", written.DESCENT_TARGET)
    craft.lift_intact = False
    lost = step(f"{craft.name} loses its wings, rotor or envelope.", assumed.SCENE_ROUND)
    return [lost, *(stage.check_control(craft, lost=True) or [stage.begin_descent(craft)])]


def set_condition(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    condition = Condition.read(
        {"name": move.name, "problem": move.problem, "modifier": move.modifier}
    )
    others = [other for other in stage.conditions if fold(other.name) != fold(move.name)]
    stage.conditions = [*others, condition]
    text = f"The GM sets {move.name}: {signed(move.modifier)} for {move.problem}."
    return [step(text, written.CONDITIONS)]


def clear_condition(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    condition = pick(move.target, stage.conditions, "condition")
    stage.conditions.remove(condition)
    return [step(f"{condition.name} no longer applies.", written.CONDITIONS)]


def set_gap(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    moved = pick(move.target, stage.crafts, "vehicle")
    mark = pick(move.other, stage.crafts, "vehicle", "other")
    text = describe_gap(moved, mark, move.metres)
    mark.least_m = mark.most_m = (mark.least_m + mark.most_m) / 2
    moved.least_m = moved.most_m = mark.least_m + move.metres
    return [step(text, assumed.GAP_RANGE)]


def set_band(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft = pick(move.target, stage.crafts, "vehicle")
    craft.band, craft.crashed = move.band, False
    if (descent := craft.descent) and not descent.is_fall:
        bands = bands_toward(craft.band, descent.target, stage.rules)
        craft.descent, craft.rounds_descending = descent._replace(bands=bands), 0
    if not (craft.band or craft.airborne):
        craft.stop()
    text = f"The GM puts {craft.name} in {band_label(craft.band)}."
    return [step(text, written.SPEED_BANDS), *stage.check_control(craft)]


def set_height(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft = pick(move.target, stage.crafts, "vehicle")
    forbid(not craft.aircraft, f"{craft.name} isn't an aircraft.", assumed.HEIGHT)
    if move.metres < 0:
        raise InputError("metres", "is below the ground. Give 0 or more.")
    craft.height, craft.crashed = Fraction(move.metres), False
    steps = [step(f"The GM puts {craft.name} at a height of {move.metres:,} m.", assumed.HEIGHT)]
    descends = keeps_descending(craft.uncontrolled, craft.lift_intact)
    if craft.descent and not craft.airborne:
        stage.grounded.append(craft)
    elif craft.airborne and not craft.descent and descends:
        steps.append(stage.begin_descent(craft))
    return steps + stage.check_control(craft)


_gm = partial(Action[Stage, D100Move], kind="gm")
ACTIONS: dict[str, Action[Stage, D100Move]] = {
    "lose-operator": _gm("Lose operator", lose_operator, ("target",), names=crafts),
    "take-out": _gm("Take out", take_out, ("target",), names=lambda stage: stage.hands),
    "revive": _gm("Revive", revive, ("target",), names=lambda stage: stage.hands),
    "lose-lift": _gm("Lose lift", lose_lift, ("target",), names=crafts),
    "set-condition": _gm(
        "Add condition",
        set_condition,
        ("name", "problem", "modifier"),
        suggest=lambda *_: {"name": "Smoke", "problem": "visibility", "modifier": -20},
    ),
    "clear-condition": _gm(
        "End condition", clear_condition, ("target",), names=lambda stage: stage.conditions
    ),
    "set-gap": _gm("Set a gap", set_gap, ("target", "other", "metres"), names=crafts),
    "set-band": _gm("Set band", set_band, ("target", "band"), names=crafts),
    "set-height": _gm(
        "Set height",
        set_height,
        ("target", "metres"),
        names=crafts,
        suggest=lambda *_: {"metres": 100},
    ),
}
