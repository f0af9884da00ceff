"""One play of a compiled rule, with given dice."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from rules_lib.odds.compiler.building import MoreVersions, Profile
from rules_lib.odds.compiler.graph import (
    Again,
    Apply,
    End,
    Exit,
    Fail,
    Loop,
    Move,
    Node,
    Program,
    Register,
    Source,
)
from rules_lib.odds.compiler.operations import Runtime
from rules_lib.odds.limits import MOST_ROLLS, Endless, Fault, Recompile, Stop
from rules_lib.odds.plays import Played
from rules_lib.odds.state.codes import Unfreezable
from rules_lib.odds.state.shapes import thawed


def to_raise(stop: Stop, node: Node, profile: Profile) -> Stop:
    """After a node has stopped: Recompile if the compiler can do better now, or else the same."""
    if isinstance(stop, Unfreezable):
        return profile.keep_whole(node.statements, stop)
    return stop.learnt_by(profile) if isinstance(stop, MoreVersions) else stop


def returned(end: End, codes: Iterable[int], runtime: Runtime) -> list[Any]:
    """Real objects for what an End node holds."""
    leaves = [*map(runtime.codes.value, codes)]
    return thawed(end.shape, leaves, runtime.codes, runtime.dice)[0]


class Following:
    def __init__(
        self, program: Program, runtime: Runtime, profile: Profile, script: Iterable[Any]
    ) -> None:
        self._program, self._runtime, self._profile = program, runtime, profile
        self.dice = Played(Random(0), script)
        self.held: dict[Source, int] = {}
        self.rounds: dict[Loop, int] = {}
        """How far each loop has got."""
        self.taken: set[Exit] = set()
        self.result: Any = None

    def choices(self) -> Iterator[Apply]:
        """Plays to the end, and waits before each choice, which may not be in the script yet."""
        held, node, without_order = (
            self.held,
            self._program.start.node,
            self._runtime.codes.without_order,
        )
        while True:
            codes = tuple([held[s] if type(s) is Register else s for s in node.sources])
            if isinstance(node, End):
                self.result = returned(node, codes, self._runtime)[0]  # type: ignore[arg-type]
                return
            if isinstance(node, Apply) and node.operation.chooses:
                yield node
            try:
                place, values = self._step(node, codes)  # type: ignore[arg-type]
            except Stop as stop:
                raise to_raise(stop, node, self._profile) from None
            if place >= len(node.exits):
                raise Recompile
            self.taken.add(way := node.exits[place])
            held.update(zip(way.targets, values, strict=False))
            for each in way.unordered:
                held[way.targets[each]] = without_order(values[each])
            node = way.node

    def _step(self, node: Node, codes: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
        if isinstance(node, Apply):
            if not node.operation.rolls:
                return node.operation.result(codes)
            try:
                return node.operation.once(codes, self.dice)
            except (Exception, Endless) as error:
                raise Fault(error) from None
            finally:
                self._runtime.notes()
        if isinstance(node, Fail):
            raise node.error
        if isinstance(node, Again):
            if codes and self.rounds[node.loop] >= codes[0]:
                return 1, ()
            self.rounds[node.loop] += 1
            if self.rounds[node.loop] > 10 * MOST_ROLLS:
                raise Fault(Endless())
        elif isinstance(node, Move) and node.enters:
            self.rounds[node.enters] = 1
        return 0, codes
