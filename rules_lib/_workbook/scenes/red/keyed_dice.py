"""The dice of a simulated pursuit."""

from bisect import bisect
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import accumulate

from rules_lib.dice.counting import pools, totals
from rules_lib.dice.throws import Faces, Reading, Rolled, Throw, UnusualThrow


@cache
def _cumulative_totals(throw: Throw) -> tuple[list[int], int]:
    ways = list(accumulate(totals(throw).values()))
    return ways, ways[-1]


@lru_cache(maxsize=32)
def _cumulative_pools(throw: Throw) -> tuple[list[Faces], list[int]]:
    """Return the pools in order of total, so that an index rolls the same as in `roll`."""
    ways = pools(throw)
    return [*ways], list(accumulate(ways.values()))


class KeyedDice:
    """Dice that depend only on the fight, the round and whose turn it is.

    These are common random numbers: two versions of a pursuit roll alike, even after one of them
    has needed more dice, so the difference between them has far less noise.
    """

    def __init__(self) -> None:
        self.key: object = None
        self.rolled: list[Rolled] = []
        self._bits = 0

    def turn_to(self, *key: int) -> None:
        self.key, self._bits = key, 0

    def _random_below(self, whole: int) -> int:
        if self._bits >> 40 < whole:  # With 40 bits to spare, no face is favoured by 1e-12.
            self._bits = 0
            while self._bits >> 40 < whole:
                self.key = digest = blake2b(repr(self.key).encode()).digest()
                self._bits = self._bits << 512 | int.from_bytes(digest)
        self._bits, way = divmod(self._bits, whole)
        return way

    def roll(self, throw: Throw, purpose: str) -> int:
        if type(throw) is not Throw:
            return sum(self.pool(throw, purpose))
        ways, whole = _cumulative_totals(throw)
        self.rolled.append(total := throw.number + bisect(ways, self._random_below(whole)))
        return total

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        if isinstance(throw, UnusualThrow):  # A formula's dice may have too many pools to list.
            each = throw.faces(lambda: (self._random_below(throw.sides) + 0.5) / throw.sides)
            faces = tuple(sorted(each, reverse=True))
        else:
            every, ways = _cumulative_pools(throw)
            faces = every[bisect(ways, self._random_below(ways[-1]))]
        self.rolled.append(faces)
        return faces
