"""Driving and maneuvers in a scene."""

from rules_lib import red
from rules_lib._common.phrases import percent
from rules_lib._workbook.scenes.play import Action, forbid
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.stage import Ride, Stage
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.driving import check_maneuver, loses_control
from rules_lib.red.narration.checks import check_step
from rules_lib.red.statements import assumed, core, written


def _check_due(stage: Stage) -> bool:
    return not stage.turn.checked and stage.must_check


def ready_to_drive(stage: Stage, metres: int) -> Ride:
    ride = stage.driven_ride()
    sheet = stage.actor.sheet
    too_soon = stage.turn.started and not red.drives_as_it_starts(
        sheet.ref, sheet.skill, stage.rules
    )
    forbid(too_soon, f"{ride.name} can't drive off until next turn.", assumed.DRIVE_ON_START)
    forbid(stage.turn.move_over, "This turn's movement is over.", core.MOVE)
    left = stage.metres_left
    forbid(abs(metres) > left, f"That is {abs(metres):,} m, and only {left} m is left.", core.MOVE)
    return ride


def keep_control(stage: Stage, ride: Ride, dice: Dice) -> list[Step]:
    """Roll the driving check if it is still due this turn. A failure leaves a prompt for the GM."""
    if not _check_due(stage):
        return []
    stage.note_action(stage.turn.make_check(), written.ORDINARY_DRIVING)
    check = red.roll_driving(stage.actor.as_driver, dice=dice, rules=stage.rules)
    assert check is not None
    spent = f"{stage.actor.name} spends the Action on driving"
    rolled = check_step(check, spent, written.ORDINARY_DRIVING)
    return [rolled, stage.lose_control(ride)] if loses_control(check) else [rolled]


def control_odds(stage: Stage, move: RedMove) -> str:
    if not _check_due(stage):
        return ""
    p = red.control_chance(stage.actor.as_driver, rules=stage.rules)
    return f"The driving check takes the Action, and passes {percent(p)} of the time."


def advance(ride: Ride, metres: int) -> Step:
    ride.position += metres
    ride.metres += abs(metres)
    ride.moving = ride.moving or metres != 0
    way = "back" if metres < 0 else "forward"
    return step(f"{ride.name} goes {abs(metres):,} m {way}.", written.RUNNING, core.MOVE)


def drive(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride = ready_to_drive(stage, move.metres)
    steps = keep_control(stage, ride, dice)
    if stage.prompt:
        return steps
    return [*steps, advance(ride, move.metres)]


def maneuver(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride, chosen = stage.driven_ride(), red.MANEUVERS[move.maneuver]
    check_maneuver(move.maneuver, ride.model, "maneuver")
    moved = not stage.turn.has_whole_move(ride.metres)
    forbid(moved, "A maneuver needs the whole Move Action.", written.MANEUVERS)
    ready_to_drive(stage, move.metres)
    stage.note_action(stage.turn.maneuver(ride.metres), written.MANEUVERS)
    driver, purpose = stage.actor.as_driver, f"the {move.maneuver}"
    check = red.roll_driving(driver, move.maneuver, dice=dice, purpose=purpose, rules=stage.rules)
    assert check is not None
    rolled = check_step(check, f"{stage.actor.name}'s {chosen.label.lower()}", written.MANEUVERS)
    if loses_control(check):
        return [rolled, stage.lose_control(ride)]
    went = advance(ride, move.metres)
    ride.moving = not chosen.ends_still
    return [rolled, went]


def maneuver_odds(stage: Stage, move: RedMove) -> str:
    driver, dv = stage.actor.as_driver, red.maneuver_dv(move.maneuver, stage.rules)
    p = red.control_chance(driver, move.maneuver, stage.rules)
    return f"{driver.base} + d10 against DV {dv}: {percent(p)}. It takes the Action and the Move."


def gm_steer(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    assert stage.prompt and stage.prompt.ride
    ride, stage.prompt = stage.prompt.ride, None
    went = advance(ride, move.metres)
    # With nobody left to drive it, its next move is the GM's to set.
    ride.moving = bool(move.metres and ride.driver)
    return [step(f"{went.text} It hits nothing.", written.LOSING_CONTROL)]


def flat_out(stage: Stage, target: str) -> dict[str, int]:
    forbid(not (stage.metres_left or stage.owes_check), "No movement is left.", core.MOVE)
    return {"metres": stage.metres_left}


ACTIONS: Actions = {
    "drive": Action("Drive", drive, ("metres",), control_odds, suggest=flat_out),
    "maneuver": Action(
        "Maneuver", maneuver, ("maneuver", "metres"), maneuver_odds, suggest=flat_out
    ),
    "gm-steer": Action("It hits nothing", gm_steer, ("metres",), suggest=lambda *_: {"metres": 10}),
}
