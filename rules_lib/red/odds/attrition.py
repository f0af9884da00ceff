"""The chance that a run of blows has wrecked a vehicle.

Armor changes only when a blow does damage. So the SP, and the spread of total damage, depend only
on how many blows have done damage so far, not on when. That splits one large Markov chain over (HP,
SP) into two small ones: the damage after k damaging blows, and how many there are in n tries.

What a blow does comes from the rule's own function. The engine gives the same odds, but too slowly
for a slider. `tests/red/test_gunfire_odds.py` checks that the two agree.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules_lib.dice.chances import ALMOST_NEVER, as_float, precise_chance
from rules_lib.red.damage import Blow

Chances = NDArray[np.float64]
BlowRule = Callable[[int, int], Blow]
"""A rule that gives a Blow from the damage rolled and the SP."""


class Damaging(NamedTuple):
    """What one blow that lands does at one SP."""

    chance: float
    hp_lost: Chances
    """The chance of each loss, given that there is one."""
    sp_after: int


def without_underflow(chances: Chances) -> Chances:
    """Raise tiny chances to ALMOST_NEVER, in place, so that none underflows to "impossible"."""
    return np.maximum(chances, ALMOST_NEVER, out=chances, where=chances > 0)


def damaging(rule: BlowRule, rolls: Mapping[int, int], sp: int) -> Damaging:
    blows = [(rule(rolled, sp), ways) for rolled, ways in rolls.items()]
    harmful = [(blow, ways) for blow, ways in blows if blow.hp_lost]
    if not harmful:
        return Damaging(0.0, np.ones(1), sp)
    (sp_after,) = {blow.sp_after for blow, _ in harmful}
    through = sum(ways for _, ways in harmful)
    hp_lost = np.bincount([b.hp_lost for b, _ in harmful], [ways / through for _, ways in harmful])
    return Damaging(
        as_float(Fraction(through, sum(rolls.values()))), np.asarray(hp_lost, float), sp_after
    )


class Wear(NamedTuple):
    """A vehicle's chances after 0, 1, 2, … blows that did damage."""

    next_damages: Chances
    wrecked: Chances
    running: Chances


def wear(rule: BlowRule, rolls: Mapping[int, int], hp: int, sp: int, blows: int) -> Wear:
    """`rolls` gives the number of ways that a blow which lands can roll each damage."""
    by_sp: dict[int, Damaging] = {}
    damage = np.ones(1)
    next_damages: list[float] = []
    wrecked, running = [0.0], [1.0]
    while len(next_damages) < blows and running[-1]:
        if sp not in by_sp:
            by_sp[sp] = damaging(rule, rolls, sp)
        blow = by_sp[sp]
        if not blow.chance:
            break
        after = np.convolve(damage, blow.hp_lost)
        damage = without_underflow(after[:hp])
        next_damages.append(blow.chance)
        wrecked.append(wrecked[-1] + after[hp:].sum())
        running.append(damage.sum())
        sp = blow.sp_after
    return Wear(np.array([*next_damages, 0.0]), np.array(wrecked), np.array(running))


class Fates(NamedTuple):
    """The chances that a vehicle is a wreck, and that it runs, after 1, 2, … attempts."""

    wrecked: list[float]
    running: list[float]


def _blows_so_far(worn: Wear, p_lands: Chances | float) -> Iterator[Chances]:
    """After each attempt, the chance of each number of damaging blows, along the last axis."""
    advances = np.multiply.outer(p_lands, worn.next_damages)
    stays = 1 - advances
    counts = np.zeros_like(advances)
    counts[..., 0] = 1
    while True:
        moved = counts * advances
        counts = counts * stays
        counts[..., 1:] += moved[..., :-1]
        yield without_underflow(counts)


def fates(worn: Wear, p_lands: float, attempts: int) -> Fates:
    counts = np.array(list(islice(_blows_so_far(worn, p_lands), attempts)))
    wrecked, running = counts @ worn.wrecked, counts @ worn.running
    return Fates(_precise(wrecked, running), _precise(running, wrecked))


def wrecked_at_the_end(worn: Wear, each_p_lands: list[float], attempts: int) -> list[float]:
    """The chance of a wreck after all the attempts, for several attackers at once."""
    counts = next(islice(_blows_so_far(worn, np.array(each_p_lands)), attempts - 1, None))
    return _precise(counts @ worn.wrecked, counts @ worn.running)


def _precise(chances: Chances, opposites: Chances) -> list[float]:
    return list(map(precise_chance, chances.tolist(), opposites.tolist()))
