"""Initiative, the end of a turn, and the GM's own steps."""

from rules_lib import red
from rules_lib.basics.dice import Dice
from rules_lib.basics.phrases import number
from rules_lib.basics.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, core, written
from rules_lib.red.boarding import steers_by_hand
from rules_lib.workbook.scenes.play import Action, pick
from rules_lib.workbook.scenes.red.move import Actions, RedMove
from rules_lib.workbook.scenes.red.stage import Person, Ride, Stage, Turn


def _begin_turn(stage: Stage) -> list[Step]:
    if len(stage.done) == len(stage.queue):
        stage.done, stage.round = [], stage.round + 1
        for each in stage.rides:
            each.metres = 0
    actor = next(person for person in stage.queue if person not in stage.done)
    stage.actor_index, stage.turn = stage.people.index(actor), Turn()
    steps = [step(f"Round {stage.round}: it is {actor.name}'s turn.", core.INITIATIVE)]
    ride, actor.let_go_of = actor.let_go_of, None
    if ride and ride.running and ride.driver in (None, actor) and steers_by_hand(actor.jacked_in):
        steps.append(step(f"{actor.name} let go of the wheel last turn.", written.HAND_ON_WHEEL))
        steps.append(stage.lose_control(ride))
    return steps


def roll_initiative(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    entrants = [red.Entrant(p.name, p.ref, p.drives is not None) for p in stage.people]
    order, steps = red.roll_queue(entrants, dice=dice, rules=stage.rules)
    stage.queue, stage.round = [stage.people[index] for index in order], 1
    return steps + _begin_turn(stage)


def end_turn(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    stage.check_no_debt()
    actor, ride = stage.actor, stage.actor.drives
    steps = [step(f"{actor.name}'s turn ends.", core.INITIATIVE)]
    if ride and ride.moving and not (ride.metres or stage.turn.move_over):
        ride.moving = False
        steps.append(step(f"{ride.name} didn't move, so it is standing still.", assumed.ONE_LINE))
    stage.done.append(actor)
    return steps + _begin_turn(stage)


def on_the_line(stage: Stage) -> list[Person | Ride]:
    return [*stage.rides, *(person for person in stage.people if not person.ride)]


def everything(stage: Stage) -> list[Person | Ride]:
    return [*stage.rides, *stage.people]


def set_gap(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    moved = pick(move.target, on_the_line(stage), "vehicle or pedestrian")
    mark = pick(move.other, on_the_line(stage), "vehicle or pedestrian", "other")
    if moved is mark:
        raise InputError("other", "is the same as the target. A gap needs two ends.")
    if isinstance(moved, Ride):
        moved.position = mark.position + move.metres
    else:
        moved.standing_at = mark.position + move.metres
    side = "behind" if move.metres < 0 else "ahead of"
    text = f"The GM puts {moved.name} {abs(move.metres):,} m {side} {mark.name}."
    return [step(text, assumed.ONE_LINE)]


def set_hp(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    target = pick(move.target, everything(stage), "vehicle or person")
    if isinstance(target, Ride):
        target.set_hp(move.hp)
    else:
        target.hp = move.hp
    rule = written.WRECKS if isinstance(target, Ride) else core.WOUNDS
    return [step(f"The GM sets {target.name} to {number(target.hp)} HP.", rule)]


ACTIONS: Actions = {
    "roll-initiative": Action(
        "Roll Initiative",
        roll_initiative,
        odds=lambda *_: "Everyone rolls REF + d10, in the set-up's order.",
    ),
    "end-turn": Action("End turn", end_turn),
    "set-gap": Action("GM: set a gap", set_gap, ("target", "other", "metres"), names=on_the_line),
    "set-hp": Action(
        "GM: set HP", set_hp, ("target", "hp"), names=everything, suggest=lambda *_: {"hp": 20}
    ),
}
