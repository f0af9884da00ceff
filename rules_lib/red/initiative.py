"""The Initiative Queue."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rules_lib.dice import Dice, weigh
from rules_lib.phrases import added, listing, number
from rules_lib.red import assumed, core, written
from rules_lib.red.checks import check_dice, roll_check_die
from rules_lib.red.rules import Rules
from rules_lib.rule import Step, step

MOST_PEOPLE = 20


class Entrant(NamedTuple):
    name: str
    ref: int
    driving: bool


def _rank(people: Sequence[Entrant], index: int, rolled: int) -> tuple[bool, int, int]:
    """Whoever has the higher rank acts first."""
    return people[index].driving, people[index].ref + rolled, -index


def roll_queue(people: Sequence[Entrant], rules: Rules, dice: Dice) -> tuple[list[int], list[Step]]:
    """Everyone's index in the order that they act, and the steps."""
    rolls = [roll_check_die(f"{person.name}'s Initiative", rules, dice) for person in people]
    queue = sorted(range(len(people)), key=lambda i: _rank(people, i, rolls[i].total), reverse=True)
    steps = [
        step(
            f"{person.name} rolls {added(person.ref, *die.terms)} = "
            f"{number(person.ref + die.total)}"
            + (", but has an engine running, and goes to the front." if person.driving else "."),
            core.INITIATIVE,
            *[written.RUNNING] * person.driving,
        )
        for person, die in zip(people, rolls, strict=True)
    ]
    order = listing((people[i].name for i in queue), "then")
    return queue, [*steps, step(f"The queue is {order}.", core.INITIATIVE, assumed.QUEUE_ORDER)]


def place_odds(people: Sequence[Entrant], index: int, rules: Rules) -> list[Fraction]:
    """The chance that one person acts first, second and so on."""
    rolls = {n: int(p * 100) for n, p in weigh(lambda die: die.total, check_dice(rules)).items()}
    places: Counter[int] = Counter()
    for own, ways in rolls.items():
        rank, ahead = _rank(people, index, own), [ways]
        for other in range(len(people)):
            if other != index:
                beats = sum(w for n, w in rolls.items() if _rank(people, other, n) > rank)
                pairs = zip([*ahead, 0], [0, *ahead], strict=True)
                ahead = [same * (100 - beats) + one_fewer * beats for same, one_fewer in pairs]
        places.update(dict(enumerate(ahead)))
    return [Fraction(places[place], places.total()) for place in range(len(people))]
