"""An interpreter for a compiled rule: one play with given dice, as the judge and advice need."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from rules_lib._engine.compiler.building import Profile, TooFewVersions
from rules_lib._engine.compiler.graph import (
    Apply,
    BackEdge,
    End,
    Exit,
    Fail,
    Loop,
    Move,
    Node,
    Program,
    Source,
)
from rules_lib._engine.compiler.operations import Operation, Runtime
from rules_lib._engine.limits import Abort, Recompile, RuleFailed
from rules_lib._engine.plays import ScriptedDice
from rules_lib._engine.state.codes import Unfreezable
from rules_lib._engine.state.shapes import thawed
from rules_lib.dice.rolling import MOST_ROLLS, Endless


def to_raise(stop: Abort, node: Node, profile: Profile) -> Abort:
    """What to raise when a node aborts: Recompile if the compiler can now do better."""
    if isinstance(stop, Unfreezable):
        return profile.retry(node.statements, stop)
    return stop.learnt_by(profile) if isinstance(stop, TooFewVersions) else stop


def returned(end: End, codes: Iterable[int], runtime: Runtime) -> list[Any]:
    """Real objects for what an End node holds."""
    leaves = [*map(runtime.codes.value, codes)]
    return thawed(end.shape, leaves, runtime.codes, runtime.dice)[0]


class Interpreter:
    def __init__(
        self, program: Program, runtime: Runtime, profile: Profile, script: Iterable[Any]
    ) -> None:
        self._program, self._runtime, self._profile = program, runtime, profile
        self.dice = ScriptedDice(Random(0), script)
        self.held: dict[Source, int] = {}
        self.rounds: dict[Loop, int] = {}
        """The round that each loop is in."""
        self.taken: set[Exit] = set()
        self.result: Any = None

    def choices(self) -> Iterator[Apply]:
        """Plays to the end, yielding before each choice so that the caller can add it to the
        script.
        """
        held, node, take = self.held, self._program.start.node, self.taken.add
        try:
            while True:
                # A constant is its own code, and so is what `get` falls back on.
                codes: Any = tuple(map(held.get, node.sources, node.sources))
                if type(node) is Apply:
                    operation = node.operation
                    if not operation.rolls:
                        place, values = operation.result(codes)
                    else:
                        yield from [node] if operation.chooses else ()
                        place, values = self._rolled(operation, codes)
                    if place >= len(node.exits):
                        raise Recompile
                elif type(node) is End:
                    self.result = returned(node, codes, self._runtime)[0]
                    return
                else:
                    place, values = self._way_on(node, codes), codes
                take(way := node.exits[place])
                for target, value in zip(way.targets, values):  # noqa: B905 (it is slower with it)
                    held[target] = value
                for each in way.unordered:
                    held[way.targets[each]] = self._runtime.codes.without_order(values[each])
                node = way.node
        except Abort as stop:
            raise to_raise(stop, node, self._profile) from None

    def _rolled(self, operation: Operation, codes: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
        try:
            if operation.opname in (".roll", ".pool") and operation.is_simple:
                rolled = operation.function(self.dice, *operation.given(codes)[1:])
                return operation.plain_exit(), (self._runtime.codes.rolled(rolled),)
            return operation.run(codes, self.dice)
        except (Exception, Endless) as error:
            raise RuleFailed(error) from None
        finally:
            if self._runtime.watched:
                self._runtime.notes()

    def _way_on(self, node: Node, codes: tuple[int, ...]) -> int:
        if isinstance(node, Fail):
            raise node.error
        if isinstance(node, BackEdge):
            if codes and self.rounds[node.loop] >= codes[0]:
                return 1
            self.rounds[node.loop] += 1
            if self.rounds[node.loop] > 10 * MOST_ROLLS:
                raise RuleFailed(Endless())
        elif isinstance(node, Move) and node.enters:
            self.rounds[node.enters] = 1
        return 0
