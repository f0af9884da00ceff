"""Partial evaluation of loops: each is unrolled, or counted, or keeps its place in the state."""

import operator
from collections.abc import Sequence
from typing import Any

from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.building import Profile, Successors
from rules_lib._engine.compiler.calls import JUMPED, CallSpecialiser
from rules_lib._engine.compiler.graph import BackEdge, Exit, Loop, Position, Register
from rules_lib._engine.compiler.instructions import Instruction, Label, LoopSpan
from rules_lib._engine.compiler.objects import is_constant
from rules_lib._engine.compiler.operations import Runtime
from rules_lib._engine.compiler.states import Cursor, HeapObject, State, cursor_kind
from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.shapes import leaf_of

MOST_NUMBERS_UNROLLED, MOST_ITEMS_UNROLLED, MOST_GROWTH = 4, 12, 8
SHORT_BODY = 8
"""With more instructions than this, a loop that can be counted isn't unrolled."""
ENDLESS = 10**7
"""A loop of this many rounds is taken to have no last one."""


class LoopSpecialiser(CallSpecialiser):
    def __init__(self, runtime: Runtime, profile: Profile) -> None:
        super().__init__(runtime, profile)
        self._loops: dict[tuple[Position, bool], Loop] = {}

    def truth(self, state: State, value: Any) -> Successors:
        if type(value) in (bool, int, str) or value is None:
            return [(state, bool(value))]
        return self.do(state, operator.truth, "truth", (value,))

    def go(self, state: State, label: Label) -> Successors:
        state.frame.place, state.may_join = label.place, True
        return [(state, JUMPED)]

    def _jump(self, state: State, instruction: Instruction) -> Successors:
        return self.go(state, instruction.to)  # type: ignore[arg-type]

    def _items(self, state: State, recipe: Any, operands: Sequence[Any]) -> Sequence[Any] | None:
        """What a loop goes through, if the compiler knows that."""
        if not (is_constant(recipe) and all(self.items_known(state, each) for each in operands)):
            return None
        if recipe is None and type(operands[0]) in (range, str):
            return operands[0]  # type: ignore[no-any-return]
        for _, items in self.moved(state, p.listed, (recipe, *operands), 1 + len(operands)):
            return state.heap[items][1] if isinstance(items, HeapObject) else items
        return None

    def _iterate(
        self, state: State, instruction: Instruction, recipe: Any, *operands: Any
    ) -> Successors:
        span, is_fixed = instruction.detail
        state.frame.loops.pop(span, None)

        def cursor(each: State, how: Cursor, *parts: Any) -> tuple[State, HeapObject]:
            return each, each.new(cursor_kind(how), parts)

        items = self._items(state, recipe, operands)
        is_read = span.item in state.frame.body.live[span.head.place + 2]
        can_change = any(isinstance(each, HeapObject) for each in operands)
        if items is not None:
            most = (
                MOST_NUMBERS_UNROLLED
                if isinstance(items, range) or not is_read
                else MOST_ITEMS_UNROLLED
            )
            if not is_read and span.again.place - span.head.place > SHORT_BODY:
                most = 1
            if len(items) <= most or (can_change and not all(map(is_constant, items))):
                state.frame.loops[span] = 0
                return [cursor(state, Cursor("unrolled", len(items), is_fixed), recipe, *operands)]
        if can_change:
            counts = (
                self.apply(state, p.how_many, "call", (recipe, *operands))
                if is_fixed
                else [(state, None)]
            )
            return [cursor(each, Cursor("index"), 0, n, recipe, *operands) for each, n in counts]
        # Best play is found for a whole loop at once if it has no count, so nothing in it has one.
        may_count = "choose" not in self.runtime.outside.names or all(
            x.is_counted for x in state.loops
        )
        if is_read or not may_count:
            ways = self.apply(state, p.listed, "call", (recipe, *operands))
            return [cursor(each, Cursor("rest"), rest) for each, rest in ways]
        return [
            way
            for counted, n in self.apply(state, p.how_many, "call", (recipe, *operands))
            for each, any_ in self.truth(counted, n)
            for way in ([cursor(each, Cursor("counted"), n)] if any_ else self.go(each, span.done))
        ]

    def _cursor(self, state: State, span: LoopSpan) -> tuple[Cursor, Sequence[Any]]:
        if not span.cursor:
            return Cursor(""), ()
        kind, parts = state.heap[state.frame.variables[span.cursor]]
        return kind.cls, parts

    def _head(self, state: State, instruction: Instruction) -> Successors:
        span, frame = instruction.detail, state.frame
        cursor, parts = self._cursor(state, span)
        is_a_loop = span is not frame.body.whole or frame.body.node in self.profile.tail_loops
        if cursor.way == "unrolled" or not is_a_loop:
            return [(state, None)]
        is_counted = cursor.way == "counted" and not (is_constant(parts[0]) and parts[0] >= ENDLESS)
        line, key = instruction.statement.lineno, (frame.position, is_counted)
        loop = self._loops.setdefault(
            key, Loop(frame.position, line, is_counted, bool(span.cursor))
        )
        frame.loops[span] = loop
        return (
            [(state, None)] if self.arrive(state, loop, lambda: self._set_in(state, span)) else []
        )

    def _set_in(self, state: State, span: LoopSpan) -> set[int]:
        """The leaves that the loop's own instructions set."""
        frame, shape = state.frame, state.whole(self.codes)[0]
        targets = {
            each.target for each in frame.body.instructions[span.head.place : span.again.place]
        }
        places = (n for n, (f, name) in enumerate(state.live()) if f is frame and name in targets)
        return {leaf for n in places if (leaf := leaf_of(shape, n)) is not None}

    def _next(self, state: State, instruction: Instruction, thing: HeapObject) -> Successors:
        span: LoopSpan = instruction.detail
        cursor, parts = self._cursor(state, span)
        if cursor.way == "counted":
            return [(state, None)]
        if cursor.way == "rest":
            return [
                way
                for each, any_ in self.truth(state, parts[0])
                for way in (self._first(each, thing) if any_ else self.go(each, span.done))
            ]
        if cursor.way == "index":
            ways = self._item_at(state, span, parts)
            for each, _ in (way for way in ways if way[1] is not JUMPED):
                ((_, place),) = self.apply(each, operator.add, "add", (parts[0], 1))
                each.heap[thing] = cursor_kind(cursor), (place, *parts[1:])
            return ways
        turn: Any = state.frame.loops[span]
        items = self._items(state, parts[0], parts[1:])
        changed = items is not None and cursor.is_fixed and len(items) != cursor.length
        if changed or turn > cursor.length + MOST_GROWTH:
            raise CannotMerge("a loop changes the length of what it goes through")
        if items is None:
            return self._item_at(
                state, span, (turn, cursor.length if cursor.is_fixed else None, *parts)
            )
        return (
            [(state, self._outer(state, items[turn]))]
            if turn < len(items)
            else self.go(state, span.done)
        )

    def _first(self, state: State, thing: HeapObject) -> Successors:
        kind, (items,) = state.heap[thing]
        ways: Successors = []
        for each, rest in self.do(state, operator.getitem, "getitem", (items, slice(1, None))):
            each.heap[thing] = kind, (rest,)
            if isinstance(rest, Register):
                rest.updated = True
            ways += self.do(each, operator.getitem, "getitem", (items, 0))
        return ways

    def _item_at(self, state: State, span: LoopSpan, given: Sequence[Any]) -> Successors:
        return [
            way
            for found, item in self.apply(state, p.item_at, "call", given)
            for asked, is_past in self.do(found, p.same, "same", (item, p.NOTHING))
            for each, truth in self.truth(asked, is_past)
            for way in (self.go(each, span.done) if truth else [(each, item)])
        ]

    def _back(self, state: State, instruction: Instruction, *_: HeapObject) -> Successors:
        span, frame = instruction.detail, state.frame
        if isinstance(loop := frame.loops[span], int):
            frame.loops[span] = loop + 1
            return self.go(state, span.head)
        sources = (self.source(self._cursor(state, span)[1][0]),) if loop.is_counted else ()
        node = BackEdge(loop=loop, sources=sources, variables=state.fork(Exit()).named)
        self.add(state, node, *[()] * (1 + loop.is_counted))
        ways = [way for last in node.exits[1:] for way in self.go(state.fork(last), span.done)]
        frame.place = span.head.place
        if self.arrive(state, loop, None):
            frame.place += 1
            ways.append((state, JUMPED))
        return ways
