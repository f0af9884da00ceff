"""Rolling Initiative, in words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rules_lib._common.phrases import added, listing, number
from rules_lib.dice.rule import Step, step
from rules_lib.dice.typed import MissingRoll, Rolls, as_dice
from rules_lib.red.initiative import (
    Entrant,
    Rolled,
    Tie,
    check_people,
    rank_of,
    rerolls_ties,
    roll_order,
)
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.statements import assumed, core, written


class Queue(NamedTuple):
    order: list[int]
    """Everyone's index in the list of people, in the order that they act."""
    steps: list[Step]

    def __repr__(self) -> str:
        return "\n".join(each.text for each in self.steps)


class UnbrokenTie(MissingRoll):
    """The typed dice ran out at a tie, which nobody can foresee. `steps` is the roll so far."""

    def __init__(self, missing: MissingRoll, steps: list[Step]) -> None:
        super().__init__(missing.field, missing.problem)
        self.throw, self.wanted, self.steps = missing.throw, missing.wanted, steps


def roll_queue(people: Sequence[Entrant], *, dice: Rolls, rules: Rules = DEFAULT) -> Queue:
    """The `people` each roll REF + d10, and those who tie roll again (core: `initiative_ties`).

    Drivers go to the front (R3, written), in the order of their rolls (assumed). `dice` and `rules`
    are as in `roll_check`.

    >>> roll_queue([Entrant("Ana", 8), Entrant("Bo", 4, driving=True)], dice=[7, 2])
    Ana rolls 8 + 7 = 15.
    Bo rolls 4 + 2 = 6, but has an engine running, and goes to the front.
    The queue is Bo then Ana.
    """
    return queue_and_rolls(people, dice, rules)[0]


def queue_and_rolls(
    people: Sequence[Entrant], dice: Rolls, rules: Rules
) -> tuple[Queue, list[Rolled]]:
    """The queue, and everyone's first roll."""
    check_people(people)
    happened: list[Rolled | Tie] = []
    try:
        order = roll_order(people, as_dice(dice), rules, happened.append)
    except MissingRoll as missing:
        if len(happened) < len(people):
            raise
        raise UnbrokenTie(missing, initiative_steps(happened, rules)) from None
    names = listing((people[index].name for index in order), "then")
    last = step(f"The queue is {names}.", core.INITIATIVE, assumed.QUEUE_ORDER)
    first_rolls = [each for each in happened if isinstance(each, Rolled) and not each.again]
    return Queue(order, [*initiative_steps(happened, rules), last]), first_rolls


def initiative_steps(happened: Iterable[Rolled | Tie], rules: Rules) -> list[Step]:
    return [_tie(each, rules) if isinstance(each, Tie) else _rolled(each) for each in happened]


@lru_cache(maxsize=1024)  # A simulation tells the same few rolls over and over.
def _rolled(rolled: Rolled) -> Step:
    person, die, again = rolled
    driving, total = rank_of(person, die.total)
    text = f"{person.name} rolls {added(person.ref, *die.terms)} = {number(total)}"
    if driving and not again:
        front = f"{text}, but has an engine running, and goes to the front."
        return step(front, core.INITIATIVE, written.RUNNING)
    return step(f"{text}.", core.INITIATIVE)


def _tie(tie: Tie, rules: Rules) -> Step:
    names = listing(person.name for person in tie.people)
    then = "roll again" if rerolls_ties(rules) else "go in the order listed"
    return step(f"{names} tie, and {then}.", core.INITIATIVE_TIES)
