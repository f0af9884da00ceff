"""The Initiative Queue."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError
from rules_lib.red.checks import CheckDie, roll_check_die
from rules_lib.red.rules import DEFAULT, Rules

MOST_PEOPLE = 20


class Entrant(NamedTuple):
    """Someone in the fight, with a `name` and `ref`, who may be `driving` a running vehicle."""

    name: str
    ref: int
    driving: bool = False


Rank = tuple[bool, int]
"""Whether someone drives, and their total. The higher rank acts first."""


class Rolled(NamedTuple):
    person: Entrant
    die: CheckDie
    again: bool


class Tie(NamedTuple):
    people: list[Entrant]


Note = Callable[[Rolled | Tie], object]
"""A callback for each roll and tie, so that they can be shown if typed dice run out partway."""


def rank_of(person: Entrant, rolled: int) -> Rank:
    """REF + d10 (core), with any driver above everyone else (R3, written)."""
    return person.driving, person.ref + rolled


def roll_rank(person: Entrant, again: bool, dice: Dice, rules: Rules, note: Note) -> Rank:
    purpose = f"{person.name}'s Initiative" + (", again after a tie" if again else "")
    die = roll_check_die(purpose, rules, dice)
    note(Rolled(person, die, again))
    return rank_of(person, die.total)


def rerolls_ties(rules: Rules) -> bool:
    """Those who tie roll again, or else go in the order listed (core: `initiative_ties`)."""
    return rules.initiative_ties == "reroll"


def roll_order(
    people: Sequence[Entrant],
    dice: Dice,
    rules: Rules = DEFAULT,
    note: Note = lambda _: None,
    again: bool = False,
) -> list[int]:
    """Everyone's index in `people`, from the highest rank down.

    Those who tie settle their order by rolling a queue of their own.

    >>> from rules_lib.dice import TypedDice
    >>> people = [Entrant("Ana", 6), Entrant("Bo", 6), Entrant("Cy", 2, driving=True)]
    >>> roll_order(people, TypedDice([5, 5, 2, 3, 4]))
    [2, 1, 0]
    """
    ranks = [roll_rank(person, again, dice, rules, note) for person in people]
    order = []
    for rank in sorted(set(ranks), reverse=True):
        level = [index for index, other in enumerate(ranks) if other == rank]
        if len(level) > 1:
            tied = [people[index] for index in level]
            note(Tie(tied))
            if rerolls_ties(rules):
                level = [level[n] for n in roll_order(tied, dice, rules, note, again=True)]
        order += level
    return order


def as_driver(rank: Rank) -> Rank:
    """The rank of someone who takes the wheel after rolling."""
    return True, rank[1]


def late_place(queue: Sequence[Rank], rank: Rank) -> int:
    """A new driver goes to the very front, and a latecomer behind their equals (assumed)."""
    driving, _ = rank
    return 0 if driving else next((n for n, other in enumerate(queue) if other < rank), len(queue))


def place_has_passed(place: int, turn_begun: Sequence[bool]) -> bool:
    """A latecomer whose place has gone by waits for the next round (assumed)."""
    return place < len(turn_begun) and all(turn_begun[: place + 1])


def check_people(people: Sequence[Entrant]) -> None:
    if not people:
        raise InputError("people", "is empty. Give at least one person.")
    if len(people) > MOST_PEOPLE:
        raise InputError("people", f"has {len(people)} in it. Give at most {MOST_PEOPLE}.")
    for person in people:
        check_whole(ref=person.ref)
