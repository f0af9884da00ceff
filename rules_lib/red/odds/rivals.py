"""How many rivals go ahead of someone in the Initiative Queue.

The engine is too slow on `roll_order` for a key press, so this computes the same odds directly, and
a test checks that the two agree.

Given one person's roll, each rival is ahead, behind or tied, and a tie is settled by the same
contest, rolled again. So the odds are built backward from the last reroll. The state is how many
rivals of each REF are ahead.
"""

from collections import Counter
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from rules_lib.dice.chances import precise_chance
from rules_lib.red.initiative import rerolls_ties
from rules_lib.red.odds.attrition import Chances
from rules_lib.red.odds.checks import check_dice
from rules_lib.red.rules import Rules

# After this many rolls, rivals are taken to be independent. That moves no chance by even 1e-13.
MOST_ROLLS = 7
MOST_IN_A_BLOCK = 32


def _how_many(each: Chances) -> Chances:
    """From each rival's chance to be ahead, along the last axis, the chance that 0, 1, … are."""
    counts = np.zeros((*each.shape[:-1], each.shape[-1] + 1))
    counts[..., 0] = 1
    for p in np.moveaxis(each, -1, 0)[..., None]:
        counts = counts * (1 - p) + np.roll(counts, 1, -1) * p
    return counts


@lru_cache(maxsize=64)
def rivals_ahead(leads: tuple[float, ...], rules: Rules) -> list[float]:
    """The chance that 0, 1, … rivals go first. `leads` is how far each one's REF is above ours."""
    by_total = Counter[int]()
    for die, n in check_dice(rules).items():
        by_total[die.total] += n
    rolls, ways = np.array([*by_total]), np.array([*by_total.values()])
    state: NDArray[np.floating] = np.ones(1)
    ahead, blocks = np.zeros(1, int), [np.ones((len(rolls), 1, 1))]
    for lead, rivals in Counter(leads).items():
        wins, ties = (test(rolls + lead, rolls[:, None]) @ ways for test in (np.greater, np.equal))
        alone = wins @ ways / ((100 - ties) @ ways)
        state = np.kron(state, _how_many(np.full(rivals, alone)))
        ahead = np.add.outer(ahead, np.arange(rivals + 1)).ravel()
        won_deeper = np.tri(rivals + 1, rivals, -1)
        block = _how_many((wins[:, None, None] + ties[:, None, None] * won_deeper) / 100)
        # A few large products are much quicker than many small ones.
        if blocks[-1].shape[1] * (rivals + 1) <= MOST_IN_A_BLOCK:
            size = blocks[-1].shape[1] * (rivals + 1)
            block = np.einsum("rab,rcd->racbd", blocks.pop(), block).reshape(-1, size, size)
        blocks.append(block)
    for _ in range(MOST_ROLLS if rerolls_ties(rules) else 1):
        by_roll = reduce(
            lambda x, block: x.reshape(len(x), block.shape[1], -1).swapaxes(1, 2) @ block,
            blocks,
            state[None],
        )
        state = ways @ by_roll.reshape(len(rolls), -1) / 100
    places = np.bincount(ahead, state).tolist()
    return [precise_chance(p, sum(places[:n] + places[n + 1 :])) for n, p in enumerate(places)]
