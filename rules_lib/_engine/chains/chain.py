"""A compiled rule's Markov chain: its states and transitions, found as plays reach them.

States are kept only at stages: the nodes where the rule rolls or chooses, and where a round or a
play ends. Between stages, a table of states goes through the nodes a column at a time. A move is
one transition.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from rules_lib._engine.chains.arithmetic import vectorised
from rules_lib._engine.chains.arrays import Array, GrowingArray, RowIndex, spans
from rules_lib._engine.compiler.graph import (
    Apply,
    BackEdge,
    End,
    Exit,
    Fail,
    Loop,
    Move,
    Node,
    Register,
    Track,
)
from rules_lib._engine.compiler.operations import LOST
from rules_lib._engine.compiler.regions import Region, Regions
from rules_lib._engine.limits import Abort, LimitExceeded, RuleFailed, Script, Task, Work

SINK = 0
"""The absorbing state that takes the chance of whatever is too unlikely to follow."""
MOVES_AT_ONCE = 1 << 16
NODE_WORK, NEW_MOVE_WORK = 1_500, 12
ORIGIN, MOVE = Register(0), Register(0)
"""Two more columns: which input of its region a row came from, and which move it is making."""
ORIGIN.bit = MOVE.bit = 1
Table = dict[Register, Array]
Witness = Script | Callable[[], Sequence["Witness"]]
"""Dice that lead to some state, or a function that gives their pieces when they are needed.
"""
WitnessOf = Callable[[int], Witness]


def script_of(witness: Witness) -> Script:
    script, waiting = list[Any](), [witness]
    while waiting:
        if callable(piece := waiting.pop()):
            waiting += reversed(piece())
        else:
            script += piece
    return tuple(script)


class Kernel(Protocol):
    """A transition kernel: the outcomes of a node or a region, for each distinct row of inputs."""

    inputs: Sequence[Register]
    exits: Sequence[Exit]
    firsts: GrowingArray
    counts: GrowingArray
    ways: GrowingArray
    chances: GrowingArray
    values: GrowingArray
    widest: int
    """The most outcomes that a group has."""

    def groups(self, table: Table, count: int, witness_of: WitnessOf, weight: float) -> Task[Array]:
        """Each row's group, which is its number among the distinct rows. `weight` is their total
        chance.
        """

    def witness(self, outcome: int) -> Witness: ...


class Solver(Protocol):
    work: Work
    regions: Regions
    reached: dict[Exit, Witness]
    most_states: int
    longest: int

    def length(self, code: int) -> int: ...

    def kernel(self, of: Apply | Region) -> Kernel: ...

    def stopped(self, stop: Abort, node: Node) -> Abort: ...


class Edges(NamedTuple):
    """The transitions out of some states, end to end, as in a compressed sparse row matrix."""

    counts: Array
    starts: Array
    to: Array
    chances: Array


class Transitions:
    """Where each of a stage's states leads."""

    def __init__(self, stage: "Stage", way: Exit | None = None) -> None:
        """With a `way`, each state has one transition, by that exit. Otherwise the kernel gives
        them.
        """
        self.stage, self.way = stage, way
        self.firsts, self.groups = GrowingArray(np.int32, blank=-1), GrowingArray(np.int32)
        self.to, self.explored = GrowingArray(np.int32), 0
        self.leads_to: set[Stage] = set()
        self._last: tuple[bytes, Edges] | None = None

    def counts(self, states: Array) -> Array:
        kernel = self.stage.kernel
        return (
            kernel.counts.data[self.groups.data[states]]
            if kernel
            else np.ones(len(states), np.intp)
        )

    def outcome(self, state: int, place: int) -> Witness:
        kernel = self.stage.kernel
        return (
            kernel.witness(int(kernel.firsts.data[self.groups.data[state]]) + place)
            if kernel
            else ()
        )

    def edges(self, states: Array) -> Edges:
        """The last result is cached, as a loop that has settled asks for the same states in every
        round.
        """
        key, kernel = states.tobytes(), self.stage.kernel
        if self._last and self._last[0] == key:
            return self._last[1]
        counts, firsts = self.counts(states), self.firsts.data[states]
        if kernel:
            ends = counts.cumsum()
            starts, total = ends - counts, int(ends[-1])
            outcomes = spans(kernel.firsts.data[self.groups.data[states]], counts, starts, total)
            to = self.to.data[spans(firsts, counts, starts, total)]
            edges = Edges(counts, starts, to.astype(np.intp), kernel.chances.data[outcomes])
        else:
            edges = Edges(
                counts, np.arange(len(states)), self.to.data[firsts], np.ones(len(states))
            )
        self._last = key, edges
        return edges

    def pieces(self, states: Array) -> Iterator[slice]:
        """Slices of the states, with few enough transitions to stay in the processor's cache."""
        kernel = self.stage.kernel
        if len(states) * (kernel.widest if kernel else 1) <= MOVES_AT_ONCE:
            yield slice(0, len(states))
            return
        ends = self.counts(states).cumsum()
        cuts = sorted({*ends.searchsorted(np.arange(0, ends[-1], MOVES_AT_ONCE), "right").tolist()})
        yield from map(slice, cuts, [*cuts[1:], len(states)])


class Stage:
    """A node at which states are kept. Each is one row of values of the registers that are live
    there.
    """

    def __init__(self, node: Node, registers: list[Register], loops: tuple[Loop, ...]) -> None:
        self.node, self.registers, self.loops = node, registers, loops
        self.index, self.states = RowIndex(len(registers)), GrowingArray(np.intp)
        """`index` numbers the stage's own states, and `states` has each one's number in the whole
        chain.
        """
        self.kernel: Kernel | None = None
        self.moves: list[Transitions] = []
        """Empty where a play, or its region, ends."""
        self.chooses = False

    def column(self, source: Register | int, states: Array) -> Array:
        if source is ORIGIN and source not in self.registers:  # There is only one.
            return np.zeros(len(states), np.int32)
        if isinstance(source, Register):
            return self.index.rows.data[self.registers.index(source)][states]  # type: ignore[no-any-return]
        return np.full(len(states), source, np.int32)


class Chain:
    def __init__(
        self, solver: Solver, region: Region | None = None, has_origins: bool = False
    ) -> None:
        self.solver, self.region = solver, region
        self._extra = [ORIGIN] if has_origins else []
        self._known = region.known if region else -1
        self.stages: dict[Node, Stage] = {}
        self._plain: set[Node] = set()
        self.size = SINK + 1

    def _stage(self, node: Node) -> Stage | None:
        if node in self.stages or node in self._plain:
            return self.stages.get(node)
        region, regions = self.region, self.solver.regions
        ends = isinstance(node, End) or bool(region and node not in region.members)
        may_start = not ends and (node.forks or (isinstance(node, Move) and node.enters))
        inner = regions.at(node, region) if may_start else None
        if not (ends or inner or node.forks or isinstance(node, BackEdge | Track)):
            self._plain.add(node)
            return None
        loops = tuple(loop for loop in node.loops if not region or loop not in region.entry.loops)
        registers = [*self._extra, *regions.program.among(node.live & self._known)]
        stage = self.stages[node] = Stage(node, registers, loops)
        if not ends and (inner or isinstance(node, Apply)):
            stage.kernel, stage.moves = self.solver.kernel(inner or node), [Transitions(stage)]  # type: ignore[arg-type]
            stage.chooses = isinstance(node, Apply) and node.operation.chooses
        elif not ends:
            stage.moves = [Transitions(stage, way) for way in node.exits]
        return stage

    def begin(
        self, start: Node, table: Table, count: int, witness_of: WitnessOf
    ) -> Task[tuple[Array, set[Stage]]]:
        """The state that each row starts in, and their stages."""
        to, stages = np.empty(count, np.int32), set[Stage]()
        yield from self._carry({start: [table | {MOVE: np.arange(count)}]}, to, stages, witness_of)
        return to, stages

    def explore(
        self, moves: Transitions, states: Array, witness_of: WitnessOf, weight: float
    ) -> Task[None]:
        """Finds the transitions of the states that have none yet. `witness_of` takes an index into
        them.
        """
        stage = moves.stage
        if moves.explored == len(stage.index):
            return
        moves.firsts.grow_to(len(stage.index))
        moves.groups.grow_to(len(stage.index))
        places = (moves.firsts.data[states] < 0).nonzero()[0]
        if not len(places):
            return
        new = states[places]
        moves.explored += len(new)
        if kernel := stage.kernel:
            table = {register: stage.column(register, new) for register in kernel.inputs}
            groups = yield from kernel.groups(
                table, len(new), lambda n: witness_of(places[n]), weight
            )
            moves.groups.data[new] = groups
            self.solver.work.spend(NEW_MOVE_WORK * int(moves.counts(new).sum()))
        for piece in moves.pieces(new):
            yield from self._explore(
                moves, new[piece], partial(_by_place, witness_of, places[piece])
            )
            if self.size > self.solver.most_states:
                raise LimitExceeded

    def _explore(self, moves: Transitions, states: Array, witness_of: WitnessOf) -> Task[None]:
        stage, kernel, counts = moves.stage, moves.stage.kernel, moves.counts(states)
        ends = counts.cumsum()
        starts, total = ends - counts, int(ends[-1])

        def witness(move: int) -> Witness:
            place = int(ends.searchsorted(move, "right"))
            before, after = (
                witness_of(place),
                moves.outcome(states[place], int(move - starts[place])),
            )
            return lambda: (before, after)

        rows = stage.index.rows.data.take(states.repeat(counts) if kernel else states, axis=1)
        table = dict(zip(stage.registers, rows, strict=True)) | {MOVE: np.arange(total)}
        to, waiting = np.full(total, SINK, np.int32), dict[Node, list[Table]]()
        if kernel:
            firsts = kernel.firsts.data[moves.groups.data[states]]
            self._branch(kernel, spans(firsts, counts, starts, total), table, waiting, witness)
        elif moves.way:
            waiting[moves.way.node] = [table]
        yield from self._carry(waiting, to, moves.leads_to, witness)
        moves.firsts.data[states] = starts + moves.to.size
        moves.to.extend(to)

    def _branch(
        self,
        kernel: Kernel,
        outcomes: Array,
        table: Table,
        waiting: dict[Node, list[Table]],
        witness_of: WitnessOf,
    ) -> None:
        self._split(
            kernel.exits,
            kernel.ways.data[outcomes],
            table,
            waiting,
            witness_of,
            kernel.values.data,
            outcomes,
        )

    def _split(
        self,
        exits: Sequence[Exit],
        ways: Array,
        table: Table,
        waiting: dict[Node, list[Table]],
        witness_of: WitnessOf,
        values: Any = (),
        outcomes: Any = None,
    ) -> None:
        """Sends each row on by its exit, with the values of its outcome."""
        for place in np.bincount(ways - LOST).nonzero()[0].tolist():
            if (place := place + LOST) == LOST:
                continue
            way, rows = exits[place], (ways == place).nonzero()[0]
            live, picks = way.node.live | 1, len(rows) < len(ways)
            onward = {r: c[rows] if picks else c for r, c in table.items() if r.bit & live}
            for target, column in zip(way.targets, values, strict=False):
                if target.bit & live:
                    onward[target] = column[outcomes[rows] if picks else outcomes]
            if way not in self.solver.reached:
                self.solver.reached[way] = witness_of(onward[MOVE][0])
            waiting.setdefault(way.node, []).append(onward)

    def _carry(
        self, waiting: dict[Node, list[Table]], to: Array, stages: set[Stage], witness_of: WitnessOf
    ) -> Task[None]:
        """Takes the tables as far as the next stages, and notes in `to` where each move ends."""
        while waiting:
            node = min(waiting, key=_number)
            table, *others = waiting.pop(node)
            if others:
                kept = (r for r in table if r.bit & (node.live | 1))
                table = {r: np.concatenate([table[r], *(each[r] for each in others)]) for r in kept}
            count = len(table[MOVE])
            if stage := self._stage(node):
                numbers = stage.index.numbers([table[r] for r in stage.registers], count)
                if new := len(stage.index) - stage.states.size:
                    stage.states.extend(np.arange(self.size, self.size + new))
                    self.size += new
                to[table[MOVE]] = stage.states.data[numbers]
                stages.add(stage)
            else:
                yield from self._run(node, table, waiting, witness_of)
            if self.solver.work.spend(NODE_WORK + count // 2):
                yield None

    def _run(
        self, node: Node, table: Table, waiting: dict[Node, list[Table]], witness_of: WitnessOf
    ) -> Task[None]:
        count, row_witness = len(table[MOVE]), partial(_by_place, witness_of, table[MOVE])
        if isinstance(node, Fail):
            if isinstance(node.error, RuleFailed):
                raise RuleFailed(node.error.error, script_of(row_witness(0)))
            raise self.solver.stopped(node.error, node)
        values = [
            table[s] if isinstance(s, Register) else np.full(count, s, np.int32)
            for s in node.sources
        ]
        if isinstance(node, Apply):
            operation = node.operation
            is_simple = operation.cases or (
                len(node.exits) == 1 and operation.plain_exit() == 0 if operation.is_flat else False
            )
            if (result := vectorised(operation, values) if is_simple else None) is None:
                kernel = self.solver.kernel(node)
                outcomes = yield from kernel.groups(table, count, row_witness, 1)
                return self._branch(kernel, outcomes, table, waiting, witness_of)
            if operation.cases:
                return self._split(node.exits, result, table, waiting, witness_of)
            values = [result]
        (way,) = node.exits
        table.update(zip(way.targets, values, strict=True))
        return waiting.setdefault(way.node, []).append(table)


def _number(node: Node) -> int:
    return node.number


def _by_place(witness_of: WitnessOf, places: Array, place: int) -> Witness:
    return witness_of(places[place])
