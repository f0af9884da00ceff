"""Enumeration: playing a rule, or one operation of it, down every path through its dice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import truediv
from random import Random
from typing import Any, NamedTuple

from rules_lib._engine.limits import (
    MOST_LEFT_OUT,
    MOST_PATHS,
    NEGLIGIBLE,
    Abort,
    CannotMerge,
    LimitExceeded,
    RuleFailed,
    Script,
)
from rules_lib.dice.choice import Choice, offered
from rules_lib.dice.rolling import MOST_ROLLS, Endless
from rules_lib.dice.throws import Reading, Throw
from rules_lib.dice.ways import TooLarge, Ways, drawn, hands_of, options_of, tracked

LEFT_OUT = object()
"""Stands in for the result of a path that was too unlikely to follow."""
LIBRARY_DICE = "(the library's dice)"
# No shorter path is ever left out, so a rule of a few rolls keeps even its least likely result.
LONG_PATH = 12
PATHS_BEFORE_PROBING, PROBES = 2_000, 32
# Rerolls that branch, as ties do, are too rare for a probe to meet. They show as a walk that is
# found among all but impossible paths, look after look.
MOST_UNLIKELY_LOOKS = 5
Once = Callable[[], Any]
WaysOf = Callable[[Any, Reading | None], Ways]
"""Lists a throw's totals, or its pools if something reads them."""


class ThrowTable(NamedTuple):
    results: list[tuple[Any, Any]]
    left_out: float


class _TooUnlikely(Abort):
    pass


class PathDice:
    """Dice that replay a path, then take each roll's first result, and queue the rest."""

    def __init__(self, ways_of: WaysOf, divide: Callable[[Any, Any], Any] = truediv) -> None:
        self._ways_of, self._divide = ways_of, divide
        self._tables: dict[Any, ThrowTable] = {}
        self._path: Script = ()
        self._script: Iterator[Any] = iter(())
        self._forks: list[tuple[Script, Any, Sequence[tuple[Any, Any]]]] = []
        self._chance: Any = 1
        self._left_out: Any = 0
        self._stopped: Abort | None = None
        self._probe: Random | None = None
        self._breadth = 1
        """The product of the numbers of results of a probe's rolls, which estimates the paths."""
        self.notes: set[str] = set()
        self.may_choose = False
        self.choice: Choice | None = None
        self.rounds: list[dict[str, Any]] | None = None
        """What the last play tracked, or None if these dice serve a single operation."""

    def _table(self, ways: Ways, results: Sequence[Any]) -> ThrowTable:
        table = [(r, self._divide(n, ways.whole)) for r, n in zip(results, ways.ways, strict=True)]
        short = ways.whole - sum(ways.ways)
        return ThrowTable(table, short / ways.whole if isinstance(short, int) else 0)

    def _stop(self, stop: Abort) -> Abort:
        self._stopped = stop
        return stop

    def table(
        self, method: str, throw: Any, purpose: str = "", reads: Reading = tuple
    ) -> ThrowTable:
        if isinstance(throw, Throw):
            self.notes.add(LIBRARY_DICE)
        key = method, type(throw), throw, reads
        if not isinstance(throw, str | Throw) or key not in self._tables:
            try:
                ways = self._ways_of(throw, None if method == "roll" else reads)
            except TooLarge as error:
                why = f"{error}. Roll its dice one by one, and keep a count"
                raise self._stop(LimitExceeded(why)) from None
            self._tables[key] = self._table(ways, ways.values)
        return self._tables[key]

    def roll(self, throw: str | Throw, purpose: str = "") -> Any:
        for total in self._script:
            return total
        return self._fork(self.table("roll", throw))

    def pool(self, throw: str | Throw, purpose: str = "", reads: Reading = tuple) -> Any:
        # Each is a new tuple, as a real roll is, since a rule may tell two apart with `is`.
        for faces in self._script:
            return (*faces,)
        return (*self._fork(self.table("pool", throw, purpose, reads)),)

    def scored_pool(self, throw: str, score: Callable[[int], Any]) -> Any:
        """Like `pool`, but one pool stands for all that have the same sum of scores."""
        from rules_lib.dice.counting import scored_pools  # It loads the notation, which is slow.

        for faces in self._script:
            return faces
        ways = scored_pools(throw, score)
        return self._fork(self._table(ways, ways.values)) if ways else self.pool(throw)

    def pick(self, options: Sequence[Any] | Mapping[Any, Any], purpose: str = "") -> Any:
        ways = options_of(options)
        for place in self._script:
            return ways.values[place]
        return ways.values[self._fork(self._table(ways, range(len(ways.values))))]

    def draw(self, deck: list[Any], n: int, purpose: str = "") -> tuple[Any, ...]:
        for places in self._script:
            return drawn(deck, places)
        try:
            ways = hands_of(deck, n)
        except TooLarge as error:
            why = f"{error}. Give cards that play alike the same value"
            raise self._stop(LimitExceeded(why)) from None
        return drawn(deck, self._fork(self._table(ways, ways.values)))

    def choose(
        self, options: Any, purpose: str = "", *, most: Any = None, least: Any = None
    ) -> Any:
        """Each option is a path, with a chance of 1."""
        if not self.may_choose:
            raise self._stop(CannotMerge("it has a choice in code that can't be taken apart"))
        items, self.choice = offered(options, purpose, most, least)
        for place in self._script:
            return items[place]
        return items[self._fork(ThrowTable([(place, 1.0) for place in range(len(items))], 0))]

    def track(self, /, **values: Any) -> None:
        if self.rounds is None:
            raise self._stop(CannotMerge("it tracks a round in code that can't be taken apart"))
        self.rounds.append(tracked(values))

    def _fork(self, table: ThrowTable) -> Any:
        results = table.results
        if len(self._path) >= MOST_ROLLS // 10:
            raise Endless
        if self._probe:
            self._breadth *= len(results)
            result, share = self._probe.choices(results, [p for _, p in results])[0]
        elif len(self._path) >= LONG_PATH and self._chance < NEGLIGIBLE / 10:
            raise self._stop(_TooUnlikely())
        else:
            if table.left_out:
                self._left_out += self._chance * table.left_out
            self._forks.append((self._path, self._chance, results[1:]))
            result, share = results[0]
        self._path, self._chance = (*self._path, result), self._chance * share
        return result

    def _play(self, once: Once, path: Script, chance: Any) -> Any:
        self._path, self._script, self._chance = path, iter(path), chance
        self._stopped = None
        try:
            result = once()
        except _TooUnlikely:
            return LEFT_OUT
        except (Exception, Endless) as error:
            if not self._stopped:
                raise RuleFailed(error, self._path) from None
        # A bare `except` in the rule may have swallowed it.
        if isinstance(self._stopped, _TooUnlikely):
            return LEFT_OUT
        if self._stopped:
            raise self._stopped
        for _ in self._script:
            raise CannotMerge("something in it remembers an earlier roll, as a cache does")
        return result

    def _is_hopeless(self, once: Once, deepest: Script, chance: Any) -> bool:
        """Whether some random plays, called probes, show that there are far too many paths."""
        self._probe, unlikely, broad = Random(0), 0, 0
        try:
            self._play(once, deepest, chance)  # A loop with no way out is likeliest here.
            for _ in range(PROBES):
                self._breadth = 1
                self._play(once, (), 1)
                unlikely += self._chance < 0.002 / MOST_PATHS
                broad += self._breadth > 1.5 * MOST_PATHS
        finally:
            self._probe = None
        # If one play in 16 is this unlikely, such plays alone are far more than MOST_PATHS.
        return unlikely >= PROBES / 16 or broad > PROBES * 3 / 4

    def walk(self, once: Once) -> Iterator[tuple[Any, Any, Script]]:
        """Each path's result, chance and dice. Python can't fork, so each is played anew."""
        forks: list[tuple[Script, Any, Sequence[tuple[Any, Any]]]] = []
        ways_on: Iterable[tuple[Script, Any]] = (((), 1),)
        played = unlikely_looks = 0
        while True:
            for path, chance in ways_on:
                self._forks, self._left_out = forks, 0
                result = self._play(once, path, chance)
                left_out, path, chance = self._left_out, self._path, self._chance
                yield result, chance, path
                if left_out:
                    yield LEFT_OUT, left_out, path
                if (played := played + 1) > MOST_PATHS:
                    raise LimitExceeded
                if played % PATHS_BEFORE_PROBING == 0:
                    unlikely_looks += chance < MOST_LEFT_OUT
                    if unlikely_looks == MOST_UNLIKELY_LOOKS or (
                        played == PATHS_BEFORE_PROBING and self._is_hopeless(once, path, chance)
                    ):
                        raise LimitExceeded
            if not forks:
                return
            so_far, reached, results = forks.pop()
            ways_on = (((*so_far, result), reached * share) for result, share in results)


class Listing(NamedTuple):
    rows: list[tuple[Any, Any, Any]]
    """Each result, with its chance and its entry in a script."""
    left_out: float


class ListingDice:
    """Stands in for the dice, and gives all of a call's results at once."""

    def __init__(self, dice: PathDice) -> None:
        self._dice = dice

    def roll(self, throw: str | Throw, purpose: str = "", method: str = "roll") -> Listing:
        results, left_out = self._dice.table(method, throw)
        return Listing([(result, chance, result) for result, chance in results], left_out)

    def pool(self, throw: str | Throw, purpose: str = "") -> Listing:
        return self.roll(throw, purpose, "pool")

    def pick(self, options: Sequence[Any] | Mapping[Any, Any], purpose: str = "") -> Listing:
        values, ways, whole = options_of(options)
        return Listing([(v, float(ways[n] / whole), n) for n, v in enumerate(values)], 0)
