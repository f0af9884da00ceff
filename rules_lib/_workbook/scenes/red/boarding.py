"""Getting in and out, starting, stopping, and hands on the wheel."""

from rules_lib._workbook.scenes.play import Action, forbid, pick
from rules_lib._workbook.scenes.red.driving import flat_out
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.stage import Ride, Stage, gap
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.boarding import in_reach, steers_by_hand
from rules_lib.red.statements import assumed, core, written


def board(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, ride = stage.actor, pick(move.target, stage.rides, "vehicle")
    inside = actor.ride and not (actor.clinging and actor.ride is ride)
    forbid(inside, f"{actor.name} is already aboard a vehicle.", written.BOARDING)
    metres = gap(actor, ride)
    forbid(not in_reach(metres), f"{ride.name} is {metres:,} m away.", assumed.ONE_LINE)
    stage.check_seat(ride)
    stage.spend_action(written.BOARDING)
    actor.ride, actor.clinging = ride, False
    return [step(f"{actor.name} spends the Action to get into {ride.name}.", written.BOARDING)]


def _seat(stage: Stage) -> Ride:
    actor = stage.actor
    forbid(not actor.ride or actor.clinging, f"{actor.name} must get in first.", written.BOARDING)
    assert actor.ride
    forbid(actor.ride.wrecked, "A wreck doesn't run.", written.WRECKS)
    return actor.ride


def _become_driver(stage: Stage, ride: Ride) -> Step:
    actor = stage.actor
    stage.take_wheel(actor, ride)
    text = f"{actor.name} goes to the front of the queue, and now has MOVE {ride.model.move}."
    return step(text, written.RUNNING, assumed.QUEUE_ORDER)


def start(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride = _seat(stage)
    forbid(ride.running, f"{ride.name} is already running.", written.STARTING)
    stage.spend_action(written.STARTING)
    stage.turn.started = True
    started = step(f"{stage.actor.name} spends the Action to start {ride.name}.", written.STARTING)
    return [started, _become_driver(stage, ride)]


def jack_in(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, ride = stage.actor, _seat(stage)
    forbid(not actor.sheet.plugs, f"{actor.name} has no Interface Plugs.", written.STARTING)
    forbid(actor.jacked_in, f"{actor.name} is already jacked in.", written.STARTING)
    if ride.running:
        stage.driven_ride()
        stage.spend_action(assumed.TAKING_OVER)
        steps = [step(f"{actor.name} spends the Action to jack in.", assumed.TAKING_OVER)]
    else:
        steps = start(stage, move, dice)
    actor.jacked_in = True
    return [*steps, step(f"{actor.name} is jacked in, with both hands free.", written.STARTING)]


def take_wheel(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, ride = stage.actor, _seat(stage)
    forbid(not ride.running, f"{ride.name} isn't running. Start it.", written.STARTING)
    forbid(actor.drives, f"{actor.name} is already driving.", assumed.TAKING_OVER)
    stage.spend_action(assumed.TAKING_OVER)
    stage.turn.started = True
    taken = step(f"{actor.name} spends the Action to take the wheel.", assumed.TAKING_OVER)
    return [taken, _become_driver(stage, ride)]


def shut_off(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    ride = stage.driven_ride()
    stage.spend_action(written.STARTING)
    ride.switch_off()
    text = f"{stage.actor.name} spends the Action to shut off {ride.name}."
    return [step(text, written.STARTING)]


def let_go(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, ride = stage.actor, stage.driven_ride()
    if not steers_by_hand(actor.jacked_in):
        return [step(f"{actor.name} is jacked in, and needs no hands.", written.HAND_ON_WHEEL)]
    actor.let_go_of = ride
    text = f"{actor.name} lets go. Control will be lost at the start of their next turn."
    return [step(text, written.HAND_ON_WHEEL)]


def get_out(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, ride = stage.actor, stage.actor.ride
    forbid(not ride, f"{actor.name} isn't in a vehicle.", written.BOARDING)
    forbid(stage.turn.move_over, "Getting out is movement, and none is left.", written.BOARDING)
    assert ride
    text = f"{actor.name} gets out of {ride.name}, which takes no Action."
    steps = [step(text, written.BOARDING), *actor.leave_wheel()]
    actor.side_on_foot = actor.side
    actor.ride, actor.clinging, actor.standing_at = None, False, ride.position
    return steps


def walk(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    actor, metres = stage.actor, abs(move.metres)
    forbid(actor.drives, "A driver uses the vehicle's MOVE, and can't Run.", written.RUNNING)
    forbid(actor.ride, f"{actor.name} must get out first.", written.BOARDING)
    left = stage.metres_left
    forbid(metres > left, f"Only {left} m of movement is left.", core.MOVE)
    actor.standing_at += move.metres
    stage.turn.walked += metres
    way = "back" if move.metres < 0 else "forward"
    return [step(f"{actor.name} goes {metres} m {way}.", core.MOVE)]


ACTIONS: Actions = {
    "board": Action("Get in", board, ("target",), names=lambda stage: stage.rides),
    "start": Action("Start", start),
    "jack-in": Action("Jack in", jack_in),
    "take-wheel": Action("Take the wheel", take_wheel, rare=True),
    "shut-off": Action("Shut off", shut_off, rare=True),
    "let-go": Action("Let go", let_go, rare=True),
    "get-out": Action("Get out", get_out, rare=True),
    "walk": Action("Go on foot", walk, ("metres",), suggest=flat_out),
}
