"""The better of two attacks on a vehicle, chosen anew each turn, by backward induction.

What a blow does comes from the rule's own function. `dice.choose` gives the same odds, but too
slowly for a slider. `tests/red/test_aiming.py` checks that the two agree.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules_lib.dice.chances import TOLERANCE, precise_chance
from rules_lib.red.attacks import Attack
from rules_lib.red.odds.attrition import Chances, Damaging, damaging, without_underflow
from rules_lib.red.odds.shooting import damage_rolls, hit_chance
from rules_lib.red.rules import Rules
from rules_lib.red.shooting import attack_blow


class Aiming(NamedTuple):
    """The best choice between aiming and not. Its arrays are indexed by SP and then HP."""

    wrecked: float
    """The chance of a wreck in time, if every choice is the best."""
    gains: Chances
    """What aiming on the first turn adds to that chance."""
    aims: Sequence[NDArray[np.bool_]]
    """Whether aiming is better, with 1, 2, … turns left."""


def _blows(attack: Attack, most_sp: int, rules: Rules) -> list[Damaging]:
    """What one attack does at each SP. A miss counts among the attacks that do no damage."""
    rule, rolls = partial(attack_blow, attack, rules=rules), damage_rolls(attack, rules)
    p_hit = float(hit_chance(attack, rules))
    landed = (damaging(rule, rolls, sp) for sp in range(most_sp + 1))
    return [blow._replace(chance=blow.chance * p_hit) for blow in landed]


def _before(after: Chances, blows: Sequence[Damaging]) -> Chances:
    """The chances of a wreck and of none before one attack, given those after it."""
    before = after.copy()
    for sp, (chance, hp_lost, sp_after) in enumerate(blows):
        for fate, row in enumerate(after[:, sp_after]):
            past_a_wreck = np.full(len(hp_lost) - 1, row[0])
            hit = np.convolve(np.concatenate([past_a_wreck, row]), hp_lost, "valid")
            before[fate, sp, 1:] = (1 - chance) * after[fate, sp, 1:] + chance * hit[1:]
    return without_underflow(before)


@lru_cache(maxsize=4)
def best_aiming(aimed: Attack, plain: Attack, hp: int, sp: int, turns: int, rules: Rules) -> Aiming:
    """The best choice of attack for each turn. Where the two are equally good, it is `plain`."""
    options = [(attack.per_turn, _blows(attack, sp, rules)) for attack in (aimed, plain)]
    fates, gains, aims = np.zeros((2, sp + 1, hp + 1)), np.zeros((sp + 1, hp + 1)), []
    fates[0, :, 0] = fates[1, :, 1:] = 1
    for _ in range(turns):
        each = [fates, fates]
        for option, (attacks, blows) in enumerate(options):
            for _ in range(attacks):
                each[option] = _before(each[option], blows)
        (wrecked, running), (wrecked_if_not, running_if_not) = each
        # Compare whichever chance is nearer 0, where floats are more precise.
        gains = np.where(wrecked < running, wrecked - wrecked_if_not, running_if_not - running)
        aims.append(gains > TOLERANCE * np.minimum(wrecked, running))
        fates = np.where(aims[-1], *each)
    return Aiming(precise_chance(*fates[:, sp, hp].tolist()), gains, aims)
