"""Initiative, and the beginning and end of a turn."""

from functools import lru_cache

from rules_lib import red
from rules_lib._common.phrases import listing
from rules_lib._workbook.scenes.play import Action
from rules_lib._workbook.scenes.red.move import Actions, RedMove
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.boarding import steers_by_hand
from rules_lib.red.initiative import Rolled, Tie, place_has_passed, rank_of, roll_rank
from rules_lib.red.narration.initiative import initiative_steps, queue_and_rolls
from rules_lib.red.statements import assumed, core, written


@lru_cache(maxsize=1024)
def _announced(name: str, begins_in_round: int = 0) -> Step:
    begins = f"Round {begins_in_round}: it is {name}'s turn."
    return step(begins if begins_in_round else f"{name}'s turn ends.", core.INITIATIVE)


def _begin_turn(stage: Stage) -> list[Step]:
    """Begin the next turn. Someone who is out is skipped, unless a vehicle they let go of skids."""
    while True:
        if len(stage.done) == len(stage.queue):
            stage.done, stage.round = set(), stage.round + 1
            for each in stage.rides:
                each.metres = 0
        for actor in stage.queue:
            if actor not in stage.done:
                break
        stage.actor, stage.turn = actor, red.Turn()
        turn = _announced(actor.name, stage.round)
        ride, actor.let_go_of = actor.let_go_of, None
        if (
            ride
            and ride.running
            and ride.driver in (None, actor)
            and steers_by_hand(actor.jacked_in)
        ):
            let_go = step(f"{actor.name} let go of the wheel last turn.", written.HAND_ON_WHEEL)
            return [turn, let_go, stage.lose_control(ride)]
        if not actor.out or all(person.out for person in stage.people):
            return [turn]
        stage.done.add(actor)


def _entrant(person: Person) -> red.Entrant:
    return red.Entrant(person.name, person.sheet.ref, person.drives is not None)


def _join_queue(stage: Stage, person: Person, dice: Dice) -> list[Step]:
    rolled: list[Rolled | Tie] = []
    rank = roll_rank(_entrant(person), False, dice, stage.rules, rolled.append)
    turn_begun = [other in stage.done or other is stage.actor for other in stage.queue]
    passed = place_has_passed(stage.join_queue(person, rank), turn_begun)
    if passed:
        stage.done.add(person)
    text = f"{person.name} joins the queue, and acts {'next' if passed else 'this'} round."
    rivals = [assumed.QUEUE_ORDER] if person.drives else []
    return [*initiative_steps(rolled, stage.rules), step(text, assumed.LATECOMERS, *rivals)]


def roll_initiative(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    if stage.queue:
        return [told for person in stage.waiting for told in _join_queue(stage, person, dice)]
    (order, steps), rolls = queue_and_rolls([*map(_entrant, stage.people)], dice, stage.rules)
    for person, rolled in zip(stage.people, rolls, strict=True):
        person.rank = rank_of(rolled.person, rolled.die.total)
    stage.queue, stage.round = [stage.people[index] for index in order], 1
    return steps + _begin_turn(stage)


def end_turn(stage: Stage, move: RedMove, dice: Dice) -> list[Step]:
    stage.require_check_made()
    actor, ride = stage.actor, stage.actor.drives
    steps = [_announced(actor.name)]
    if ride and ride.moving and not (ride.metres or stage.turn.move_over):
        ride.moving = False
        steps.append(step(f"{ride.name} didn't move, so it is standing still.", assumed.ONE_LINE))
    stage.done.add(actor)
    return steps + _begin_turn(stage)


def on_the_line(stage: Stage) -> list[Person | Ride]:
    """Return everything with a position of its own: the vehicles, and the people on foot."""
    return [*stage.rides, *(person for person in stage.people if not person.ride)]


def everything(stage: Stage) -> list[Person | Ride]:
    return [*stage.rides, *stage.people]


def _who_rolls(stage: Stage, move: RedMove) -> str:
    return f"REF + d10 for {listing(person.name for person in stage.waiting)}, in that order."


ACTIONS: Actions = {
    "roll-initiative": Action("Roll Initiative", roll_initiative, odds=_who_rolls),
    "end-turn": Action("End turn", end_turn),
}
