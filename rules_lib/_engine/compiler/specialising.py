"""Partial evaluation: running a rule's instructions on what is known, and compiling the rest.

Helpers are inlined, short loops unrolled and objects taken apart. Where branches leave the objects
in different shapes, what follows is compiled once for each.
"""

import ast
import builtins
import operator
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from inspect import getattr_static
from itertools import count
from types import FunctionType
from typing import Any

from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.building import Profile, Successors
from rules_lib._engine.compiler.calls import JUMPED, opname_of
from rules_lib._engine.compiler.graph import End, Exit, Fail, Position, Program, Register
from rules_lib._engine.compiler.instructions import (
    RAISED,
    Body,
    Constant,
    Instruction,
    LoopSpan,
    Snippet,
)
from rules_lib._engine.compiler.iterating import LoopSpecialiser
from rules_lib._engine.compiler.liveness import pruned
from rules_lib._engine.compiler.operations import Operation, Runtime
from rules_lib._engine.compiler.states import Frame, HeapObject, State
from rules_lib._engine.limits import CannotMerge, Recompile, RuleFailed, Task
from rules_lib._engine.state.codes import DICE, Unfreezable
from rules_lib._engine.state.kinds import (
    CELL,
    FUNCTION,
    TUPLE,
    UNBOUND,
    Globals,
    Parts,
    is_designers_function,
)
from rules_lib._engine.state.outside import GLOBAL
from rules_lib._engine.state.shapes import Freezer

MOST_STEPS, STEP_WORK = 60_000, 1_500
_GIVEN = "given"


def compiled(
    runtime: Runtime,
    profile: Profile,
    function: Any,
    inputs: Mapping[str, Any],
    after: Sequence[Parts] = (),
) -> Task[Program]:
    """Compiles a whole rule. `after` is the side effects of an earlier play to start from."""
    runtime.outside.put(after)
    outer = [holder.thing for holder in runtime.outside.changing]
    freezer = Freezer(runtime.codes, runtime.external)
    shape, codes = freezer.frozen([function, DICE, *inputs.values(), *outer], is_constant=True)
    runtime.outside.restore()
    while True:
        specialiser, state = _Specialiser(runtime, profile), State([], {}, (), Exit())
        roots = state.join(shape, [*map(runtime.codes.value, codes)], runtime.codes, ())
        try:
            return (yield from specialiser.run(state, roots, ("", *inputs), ()))
        except Recompile:
            continue


def compiled_call(profile: Profile, operation: Operation) -> Task[Program]:
    """Compiles a recursive call. Its End nodes hold its result, and each object it was given."""
    runtime = operation.runtime
    while True:
        specialiser = _Specialiser(runtime, profile)
        registers = tuple(specialiser.register() for _ in operation.constants)
        state, things = (
            State([], {}, (), Exit(registers)),
            [HeapObject() for _ in operation.shape.nodes],
        )
        roots = state.join(operation.shape, registers, runtime.codes, things)
        try:
            return (yield from specialiser.run(state, roots, operation.arg_kinds or (), things))
        except Recompile:
            continue


def _caller(arg_kinds: p.ArgKinds) -> Body:
    """The frame beneath all others, which makes the call and then ends the play."""
    given, statement = tuple(map(str, range(len(arg_kinds) + 1))), ast.Pass(lineno=0)
    call = Instruction("call", "result", given, ("", arg_kinds), None, statement, ())
    end = Instruction("end", "", ("result", _GIVEN), None, None, statement, ())
    return Body(ast.parse("lambda: 0", mode="eval").body, {}, [call, end], LoopSpan(), {})  # type: ignore[arg-type]


class _Specialiser(LoopSpecialiser):
    def run(
        self, state: State, roots: Sequence[Any], arg_kinds: p.ArgKinds, given: Sequence[HeapObject]
    ) -> Task[Program]:
        variables = {str(place): root for place, root in enumerate(roots)}
        state.frames = [
            Frame(_caller(arg_kinds), variables | {_GIVEN: state.new(TUPLE, given)}, ())
        ]
        state.external, start, order, steps = roots[len(arg_kinds) + 1 :], state.exit, count(), 0
        # The earliest go first, so all the ways into an instruction wait there for each other.
        waiting: list[tuple[Position, int, State]] = [((), 0, state)]
        while waiting:
            position, states = waiting[0][0], []
            while waiting and waiting[0][0] == position:
                states.append(heappop(waiting)[2])
            if states[1:] and any(each.may_join for each in states):
                states = self.merged(states)
            for each in states:
                for onward in self._step(each, steps := steps + 1):
                    heappush(waiting, (onward.frame.position, next(order), onward))
            if self.runtime.work.spend(STEP_WORK * len(states)):
                yield None
        if self.is_outdated:
            raise Recompile
        self.nodes.append(unreached := Fail(position=(2,)))
        for way in (start, *(way for node in self.nodes for way in node.exits)):
            way.node = way.node or unreached
        return pruned(Program(start, self.nodes, self.registers, self.notes))

    def _step(self, state: State, steps: int) -> list[State]:
        frame, statements = state.frame, self.statements(state)
        instruction, state.may_join = frame.instruction, False
        if frame.body.is_dead(instruction, frame.body.live[frame.place + 1]):
            frame.place += 1
            return [state]
        given = [
            each.value if isinstance(each, Constant) else frame.variables.get(each, UNBOUND)
            for each in instruction.operands
        ]
        try:
            if steps > MOST_STEPS:
                raise CannotMerge("its objects are arranged in too many ways")
            passes_it_on = instruction.action in ("statement", "move")
            if not passes_it_on and any(value is UNBOUND for value in given):
                ways = self.stop(state, RuleFailed(NameError()))
            else:
                ways = getattr(self, f"_{instruction.action}")(state, instruction, *given)
        except Unfreezable as doubt:
            if isinstance(stop := self.profile.retry(statements, doubt), Recompile):
                raise stop from None
            ways = self.stop(state, doubt)
        except CannotMerge as doubt:
            ways = self.stop(state, doubt)
        for each, value in ways:
            if isinstance(value, HeapObject) and not value.made_by:
                self.made(each, value, instruction)
            if value is not JUMPED:
                each.frame.variables[instruction.target] = value
                each.frame.place += 1
        return [each for each, _ in ways]

    def _move(self, state: State, instruction: Instruction, value: Any) -> Successors:
        if instruction.detail and isinstance(value, Register):
            value.updated = True
        return [(state, value)]

    def _do(self, state: State, instruction: Instruction, *given: Any) -> Successors:
        function = instruction.detail
        if function in (getattr, setattr) and isinstance(
            cls := self.class_of(state, given[0]), type
        ):
            found = getattr_static(cls, given[1], None)
            if isinstance(found, property):
                accessor = found.fget if function is getattr else found.fset
                values = [given[0], *given[2:]]
                return self.call(state, accessor, ("",) * len(values), values)
        return self.do(state, function, opname_of(function), given)

    def _call(
        self, state: State, instruction: Instruction, callee: Any, *values: Any
    ) -> Successors:
        method, arg_kinds = instruction.detail
        if method:
            return self.call_method(state, callee, method, arg_kinds, [*values])
        return self.call(state, callee, arg_kinds, [*values])

    def _inherit(self, state: State, instruction: Instruction, owner: Any, me: Any) -> Successors:
        cls = self.class_of(state, me) or type(me)
        later = cls.__mro__[cls.__mro__.index(owner) + 1 :] if owner in cls.__mro__ else ()
        found = next(
            (vars(c)[instruction.detail] for c in later if instruction.detail in vars(c)), None
        )
        if found is object.__init__:
            return [(state, bool)]  # Anything will do that takes no arguments and does nothing.
        if not isinstance(found, FunctionType):
            raise CannotMerge(f"line {instruction.statement.lineno} uses “super”")
        return self.moved(state, found.__get__, [me], 0)

    def _global(self, state: State, name: str) -> HeapObject | None:
        for holder, thing in zip(self.runtime.outside.changing, state.external, strict=True):
            if (
                holder.kind is GLOBAL
                and holder.name == name
                and holder.thing[0] is state.frame.body.names
            ):
                return thing
        return None

    def _load(self, state: State, instruction: Instruction) -> Successors:
        name = instruction.detail
        if thing := self._global(state, name):
            return [(state, state.heap[thing][1][0])]
        value = state.frame.body.names.get(name, vars(builtins).get(name, UNBOUND))
        if value is UNBOUND:
            return self.stop(state, RuleFailed(NameError()))
        if name == "input":
            self.codes.keep(value)
        return [(state, self.absorbed(state, value))]

    def _store(self, state: State, instruction: Instruction, value: Any) -> Successors:
        if not (thing := self._global(state, instruction.detail)):
            raise CannotMerge(f"it sets “{instruction.detail}”, which is outside it")
        state.heap[thing] = state.heap[thing][0], [value]
        return [(state, None)]

    def _cell(self, state: State, _: Instruction, value: Any = UNBOUND) -> Successors:
        return [(state, state.new(CELL, [value]))]

    def _closure(
        self, state: State, instruction: Instruction, defaults: Any, *rest: Any
    ) -> Successors:
        snippet: Snippet = instruction.detail
        code, names = snippet.code, state.frame.body.names
        self.profile.sources[id(code)] = code, snippet.node
        cells, named = dict(zip(snippet.cells, rest, strict=False)), rest[len(snippet.cells) :]
        has_defaults = named or self.keys_of(state, defaults)
        if not (code.co_freevars or has_defaults):
            snippet.function = snippet.function or FunctionType(code, names)
            self.codes.keep(snippet.function)
            return [(state, snippet.function)]
        closure = state.new(TUPLE, [cells[name] for name in code.co_freevars])
        return [(state, state.new(FUNCTION, [code, Globals(names), defaults, closure, *named]))]

    def _unsplit(
        self, state: State, instruction: Instruction, function: Any, *free: Any
    ) -> Successors:
        return self._run(state, function, free, instruction.detail)

    def _run(
        self, state: State, function: Any, free: Sequence[Any], order_blind: set[int]
    ) -> Successors:
        if isinstance(function, HeapObject):
            return self.apply(
                state,
                operator.call,
                "call",
                (function, *free),
                order_blind={n + 1 for n in order_blind},
            )
        return self.apply(state, function, "call", free, order_blind=order_blind)

    def _attempt(
        self, state: State, instruction: Instruction, function: Any, *free: Any
    ) -> Successors:
        """A comprehension is one operation, unless it rolls or would read many objects at once."""
        order_blind, iterables = instruction.detail
        things = [value for value in (function, *free) if isinstance(value, HeapObject)]
        varies = self.reaches(state, things, Register.__instancecheck__)
        unrolls = varies and all(self.items_known(state, each) for each in free[:iterables])
        if unrolls or self.has_dice(state, (function, *free)):
            return [(state, None)]
        ways = self._run(state, function, free, order_blind)
        for each, value in ways:
            each.frame.variables[instruction.target] = value
        return [way for each, _ in ways for way in self._jump(each, instruction)]

    def _statement(
        self, state: State, instruction: Instruction, function: Any, *given: Any
    ) -> Successors:
        names, after = instruction.detail
        wanted = self.codes.fixed(
            [n if n in state.frame.body.live[after.place] else "" for n in names]
        )
        return self.apply(state, p.run_statement, "", (function, wanted, *given))

    def _branch(self, state: State, instruction: Instruction, test: Any) -> Successors:
        ways = self.truth(state, test)
        return [
            way
            for each, truth in ways
            for way in (
                self._jump(each, instruction) if truth is instruction.detail else [(each, None)]
            )
        ]

    def _leave(self, state: State, _: Instruction, value: Any) -> Successors:
        callee = state.frames.pop()
        if not callee.discards:
            state.frame.variables[state.frame.instruction.target] = value
        state.frame.place, state.may_join = state.frame.place + 1, True
        return [(state, JUMPED)]

    def _throw(self, state: State, instruction: Instruction, error: Any) -> Successors:
        is_plain = isinstance(error, type) and not is_designers_function(error.__init__)  # type: ignore[misc]
        depths = [n for n, frame in enumerate(state.frames) if frame.instruction.handler]
        if not (is_plain and depths):
            return self._fail(state, instruction)
        del state.frames[depths[-1] + 1 :]
        state.frame.variables[RAISED] = error
        return self.go(state, state.frame.instruction.handler)  # type: ignore[arg-type]

    def _fail(self, state: State, _: Instruction) -> Successors:
        return self.stop(state, RuleFailed(AssertionError()))

    def _end(self, state: State, _: Instruction, value: Any, given: HeapObject) -> Successors:
        shape, leaves, _things = state.split([value, *state.heap[given][1]], self.codes)
        self.add(state, End(shape=shape, sources=tuple(map(self.source, leaves))))
        return []
