"""What is known about the installed things that a rule uses. Whatever isn't listed is unknown."""

import re
from enum import Enum, IntEnum
from types import FunctionType, ModuleType
from typing import Any

from rules_lib._common.record import Record
from rules_lib.dice.rolling import SeededDice


class Safety(IntEnum):
    SAFE = 0
    """It depends on its arguments alone, so what it gave can be remembered."""
    STEADY = 1
    """It won't change in the course of one question, but may between two."""
    UNKNOWN = 2
    CHANCE = 3
    """A source of chance other than the rule's dice."""


_SAFE = (
    *("abc", "bisect", "builtins", "cmath", "collections", "contextlib", "copy", "dataclasses"),
    *("decimal", "enum", "fractions", "functools", "heapq", "icepool", "itertools", "json"),
    *("math", "numbers", "operator", "re", "reprlib", "statistics", "string", "textwrap"),
    *("types", "typing"),
)
_SAFE_PARTS = re.compile(
    r"$|(_common|_engine|d100|dice|errors|red|_workbook\.topics\.collisions)\b"
)
_STEADY = ("logging", "numpy", "pprint", "warnings")
_CHANCE = ("random", "secrets", "uuid")
_CLOCKS = ("time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns")
_CHANCE_BY_NAME = {
    *(("time", name) for name in _CLOCKS),
    *((module, name) for module in ("posix", "nt") for name in ("urandom", "getrandom")),
}
_UNKNOWN_BUILTINS = ("open", "input", "breakpoint", "__import__")


def _home(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return thing.__name__
    if isinstance(thing, FunctionType):  # What `namedtuple` writes has a namespace of its own.
        return re.sub("^namedtuple_.*", "collections", str(thing.__globals__.get("__name__")))
    named = getattr(thing, "__module__", None) if callable(thing) else None
    owner = getattr(thing, "__objclass__", type(thing))
    return str(named or owner.__module__)


def safety_of(thing: Any) -> Safety:
    """The safety of an installed module, function or class, or of an instance of such a class."""
    package, _, inside = _home(thing).removeprefix("_").partition(".")
    name = getattr(thing, "__name__", "") if callable(thing) else ""
    rolls = issubclass(thing if isinstance(thing, type) else type(thing), SeededDice)
    from_numpy = package == "numpy" and inside.startswith("random")
    if rolls or (package, name) in _CHANCE_BY_NAME:
        return Safety.CHANCE
    if package in _CHANCE or from_numpy:
        # A module is harmless until something in it is used.
        return Safety.SAFE if isinstance(thing, ModuleType) else Safety.CHANCE
    if isinstance(thing, Record | Enum):
        return Safety.SAFE
    if package == "rules_lib":
        return Safety.SAFE if _SAFE_PARTS.match(inside) else Safety.UNKNOWN
    if package in _SAFE and name not in _UNKNOWN_BUILTINS:
        return Safety.SAFE
    return Safety.STEADY if package in _STEADY else Safety.UNKNOWN
