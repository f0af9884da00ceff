"""All that a rule can reach outside itself: globals, helpers, classes, and what they hold."""

import builtins
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property
from importlib import import_module
from io import IOBase
from itertools import chain
from operator import is_
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from rules_lib._engine.state import kinds
from rules_lib._engine.state.bytecode import Bytecode, bytecode_of
from rules_lib._engine.state.kinds import (
    UNBOUND,
    Kind,
    Parts,
    is_designers,
    is_designers_function,
    kind_of,
)
from rules_lib._engine.state.safety import Safety, safety_of

MOST_BYTES = 1_000_000
ATOMS = frozenset({int, float, bool, str, bytes, range, type(None), CodeType})
# Built-ins that expose an object's identity or a namespace. They rule out merging states.
_INTROSPECTING = {"id", "globals", "eval", "exec", "vars", "__dict__"}
# A state doesn't hold these attributes, so a change to one would be lost.
_NOT_COPIED = {"__class__", "__code__", "__defaults__", "__kwdefaults__"}
_CLOCKS = {"now", "today", "utcnow"}
_DESCRIPTORS = (property, staticmethod, classmethod, cached_property)


class _ByIdentity:
    """Wraps an object so that it is compared by identity."""

    def __init__(self, thing: object) -> None:
        self._thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other._thing is self._thing

    def __hash__(self) -> int:
        return id(self._thing)


def _attributes(thing: object) -> list[Any]:
    """The names and values of a class's or a module's attributes, less those that Python adds."""
    return [
        part
        for name, value in vars(thing).items()
        if name[0] != "_"
        or (name[-1] != "_" and name != "_abc_impl")
        or (type(value) is FunctionType and not name.startswith("__annotate"))
        for part in (name, value)
    ]


def _set_attributes(thing: object, parts: Parts) -> None:
    for name in {*_attributes(thing)[::2]} - {*parts[::2]}:
        delattr(thing, name)
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        if vars(thing).get(name, UNBOUND) is not value:
            setattr(thing, name, value)


def _set_global(place: tuple[dict[str, Any], str], parts: Parts) -> None:
    names, name = place
    names[name] = parts[0]
    if parts[0] is UNBOUND:
        del names[name]


def _is_a_plain_array(thing: Any) -> bool:
    is_array = (type(thing).__module__, type(thing).__name__) == ("numpy", "ndarray")
    plain = is_array and thing.dtype.kind in "biuf" and thing.flags.c_contiguous
    return plain and thing.ndim > 0 and 0 < thing.nbytes <= MOST_BYTES


def _fill_array(array: Any, parts: Parts) -> None:
    array.flat = parts


NAMESPACE = Kind(ModuleType, _attributes, fill=_set_attributes)
GLOBAL = Kind(None, lambda place: (place[0].get(place[1], UNBOUND),), fill=_set_global)
ARRAY = Kind(None, lambda array: array.ravel().tolist(), fill=_fill_array)


class MutableObject:
    """A mutable object outside the rule, with a snapshot of what it first held."""

    def __init__(self, name: str, thing: Any, kind: Kind) -> None:
        self.name, self.thing, self.kind = name, thing, kind
        self.first = (*self,)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.kind.parts(self.thing))

    def views(self) -> list[Iterable[Any]]:
        """Live views of its contents, the quickest way to see later whether they changed."""
        thing = self.thing
        if type(thing) in (list, set):
            return [thing]
        if type(thing) is dict:
            return [thing, thing.values()]
        if self.kind is ARRAY:
            return [_Unchanged(self)]
        return [vars(thing).values() if self.kind is NAMESPACE else self]

    def holds(self, parts: Parts) -> bool:
        now = [*self]
        if self.kind is ARRAY:  # Its numbers are new objects each time.
            return now == [*parts]
        return len(now) == len(parts) and all(map(is_, now, parts))

    def put(self, parts: Parts) -> None:
        if not self.holds(parts):
            self.kind.fill(self.thing, parts)


class _Unchanged:
    """Gives whether an array still has the bytes that it began with."""

    def __init__(self, holder: MutableObject) -> None:
        self._array, self._first = holder.thing, holder.thing.tobytes()

    def __iter__(self) -> Iterator[bool]:
        yield self._array.tobytes() == self._first


class Outside:
    """The rule's environment, found by following every name and reference from its function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.things: dict[int, Any] = {}
        self.holders: list[MutableObject] = []
        self.globals_set: set[str] = set()
        self.names: set[str] = set()
        """The name of every attribute that the designer's code uses."""
        self.safety: dict[str, Safety] = {}
        """The safety of each name that isn't known to be safe."""
        self.unknown: set[int] = set()
        self.iterators: list[str] = []
        self.unsure = ""
        """The reason why no states can be merged, or "" if they can."""
        self.compares_identity = False
        self._bound: list[tuple[dict[str, Any], str, Any]] = []
        self._namespaces: list[tuple[str, Any, set[str]]] = []
        self._walk(function)
        self.changing = [holder for holder in self.holders if holder.kind is GLOBAL]
        """The objects that the rule is known to change. They become part of its state."""
        self.last_change: tuple[Parts, ...] = ()
        """How a class, a function or a module stood when it was found to have changed."""
        self._watch()

    @property
    def is_safe(self) -> bool:
        """Whether `version` covers all that the rule's results can depend on, so they can be
        cached.
        """
        return not (self.safety or self.unsure)

    @property
    def can_change(self) -> bool:
        """Whether it reaches anything mutable, but for a function's own empty attributes."""
        functions = (each for each in self.things.values() if isinstance(each, FunctionType))
        bare = {id(vars(each)) for each in functions if not vars(each)}
        return any(id(holder.thing) not in bare for holder in self.holders)

    @cached_property
    def defines_equality(self) -> bool:
        """Whether a class has an `__eq__` that the designer wrote, and `dataclass` didn't."""
        classes = (each for each in self.things.values() if isinstance(each, type))
        methods = (vars(each).get("__eq__") for each in classes)
        return any(is_designers_function(m) and not kinds.is_generated(m) for m in methods)

    def _walk(self, function: Callable[..., Any]) -> None:
        fingerprint, waiting, order = (
            list[Any](),
            list[Any]([(function.__name__, function)]),
            dict[int, int](),
        )
        while waiting or (waiting := self._named_attributes()):
            name, thing = waiting.pop()
            if type(thing) in ATOMS:
                fingerprint += type(thing), repr(thing) if isinstance(thing, float) else thing
            elif id(thing) in order:
                fingerprint.append(order[id(thing)])
            else:
                order[id(thing)], self.things[id(thing)] = len(order), thing
                if is_designers_function(thing):
                    waiting += self._globals_of(thing)
                parts = self._parts(name, thing)
                fingerprint.append(
                    _ByIdentity(thing) if parts is None else (type(thing).__name__, len(parts))
                )
                waiting += [(name, part) for part in parts or ()]
        self.version: Hashable = tuple(fingerprint)
        """Equal for two rules only if their code, and the values that they use, are."""

    def _named_attributes(self) -> list[tuple[str, Any]]:
        """Of a module or a class, a rule can reach only what some of its code names."""
        found = []
        for name, space, followed in self._namespaces:
            own = is_designers(getattr(space, "__module__", None) or space.__name__)
            reached = self.names
            if own:
                every = "getattr" in self.names
                held = _attributes(space)[::2]
                reached = {each for each in held if every or each[0] == "_" or each in reached}
            elif space.__name__.partition(".")[0] not in ("numpy", "rules_lib"):
                reached = reached & vars(space).keys()  # Those two load some names late.
            for each in sorted(reached - followed):
                followed.add(each)
                value = vars(space).get(each, UNBOUND)
                if value is UNBOUND and each in dir(space):
                    value = getattr(space, each, UNBOUND)
                found += [] if value is UNBOUND else [(f"{name}.{each}", value)]
        return found

    def _globals_of(self, function: FunctionType) -> list[tuple[str, Any]]:
        code, names = bytecode_of(function.__code__), function.__globals__
        self.names |= code.names
        # The methods that `dataclass` writes use `is`, but only on classes and on markers.
        is_generated = kinds.is_generated(function) and function.__name__[:2] == "__"
        self.compares_identity |= code.compares_identity and not is_generated
        used = {*code.globals_named} | (code.names & {"__dict__"})
        if not is_generated and (found := used & _INTROSPECTING - names.keys()):
            self.unsure = f"it uses “{min(found)}”"
        if found := code.attributes_set & _NOT_COPIED:
            self.unsure = f"it sets “{min(found)}”"
        for name in sorted(code.globals_set):
            if not any(
                h.kind is GLOBAL and h.thing[0] is names and h.name == name for h in self.holders
            ):
                self.holders.append(MutableObject(name, (names, name), GLOBAL))
        self.globals_set |= code.globals_set
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self._bound += [(names, name, names.get(name, UNBOUND)) for name in code.globals_named]
        known = ((n, names.get(n, vars(builtins).get(n, UNBOUND))) for n in code.globals_named)
        named = (pair for pair in known if pair[1] is not UNBOUND and pair[0] != "input")
        return [*cells, *named, *self._imported(code)]

    def _imported(self, code: Bytecode) -> Iterator[tuple[str, Any]]:
        for name in sorted(code.imports):
            try:
                yield name, sys.modules.get(name) or import_module(name)
                yield name.partition(".")[0], sys.modules[name.partition(".")[0]]
            except Exception:  # The rule will meet the same error, if it gets that far.
                self.unsure = f"it imports “{name}” inside a function"

    def _held(self, name: str, thing: Any, kind: Kind) -> list[Any]:
        self.holders.append(holder := MutableObject(name, thing, kind))
        return [*holder.first]

    def _note(self, name: str, thing: Any, safety: Safety) -> None:
        if safety:
            self.safety[name] = max(safety, self.safety.get(name, safety))
        if safety >= Safety.UNKNOWN:
            self.unknown.add(id(thing))

    def _parts(self, name: str, thing: Any) -> list[Any] | None:
        """The objects that it refers to, or None if it can be compared only by identity."""
        cls: Any = type(thing)
        if thing is UNBOUND or thing is NotImplemented or thing is ...:
            return None
        if isinstance(thing, ModuleType | type | FunctionType):
            return self._definition(name, thing)
        if isinstance(thing, _DESCRIPTORS):
            return [getattr(thing, n, None) for n in ("fget", "fset", "fdel", "__func__", "func")]
        if cls in (BuiltinMethodType, MethodWrapperType):
            if isinstance(thing.__self__, ModuleType):
                self._note(name, thing, safety_of(thing))
                return None
            return [thing.__name__, thing.__self__]
        if cls is MappingProxyType:
            return [*thing, *thing.values()]
        if isinstance(thing, Enum) and is_designers(cls.__module__):
            return [cls, thing.name, thing.value, *self._held(name, thing, NAMESPACE)]
        if _is_a_plain_array(thing):
            return [cls, str(thing.dtype), *thing.shape, *self._held(name, thing, ARRAY)]
        if (kind := kind_of(cls)) and not (kind.fill and cls.__module__.startswith("rules_lib.")):
            return [cls, *(self._held(name, thing, kind) if kind.fill else kind.parts(thing))]
        if "__wrapped__" in getattr(thing, "__dict__", ()) and not is_designers(cls.__module__):
            # A cache can hold a stale result, or hand out a list that the rule then changes.
            self._note(name, thing, Safety.STEADY if hasattr(thing, "cache_info") else Safety.SAFE)
            return [thing.__wrapped__]
        return self._foreign(name, thing)

    def _definition(self, name: str, thing: Any) -> list[Any] | None:
        is_module = isinstance(thing, ModuleType)
        own = is_designers(thing.__name__ if is_module else thing.__module__)
        own = is_designers_function(thing) if isinstance(thing, FunctionType) else own
        if is_module or (own and isinstance(thing, type)):
            self._namespaces.append((name, thing, set()))
        if not own:
            is_clock = thing.__name__ in ("datetime", "date") and self.names & _CLOCKS
            self._note(name, thing, Safety.CHANCE if is_clock else safety_of(thing))
            wraps = type(thing) is FunctionType and "__wrapped__" in vars(thing)
            return [thing.__wrapped__] if wraps else None
        if isinstance(thing, FunctionType):
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, vars(thing)]
        if isinstance(thing, type):
            kinds.slots_of(thing)  # Or copying an instance would add them, as a change.
        self._held(name, thing, NAMESPACE)
        members = [*thing] if isinstance(thing, type) and issubclass(thing, Enum) else []
        return [thing.__name__, type(thing), *getattr(thing, "__bases__", ()), *members]

    def _foreign(self, name: str, thing: Any) -> list[Any] | None:
        """Handles an instance of a class that has no Kind, and so can't be taken apart."""
        cls: Any = type(thing)
        safety = Safety.UNKNOWN if is_designers(cls.__module__) else safety_of(thing)
        by_value = cls.__hash__ not in (None, object.__hash__)
        is_sentinel = cls is object or cls.__module__ in ("dataclasses", "enum", "typing")
        constant = by_value or is_sentinel or callable(thing) or hasattr(cls, "__get__")
        if safety is Safety.CHANCE or (constant and not is_designers(cls.__module__)):
            self._note(name, thing, safety)
            return None
        self._note(name, thing, Safety.UNKNOWN)
        if isinstance(thing, Iterator) and not isinstance(thing, IOBase):
            self.iterators.append(name)
        if cls.__module__.startswith(("rules_lib.", "os", "logging")) or isinstance(thing, IOBase):
            return None
        self.unsure = f"“{name}” is a {cls.__name__}, in which a change can't be seen"
        if not isinstance(thing, Iterator) and (cls.__module__ != "builtins" or cls is bytearray):
            # What pickle would keep of it still tells its versions apart.
            with suppress(Exception):
                _, *kept = thing.__reduce_ex__(4)
                return [cls, *([*part] if isinstance(part, Iterator) else part for part in kept)]
        return None

    def _watch(self) -> None:
        constant = (holder for holder in self.holders if holder not in self.changing)
        self._views = [view for holder in constant for view in (*holder.views(), (UNBOUND,))]
        self._seen = [*chain.from_iterable(self._views)]

    def has_changed(self) -> bool:
        """Whether anything taken to be constant has changed. If so, it joins `changing`."""
        if not self._views:
            return False
        now = [*chain.from_iterable(self._views)]
        if len(now) == len(self._seen) and all(map(is_, now, self._seen)):
            return False
        changed = [holder for holder in self.holders if not holder.holds(holder.first)]
        self.changing += [holder for holder in changed if holder not in self.changing]
        self._watch()
        self.last_change = self.take() if any(h.kind is NAMESPACE for h in changed) else ()
        return True

    def take(self) -> tuple[Parts, ...]:
        """A snapshot of what each changing object holds now, for `put`."""
        return tuple((*holder,) for holder in self.changing)

    def put(self, taken: Iterable[Parts]) -> None:
        for holder, parts in zip(self.changing, taken, strict=False):
            holder.put(parts)

    def restore(self) -> None:
        """Puts each changed object back as it was when the rule was asked."""
        for holder in self.changing:
            holder.put(holder.first)

    def is_as_found(self) -> bool:
        return not self.has_changed() and all(
            holder.holds(holder.first) for holder in self.changing
        )

    def is_rebound(self) -> bool:
        """Whether a global that it reads now stands for something else."""
        return any(names.get(name, UNBOUND) is not was for names, name, was in self._bound)

    def after_a_play(self) -> tuple[Parts, ...]:
        """Gives the side effects of the play that has just ended, and undoes them."""
        if self.is_as_found():
            return ()
        left = self.take()
        self.restore()
        return left

    def is_still(self, other: "Outside") -> bool:
        """Whether both reach the very same objects, and those hold the same values."""
        return self.things.keys() == other.things.keys() and self.version == other.version
