"""The Initiative Queue."""

from collections.abc import Sequence
from typing import NamedTuple

from rules_lib.basics.dice import Dice, MissingRoll
from rules_lib.basics.phrases import added, listing, number
from rules_lib.basics.rule import Step, step
from rules_lib.red import assumed, core, written
from rules_lib.red.checks import roll_check_die
from rules_lib.red.rules import Rules

MOST_PEOPLE = 20


class Entrant(NamedTuple):
    name: str
    ref: int
    driving: bool


class UnbrokenTie(MissingRoll):
    """The typed dice ran out at a tie. `steps` is the roll as far as that."""

    steps: list[Step]


def _rank(person: Entrant, rolled: int) -> tuple[bool, int]:
    """Whoever has the higher rank acts first."""
    return person.driving, person.ref + rolled


def _roll_order(
    people: Sequence[Entrant], among: list[int], steps: list[Step], rules: Rules, dice: Dice
) -> list[int]:
    again, ranks = bool(steps), {}
    for index in among:
        person = people[index]
        purpose = f"{person.name}'s Initiative" + (", again after a tie" if again else "")
        die = roll_check_die(purpose, rules, dice)
        ranks[index] = _rank(person, die.total)
        text = f"{person.name} rolls {added(person.ref, *die.terms)} = {number(ranks[index][1])}"
        if person.driving and not again:
            front = f"{text}, but has an engine running, and goes to the front."
            steps.append(step(front, core.INITIATIVE, written.RUNNING))
        else:
            steps.append(step(f"{text}.", core.INITIATIVE))
    order = []
    for rank in sorted(set(ranks.values()), reverse=True):
        level = [index for index in among if ranks[index] == rank]
        if level[1:]:
            tie = f"{listing(people[index].name for index in level)} tie"
            if rules.initiative_ties == "listed":
                steps.append(step(f"{tie}, and go in the order listed.", core.INITIATIVE_TIES))
            else:
                steps.append(step(f"{tie}, and roll again.", core.INITIATIVE_TIES))
                level = _roll_order(people, level, steps, rules, dice)
        order += level
    return order


def roll_queue(people: Sequence[Entrant], rules: Rules, dice: Dice) -> tuple[list[int], list[Step]]:
    """Everyone's index in the order that they act, and the steps."""
    steps: list[Step] = []
    try:
        queue = _roll_order(people, list(range(len(people))), steps, rules, dice)
    except MissingRoll as missing:
        if len(steps) <= len(people):
            raise
        tie = UnbrokenTie(missing.field, missing.problem)
        tie.steps = steps
        raise tie from None
    order = listing((people[i].name for i in queue), "then")
    return queue, [*steps, step(f"The queue is {order}.", core.INITIATIVE, assumed.QUEUE_ORDER)]
