"""Scalar replacement: operations that only move values between objects are done at compile time.

Python itself does them, on a shallow copy of each object that holds Registers in place of values.
So a field of a dataclass costs what a plain variable does.
"""

import copy
import dataclasses
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from inspect import getattr_static
from types import CellType, FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any

from rules_lib._engine.compiler import primitives as p
from rules_lib._engine.compiler.building import GraphBuilder, Successors
from rules_lib._engine.compiler.graph import Register
from rules_lib._engine.compiler.states import HeapObject, State
from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.codes import Contents
from rules_lib._engine.state.kinds import MAPPINGS, is_designers, is_generated, kind_of
from rules_lib._engine.state.outside import ATOMS
from rules_lib._engine.state.shapes import MOST_LEAVES

MOST_CASES = 13
"""A longer list of numbers is indexed by Python, and a shorter one by a branch for each place."""
_BUILDS = (p.tuple_of, p.list_of)
_COPIES = (len, list, tuple, p.unpacked, operator.truth, operator.not_, bool, copy.copy)
_BY_KEY = (operator.getitem, operator.setitem)
_PLAIN_ATTRIBUTES = (FunctionType, MemberDescriptorType, staticmethod, classmethod)


def is_constant(value: Any) -> bool:
    return not isinstance(value, Register | HeapObject)


@lru_cache(maxsize=512)
def is_record(cls: Any) -> bool:
    """Whether the class's constructor only stores its arguments."""
    if cls in (SimpleNamespace, dict):
        return True
    if not (isinstance(cls, type) and kind_of(cls)) or type(cls).__call__ is not type.__call__:
        return False
    fields = getattr(cls, "_fields", None) or getattr(cls, "__dataclass_fields__", None)
    hooks = (cls.__new__, cls.__init__, cls.__setattr__)  # type: ignore[misc]
    plain = fields and all(map(is_generated, hooks)) and not hasattr(cls, "__post_init__")
    return bool(plain and all(_is_plain(cls, name) for name in fields or ()))


@lru_cache(maxsize=4096)
def _is_plain(cls: type, name: str) -> bool:
    """Whether reading or setting the attribute runs none of the designer's code."""
    found = getattr_static(cls, name, None)
    hooks = (cls.__getattribute__, cls.__setattr__, getattr(cls, "__getattr__", None))
    stored = isinstance(found, _PLAIN_ATTRIBUTES) or type(found).__name__ == "_tuplegetter"
    return (stored or not hasattr(found, "__get__")) and all(map(is_generated, hooks))


class ObjectSpecialiser(GraphBuilder):
    def class_of(self, state: State, value: Any) -> Any:
        """The value's class, if it is an object whose every part the compiler holds."""
        kind = state.heap[value][0] if isinstance(value, HeapObject) else None
        return kind.cls if kind and not kind.unpacked else None

    def keys_of(self, state: State, value: Any) -> tuple[Any, ...] | int | None:
        """A mapping's keys or a sequence's length, if the compiler knows them."""
        if not isinstance(cls := self.class_of(state, value), type):
            return None
        kind, parts = state.heap[value]
        if cls in MAPPINGS:
            keys = tuple(parts[kind.keys_from :: 2])
            return keys if all(map(is_constant, keys)) else None
        is_own = cls is list or getattr(cls, "__getitem__", None) is tuple.__getitem__
        return len(parts) if is_own else None

    def _only_moves(
        self, state: State, function: Any, opname: str, given: Sequence[Any]
    ) -> int | None:
        """If the call only moves values: how many leading arguments it opens. Otherwise None."""
        if function in _BUILDS or (function is p.dict_of and all(map(is_constant, given[::2]))):
            return 0
        first, second = (*given, None, None)[:2]
        cls, has_keys = self.class_of(state, first), self.keys_of(state, first) is not None
        if function in (getattr, setattr) and isinstance(cls, type) and isinstance(second, str):
            is_own = cls in (CellType, SimpleNamespace) or hasattr(cls, "_fields")
            is_own = is_own or is_designers(cls.__module__)
            return 1 if is_own and (cls is CellType or _is_plain(cls, second)) else None
        if function in _BY_KEY or opname == ".get":
            sets_a_slice = function is operator.setitem and isinstance(second, slice)
            has_default = getattr(cls, "__missing__", None) and second not in (
                self.keys_of(state, first) or ()
            )  # type: ignore[operator]
            return (
                1
                if has_keys and is_constant(second) and not (sets_a_slice or has_default)
                else None
            )
        if function in _COPIES or opname == ".copy":
            return 1 if has_keys else None
        if opname == ".append" and isinstance(second, HeapObject):
            return 1 if self.items_known(state, first) else None
        if function is dataclasses.replace or opname == "._replace":
            return 1 if is_record(cls) else None
        return None

    def items_known(self, state: State, value: Any) -> bool:
        if not isinstance(value, HeapObject):
            return not isinstance(value, Register | set | frozenset)
        kind, parts = state.heap[value]
        is_known = kind.unpacked and kind.cls in (list, *MAPPINGS) and is_constant(parts[0])
        return bool(is_known) or self.keys_of(state, value) is not None

    def moved(
        self, state: State, function: Callable[..., Any], given: Sequence[Any], opened: int
    ) -> Successors:
        """Runs the function on copies of its first `opened` arguments. Gives no successor if it
        fails.
        """
        known = {
            id(h.thing): t
            for h, t in zip(self.runtime.outside.changing, state.external, strict=True)
        }
        copies: dict[HeapObject, Any] = {}
        for thing in given[:opened]:
            if isinstance(thing, HeapObject) and thing not in copies:
                held, parts = state.heap[thing]
                kind: Any = kind_of(held.cls)
                copies[thing] = made = kind.empty() if kind.fill else kind.make(parts)
                if kind.fill:
                    kind.fill(made, parts[0].parts if held.unpacked else parts)
                known[id(made)] = thing
        try:
            result = function(
                *(copies.get(v, v) if isinstance(v, HeapObject) else v for v in given[:opened]),
                *given[opened:],
            )
        except Exception:
            return []
        if function not in (getattr, operator.getitem, p.listed, *_COPIES):
            for thing, made in copies.items():
                if (kind := state.heap[thing][0]).fill:
                    parts = [self._absorbed(state, part, known) for part in kind.parts(made)]
                    state.heap[thing] = kind.unpacked or kind, parts
        return [(state, self._absorbed(state, result, known))]

    def absorbed(self, state: State, value: Any) -> Any:
        """A value from outside the rule, or its HeapObject if the rule changes it."""
        for holder, thing in zip(self.runtime.outside.changing, state.external, strict=True):
            if holder.thing is value:
                return thing
        if self.codes.code(value) is None:
            raise CannotMerge("it uses something that wasn't there when it was asked")
        return value

    def _absorbed(self, state: State, value: Any, known: dict[int, Any]) -> Any:
        if type(value) in ATOMS or not is_constant(value):
            return value
        if id(value) in known:
            return known[id(value)]
        kind = None if self.codes.is_known(value) else kind_of(value.__class__)
        if kind is None or kind.cls in (FunctionType, frozenset):
            return self.absorbed(state, value)
        known[id(value)] = thing = HeapObject()
        parts = [self._absorbed(state, part, known) for part in kind.parts(value)]
        is_loose = kind.is_container and (
            kind.cls not in (list, *MAPPINGS) or not 0 < len(value) <= MOST_LEAVES
        )
        if is_loose and all(map(is_constant, parts)):
            contents = Contents(kind, tuple(parts))
            if self.codes.code(contents) is not None:
                kind, parts = kind.packed, [contents]
        state.heap[thing] = kind, parts
        return thing

    def do(
        self, state: State, function: Callable[..., Any], opname: str, given: Sequence[Any]
    ) -> Successors:
        """Compiles a call of any function that isn't to be inlined."""
        if function is p.same:
            return self._same(state, *given)
        if function in (setattr, operator.setitem):
            if isinstance(given[-1], Register):
                given[-1].updated = True
            is_unseen = is_constant(given[0]) and not self._is_watched(given[0])
            if id(given[0]) in self.runtime.outside.unknown or is_unseen:
                raise CannotMerge(
                    f"line {state.frame.instruction.statement.lineno} changes something outside it"
                )
        if function is setattr and isinstance(given[0], HeapObject):
            kind = state.heap[given[0]][0]
            if kind.is_container or kind.cls in (FunctionType, partial):
                raise CannotMerge(f"it gives an attribute to a {kind.cls.__name__}")
        opened = self._only_moves(state, function, opname, given)
        if opened is not None and (ways := self.moved(state, function, given, opened)):
            return ways
        key_varies = function in _BY_KEY and isinstance(given[1], Register)
        if key_varies and (ways := self._by_cases(state, function, opname, given)):
            return ways
        if function is operator.truth:
            cls = self.class_of(state, given[0])
            if isinstance(cls, type) and not (hasattr(cls, "__bool__") or hasattr(cls, "__len__")):
                return [(state, True)]
            return self.apply(state, function, opname, given, cases=(False, True))
        return self.apply(state, function, opname, given)

    def _is_watched(self, value: Any) -> bool:
        return any(holder.thing is value for holder in self.runtime.outside.holders)

    def _same(self, state: State, one: Any, other: Any) -> Successors:
        if isinstance(one, HeapObject) or isinstance(other, HeapObject):
            return [(state, one is other)]
        outside = self.runtime.outside.things
        is_unique = any(id(each) in outside for each in (one, other))
        return self.apply(state, operator.is_ if is_unique else p.same, "same", (one, other))

    def _by_cases(
        self, state: State, function: Any, opname: str, given: Sequence[Any]
    ) -> Successors:
        """Compiles indexing by a varying key as a branch for each key, so no operation reads every
        item.
        """
        owner, key, *rest = given
        if not (keys := self.keys_of(state, owner)):
            return []
        each_key = range(keys) if isinstance(keys, int) else keys
        holds_things = any(isinstance(part, HeapObject) for part in state.heap[owner][1])
        is_table = function is operator.getitem and all(map(is_constant, state.heap[owner][1]))
        if is_table or (len(each_key) > MOST_CASES and not holds_things):
            return []
        ways, cases = [], range(-1, len(each_key))
        for each, place in self.apply(
            state,
            p.place_in,
            "place_in",
            (keys if isinstance(keys, int) else self.codes.fixed(keys), key),
            cases=cases,
        ):
            if place >= 0:
                ways += self.do(each, function, opname, (owner, each_key[place], *rest))
            else:
                ways += self.apply(each, function, opname, given)
        return ways
