"""A value as it is now, written as Python."""

import dataclasses
import math
import re
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from types import MappingProxyType, MethodType, NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin

from pydantic import BaseModel

from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.custom_rules.inputs import is_alias

WIDTH = 80
ATOMS = (NoneType, bool, int, float, complex, str, bytes, range, type(...))
Write = Callable[[Any], str]


def listed(opening: str, items: Iterable[str], closing: str) -> str:
    items = [*items]
    if len(line := f"{opening}{', '.join(items)}{closing}") <= WIDTH and "\n" not in line:
        return line
    rows = [""]
    for item in items:
        if rows[-1] and len(rows[-1]) + len(item) > WIDTH:
            rows.append("")
        rows[-1] += f"{item}, "
    inside = "\n".join(row.rstrip() for row in rows).replace("\n", "\n    ")
    return f"{opening}\n    {inside}\n{closing}"


def call(write: Write, maker: Any, /, *given: Any, **named: Any) -> str:
    keywords = (f"{name}={write(value)}" for name, value in named.items())
    return listed(f"{write(maker)}(", [*map(write, given), *keywords], ")")


def _container(value: Any, write: Write) -> str | None:
    kind: Any = type(value)
    if kind is list:
        return listed("[", map(write, value), "]")
    if kind is tuple:
        return f"({write(value[0])},)" if len(value) == 1 else listed("(", map(write, value), ")")
    if kind is dict:
        return listed("{", (f"{write(key)}: {write(item)}" for key, item in value.items()), "}")
    if kind in (set, frozenset):
        # Sorted first, so that the same rule is always the same text.
        items = listed("{", map(write, sorted(value, key=repr)), "}") if value else ""
        return items if items and kind is set else f"{kind.__name__}({items})"
    if kind in (Counter, OrderedDict, MappingProxyType):
        return call(write, kind, dict(value))
    if kind is defaultdict:
        return call(write, kind, value.default_factory, dict(value))
    return call(write, kind, [*value], value.maxlen) if kind is deque else None


def _annotation(value: Any, write: Write) -> str | None:
    if value is NoneType:
        return "None"
    if is_alias(value):
        return write(value.__value__)
    if (origin := get_origin(value)) in (Union, UnionType):
        return " | ".join(map(write, get_args(value)))
    if origin is None or not get_args(value):
        return None
    return listed(f"{write(origin)}[", map(write, get_args(value)), "]")


def _fields(value: Any) -> Mapping[str, Any] | None:
    """What its class takes to make it again, if that is simply what it holds."""
    kind = type(value)
    if kind.__module__.startswith("rules_lib._workbook"):
        return None
    if isinstance(value, NamedVehicle):
        return value.without_notes().figures()
    if isinstance(value, BaseModel):
        return dict(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if dataclasses.is_dataclass(kind) and not hasattr(kind, "__post_init__"):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(kind) if f.init}
        return fields if getattr(value, "__dict__", fields).keys() == fields.keys() else None
    return vars(value) if kind is SimpleNamespace else None


def _from_a_package(value: Any, write: Write) -> str | None:
    kind: Any = type(value)
    package = kind.__module__.partition(".")[0]
    if kind in (Fraction, Decimal):
        return call(write, kind, str(value))
    if kind is re.Pattern:
        return call(write, re.compile, value.pattern, value.flags)
    if kind is partial:
        return call(write, partial, value.func, *value.args, **value.keywords)
    if package == "icepool" and kind.__name__ == "Die":
        return call(write, kind, dict(value.items()))
    if package == "numpy" and getattr(getattr(value, "dtype", None), "kind", "O") in "biufU":
        import numpy

        if kind is numpy.ndarray:
            return call(write, numpy.array, value.tolist(), dtype=str(value.dtype))
        return call(write, kind, value.item()) if isinstance(value, numpy.generic) else None
    return None


def class_call(cls: Any, write: Write) -> str | None:
    """For a class that a call made, as `namedtuple("Car", "hp sp")` does."""
    if issubclass(cls, Enum):
        members = {name: member.value for name, member in cls.__members__.items()}
        return call(write, cls.__base__, cls.__name__, members)
    if cls.__bases__ == (tuple,) and hasattr(cls, "_fields"):
        defaults = [*cls._field_defaults.values()]
        return call(write, namedtuple, cls.__name__, cls._fields, defaults=defaults)
    return None


def expression(value: Any, write: Write) -> str | None:
    """None if no one expression makes it. `write` is used for each thing in it."""
    if type(value) in ATOMS:
        endless = isinstance(value, float) and not math.isfinite(value)
        return f"float('{value}')" if endless else repr(value)
    if isinstance(value, Enum):
        kind = write(type(value))
        named = value.name in type(value).__members__ and value.name.isidentifier()
        return f"{kind}.{value.name}" if named else f"{kind}({write(value.value)})"
    if isinstance(value, MethodType):
        return f"{write(value.__self__)}.{value.__name__}"
    if (fields := _fields(value)) is not None:
        return call(write, type(value), **fields)
    return _container(value, write) or _annotation(value, write) or _from_a_package(value, write)
