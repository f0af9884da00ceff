"""Finding the best of many rivals, without playing every one of them in full.

Each rival plays fights 1, 2, 3… with the same dice. More fights go only to those that might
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
"""A rival is dropped for good once it can't be better than the leader by this much."""
IN_FRONT = 4
STAKES = (0.05, 0.15, 0.4, 0.95)
Entry = TypeVar("Entry")


@lru_cache(maxsize=8192)
def most_lead(ahead: int, behind: int, fights: int) -> float:
    """The most by which one chance may exceed another, from the fights that only one of them won.

    It bets against each lead, at each of `STAKES`. Against the true lead the bets are fair, so by
    Ville's inequality they grow 100-fold at most 1 time in 100, however often they are looked at.
    """

    def ruled_out(lead: float) -> bool:
        counts = {1: ahead, -1: behind, 0: fights - ahead - behind}
        logs = (
            sum(n * math.log1p(stake * (lead - gain) / (1 - lead)) for gain, n in counts.items())
            for stake in STAKES
        )
        return sum(math.exp(min(log, 50)) for log in logs) / len(STAKES) >= 1 / (1 - SURE)

    low, high = (ahead - behind) / fights, 1.0
    while high - low > 0.001:
        middle = (low + high) / 2
        low, high = (low, middle) if ruled_out(middle) else (middle, high)
    return high


@dataclass(eq=False)
class Rival(Generic[Entry]):
    entry: Entry
    fights: int = 0
    won: int = 0
    """A bit for each fight."""

    @property
    def share(self) -> float:
        return self.won.bit_count() / self.fights

    @property
    def chance(self) -> Estimate:
        return Estimate.of_chance(self.share, self.fights)

    def against(self, leader: "Rival[Entry]") -> tuple[int, int]:
        """Of its own fights, how many it alone won, and how many the leader alone did."""
        theirs = leader.won & ((1 << self.fights) - 1)
        return (self.won & ~theirs).bit_count(), (theirs & ~self.won).bit_count()


class Race(Generic[Entry]):
    """Of rivals that tie, the one that was entered first leads."""

    def __init__(
        self, entries: Sequence[Entry], wins: Callable[[Entry, int], bool], most_fights: int
    ) -> None:
        self._rivals = [Rival(entry) for entry in entries]
        self._wins, self._most_fights = wins, most_fights
        self.ranked: list[Rival[Entry]] = []
        """Empty until there is a first ranking."""

    def _play(self, rival: Rival[Entry]) -> None:
        """All climb the same ladder of counts, so that two can be brought exactly level."""
        more = min(max(rival.fights // 2, 1), 100, self._most_fights - rival.fights)
        for fight in range(rival.fights, rival.fights + more):
            rival.won |= self._wins(rival.entry, fight + 1) << fight
        rival.fights += more

    def _leads(self) -> dict[Rival[Entry], float]:
        leader, *rest = self.ranked
        return {rival: most_lead(*rival.against(leader), rival.fights) for rival in rest}

    @property
    def margin(self) -> float:
        """The most by which any rival may be better than the leader."""
        return max([CLOSE_ENOUGH, *self._leads().values()])

    def _find_leader(self) -> Iterator[bool]:
        """One that is in front on fewer fights than another may only have been lucky."""
        while True:
            ranked = sorted(self._rivals, key=lambda rival: (-rival.share, -rival.fights))
            if ranked[0].fights == max(rival.fights for rival in ranked):
                self.ranked = ranked
                return
            self._play(ranked[0])
            yield False

    def _rough(self, spent: float) -> list[Rival[Entry]]:
        """Those in front whose figures are worth sharpening, once the choice is made."""
        if spent < 0.5:
            front = self.ranked[:IN_FRONT]
            fewest = min(rival.fights for rival in front)
            return [rival for rival in front if rival.fights == fewest < self._most_fights]
        return [rival for rival in self.ranked[:1] if rival.fights * 4 < self._most_fights]

    def _threats(self) -> list[Rival[Entry]]:
        """Those that do most to keep the margin wide."""
        leads = {r: lead for r, lead in self._leads().items() if r.fights < self._most_fights}
        bar = max(CLOSE_ENOUGH, 0.8 * max(leads.values(), default=0))
        return [rival for rival, lead in leads.items() if lead > bar]

    def run(self, spent: Callable[[], float]) -> Iterator[bool]:
        """Pauses often, and says each time whether `ranked` and `margin` can be read.

        `spent` is the share of the work allowed that has been done.
        """
        playing = self._rivals
        while playing:
            for rival in playing:
                self._play(rival)
                yield False
                if self.ranked and spent() >= 1:
                    break
            yield from self._find_leader()
            yield True
            playing = [] if spent() >= 1 else self._threats() or self._rough(spent())
