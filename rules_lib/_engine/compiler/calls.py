"""Calls: a designer's own functions are inlined, and any other is one operation."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from inspect import Parameter, getattr_static
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from rules_lib._engine.compiler import folds, order
from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.building import Successors
from rules_lib._engine.compiler.graph import Move, Register, Track
from rules_lib._engine.compiler.instructions import RESULT, Body
from rules_lib._engine.compiler.objects import ObjectSpecialiser, is_constant, is_record
from rules_lib._engine.compiler.source import definition_of
from rules_lib._engine.compiler.statements import lowered
from rules_lib._engine.compiler.states import Frame, HeapObject, State
from rules_lib._engine.limits import CannotMerge, Recompile, RuleFailed
from rules_lib._engine.plays import RuleWrapper
from rules_lib._engine.state.bytecode import bytecode_of
from rules_lib._engine.state.codes import DICE
from rules_lib._engine.state.kinds import (
    FUNCTION,
    MAPPINGS,
    METHOD,
    TUPLE,
    is_designers,
    is_designers_function,
    kind_of,
)
from rules_lib._engine.state.outside import Outside
from rules_lib._engine.state.shapes import packed_leaves

MOST_INLINED = 24
"""How deep a recursion that holds a choice is unrolled."""
JUMPED = object()
"""Stands in for an instruction's value when control has moved elsewhere, as into a call."""
_PYTHONS_OWN = ("builtins", "_operator", "collections", "dataclasses", p.__name__)


class Function(NamedTuple):
    """One of the designer's functions, whether it is defined outside the rule or inside it."""

    code: CodeType
    names: dict[str, Any]
    defaults: Sequence[Any]
    named_defaults: dict[str, Any]
    cells: Sequence[Any]


def opname_of(function: Any, arg_kinds: p.ArgKinds = ()) -> str:
    """The `opname` of an Operation. A built-in loses its own if given a keyword such as `key`."""
    module = getattr(function, "__module__", None)
    if isinstance(function, FunctionType | MethodType) and is_designers(module):
        return ""
    is_plain = module in _PYTHONS_OWN and {*arg_kinds} <= {"", "reverse"}
    return getattr(function, "__name__", "call") if is_plain or module == "dataclasses" else "call"


@lru_cache(maxsize=1024)
def _method(name: str, arg_kinds: p.ArgKinds) -> Callable[..., Any]:
    if not any(arg_kinds):
        return lambda owner, *values: getattr(owner, name)(*values)
    return lambda owner, *values: p.call(getattr(owner, name), arg_kinds, values)


@lru_cache(maxsize=1024)
def _with_arg_kinds(arg_kinds: p.ArgKinds) -> Callable[..., Any]:
    return lambda function, *values: p.call(function, arg_kinds, values)


def _builtin(function: Function, node: Any) -> str:
    name, code = getattr(node, "id", ""), function.code
    variables = (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    return "" if name in function.names or name in variables else name


class CallSpecialiser(ObjectSpecialiser):
    def reaches(self, state: State, values: Sequence[Any], test: Callable[[Any], bool]) -> bool:
        """Whether some leaf of those values passes the test."""
        waiting, seen = [*values], set[HeapObject]()
        while waiting:
            if not isinstance(value := waiting.pop(), HeapObject):
                if test(value):
                    return True
            elif value not in seen:
                seen.add(value)
                waiting += state.heap[value][1]
        return False

    def has_dice(self, state: State, values: Sequence[Any]) -> bool:
        return self.reaches(state, values, lambda leaf: leaf is DICE)

    def is_unknown(self, value: Any) -> bool:
        if is_designers_function(value):
            return bool(Outside(value).unknown)
        return id(value) in self.runtime.outside.unknown

    def _function(self, state: State, value: Any) -> Function | None:
        defaults: Any
        cells: Any
        if is_designers_function(value):
            code, names, named = value.__code__, value.__globals__, value.__kwdefaults__ or {}
            defaults, cells = value.__defaults__ or (), value.__closure__ or ()
        elif isinstance(value, HeapObject) and state.heap[value][0] is FUNCTION:
            code, held, defaults, cells, *pairs = state.heap[value][1]
            names, named = held.held, dict(zip(pairs[::2], pairs[1::2], strict=True))
            if isinstance(defaults, Register):
                return None
            defaults, cells = (
                state.heap[v][1] if isinstance(v, HeapObject) else v or ()
                for v in (defaults, cells)
            )
        else:
            return None
        return Function(code, names, defaults, named, cells)

    def _body(self, function: Function) -> Body | CannotMerge:
        profile, (code, names, *_) = self.profile, function
        if (key := (id(code), id(names))) not in profile.bodies:
            try:
                if id(code) not in profile.sources:
                    profile.sources[id(code)] = code, definition_of(code, names)
                profile.bodies[key] = lowered(
                    profile.sources[id(code)][1], code, names, profile.whole
                )
            except CannotMerge as doubt:
                profile.bodies[key] = doubt
        return profile.bodies[key]

    def _spread(
        self, state: State, arg_kinds: p.ArgKinds, values: Sequence[Any]
    ) -> tuple[p.ArgKinds, list[Any]]:
        """The arguments, with each * and ** expanded if the compiler knows its items."""
        pairs: list[tuple[str, Any]] = []
        for arg_kind, value in zip(arg_kinds, values, strict=True):
            items: Any = None
            if (
                arg_kind.startswith("*")
                and isinstance(value, HeapObject)
                and self.items_known(state, value)
            ):
                kind, parts = state.heap[value]
                items = parts[0].parts if kind.unpacked else parts
                items = items if kind.cls is (tuple if arg_kind == "*" else dict) else None
            elif arg_kind == "*" and type(value) is tuple:
                items = value
            if items is None:
                pairs.append((arg_kind, value))
            else:
                pairs += (
                    [("", v) for v in items]
                    if arg_kind == "*"
                    else zip(items[::2], items[1::2], strict=True)
                )
        return tuple(arg_kind for arg_kind, _ in pairs), [value for _, value in pairs]

    def call_method(
        self, state: State, owner: Any, name: str, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> Successors:
        arg_kinds, values = self._spread(state, arg_kinds, values)
        if owner is DICE and name == "track":
            return self._track(state, arg_kinds, values)
        cls = self.class_of(state, owner) if isinstance(owner, HeapObject) else type(owner)
        is_own = isinstance(cls, type) and is_designers(cls.__module__) and name != "_replace"
        is_known = not isinstance(owner, Register) and (
            is_own or isinstance(owner, ModuleType | type)
        )
        if is_known and not isinstance(getattr_static(cls, name, None), property):
            found = self.do(state, getattr, "getattr", (owner, name))
            return [
                way for each, callee in found for way in self.call(each, callee, arg_kinds, values)
            ]
        kind = state.heap[owner][0].cls if isinstance(owner, HeapObject) else None
        if (kind, name) == (set, "pop"):
            raise CannotMerge("it depends on the order of a set, which a copy doesn't keep")
        if (kind, name) == (Counter, "total") and not values:
            return self.do(state, folds.total, ".total", (owner, folds.in_any_order))
        opname = "set.update" if (kind, name) == (set, "update") else f".{name}"
        return self.do(
            state,
            _method(name, arg_kinds),
            "call" if "key" in arg_kinds else opname,
            (owner, *values),
        )

    def _track(self, state: State, arg_kinds: p.ArgKinds, values: list[Any]) -> Successors:
        if self.profile.tracks:
            if {*arg_kinds} & {"", "*", "**"} or any(
                isinstance(value, HeapObject) for value in values
            ):
                raise CannotMerge("it tracks something that can't be taken apart")
            self.add(state, Track(names=arg_kinds, sources=tuple(map(self.source, values))), ())
        return [(state, None)]

    def call(
        self, state: State, callee: Any, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> Successors:
        arg_kinds, values = self._spread(state, arg_kinds, values)
        if isinstance(callee, MethodType) and is_designers(callee.__module__):
            return self.call(state, callee.__func__, ("", *arg_kinds), [callee.__self__, *values])
        if isinstance(callee, HeapObject) and state.heap[callee][0] is METHOD:
            function, me = state.heap[callee][1]
            return self.call(state, function, ("", *arg_kinds), [me, *values])
        if not any(arg_kind.startswith("*") for arg_kind in arg_kinds):
            if isinstance(callee, RuleWrapper) and values and values[0] is DICE:
                given, named = p.spread(arg_kinds, values)
                named = callee.completed(tuple(given), named)
                arg_kinds, values = ("",) * len(given) + (*named,), [*given, *named.values()]
                callee = callee.__wrapped__
            if (ways := self._inlined(state, callee, arg_kinds, values)) is not None:
                return ways
        if not is_constant(callee):
            return self.apply(state, _with_arg_kinds(arg_kinds), "", (callee, *values))
        self.codes.keep(callee)
        if not any(arg_kinds):
            return self.do(state, callee, opname_of(callee), values)
        function = self.runtime.keyword_calls.setdefault(
            (id(callee), arg_kinds), lambda *v: p.call(callee, arg_kinds, v)
        )
        if callee is dataclasses.replace and is_record(self.class_of(state, values[0])):
            return self.moved(state, function, values, 1) or self.apply(
                state, function, "call", values
            )
        if not all(map(is_constant, values)):
            self._check_known(state, callee, "", (), ())
        return self.apply(state, function, opname_of(callee, arg_kinds), values)

    def _inlined(
        self, state: State, callee: Any, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> Successors | None:
        """Inlines the call, or gives None if it is better run as one operation or has to be."""
        if isinstance(callee, type):
            return self._instance(state, callee, arg_kinds, values)
        if (function := self._function(state, callee)) is None:
            return None
        given = [callee, *values]
        rolls, is_root = self.has_dice(state, given), len(state.frames) == 1
        registers = sum(isinstance(value, Register) for value in values)
        may_throw = any(frame.instruction.handler for frame in state.frames)
        must = (
            rolls or is_root or may_throw or any(isinstance(value, HeapObject) for value in given)
        )
        # A helper of one varying number is run for each value, which is as quick, and simpler.
        if not (
            must or registers > 1 or state.external or (registers and self.runtime.outside.unknown)
        ):
            return None
        if isinstance(body := self._body(function), CannotMerge):
            if is_root:
                raise body
            return None
        # Python runs a loop with no dice in it faster than a chain of states can.
        is_free = body.has_loops and not (rolls or is_root or may_throw or state.external)
        if is_free and not self._unrolls(state, body, given):
            places = self._order_blind_places(state, function, body, values)
            if places is not None:
                if not (is_constant(callee) and not any(arg_kinds)):
                    return None
                return self.apply(state, callee, "", values, order_blind=places)
        return self._enter(state, function, body, arg_kinds, values, callee if rolls else None)

    def _order_blind_places(
        self, state: State, function: Function, body: Body, values: Sequence[Any]
    ) -> set[int] | None:
        """The places of the arguments whose order the function ignores, with no need of a check.

        None if it may ignore the order of another, which can be checked only once it is inlined.
        """
        builtin, places = partial(_builtin, function), set[int]()
        blind = order.order_blind_in(body.node, builtin)
        # `in` and `count` run a designer's `__eq__`, which could do anything.
        is_plain = not self.runtime.outside.defines_equality
        directly = order.order_blind_in(body.node, builtin, directly=True) if is_plain else ()
        names = (each.arg for each in (*body.node.args.posonlyargs, *body.node.args.args))
        for place, (name, value) in enumerate(zip(names, values, strict=False)):
            cls = state.heap[value][0].cls if isinstance(value, HeapObject) else None
            if isinstance(value, Register) and value.example is not None:
                cls = type(self.codes.value(value.example))
            if name in blind and cls in (list, set, frozenset, *MAPPINGS):
                # A list or dict is sorted only if its items can't tie or round, but a set's may.
                is_folded = cls in (set, frozenset) and any(
                    order.folds_over({name}, body.node, builtin)
                )
                if name not in directly or is_folded:
                    return None
                places.add(place)
        return places

    def _unrolls(self, state: State, body: Body, given: Sequence[Any]) -> bool:
        """Whether its loops probably go through objects that the compiler has taken apart."""
        has_a_while = any(not span.cursor for each in body.instructions for span in each.spans[1:])
        shape, leaves, _ = state.split([v for v in given if isinstance(v, HeapObject)], self.codes)
        packed = packed_leaves(shape).values()
        return not has_a_while and any(
            isinstance(v, Register) and n not in packed for n, v in enumerate(leaves)
        )

    def _instance(
        self, state: State, cls: Any, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> Successors | None:
        if is_record(cls) and (cls is not dict or all(arg_kinds)):
            ways = self.moved(state, lambda *given: p.call(cls, arg_kinds, given), values, 0)
            self.runtime.check_outside()
            return ways or None
        kind, function = kind_of(cls), self._function(state, cls.__init__)
        is_plain = cls.__new__ is object.__new__ and type(cls).__call__ is type.__call__
        if not (kind and function and is_plain) or isinstance(
            body := self._body(function), CannotMerge
        ):
            return None
        made = state.new(kind, [*kind.parts(kind.empty())])
        return self._enter(state, function, body, ("", *arg_kinds), [made, *values], None, made)

    def _enter(
        self,
        state: State,
        function: Function,
        body: Body,
        arg_kinds: p.ArgKinds,
        values: list[Any],
        rolling: Any,
        made: HeapObject | None = None,
    ) -> Successors | None:
        """Pushes a frame for the call, unless it is recursive.

        `rolling` is the callee, if it is given the dice. `made` is the instance, for an `__init__`.
        """
        if (variables := self._bound(state, function, body, arg_kinds, values)) is None:
            return self.stop(state, RuleFailed(TypeError()))
        callers = [n for n, frame in enumerate(state.frames) if frame.body is body]
        if callers:
            between = state.frames[callers[-1] :]
            if not made and all(f.instruction.target == RESULT and not f.discards for f in between):
                return self._tail_call(state, callers[-1], variables)
            if rolling is None:
                return None
            names = (
                Outside(rolling).names if is_constant(rolling) else bytecode_of(function.code).names
            )
            if "choose" not in names and not (self.profile.tracks and "track" in names):
                return self._recursion(state, rolling, arg_kinds, values)
            if len(callers) > MOST_INLINED:
                raise CannotMerge(
                    f"“{function.code.co_name}” calls itself, and does more afterwards"
                )
        if made:
            state.frame.variables[state.frame.instruction.target] = made
        state.frames.append(Frame(body, variables, state.frame.position, discards=bool(made)))
        return [(state, JUMPED)]

    def _bound(
        self, state: State, function: Function, body: Body, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> dict[str, Any] | None:
        given, named = p.spread(arg_kinds, values)
        try:
            variables = body.signature.bind_partial(*given, **named).arguments
        except TypeError:
            return None
        in_order = [each.arg for each in (*body.node.args.posonlyargs, *body.node.args.args)]
        defaults = dict(zip(in_order[::-1], function.defaults[::-1], strict=False))
        for name, parameter in body.signature.parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                variables[name] = state.new(TUPLE, variables.get(name, ()))
            elif parameter.kind is Parameter.VAR_KEYWORD:
                pairs = [part for pair in variables.get(name, {}).items() for part in pair]
                variables[name] = self.moved(state, p.dict_of, pairs, 0)[0][1]
            elif name not in variables:
                if name not in defaults and name not in function.named_defaults:
                    return None
                variables[name] = self._outer(state, (defaults | function.named_defaults)[name])
        cells = (self._outer(state, cell) for cell in function.cells)
        return variables | dict(zip(function.code.co_freevars, cells, strict=True))

    def _outer(self, state: State, value: Any) -> Any:
        return self.absorbed(state, value) if is_constant(value) else value

    def _tail_call(self, state: State, depth: int, variables: dict[str, Any]) -> Successors:
        """Tail-call elimination: a function that returns a call of itself becomes a loop."""
        del state.frames[depth + 1 :]
        frame = state.frame
        if frame.body.node not in self.profile.tail_loops:
            self.profile.tail_loops.add(frame.body.node)
            raise Recompile
        frame.variables, frame.place, state.may_join = variables, frame.body.whole.again.place, True
        return [(state, JUMPED)]

    def _recursion(
        self, state: State, callee: Any, arg_kinds: p.ArgKinds, values: list[Any]
    ) -> Successors:
        """Any other recursive call is one operation, whose outcomes come from its own program."""
        shape, leaves, things = state.split([callee, *values, *state.external], self.codes)
        sources = tuple(map(self.source, leaves))
        registers = tuple(self.register() for _ in leaves)
        self.add(state, Move(sources=sources), registers)
        operation = self.operation(
            _with_arg_kinds(arg_kinds), "", 1 + len(values), shape, registers
        )
        operation.arg_kinds = arg_kinds
        operation.changes = {n for n, node in enumerate(shape.nodes) if node and node[0].fill}
        return self.applied(state, operation, registers, things)
