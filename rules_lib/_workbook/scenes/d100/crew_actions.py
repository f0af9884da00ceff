"""What the people aboard can do in a round."""

from rules_lib import d100
from rules_lib._common.phrases import added, count, number, percent
from rules_lib._workbook.scenes.d100.move import COSTS, D100Move
from rules_lib._workbook.scenes.d100.stage import Craft, Person, Stage
from rules_lib._workbook.scenes.play import Action, forbid, pick
from rules_lib.d100.narration.descents import RECOVERY_RULES
from rules_lib.d100.narration.handling import outcome_steps
from rules_lib.d100.narration.terrain_and_crew import manning_step, problem_steps
from rules_lib.d100.operating import handling_in_test
from rules_lib.d100.recovery import keeps_descending
from rules_lib.d100.rounds import Refusal, why_not_change_speed, why_not_operate, why_not_recover
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import Rule, Step, step
from rules_lib.dice.throws import Dice

REFUSALS: dict[Refusal, tuple[str, Rule]] = {
    "uncontrolled": ("{} is Uncontrolled. Regain control first.", written.REGAINING_CONTROL),
    "falling": ("{} has no lift, and is falling.", assumed.RECOVERY_TIMING),
    "changed-speed": ("{} has changed speed this round.", assumed.SCENE_ROUND),
    "in-control": ("{} isn't Uncontrolled.", written.UNCONTROLLED),
    "tried": ("There has been a try this round.", assumed.SCENE_ROUND),
}


def _refuse(craft: Craft, bar: Refusal | None) -> None:
    if bar:
        words, rule = REFUSALS[bar]
        forbid(bar, words.format(craft.name), rule)


def _operated(stage: Stage, move: D100Move) -> tuple[Craft, Person]:
    craft = pick(move.target, stage.crafts, "vehicle")
    forbid(craft.crashed, f"{craft.name} has crashed. The GM can set its band.", written.COLLISIONS)
    forbid(not craft.operator, f"Nobody able is at {craft.name}'s controls.", written.POSITIONS)
    assert craft.operator
    return craft, craft.operator


def _controlled(stage: Stage, move: D100Move) -> tuple[Craft, Person]:
    craft, operator = _operated(stage, move)
    _refuse(craft, why_not_operate(craft.uncontrolled))
    return craft, operator


def _check_passable(stage: Stage, craft: Craft) -> None:
    blocked = stage.blocking(craft)
    forbid(blocked, f"{craft.name} can't get through {blocked}.", written.TRAITS)


def speed_up_or_down(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft, _ = _controlled(stage, move)
    model, before = craft.model, craft.band
    _refuse(craft, why_not_change_speed(craft.descent is not None, craft.changed_speed))
    band = d100.change_speed(before, move.band, model.speed, model.acceleration, stage.rules)
    rule = written.ACCELERATION if move.band >= before else assumed.BRAKING
    forbid(band != move.band, f"From band {before}, it would get to band {band} this round.", rule)
    if band > before:
        _check_passable(stage, craft)
    craft.band, craft.changed_speed = band, True
    stalls = craft.airborne and craft.aircraft == "fixed-wing" and not band
    doubt = " GM: can it stay in the air at a standstill?" if stalls else ""
    moves = "stays in" if band == before else f"goes from band {before} to"
    return [step(f"{craft.name} {moves} {band_label(band)}.{doubt}", rule)]


def _target(stage: Stage, craft: Craft, person: Person, modifier: int) -> tuple[int, list[Step]]:
    stack = d100.stack_conditions(stage.conditions, craft.sheet.traits)
    if not craft.uncontrolled:
        _check_passable(stage, craft)
    terms = [person.target(), *filter(None, [stack.modifier, modifier])]
    target, skill = person.target(stack.modifier + modifier), d100.operating_skill(craft.model.type)
    lead = f"With modifiers, the Target is {added(*terms)} =" if terms[1:] else "The Target is"
    text = f"{person.name} tests {skill}. {lead} {number(target)}."
    steps = [s for problem in stack.problems for s in problem_steps(problem)]
    steps += [manning_step(craft.manning)] if craft.manning.empty else []
    return target, [*steps, step(text, written.VEHICLE_TEST, written.OPERATING_SKILL)]


def _plan(stage: Stage, move: D100Move) -> tuple[Craft, int, int | None, list[Step]]:
    """Return the vehicle, the Target, any Handling and the steps, for a Test or a recovery."""
    recovering = move.action == "regain-control"
    craft, operator = (_operated if recovering else _controlled)(stage, move)
    target, steps = _target(stage, craft, operator, move.modifier)
    if recovering:
        target = d100.recovery_target(target, craft.band, stage.rules)
        text = f"In band {craft.band}, that becomes {number(target)}."
        steps.append(step(text, written.REGAINING_CONTROL, *RECOVERY_RULES))
    handling = handling_in_test(craft.model.handling, move.involves_control)
    return craft, target, handling, steps


def odds_of_test(stage: Stage, move: D100Move) -> str:
    craft, target, handling, _ = _plan(stage, move)
    words = (
        f"Target {number(target)}: {percent(d100.success_chance(target, stage.rules))}, averaging "
        f"{count(d100.mean_hits(target, handling, stage.rules), 'Hit')}."
    )
    if craft.manning.empty:
        words += " GM: it is short of crew. Is there a penalty?"
    if craft.uncontrolled and craft.tries:
        words += " GM: a further try is your gift."
    return words


def _roll(stage: Stage, move: D100Move, dice: Dice) -> tuple[Craft, d100.TestOutcome, list[Step]]:
    craft, target, handling, steps = _plan(stage, move)
    outcome = d100.roll_test(target, handling, dice=dice, rules=stage.rules)
    return craft, outcome, steps + outcome_steps(outcome, stage.rules)


def test(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft, outcome, steps = _roll(stage, move, dice)
    if not outcome.success and move.stake == "control":
        steps += stage.check_control(craft, lost=True)
    return steps


def regain_control(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft, _ = _operated(stage, move)
    _refuse(craft, why_not_recover(craft.uncontrolled, craft.tried_recovery))
    _, outcome, steps = _roll(stage, move, dice)
    craft.tried_recovery, craft.tries = True, craft.tries + 1
    if not outcome.success:
        return [*steps, step(f"{craft.name} stays Uncontrolled.", written.REGAINING_CONTROL)]
    craft.uncontrolled = False
    steps.append(step(f"{craft.name} is under control.", written.REGAINING_CONTROL))
    if craft.descent and keeps_descending(craft.uncontrolled, craft.lift_intact):
        return [*steps, step("With no lift, that doesn't stop the fall.", assumed.RECOVERY_TIMING)]
    craft.descent = None
    return steps


def change_position(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    person = pick(move.target, stage.hands, "person")
    craft = person.craft
    forbid(not person.able, f"{person.name} can't act.", written.POSITIONS)
    forbid(person.position == move.position, f"{person.name} is there already.", written.POSITIONS)
    holder = craft.operator if move.position == "operator" else None
    forbid(holder, f"{holder and holder.name} is using the controls.", written.POSITIONS)
    steps = []
    if move.cost == "test":
        outcome = d100.roll_test(person.target(move.modifier), dice=dice, rules=stage.rules)
        steps = outcome_steps(outcome, stage.rules)
        if not outcome.success:
            return [*steps, step(f"{person.name} doesn't get there.", written.POSITIONS)]
    person.position = move.position
    text = f"{person.name} is now {move.position}. The GM charges {COSTS[move.cost].lower()}."
    return [
        *steps,
        step(text, written.POSITIONS),
        manning_step(craft.manning),
        *stage.check_control(craft),
    ]


def odds_of_moving(stage: Stage, move: D100Move) -> str:
    if move.cost != "test":
        return ""
    target = pick(move.target, stage.hands, "person").target(move.modifier)
    return f"Target {number(target)}: {percent(d100.success_chance(target, stage.rules))}."


def crafts(stage: Stage) -> list[Craft]:
    return stage.crafts


def _flat_out(stage: Stage, target: str) -> dict[str, int]:
    craft = pick(target, stage.crafts, "vehicle")
    top, gain = craft.model.speed, craft.model.acceleration
    return {"band": d100.change_speed(craft.band, top, top, gain, stage.rules)}


def _another_seat(stage: Stage, target: str) -> dict[str, str]:
    person = pick(target, stage.hands, "person")
    spare = "navigator" if person.position == "passenger" else "passenger"
    return {"position": spare if person.craft.operator else "operator"}


ACTIONS: dict[str, Action[Stage, D100Move]] = {
    "change-speed": Action(
        "Change speed", speed_up_or_down, ("target", "band"), names=crafts, suggest=_flat_out
    ),
    "test": Action(
        "Make a Test",
        test,
        ("target", "modifier", "involves_control", "stake"),
        odds_of_test,
        crafts,
    ),
    "change-position": Action(
        "Change position",
        change_position,
        ("target", "position", "cost", "modifier"),
        odds_of_moving,
        lambda stage: stage.hands,
        _another_seat,
    ),
    "regain-control": Action(
        "Regain control", regain_control, ("target", "modifier"), odds_of_test, crafts
    ),
}
