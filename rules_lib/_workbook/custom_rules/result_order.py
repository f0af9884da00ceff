"""The order of a rule's text results: their Enum's or Literal's, or else the source's."""

import linecache
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from inspect import getattr_static
from types import FunctionType
from typing import Any, Literal, get_args, get_origin

from rules_lib._engine.state.bytecode import bytecode_of
from rules_lib._workbook.custom_rules.inputs import is_alias

MOST_LOOKED_AT, MOST_DEPTH = 500, 8
_LITERAL, _QUOTED = re.compile(r"Literal\[([^\]]*)\]"), re.compile(r"""(["'])(.*?)\1""")


class Member(str):
    """The name of an Enum's member, which knows its place there."""

    place: int


class _Reading:
    """The texts and Literals in a function, and in whatever of the designer's it names."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.texts: list[str] = []
        self.literals: list[tuple[Any, ...]] = []
        self._module, self._read = function.__module__, set[int]()
        self._look_at(function, 0)
        # Python keeps no trace of which Literal a local variable was annotated with.
        self.literals += filter(None, map(_options, getattr(function, "__globals__", {}).values()))

    def _look_at(self, thing: Any, depth: int) -> None:
        if isinstance(thing, str):
            self.texts.append(thing)
        elif options := _options(thing):
            self.literals.append(options)
        elif depth < MOST_DEPTH and id(thing) not in self._read:
            self._read.add(id(thing))
            for part in list(self._parts(thing))[:MOST_LOOKED_AT]:
                self._look_at(part, depth + 1)

    def _parts(self, thing: Any) -> Iterator[Any]:
        if isinstance(thing, list | tuple):
            yield from thing
        elif isinstance(thing, dict):
            yield from (part for pair in thing.items() for part in pair)
        elif isinstance(thing, FunctionType):
            if thing.__module__ == self._module:
                yield from self._function_parts(thing)
        elif isinstance(thing, type) and thing.__module__ == self._module:
            yield from (*thing.__annotations__.values(), *vars(thing).values())
        else:
            yield from get_args(thing)
            yield getattr_static(thing, "__wrapped__", None)

    def _function_parts(self, function: FunctionType) -> Iterator[Any]:
        code = function.__code__
        last = max(line or 0 for _, _, line in code.co_lines())
        source = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : last]
        yield from reversed(function.__annotations__.values())  # What it returns comes first.
        for options in _LITERAL.findall("".join(source)):
            yield Literal[tuple(text for _, text in _QUOTED.findall(options))]
        yield from function.__defaults__ or ()
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        yield from bytecode_of(code).values_loaded(function.__globals__, cells)


def _options(thing: Any) -> tuple[Any, ...]:
    if is_alias(thing):
        with suppress(NameError):  # It may name what a later cell defines.
            thing = thing.__value__
    return get_args(thing) if get_origin(thing) is Literal else ()


def _naturally(text: str) -> list[Any]:
    """So that "round 2" comes before "round 10"."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", text))]


def in_order(texts: Collection[str], function: Callable[..., Any]) -> tuple[list[str], bool]:
    """The texts, and whether an Enum or a Literal gave their order."""
    members = sorted((t for t in texts if isinstance(t, Member)), key=lambda t: (t.place, t))
    literal = None
    if len(rest := sorted({*texts} - {*members}, key=_naturally)) > 1:
        reading = _Reading(function)
        literal = next((each for each in reading.literals if {*rest} <= {*each}), None)
        places = {text: n for n, text in enumerate(dict.fromkeys(literal or reading.texts))}
        rest.sort(key=lambda text: places.get(text, len(places)))
    return [str(text) for text in (*members, *rest)], bool(literal or not rest)
