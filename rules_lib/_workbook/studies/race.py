"""A racing algorithm, which finds the best of many candidates without playing each in full.

Each candidate plays fights 1, 2, 3… with the same dice. More fights go only to those that might
still beat the leader, and the leader plays every fight that any of them does.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from rules_lib._common.phrases import Estimate

SURE = 0.99
CLOSE_ENOUGH = 0.02
"""A candidate is dropped for good once it can't be better than the leader by this much."""
IN_FRONT = 4
BET_SIZES = (0.05, 0.15, 0.4, 0.95)
Entry = TypeVar("Entry")


@lru_cache(maxsize=8192)
def lead_upper_bound(ahead: int, behind: int, fights: int) -> float:
    """Return a 99% upper bound on how far one chance exceeds another, from paired fights.

    `ahead` and `behind` count the fights that only the first, and only the second, won. The bound
    is a confidence sequence by betting: it bets against each possible lead at each of `BET_SIZES`.
    Against the true lead those bets are fair, so by Ville's inequality they grow 100-fold at most 1
    time in 100, however often they are looked at.
    """

    def ruled_out(lead: float) -> bool:
        counts = {1: ahead, -1: behind, 0: fights - ahead - behind}
        logs = (
            sum(n * math.log1p(stake * (lead - gain) / (1 - lead)) for gain, n in counts.items())
            for stake in BET_SIZES
        )
        return sum(math.exp(min(log, 50)) for log in logs) / len(BET_SIZES) >= 1 / (1 - SURE)

    low, high = (ahead - behind) / fights, 1.0
    while high - low > 0.001:
        middle = (low + high) / 2
        low, high = (low, middle) if ruled_out(middle) else (middle, high)
    return high


@dataclass(eq=False)
class Candidate(Generic[Entry]):
    entry: Entry
    fights: int = 0
    won: int = 0
    """A bit mask of the fights won, with fight 1 as the lowest bit."""

    @property
    def share(self) -> float:
        return self.won.bit_count() / self.fights

    @property
    def chance(self) -> Estimate:
        return Estimate.of_chance(self.share, self.fights)

    def against(self, leader: "Candidate[Entry]") -> tuple[int, int]:
        """Count this candidate's fights that only it won, and those that only the leader won."""
        theirs = leader.won & ((1 << self.fights) - 1)
        return (self.won & ~theirs).bit_count(), (theirs & ~self.won).bit_count()


class Race(Generic[Entry]):
    """Ranks entries by how often they win. Of those that tie, the one entered first leads."""

    def __init__(
        self, entries: Sequence[Entry], wins: Callable[[Entry, int], bool], most_fights: int
    ) -> None:
        self._candidates = [Candidate(entry) for entry in entries]
        self._wins, self._most_fights = wins, most_fights
        self.ranked: list[Candidate[Entry]] = []
        """The candidates, best first. It is empty until each has played once."""

    def _play(self, candidate: Candidate[Entry]) -> None:
        """Play another batch. All follow one schedule of batches, so two can be brought level."""
        more = min(max(candidate.fights // 2, 1), 100, self._most_fights - candidate.fights)
        for fight in range(candidate.fights, candidate.fights + more):
            candidate.won |= self._wins(candidate.entry, fight + 1) << fight
        candidate.fights += more

    def _leads(self) -> dict[Candidate[Entry], float]:
        leader, *rest = self.ranked
        return {
            candidate: lead_upper_bound(*candidate.against(leader), candidate.fights)
            for candidate in rest
        }

    @property
    def margin(self) -> float:
        """The most by which any candidate may be better than the leader."""
        return max([CLOSE_ENOUGH, *self._leads().values()])

    def _find_leader(self) -> Iterator[bool]:
        """Play whoever is in front until it has the most fights, in case it was only lucky."""
        while True:
            ranked = sorted(
                self._candidates, key=lambda candidate: (-candidate.share, -candidate.fights)
            )
            if ranked[0].fights == max(candidate.fights for candidate in ranked):
                self.ranked = ranked
                return
            self._play(ranked[0])
            yield False

    def _worth_refining(self, spent: float) -> list[Candidate[Entry]]:
        """Return the front-runners that are worth more fights, once the leader is settled."""
        if spent < 0.5:
            front = self.ranked[:IN_FRONT]
            fewest = min(candidate.fights for candidate in front)
            return [
                candidate for candidate in front if candidate.fights == fewest < self._most_fights
            ]
        return [
            candidate for candidate in self.ranked[:1] if candidate.fights * 4 < self._most_fights
        ]

    def _contenders(self) -> list[Candidate[Entry]]:
        """Return the candidates that do most to keep the margin wide."""
        leads = {r: lead for r, lead in self._leads().items() if r.fights < self._most_fights}
        bar = max(CLOSE_ENOUGH, 0.8 * max(leads.values(), default=0))
        return [candidate for candidate, lead in leads.items() if lead > bar]

    def run(self, spent: Callable[[], float]) -> Iterator[bool]:
        """Run the race, yielding after each batch whether `ranked` and `margin` can be read yet.

        `spent` gives the share of the budget that has been used.
        """
        playing = self._candidates
        while playing:
            for candidate in playing:
                self._play(candidate)
                yield False
                if self.ranked and spent() >= 1:
                    break
            yield from self._find_leader()
            yield True
            playing = [] if spent() >= 1 else self._contenders() or self._worth_refining(spent())
