"""Differential testing: checking the engine's answer against the designer's untouched function.

The judge doesn't know how an answer was found. It is given dice and the result that they should
lead to. It also checks that no play depends on the plays before it.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from rules_lib._common.phrases import listing
from rules_lib._engine.limits import CannotMerge, InvalidRule, Script, Task, Work
from rules_lib._engine.plays import ScriptedDice
from rules_lib._engine.state.kinds import Parts
from rules_lib._engine.state.outside import Outside
from rules_lib._engine.state.safety import Safety
from rules_lib.dice.rolling import Endless

MOST_SIDE_EFFECTS, MOST_REPLAYS, PLAYS_IN_A_ROW, ROLLS_IN_A_ROW = 8, 400, 400, 20_000
REPEATS = (2, 3, 4, 5, 6, 7, 10, 100, 1_000, 1_000_000)
"""A side effect is also tried as it would stand after this many plays, as a counter would grow."""
ONLY_DICE = "Take all chance from dice.roll"
NOT_REPEATABLE = (
    f"The same dice gave two different results, so it has no odds. {ONLY_DICE}, and keep "
    "nothing from one play to the next."
)
Read = Callable[[Any], Hashable]
SideEffects = tuple[Parts, ...]
"""What a play left in the objects outside the rule, or () if it left them as they were."""


class Play(NamedTuple):
    result: Hashable
    script: Script
    side_effects: SideEffects

    def matches(self, other: "Play") -> bool:
        return (self.result, self.script) == (other.result, other.script)


def _repeated(first: Parts, left: Parts, times: int) -> Parts:
    """Extrapolates a change: numbers go on by the same step, and a list gains the same items."""
    if len(left) == len(first):
        pairs = zip(first, left, strict=True)
        return [a + (b - a) * times if {type(a), type(b)} <= {int, float} else b for a, b in pairs]
    return [*first, *[*left[len(first) :]] * min(times, 10_000)] if len(left) > len(first) else left


class Judge:
    def __init__(
        self, function: Any, inputs: Mapping[str, Any], read: Read, outside: Outside
    ) -> None:
        self._function, self.inputs, self._read, self.outside = function, inputs, read, outside
        self.random, self.work = Random(0), Work()
        self.work.most = sys.maxsize  # The judge's own work counts toward no limit.
        self.last = ScriptedDice(self.random)
        """The dice of the last play, which is the one that failed if any has."""
        self.error: Exception | None = None
        """The last error that the rule itself raised."""
        self._plays: list[Play] = []
        self.strategy: Any = None
        """The Strategy that makes the choices, or None to make them at random."""

    def refuse_other_chance(self) -> None:
        """Refuses a rule that names any other source of chance, even on a branch never run."""
        outside = self.outside
        if chance := [name for name, safety in outside.safety.items() if safety is Safety.CHANCE]:
            raise InvalidRule(
                f"It uses “{chance[0]}”, which is a source of chance. {ONLY_DICE}, and hand the "
                "rule's own dice to each helper."
            )
        if used_up := [name for name in outside.iterators if name not in outside.globals_set]:
            raise InvalidRule(
                f"It uses the iterator “{used_up[0]}”, so each play depends on those before. "
                f"{ONLY_DICE}, and make any iterator inside the rule."
            )

    def play(self, script: Iterable[Any] = (), after: SideEffects = ()) -> Play:
        """Plays the script and then random dice. `after` is the side effects of the play before."""
        self.last = ScriptedDice(self.random, script)
        if self.strategy:
            advice = self.strategy.advice(self.last.script)
            self.last.decide = lambda _: next(advice)[1]
        self.outside.put(after)
        try:
            result = self._read(self._function(self.last, **self.inputs))
        except Exception as error:
            self.error = error
            raise
        finally:
            side_effects = self.outside.after_a_play()
        return Play(result, tuple(self.last.script), side_effects)

    def pause(self) -> Task[None]:
        if self.work.spend():
            yield None

    def note(self, play: Play) -> Play:
        """Keeps the play, to be replayed when the answer is complete."""
        self._plays.append(play)
        return play

    def confirm(self, play: Play, result: Hashable) -> None:
        """Raises unless `result`, which the compiled rule gave for the same dice, is the play's."""
        if self.note(play).result != result:
            self.check_again(play)
            raise CannotMerge("it gives results that its steps don't")

    def check_again(self, play: Play) -> None:
        if not self.play(play.script).matches(play):
            raise InvalidRule(NOT_REPEATABLE)

    def _with_side_effects(self) -> Sequence[Play]:
        """A few plays, each with different side effects."""
        leaving = {repr(play.side_effects): play for play in self._plays if play.side_effects}
        return _evenly_spaced([*leaving.values()], MOST_SIDE_EFFECTS)

    def distinct_side_effects(self) -> list[SideEffects]:
        return [play.side_effects for play in self._with_side_effects()]

    def check_independent(self) -> Task[None]:
        """Checks that each kept play goes the same way again, whatever was played before it."""
        for play in () if self.outside.is_safe else (*reversed(self._plays), *self._plays):
            self.check_again(play)
            yield from self.pause()
        if not (with_side_effects := self._with_side_effects()):
            # The engine may have met a change on a branch that no play has taken.
            for play in self._plays[:MOST_REPLAYS] if self.outside.last_change else ():
                self._check_after(self.outside.last_change, play)
            return
        kinds = {(play.result, repr(play.side_effects)): play for play in self._plays}
        replays = [
            *_evenly_spaced([*kinds.values()], MOST_REPLAYS),
            *_evenly_spaced(self._plays, MOST_REPLAYS),
        ]
        for side_effects in self._extrapolated(with_side_effects):
            for play in replays:
                self._check_after(side_effects, play)
                yield from self.pause()
        side_effects, rolled = with_side_effects[0].side_effects, 0
        for _ in range(PLAYS_IN_A_ROW):
            side_effects = self._check_after(side_effects, play := self.play())
            yield from self.pause()
            if (rolled := rolled + len(play.script)) > ROLLS_IN_A_ROW:
                break

    def _extrapolated(self, plays: Sequence[Play]) -> Iterator[SideEffects]:
        """The side effects of those plays, and what they would grow to over many more plays."""
        yield from (play.side_effects for play in plays)
        for play in plays[:: max(1, len(plays) - 1)]:
            # Playing it twice in a row shows the step by which each object grows.
            repeated = self._check_after(play.side_effects, play)
            changes = [*zip(self.outside.changing, play.side_effects, repeated, strict=False)]
            for times in REPEATS if changes else ():
                yield tuple(
                    _repeated(once, twice, times)
                    if len(once) == len(twice) or changed.kind.cls is list
                    else twice
                    for changed, once, twice in changes
                )

    def _check_after(self, side_effects: SideEffects, play: Play) -> SideEffects:
        try:
            if (again := self.play(play.script, side_effects)).matches(play):
                return again.side_effects
        except (Exception, Endless):
            pass
        raise self.dependence_error(side_effects)

    def dependence_error(self, side_effects: SideEffects) -> InvalidRule:
        changed = zip(self.outside.changing, side_effects, strict=False)
        names = listing({f"“{h.name}”": 0 for h, parts in changed if not h.holds(parts)})
        self.last = ScriptedDice(self.random)
        return InvalidRule(
            f"It changes {names} and doesn't set that back, so each play depends on those "
            "before. Set it at the start of the rule, or make it a variable inside."
        )


def _evenly_spaced(items: Sequence[Any], most: int) -> Sequence[Any]:
    return items[:: len(items) // most + 1]
