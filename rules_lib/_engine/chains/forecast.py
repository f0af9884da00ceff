"""Telling early, from a loop's first rounds, that it won't finish within the limits."""

import math

from rules_lib._engine.chains.chain import Chain, Stage
from rules_lib._engine.limits import LimitExceeded

MOVE_WORK, VISIT_WORK = 2.5, 6_000
MANY = 5_000
"""With fewer new states than this, a round's work is mostly overhead."""


class Forecast:
    def __init__(self, chain: Chain, expected: float) -> None:
        """`expected` is how many rounds the loop ran in some real plays."""
        self._chain, self._expected = chain, expected
        self._chances: list[float] = []
        self._length = 0
        self._done = chain.solver.work.done
        self._sizes, self._costs = [chain.size - 1, chain.size], list[float]()

    def rounds_left(self, chance: float, negligible: float) -> float:
        """Rounds until the chance of going on is negligible, or 0 if it isn't falling steadily."""
        self._chances.append(chance)
        if len(self._chances) < 4:
            return 0
        first, second, third = self._chances[-3:]
        rate, earlier = third / second, second / first
        is_steady = rate < 1 - 1e-9 and abs(rate - earlier) <= 0.001 * (1 - rate)
        return math.log(negligible / chance) / math.log(rate) if is_steady else 0

    def check(
        self, stage: Stage, moves: int, visits: int, rounds_left: float, most_left: float
    ) -> None:
        """Raises LimitExceeded if the rounds to come would pass a limit, at the present rate.

        `stage` is where its rounds end.
        """
        solver, sizes, costs = self._chain.solver, self._sizes, self._costs
        sizes.append(self._chain.size)
        costs.append(MOVE_WORK * moves + VISIT_WORK * visits)
        before_this, self._done = self._done, solver.work.done
        length = sum(map(solver.length, stage.index.rows.used[:, -1].tolist()))
        lengthens, self._length = length > self._length, length
        if len(costs) < 2:
            return
        left = min(most_left, max(rounds_left, self._expected - len(costs)))
        cost, earlier = costs[-1] - costs[-2], costs[-2] - costs[-3] if costs[2:] else math.inf
        if cost >= earlier and solver.work.done + cost * left > solver.work.most:
            raise LimitExceeded
        # Growth usually slows, so the next rounds are taken to slow as much as the last did.
        new, before, first = (max(1, sizes[-n] - sizes[-n - 1]) for n in (1, 2, 3))
        rate, size = min(new / before, before / first), float(sizes[-1])
        slowing = min(1, rate / (before / first))
        work, for_a_state = float(self._done), (self._done - before_this) / max(new, MANY)
        # A list of rolls multiplies the states until it is as long as it gets in a real play.
        horizon = max(2, solver.longest - len(costs)) if lengthens else 2 * (len(costs) > 2)
        for _ in range(int(min(left, horizon, 20))):
            rate *= slowing
            size += (new := int(new * rate))
            work += new * for_a_state
        if size > 1.5 * solver.most_states or work > 1.5 * solver.work.most:
            raise LimitExceeded
