"""Transition kernels: the outcomes of each operation and region, once for each distinct input."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import partial
from typing import Any

import numpy as np

from rules_lib._engine import limits
from rules_lib._engine.chains.arrays import Array, GrowingArray, RowIndex
from rules_lib._engine.chains.chain import ORIGIN, Chain, Table, Witness, WitnessOf, script_of
from rules_lib._engine.chains.flow import Flow, StateMass
from rules_lib._engine.compiler.batches import batch, can_batch
from rules_lib._engine.compiler.building import Profile
from rules_lib._engine.compiler.graph import Apply, Exit, Loop, Node, Program, Register
from rules_lib._engine.compiler.interpreter import returned, to_raise
from rules_lib._engine.compiler.operations import LOST, Operation, Outcome, Runtime
from rules_lib._engine.compiler.regions import Region, Regions, needs_the_whole_state
from rules_lib._engine.compiler.specialising import compiled_call
from rules_lib._engine.limits import Abort, CannotMerge, LimitExceeded, Recompile, RuleFailed, Task
from rules_lib.dice.chances import ALMOST_NEVER
from rules_lib.dice.choice import Choice

DEEPEST = 1_000
LEAST_BATCH, BATCH, BATCH_WORK = 24, 2_048, 150


class Solver:
    """Holds the kernels and chains of one program, at one depth of recursion."""

    def __init__(self, program: Program, runtime: Runtime, profile: Profile, floor: float) -> None:
        """A recursive call is left out once the chance of making it is below the `floor`."""
        self.runtime, self.profile, self.floor = runtime, profile, floor
        self.regions, self.work = Regions(program), runtime.work
        self.most_states, self.depth = limits.MOST_STATES, 0
        self.reached: dict[Exit, Witness] = {}
        """For each branch that some play takes, dice that lead there."""
        self.notes = {*program.notes}
        self.expected: dict[Loop, float] = {}
        self.longest = 0
        """The most items that a list or a tuple held in some real plays."""
        self.chains: list[Chain] = []
        """The chains that are being worked on, the innermost last."""
        self.callees: dict[Operation, Regions] = {}
        self.cuts: list[Apply] = []
        self.shared: list[tuple[Hashable, _RegionKernel]] = []
        """The regions that the next question may use again."""
        self._kernels: dict[Apply | Region, Kernel] = {}
        self._depths: defaultdict[int, dict[Operation, Solver]] = defaultdict(dict)
        self._deeper = self._depths[0]

    def kernel(self, of: Apply | Region) -> "Kernel":
        if of not in self._kernels:
            if isinstance(of, Region):
                self._kernels[of] = self._of_region(of)
            else:
                self._kernels[of] = (
                    _OperationKernel if of.operation.arg_kinds is None else _RecursionKernel
                )(self, of)
        return self._kernels[of]

    def _of_region(self, region: Region) -> "Kernel":
        """A region with no inputs may reuse the kernel that was found, and checked, for the last
        question.
        """
        recurs = any(
            isinstance(n, Apply) and n.operation.arg_kinds is not None for n in region.members
        )
        if region.inputs or recurs or self.depth:
            return _RegionKernel(self, region)
        if earlier := self.runtime.regions.get(signature := region.signature()):
            kernel: _RegionKernel = copy(earlier)
            kernel.exits = region.exits
            kernel.solver = self
        else:
            kernel = _RegionKernel(self, region)
        self.shared.append((signature, kernel))
        return kernel

    def length(self, code: int) -> int:
        return self.runtime.codes.length(code)

    def stopped(self, stop: Abort, node: Node) -> Abort:
        return to_raise(stop, node, self.profile)

    def deeper(self, operation: Operation) -> Task["Solver"]:
        if operation not in self._deeper:
            if operation not in self.callees:
                self.callees[operation] = Regions(
                    (yield from compiled_call(self.profile, operation))
                )
            if any(map(needs_the_whole_state, self.callees[operation].program.nodes)):
                raise CannotMerge("a recursion in it makes a choice, or tracks a round")
            inner = self._deeper[operation] = copy(self)
            inner.regions, inner.depth, inner._kernels = self.callees[operation], self.depth + 1, {}
            inner._deeper = self._depths[inner.depth]
            self.notes |= inner.regions.program.notes
        return self._deeper[operation]

    def flow(
        self, start: Node, table: Table, region: Region | None, caller: WitnessOf, weight: float
    ) -> Task[Flow]:
        """Runs a chain from each row of the table, keeping their results apart by ORIGIN."""
        rows = len(table[ORIGIN])
        self.chains.append(
            chain := Chain(self, region, has_origins=not region or bool(region.inputs))
        )
        flow = Flow(chain, self.expected, weight)
        yield from flow.run(start, table, rows, caller)
        self.chains.pop()
        return flow


class Kernel:
    def __init__(self, solver: Solver, inputs: Sequence[Register], exits: Sequence[Exit]) -> None:
        self.solver, self.inputs, self.exits = solver, inputs, exits
        self._index, self.widest = RowIndex(len(inputs)), 1
        self.firsts, self.counts = GrowingArray(np.intp), GrowingArray(np.intp)
        self.ways, self.chances = GrowingArray(np.intp), GrowingArray(np.float64)
        self._width = max((len(way.targets) for way in exits), default=0)
        self.values = GrowingArray(np.int32, self._width)

    def groups(self, table: Table, count: int, witness_of: WitnessOf, weight: float) -> Task[Array]:
        before = len(self._index)
        groups = self._index.numbers([table[register] for register in self.inputs], count)
        if len(self._index) > before:

            def caller(new: int) -> Witness:
                return witness_of(int((groups == before + new).argmax()))

            yield from self._work_out(self._index.rows.used[:, before:], caller, weight)
        return groups

    def _work_out(self, rows: Array, caller: WitnessOf, weight: float) -> Task[None]:
        raise NotImplementedError

    def witness(self, outcome: int) -> Witness:
        raise NotImplementedError

    def _add(self, counts: Array, ways: Array, chances: Array, values: Array) -> None:
        self.firsts.extend(counts.cumsum() - counts + self.ways.size)
        self.counts.extend(counts)
        self.widest = max(self.widest, int(counts.max()))
        self.ways.extend(ways)
        self.chances.extend(np.maximum(chances, ALMOST_NEVER))
        self.values.extend(values)

    def _padded(self, ways: Sequence[int], codes: Sequence[Sequence[int]]) -> Array:
        """The values of some outcomes, as columns."""
        if max(ways) >= len(self.exits):
            raise Recompile
        if {*map(len, codes)} != {self._width}:
            codes = [(*each, *[0] * (self._width - len(each))) for each in codes]
        values = np.array(codes, np.int32).reshape(len(codes), self._width).T
        return self._unordered(np.array(ways), values)

    def _unordered(self, ways: Array, values: Array) -> Array:
        without_order = self.solver.runtime.codes.without_order
        for place, way in enumerate(self.exits):
            for column in way.unordered:
                rows = (ways == place).nonzero()[0]
                values[column, rows] = [*map(without_order, values[column, rows].tolist())]
        return values


class _OperationKernel(Kernel):
    def __init__(self, solver: Solver, node: Apply) -> None:
        super().__init__(solver, node.sources, node.exits)  # type: ignore[arg-type]
        self._node = node
        self._scripts: list[Witness] = []
        self.choices: list[Choice] = []
        """The choice that each group faces, if the operation is a choice."""

    def _work_out(self, rows: Array, caller: WitnessOf, weight: float) -> Task[None]:
        try:
            done = yield from self._in_batches(rows)
        except Abort as stop:
            raise self.solver.stopped(stop, self._node) from None
        if done < rows.shape[1]:
            yield from self._one_by_one(rows[:, done:], lambda place: caller(done + place))

    def _in_batches(self, rows: Array) -> Task[int]:
        """Works out rows in batches for as long as it can, and gives how many it did."""
        operation, solver, done = self._node.operation, self.solver, 0
        if operation.rolls or rows.shape[1] < LEAST_BATCH or not can_batch(operation):
            return 0
        cost = BATCH_WORK * (1 + len(operation.shape.nodes) + 2 * len(operation.changes))
        self._check_room(rows.shape[1] * cost)
        while done < rows.shape[1] and (
            found := batch(operation, rows[:, done : done + BATCH].tolist())
        ):
            way, count = found[0], len(found[1][0])
            ways, values = np.full(count, way), np.zeros((self._width, count), np.int32)
            if way >= len(self.exits):
                raise Recompile
            values[: len(found[1])] = found[1]
            self._add(np.ones(count, np.intp), ways, np.ones(count), self._unordered(ways, values))
            solver.notes |= solver.runtime.notes()
            done += count
            self._check_room(0)
            if solver.work.spend(count * cost):
                yield None
        return done

    def _check_room(self, work: int) -> None:
        runtime = self.solver.runtime
        if (
            runtime.kept + runtime.codes.size // 16 > limits.MOST_KEPT
            or not self.solver.work.has_room_for(work)
        ):
            raise LimitExceeded

    def _one_by_one(self, rows: Array, caller: WitnessOf) -> Task[None]:
        operation, solver = self._node.operation, self.solver
        found, counts = list[Any](), list[int]()
        keys = [*map(tuple, rows.T.tolist())]
        self._check_room(len(keys) * operation.cost)
        try:
            for codes in keys:
                if operation.rolls:
                    found += (outcomes := (yield from operation.outcomes(codes)))
                    counts.append(len(outcomes))
                else:
                    found.append(operation.result(codes))
                    if not len(found) % 16 and solver.work.spend():
                        yield None
                self._check_room(0)
        except RuleFailed as fault:
            before = caller(len(counts) if operation.rolls else len(found))
            raise RuleFailed(fault.error, script_of(before) + fault.script) from None
        except Abort as stop:
            raise solver.stopped(stop, self._node) from None
        if operation.notes:
            solver.notes.update(*(operation.notes.get(codes, ()) for codes in keys))
        self.choices += [operation.choices[codes] for codes in keys if operation.chooses]
        ways, codes, *rest = zip(*found, strict=True)
        self._scripts += rest[1] if rest else ()
        chances = np.array(rest[0], float) if rest else np.ones(len(found))
        self._add(
            np.array(counts or [1] * len(found)), np.array(ways), chances, self._padded(ways, codes)
        )

    def witness(self, outcome: int) -> Witness:
        return self._scripts[outcome]


class _SubchainKernel(Kernel):
    """A kernel whose outcomes are the final states of a smaller chain."""

    def __init__(self, solver: Solver, inputs: Sequence[Register], exits: Sequence[Exit]) -> None:
        super().__init__(solver, inputs, exits)
        self._flows: list[Flow | None] = []
        self._came_by = GrowingArray(np.int32, 2)

    def _add_ends(
        self, flow: Flow | None, rows: int, ending: Callable[[StateMass], tuple[Array, Array]]
    ) -> None:
        """`ending` gives the exits and values of some last states. With no flow, all is lost."""
        parts = [
            (held.stage.column(ORIGIN, held.states), held.chances, held.came_by, *ending(held))
            for held in (flow.ends() if flow else ())
            if len(held.states)
        ]
        if not flow or flow.lost:
            kept = sum((np.bincount(part[0], part[1], rows) for part in parts), np.zeros(rows))
            nothing = np.zeros((self._width, rows), np.int32)
            parts.append(
                (np.arange(rows), 1 - kept, np.full(rows, -1), np.full(rows, LOST), nothing)
            )
        origins, chances, came_by, ways, values = (
            np.concatenate(c, axis=-1) for c in zip(*parts, strict=True)
        )
        order = origins.argsort(kind="stable")
        self._add(
            np.bincount(origins, minlength=rows), ways[order], chances[order], values[:, order]
        )
        self._came_by.extend(np.array([np.full(len(order), len(self._flows)), came_by[order]]))
        self._flows.append(flow)

    def witness(self, outcome: int) -> Witness:
        which, move = self._came_by.data[:, outcome].tolist()
        flow = self._flows[which]
        return flow.witness(move, is_whole=False) if flow and move >= 0 else ()


class _RegionKernel(_SubchainKernel):
    def __init__(self, solver: Solver, region: Region) -> None:
        super().__init__(solver, region.inputs, region.exits)
        self._region = region
        self._notes: set[str] = set()

    def groups(self, table: Table, count: int, witness_of: WitnessOf, weight: float) -> Task[Array]:
        self.solver.notes |= self._notes
        return super().groups(table, count, witness_of, weight)

    def _work_out(self, rows: Array, caller: WitnessOf, weight: float) -> Task[None]:
        table = dict(zip(self.inputs, rows, strict=True)) | {
            ORIGIN: np.arange(rows.shape[1], dtype=np.int32)
        }
        notes, before = self.solver.notes, {*self.solver.notes}
        notes.clear()  # So as to know which of them are this region's own.
        flow = yield from self.solver.flow(self._region.entry, table, self._region, caller, weight)
        self._notes |= notes
        notes |= before
        self._add_ends(flow, rows.shape[1], self._ending)

    def _ending(self, held: StateMass) -> tuple[Array, Array]:
        place = [way.node for way in self.exits].index(held.stage.node)
        values = np.zeros((self._width, len(held.states)), np.int32)
        for column, target in enumerate(self.exits[place].targets):
            values[column] = held.stage.column(target, held.states)
        return np.full(len(held.states), place), values


class _RecursionKernel(_SubchainKernel):
    """A recursive call. All the calls at one depth are worked out together."""

    def __init__(self, solver: Solver, node: Apply) -> None:
        super().__init__(solver, node.sources, node.exits)  # type: ignore[arg-type]
        self._node = node

    def _work_out(self, rows: Array, caller: WitnessOf, weight: float) -> Task[None]:
        flow, count = None, rows.shape[1]
        if weight < self.solver.floor or self.solver.depth >= DEEPEST:
            self.solver.cuts.append(self._node)
        else:
            inner = yield from self.solver.deeper(self._node.operation)
            start = inner.regions.program.start
            table = dict(zip(start.targets, rows, strict=True)) | {
                ORIGIN: np.arange(count, dtype=np.int32)
            }
            flow = yield inner.flow(start.node, table, None, partial(_lazy_witness, caller), weight)
        self._add_ends(flow, count, self._ending)

    def _ending(self, held: StateMass) -> tuple[Array, Array]:
        end: Any = held.stage.node
        index, runtime = RowIndex(len(end.sources)), self.solver.runtime
        numbers = index.numbers(
            [held.stage.column(s, held.states) for s in end.sources], len(held.states)
        )
        found = []
        for codes in index.rows.used.T.tolist():
            result, *things = returned(end, codes, runtime)
            found.append(Outcome(*self._node.operation.encoded(result, things)))
            runtime.outside.restore()
        self.solver.work.done += 500 * len(found)
        ways = [each.exit for each in found]
        return np.array(ways)[numbers], self._padded(ways, [each.codes for each in found])[
            :, numbers
        ]


def _lazy_witness(caller: WitnessOf, place: int) -> Witness:
    """A lazy witness. Otherwise asking for one would recurse through every depth at once."""
    return lambda: [caller(place)]
