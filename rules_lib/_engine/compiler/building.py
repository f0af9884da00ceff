"""Adding nodes to a rule's graph: operations, the joins of branches, and the heads of loops."""

import ast
import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, TypeVar

from rules_lib._engine.compiler import order
from rules_lib._engine.compiler.folds import OrderMatters, in_any_order
from rules_lib._engine.compiler.graph import Apply, Exit, Fail, Loop, Move, Node, Register, Source
from rules_lib._engine.compiler.instructions import Body, Instruction
from rules_lib._engine.compiler.operations import Operation, Runtime
from rules_lib._engine.compiler.source import Definition
from rules_lib._engine.compiler.states import HeapObject, State
from rules_lib._engine.limits import Abort, CannotMerge, Recompile, RuleFailed, run_to_end
from rules_lib._engine.state.codes import Contents, Unfreezable
from rules_lib._engine.state.shapes import Shape, leaf_count

FIRST_VERSIONS, MOST_VERSIONS = 4, 256
Successors = list[tuple[State, Any]]
"""The states that can follow an instruction, each with the instruction's value there."""
AnyNode = TypeVar("AnyNode", bound=Node)
_ONLY_READ = order.READ_ONLY | {"getitem", "formatted", "concatenated"}
_ON_NUMBERS = order.READ_ONLY | {"iadd", "isub", "imul", ".roll", ".pool", "formatted"}


@dataclass
class Profile:
    """What earlier passes have learnt about a rule. Each discovery restarts the compiler."""

    varying: dict[Hashable, set[int]] = field(default_factory=dict)
    """For each shape at the head of a loop, the leaves that differ from round to round."""
    versions: dict[Hashable, int] = field(default_factory=dict)
    """How many shapes each loop is compiled for."""
    packed: set[Instruction] = field(default_factory=set)
    """The instructions that make a container whose length later varies, so it is packed at once."""
    tail_loops: set[Definition] = field(default_factory=set)
    whole: set[ast.stmt] = field(default_factory=set)
    """Statements with an intermediate value, such as a generator, that can't be kept in a state.
    Python runs each in one piece.
    """
    ordered: set[ast.stmt] = field(default_factory=set)
    """Statements that seemed to ignore the order of some items, and were found not to."""
    bodies: dict[Hashable, Body | CannotMerge] = field(default_factory=dict)
    sources: dict[int, tuple[CodeType, Definition]] = field(default_factory=dict)
    """The syntax of each function that has been met, by the id of its code."""
    tracks: bool = True
    """False to compile the rule without its calls of `dice.track`."""

    def retry(self, statements: Sequence[ast.stmt], doubt: Unfreezable) -> Abort:
        """Marks a statement to be compiled more cautiously, and gives what to raise.

        `statements` are those that were being run, with the innermost last.
        """
        if isinstance(doubt, OrderMatters) and statements[-1] not in self.ordered:
            self.ordered.add(statements[-1])
            return Recompile()
        for statement in reversed(statements):
            if statement not in self.whole:
                self.whole.add(statement)
                self.bodies.clear()
                return Recompile()
        return doubt


class TooFewVersions(Abort):
    """A play reached a loop with its objects in a shape that the loop wasn't compiled for."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop

    def learnt_by(self, profile: Profile) -> Abort:
        most = profile.versions.get(self.loop.position, FIRST_VERSIONS)
        profile.versions[self.loop.position] = 4 * most
        if most < MOST_VERSIONS:
            return Recompile()
        return CannotMerge(
            f"the objects on line {self.loop.line} are arranged in too many ways. Keep numbers "
            "or tuples in its lists, in place of objects that can change"
        )


class GraphBuilder:
    """The first layer of the partial evaluator. Each later one subclasses the one before."""

    def __init__(self, runtime: Runtime, profile: Profile) -> None:
        self.runtime, self.profile, self.codes = runtime, profile, runtime.codes
        self.nodes: list[Node] = []
        self.registers: list[Register] = []
        self.notes: set[str] = set()
        self.is_outdated = False
        self._joined: dict[Register, list[Register]] = {}
        self._versions: defaultdict[Loop, dict[Hashable, tuple[Node, list[Any]]]] = defaultdict(
            dict
        )

    def register(self, example: int | None = None) -> Register:
        self.registers.append(made := Register(len(self.registers), example))
        return made

    def source(self, leaf: Any) -> Source:
        return leaf if isinstance(leaf, Register) else self.codes.code(leaf)  # type: ignore[return-value]

    def statements(self, state: State) -> tuple[ast.stmt, ...]:
        return tuple(frame.instruction.statement for frame in state.frames[1:])

    def add(self, state: State, node: AnyNode, *targets: tuple[Register, ...]) -> AnyNode:
        """Appends a node with an exit for each of the `targets`. The state goes on by the first."""
        node.position, node.loops = state.frame.position, state.loops
        node.statements, node.exits = self.statements(state), [Exit(each) for each in targets]
        self.nodes.append(node)
        state.exit.node, state.exit = node, node.exits[0] if targets else Exit()
        return node

    def stop(self, state: State, error: Abort) -> Successors:
        self.add(state, Fail(error=error))
        return []

    def apply(
        self,
        state: State,
        function: Callable[..., Any],
        opname: str,
        given: Sequence[Any],
        *,
        order_blind: Collection[int] | None = None,
        cases: Sequence[Any] = (),
    ) -> Successors:
        """Has Python run a function: now if all is constant, and otherwise for each state."""
        if state.frame.instruction.statement in self.profile.ordered:
            order_blind = ()
            given = [operator.call if each is in_any_order else each for each in given]
        roots = given if opname in _ON_NUMBERS else [*given, *state.external]
        shape, leaves, things = state.split(roots, self.codes)
        operation = self.operation(function, opname, len(given), shape, leaves, order_blind, cases)
        registers = tuple(leaf for leaf in leaves if isinstance(leaf, Register))
        if registers or operation.rolls:
            self._check_known(state, function, opname, given, leaves)
            return self.applied(state, operation, registers, things)
        try:
            way, codes = operation.result(())
        except RuleFailed as fault:
            return self.stop(state, fault)
        self.notes |= operation.notes.get((), set())
        if cases:
            return [(state, cases[way])]
        self._note_packing(state, operation.exits[way], things)
        values = [*map(self.codes.value, codes)]
        return [(state, state.join(operation.exits[way], values, self.codes, things)[0])]

    def _note_packing(self, state: State, shape: Shape, things: Sequence[HeapObject]) -> None:
        """Notes containers that have become packed, so a loop isn't compiled for both forms."""
        for thing, node in zip(things, shape.nodes, strict=False):
            is_packed_now = node and node[0].unpacked and not state.heap[thing][0].unpacked
            if is_packed_now and thing.made_by and thing.made_by not in self.profile.packed:
                self.profile.packed.add(thing.made_by)
                self.is_outdated = True

    def made(self, state: State, thing: HeapObject, instruction: Instruction) -> None:
        thing.made_by, (kind, parts) = instruction, state.heap[thing]
        is_constant = not any(isinstance(part, Register | HeapObject) for part in parts)
        if (
            instruction in self.profile.packed
            and kind.is_container
            and not kind.unpacked
            and is_constant
        ):
            contents = Contents(kind, tuple(parts))
            if self.codes.code(contents) is not None:
                state.heap[thing] = kind.packed, [contents]

    def _check_known(
        self, state: State, function: Any, opname: str, given: Sequence[Any], leaves: Sequence[Any]
    ) -> None:
        may_keep = self.runtime.outside.unknown and opname not in _ONLY_READ
        if may_keep and any(self.is_unknown(each) for each in (function, *given, *leaves)):
            line = state.frame.instruction.statement.lineno
            raise CannotMerge(f"line {line} hands a roll to something that may keep it")

    def is_unknown(self, value: Any) -> bool:
        raise NotImplementedError

    def operation(
        self,
        function: Callable[..., Any],
        opname: str,
        arguments: int,
        shape: Shape,
        leaves: Sequence[Any],
        order_blind: Collection[int] | None = None,
        cases: Sequence[Any] = (),
    ) -> Operation:
        constants = tuple(None if isinstance(v, Register) else self.codes.code(v) for v in leaves)
        key = id(function), opname, arguments, shape, constants, tuple(cases), order_blind == ()
        if (found := self.runtime.operations.get(key)) is None:
            found = Operation(
                self.runtime, function, opname, arguments, shape, constants, order_blind
            )
            found.cases, found.exits = cases, [Shape(())] * len(cases)
            self.runtime.operations[key] = found
        return found

    def applied(
        self,
        state: State,
        operation: Operation,
        registers: tuple[Register, ...],
        things: list[HeapObject],
    ) -> Successors:
        example = self._example(operation, registers)
        for shape in operation.exits:
            self._note_packing(state, shape, things)
        if not operation.exits:
            operation.plain_exit()
        targets = [tuple(self.register() for _ in range(leaf_count(s))) for s in operation.exits]
        if example:
            for register, code in zip(targets[example[0]], example[1], strict=True):
                register.example = code
        node = Apply(operation=operation, sources=registers)
        node.is_in_a_try = any(frame.instruction.handler for frame in state.frames)
        if operation.rolls:
            node.variables = state.fork(Exit()).named
        self.add(state, node, *targets)
        states = [state, *map(state.fork, node.exits[1:])]
        state.may_join |= len(states) > 1
        if operation.cases:
            return [*zip(states, operation.cases, strict=True)]
        return [
            (each, each.join(shape, leaves, self.codes, things)[0])
            for each, shape, leaves in zip(states, operation.exits, targets, strict=True)
        ]

    def _example(
        self, operation: Operation, registers: Sequence[Register]
    ) -> tuple[int, tuple[int, ...]] | None:
        """Runs an operation on example values, to foresee the shape of its result.

        A designer's function isn't tried, as it might never end on values that no play has.
        """
        if operation.cases or not operation.opname:
            return None
        codes = tuple(1 if each.example is None else each.example for each in registers)
        try:
            if operation.shape.nodes and operation.opname in (".pick", ".choose"):
                run_to_end(operation.outcomes(codes))  # Each object to be had is an exit.
            return operation.example(codes)
        except Unfreezable:
            raise
        except (CannotMerge, RuleFailed, Exception):
            return None

    def _carried(self, source: Source) -> None:
        """Marks a register that is carried into the next round as an update of the state."""
        if isinstance(source, Register):
            source.updated = True
            for each in self._joined.pop(source, ()):
                self._carried(each)

    def _phi(self, leaves: Sequence[Any]) -> Register:
        """A phi function, as in SSA form: a register for a value that differs between a join's ways
        in.
        """
        examples = (x.example if isinstance(x, Register) else self.codes.code(x) for x in leaves)
        made = self.register(next((code for code in examples if code is not None), None))
        made.updated = any(isinstance(leaf, Register) and leaf.updated for leaf in leaves)
        self._joined[made] = (
            [leaf for leaf in leaves if isinstance(leaf, Register)] if leaves[1:] else []
        )
        return made

    def _copy(
        self, state: State, leaves: Sequence[Any], places: Sequence[int], to: Sequence[Any]
    ) -> Move:
        sources = tuple(self.source(leaves[place]) for place in places)
        return self.add(state, Move(sources=sources), tuple(to[place] for place in places))

    def merged(self, states: list[State]) -> list[State]:
        """One state for each shape among those that have reached the same instruction."""
        groups = defaultdict[Any, list[tuple[State, list[Any], list[HeapObject]]]](list)
        for state in states:
            shape, leaves, things = state.whole(self.codes)
            frames = tuple((frame.body, frame.discards) for frame in state.frames)
            groups[shape, frames, state.loops].append((state, leaves, things))
        for (shape, *_), group in groups.items():
            (first, _, things), onward = group[0], Exit()
            if group[1:]:
                columns = [*zip(*(leaves for _, leaves, _ in group), strict=True)]
                places = [n for n, c in enumerate(columns) if len({*map(self.source, c)}) > 1]
                leaves = [self._phi(c) if n in places else c[0] for n, c in enumerate(columns)]
                for state, own, _ in group:
                    self._copy(state, own, places, leaves)
                ways = [state.exit for state, _, _ in group]
                first.exit = onward
                join = self.add(first, Move(), ())
                for way in ways:
                    way.node = join
                first.take(shape, leaves, self.codes, things)
        return [group[0][0] for group in groups.values()]

    def arrive(self, state: State, loop: Loop, seeds: Callable[[], set[int]] | None) -> bool:
        """Joins a state to the head of a loop, and gives whether the body must be compiled for it.

        That is so if its objects are in a new shape. `seeds` is given only on entering the loop,
        and guesses which leaves will vary.
        """
        shape, leaves, things = state.whole(self.codes)
        key, versions = (loop.position, shape, state.frame.body.node), self._versions[loop]
        is_new = key not in versions
        if is_new and len(versions) >= self.profile.versions.get(loop.position, FIRST_VERSIONS):
            self.stop(state, TooFewVersions(loop))
            return False
        if key not in self.profile.varying:
            self.profile.varying[key] = seeds() if seeds else set()
        varying = self.profile.varying[key]
        if is_new:
            held = [self._phi([v]) if n in varying else v for n, v in enumerate(leaves)]
            versions[key] = Move(), held
        head, held = versions[key]
        pairs = enumerate(zip(map(self.source, leaves), map(self.source, held), strict=True))
        if found := {n for n, (now, first) in pairs if now != first} - varying:
            varying |= found
            self.is_outdated = True  # Going on finds more of the same before it starts again.
            return False
        move = self._copy(state, leaves, sorted(varying), held)
        for source in () if seeds else move.sources:
            self._carried(source)
        if seeds:
            move.enters, move.loops, move.position = loop, move.loops[:-1], loop.position[:-2]
        if not is_new:
            state.exit.node = head
            return False
        self.add(state, head, ())
        state.take(shape, held, self.codes, things)
        return True
