"""Interning: each immutable value gets an integer code, so that states fit in numpy columns.

Two values share a code only if nothing could tell them apart, so 1, 1.0 and True all differ. A
small whole number is its own code.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain
from types import BuiltinMethodType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from rules_lib._common.record import Record
from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.paths import PathDice
from rules_lib._engine.plays import ScriptedDice
from rules_lib._engine.state.kinds import (
    MAPPINGS,
    TUPLE,
    UNBOUND,
    Globals,
    Kind,
    is_designers,
    kind_of,
)
from rules_lib._engine.state.outside import Outside

LARGEST = 1 << 29
"""Whole numbers smaller than this are their own codes. Two of them add up within 32 bits."""
FALSE, TRUE = 1 << 30, (1 << 30) + 1
"""The first codes of values that aren't their own."""
DICE = type("Dice", (), {})()
"""Stands for the rule's dice, wherever they are kept."""
_BY_REPR = (float, complex, bytes, range, slice, Fraction, Decimal, int)
_SETS = (set, frozenset)
_SORTABLE = ({int}, {str}, {bool})
_AS_THEY_ARE = frozenset({int, str})
"""Values of these types are equal only if they have the same code, so they can be keys as they are.
"""
_STATIC = (ModuleType, Globals, CodeType, type(DICE), type(UNBOUND), PathDice, ScriptedDice)


class Unfreezable(CannotMerge):
    """A value, such as a generator, can't be kept from one operation to the next."""


class Contents(NamedTuple):
    """The items of a packed list, dict or set, as one immutable value."""

    kind: Kind
    parts: tuple[Any, ...]

    def unpacked(self) -> Any:
        self.kind.fill(container := self.kind.empty(), self.parts)
        return container


def is_static(value: object) -> bool:
    """Whether the value must be a compile-time constant, as a function must be to be inlined."""
    return callable(value) or isinstance(value, _STATIC)


def _sorted(contents: Contents) -> Contents:
    kind, parts = contents
    keys = parts[kind.keys_from :: 2] if kind.cls in MAPPINGS else parts
    # The order of floats can change their sum, and that of 1 and True which is the largest.
    if kind.cls not in (list, dict, Counter, defaultdict) or {*map(type, keys)} not in _SORTABLE:
        return contents
    if kind.cls is list:
        return Contents(kind, tuple(sorted(parts)))
    pairs = sorted(zip(keys, parts[kind.keys_from + 1 :: 2], strict=True))
    return Contents(kind, (*parts[: kind.keys_from], *chain.from_iterable(pairs)))


class Codes:
    def __init__(self, outside: Outside) -> None:
        self.outside = outside
        self.values: list[Any] = []
        self.size = 0
        """A measure of the memory that the values take: their parts, and 16 for each."""
        self.ordered_sets: set[int] = set()
        """The codes of values with a set whose order depends on how it was filled, which a copy
        loses.
        """
        self.sets_collide = False
        """False while sets hold only texts, or 0 to 7, whose order no history can change."""
        self.pools: set[int] = set()
        """If the rule uses `is`, the id of each tuple that stands for all equal rolls of a pool."""
        self._by_id: dict[int, int] = {}
        self._by_key: dict[Hashable, int] = {}
        self._mutable: set[type] = set()
        self._shared: dict[int, Any] = {}
        self._sorted: dict[int, int] = {}
        self.changing = {id(holder.thing) for holder in outside.changing}
        for thing in (False, True, None, ..., NotImplemented):
            self.keep(thing)
        self._no_data = {self.keep(DICE), self.keep(UNBOUND), None}

    def keep(self, thing: object) -> int:
        """Gives the object a code of its own, by its identity."""
        if id(thing) not in self._by_id:
            self._by_id[id(thing)] = FALSE + len(self.values)
            self.values.append(thing)
        return self._by_id[id(thing)]

    def is_known(self, value: object) -> bool:
        """Whether this very object is a constant already."""
        return id(value) in self._by_id or id(value) in self.outside.things

    def value(self, code: int) -> Any:
        return code if code < FALSE else self.values[code - FALSE]

    def length(self, code: int) -> int:
        """How many parts a collection has, and 0 for any other value."""
        value = self.value(code)
        return len(
            value.parts if type(value) is Contents else value if isinstance(value, tuple) else ()
        )

    def members(self, code: int) -> Collection[Any]:
        """The members of a set or a frozenset, and nothing for any other value."""
        value = self.value(code)
        if type(value) is Contents and value.kind.cls is set:
            return value.parts
        return value if type(value) is frozenset else ()

    def packed(self, container: Any) -> int | None:
        """The code of a container's items, or None if any of them is mutable."""
        kind: Any = kind_of(container.__class__)
        return self.code(Contents(kind, (*kind.parts(container),)))

    def shared(self, code: int) -> Any:
        """A container with those contents, for operations that only read it."""
        if code not in self._shared:
            self._shared[code] = self.values[code - FALSE].unpacked()
        return self._shared[code]

    def _one(self, key: Hashable, value: object, size: int = 0) -> int:
        if (code := self._by_key.get(key)) is None:
            code = self._by_key[key] = self.keep(value)
            self.size += 16 + size
        return code

    def code(self, value: Any) -> int | None:
        """The value's code, or None if it is mutable or holds something that is."""
        cls: Any = type(value)
        if cls is int and -LARGEST < value < LARGEST:
            return value  # type: ignore[no-any-return]
        if (code := self._by_id.get(id(value))) is not None:
            return code
        if cls is Contents:
            return self._of_parts(value.kind, value.parts, value)
        if cls is str:
            return self._one(value, value)
        if id(value) in self.outside.things and id(value) not in self.changing:
            return self.keep(value)
        if cls in self._mutable or id(value) in self.changing:
            return None
        if cls is tuple and not self.outside.compares_identity:
            return self._of_parts(TUPLE, value, value)
        if cls in (PathDice, ScriptedDice):
            return self.keep(DICE)
        if cls is Globals:
            return self._one((cls, id(value.held)), value)
        if (kind := kind_of(cls)) is None or cls in (FunctionType, BuiltinMethodType):
            return self._unusual(value)
        if is_designers(cls.__module__) and id(cls) not in self.outside.things:
            raise CannotMerge(f"the class {cls.__name__} is made inside the rule")
        made = getattr(cls, "__dataclass_params__", None)
        if made and made.frozen and not made.eq and not is_designers(cls.__module__):
            return self.keep(value)  # One of the library's things that is only ever itself.
        by_value = kind.make or (made and made.frozen and made.eq)
        if not by_value or (self.outside.compares_identity and cls is not frozenset):
            self._mutable.add(cls)
            return None
        return self._of_parts(kind, [*kind.parts(value)], value)

    def fixed(self, items: Sequence[Any]) -> tuple[Any, ...]:
        """A tuple of constants as a constant, even in a rule that can tell equal tuples apart."""
        return self.value(self._one((None, *map(self.code, items)), tuple([*items])))  # type: ignore[no-any-return]  # noqa: C409

    def rolled(self, result: Any) -> int:
        """The code of a total or a pool, which is a new object at every roll."""
        if type(result) is tuple:
            code = self._one((TUPLE, result), result, len(result))
            if self.outside.compares_identity:
                self.pools.add(id(self.value(code)))
            return code
        return self.code(result)  # type: ignore[return-value]

    def _of_parts(self, kind: Kind, parts: Sequence[Any], value: object) -> int | None:
        is_set = kind.cls in _SETS
        if not is_set and _AS_THEY_ARE.issuperset(map(type, parts)):
            return self._one((kind, tuple(parts)), value, len(parts))
        of = self.code
        codes = [p if type(p) is int and -LARGEST < p < LARGEST else of(p) for p in parts]
        if is_set and not self.sets_collide and not all(isinstance(p, str | Enum) for p in parts):
            self.sets_collide = [*parts] != [n for n in range(8) if n in codes]
        key = (kind, frozenset(codes)) if is_set else (None, kind, *codes)
        if (code := self._by_key.get(key)) is not None:
            return code
        if not self._no_data.isdisjoint(codes):
            return None
        code = self._one(key, value, len(parts))
        # A set of texts has another order in each run of Python, so any one will do.
        has_order = is_set and parts[1:] and not all(isinstance(p, str | Enum) for p in parts)
        if has_order or not self.ordered_sets.isdisjoint(codes):
            self.ordered_sets.add(code)
        return code

    def _unusual(self, value: Any) -> int | None:
        cls: Any = type(value)
        if cls in _BY_REPR or (cls.__module__ == "numpy" and cls.__hash__ and value.shape == ()):
            return self._one((cls, hex(value) if cls is int else repr(value)), value)
        if isinstance(value, Record):
            codes = [*map(self.code, vars(value).values())]
            return self.keep(value) if None in codes else self._one((cls, *codes), value)
        if cls is FunctionType:
            return None if is_designers(value.__module__) or value.__closure__ else self.keep(value)
        if cls is BuiltinMethodType:
            return self.keep(value) if isinstance(value.__self__, ModuleType) else None
        if isinstance(value, ModuleType | type):
            installed = not is_designers(value.__name__ if cls is ModuleType else value.__module__)
        else:
            fixed = isinstance(value, Enum | CodeType) or cls.__module__.startswith("icepool")
            cached = hasattr(value, "cache_info") and not is_designers(value.__module__)
            installed = fixed or cached
        if installed:
            return self.keep(value)
        raise Unfreezable(f"it keeps a {cls.__name__} from one statement to the next")

    def without_order(self, code: int) -> int:
        """The same contents, sorted, for where nothing will ask in what order they came."""
        if code not in self._sorted:
            value = self.value(code)
            same = self.code(_sorted(value)) if type(value) is Contents else code
            self._sorted[code] = same  # type: ignore[assignment]
        return self._sorted[code]
