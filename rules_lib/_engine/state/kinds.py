"""The kinds of object that the engine can copy: how each is taken apart and put together."""

import copyreg
import re
import sys
import sysconfig
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from types import BuiltinMethodType, CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any, NamedTuple, TypeGuard

from rules_lib._engine.limits import CannotMerge

UNBOUND = type("Unbound", (), {})()
MAPPINGS = (dict, Counter, OrderedDict, defaultdict)
_STANDARD = sysconfig.get_path("stdlib")
_INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")
_HEAP_TYPE = 1 << 9
Parts = Sequence[Any]


def is_designers(module: str | None) -> bool:
    """Whether the module is the designer's own, such as a notebook, and not an installed one."""
    package = str(module or "").partition(".")[0]
    # Cython gives its own types a module with no file, or a descriptor in place of a name.
    if package.startswith(("_cython", "<attribute")):
        return False
    if package == "rules_lib" or package in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return package == "__main__" or not (file.startswith(_STANDARD) or _INSTALLED.search(file))


def is_designers_function(thing: object) -> TypeGuard[FunctionType]:
    """Goes by the function's globals, as a decorator's wrapper takes the name of what it wraps."""
    return isinstance(thing, FunctionType) and is_designers(thing.__globals__.get("__name__"))


def is_generated(method: Any) -> bool:
    """Whether the method is Python's own, or one that `dataclass` or `namedtuple` wrote."""
    return not isinstance(method, FunctionType) or method.__code__.co_filename == "<string>"


@dataclass(frozen=True, eq=False)
class Kind:
    """How to list the `parts` of one class's instances, and how to build one from such parts.

    An immutable object is built by `make`. A mutable one is made `empty` and then given to `fill`,
    so that objects can hold each other.
    """

    cls: Any
    parts: Callable[[Any], Iterable[Any]]
    empty: Any = None
    fill: Any = None
    make: Any = None
    keys_from: int = sys.maxsize
    """From this part on, every other one is a key or the name of an attribute."""
    unpacked: "Kind | None" = None
    """For a packed container, whose items are held as one value: its ordinary kind."""

    def is_key(self, place: int) -> bool:
        return place >= self.keys_from and (place - self.keys_from) % 2 == 0

    @cached_property
    def is_container(self) -> bool:
        return self.cls in (list, set, deque, *MAPPINGS)

    @cached_property
    def packed(self) -> "Kind":
        return replace(self, unpacked=self, keys_from=sys.maxsize)


def _pairs(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def _fill_mapping(mapping: Any, parts: Parts) -> None:
    mapping.clear()
    pairs = zip(parts[::2], parts[1::2], strict=True)
    # A Counter's own `update` would count the pairs.
    (dict.update if type(mapping) is Counter else type(mapping).update)(mapping, pairs)


def _fill_defaultdict(mapping: defaultdict[Any, Any], parts: Parts) -> None:
    mapping.default_factory = parts[0]
    _fill_mapping(mapping, parts[1:])


def _fill_set(members: set[Any], parts: Parts) -> None:
    members.clear()
    members.update(parts)


def _in_cell(cell: CellType) -> Parts:
    try:
        return (cell.cell_contents,)
    except ValueError:
        return (UNBOUND,)


def _fill_cell(cell: CellType, parts: Parts) -> None:
    cell.cell_contents = parts[0]
    if parts[0] is UNBOUND:
        del cell.cell_contents


class Globals(NamedTuple):
    """A function's globals, wrapped so that they are shared and never copied."""

    held: dict[str, Any]


def _in_function(function: FunctionType) -> Parts:
    if vars(function):
        raise CannotMerge(f"“{function.__name__}” is made inside the rule and given attributes")
    own = function.__code__, Globals(function.__globals__), function.__defaults__
    return (*own, function.__closure__, *_pairs(function.__kwdefaults__ or {}))


def _function(parts: Parts) -> FunctionType:
    code, names, defaults, closure, *named = parts
    function = FunctionType(code, names.held, None, defaults, closure)
    function.__kwdefaults__ = dict(zip(named[::2], named[1::2], strict=True))
    return function


def _partial(parts: Parts) -> Any:
    made = partial(parts[0])
    # Unlike the constructor, this keeps the very dict of keywords, which a rule may change.
    made.__setstate__((*parts, None))  # type: ignore[attr-defined]
    return made


LIST = Kind(list, iter, list, lambda items, parts: items.__setitem__(slice(None), parts))
TUPLE = Kind(tuple, iter, make=tuple)
CELL = Kind(CellType, _in_cell, CellType, _fill_cell)
FUNCTION = Kind(FunctionType, _in_function, make=_function, keys_from=4)
METHOD = Kind(MethodType, lambda m: (m.__func__, m.__self__), make=lambda p: MethodType(*p))
_KINDS = (
    *(LIST, TUPLE, CELL, FUNCTION, METHOD),
    *(
        Kind(cls, _pairs, partial(cls.__new__, cls), _fill_mapping, keys_from=0)
        for cls in (dict, Counter, OrderedDict)
    ),
    Kind(
        defaultdict,
        lambda mapping: (mapping.default_factory, *_pairs(mapping)),
        defaultdict,
        _fill_defaultdict,
        keys_from=1,
    ),
    Kind(set, iter, set, _fill_set),
    Kind(frozenset, iter, make=frozenset),
    Kind(deque, lambda q: (q.maxlen, *q), deque, lambda q, parts: q.__init__(parts[1:], parts[0])),
    Kind(
        BuiltinMethodType,
        lambda method: (method.__self__, method.__name__),
        make=lambda parts: getattr(*parts),
        keys_from=1,
    ),
    Kind(partial, lambda p: (p.func, p.args, p.keywords), make=_partial),
)


def slots_of(cls: type) -> list[str]:
    slots: list[str] = copyreg._slotnames(cls)  # type: ignore[attr-defined]
    return slots


def _instance_kind(cls: type) -> Kind:
    """Bypasses the class's own hooks, such as a frozen dataclass's `__setattr__`."""
    slots = [getattr(cls, name) for name in slots_of(cls)]

    def in_slot(slot: Any, thing: object) -> object:
        with suppress(AttributeError):
            return slot.__get__(thing)
        return UNBOUND

    def parts(thing: object) -> Iterable[Any]:
        attributes = _pairs(vars(thing)) if cls.__dictoffset__ else ()
        return (*(in_slot(slot, thing) for slot in slots), *attributes) if slots else attributes

    def fill(thing: object, parts: Parts) -> None:
        for slot, part in zip(slots, parts, strict=False) if slots else ():
            slot.__set__(thing, part)
            if part is UNBOUND:
                slot.__delete__(thing)
        if cls.__dictoffset__:
            _fill_mapping(vars(thing), parts[len(slots) :])

    empty = SimpleNamespace if cls is SimpleNamespace else partial(object.__new__, cls)
    return Kind(cls, parts, empty, fill, keys_from=len(slots))


@lru_cache(maxsize=512)
def kind_of(cls: Any) -> Kind | None:
    """The class's Kind, or None if its instances can't be copied with certainty."""
    for kind in _KINDS:
        if kind.cls is cls:
            return kind
    if issubclass(cls, tuple):
        named = hasattr(cls, "_fields") and not cls.__dictoffset__
        return Kind(cls, tuple.__iter__, make=partial(tuple.__new__, cls)) if named else None
    # A class that is built on an installed one may keep things where we can't see them.
    bases = [base for base in cls.__mro__[:-1] if base.__module__ not in ("abc", "typing")]
    plain = bases and all(
        base.__flags__ & _HEAP_TYPE and (is_designers(base.__module__) or is_dataclass(base))
        for base in bases
    )
    copied = (plain and not hasattr(cls, "__del__")) or cls is SimpleNamespace
    return _instance_kind(cls) if copied else None
