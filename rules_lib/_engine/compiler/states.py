"""What the partial evaluator knows at one point of a rule: its frames, and their objects.

A value is a constant, a Register, or a HeapObject whose parts are values in turn.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from types import CellType
from typing import Any, NamedTuple

from rules_lib._engine.compiler.graph import Exit, Loop, Position
from rules_lib._engine.compiler.instructions import RAISED, TEMPORARY, Body, Instruction, LoopSpan
from rules_lib._engine.state.codes import Codes, is_static
from rules_lib._engine.state.kinds import MAPPINGS, UNBOUND, Kind, slots_of
from rules_lib._engine.state.shapes import Shape, joined, split


class HeapObject:
    """The identity of an object. Its kind and parts are in a state's heap."""

    made_by: Instruction | None = None


class Cursor(NamedTuple):
    """How a `for` loop keeps its place."""

    way: str
    """One of "unrolled", "counted", "rest" and "index"."""
    length: int = 0
    is_fixed: bool = False


@cache
def cursor_kind(cursor: Cursor) -> Kind:
    return Kind(cursor, list)


@dataclass(slots=True)
class Frame:
    body: Body
    variables: dict[str, Any]
    prefix: Position
    place: int = 0
    loops: dict[LoopSpan, int | Loop] = field(default_factory=dict)
    """For each loop: the round if it is unrolled, and otherwise its part of the graph."""
    discards: bool = False
    """Whether the caller has its value already, as it has while `__init__` runs."""

    @property
    def instruction(self) -> Instruction:
        return self.body.instructions[self.place]

    @property
    def position(self) -> Position:
        position = self.prefix
        for span in self.instruction.spans:
            turn = self.loops.get(span, 0)
            position += (span.head.place, turn if isinstance(turn, int) else 0)
        return (*position, self.place)


@dataclass(slots=True)
class State:
    frames: list[Frame]
    heap: dict[HeapObject, tuple[Kind, Sequence[Any]]]
    external: Sequence[HeapObject]
    """The objects outside the rule that the rule changes."""
    exit: Exit
    """The way out of the last node, to which the next is joined."""
    may_join: bool = False

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def loops(self) -> tuple[Loop, ...]:
        turns = (f.loops.get(span) for f in self.frames for span in f.instruction.spans)
        return tuple(turn for turn in turns if isinstance(turn, Loop))

    def fork(self, way: Exit) -> "State":
        frames = [replace(f, variables={**f.variables}, loops={**f.loops}) for f in self.frames]
        return State(frames, {**self.heap}, self.external, way, may_join=True)

    def new(self, kind: Kind, parts: Sequence[Any]) -> HeapObject:
        self.heap[thing := HeapObject()] = kind, parts
        return thing

    def split(
        self, roots: Sequence[Any], codes: Codes
    ) -> tuple[Shape, list[Any], list[HeapObject]]:
        return split(roots, self.heap.__getitem__, HeapObject.__instancecheck__, codes)

    def join(
        self, shape: Shape, leaves: Sequence[Any], codes: Codes, given: Sequence[HeapObject]
    ) -> list[Any]:
        """Sets the parts of the `given` things and of any new ones, and gives the roots."""
        things = [*given, *(HeapObject() for _ in shape.nodes[len(given) :])]
        roots, held = joined(shape, leaves, codes, things)
        for thing, node, parts in zip(things, shape.nodes, held, strict=True):
            if node and parts is not None:
                self.heap[thing] = node[0], parts
        return roots

    def live(self) -> list[tuple[Frame, str]]:
        """The live variables of every frame. A caller's are those that it needs after the call."""
        found = []
        for frame, callee in zip(self.frames, [*self.frames[1:], None], strict=True):
            names = frame.body.live[frame.place + bool(callee)]
            if callee and not callee.discards:
                names -= {frame.instruction.target}
            if callee and (handler := frame.instruction.handler):
                names |= frame.body.live[handler.place] - {RAISED}
            found += [(frame, name) for name in sorted(names)]
        return found

    def whole(self, codes: Codes) -> tuple[Shape, list[Any], list[HeapObject]]:
        """The shape, the leaves and the objects of all that is live."""
        roots = [frame.variables.get(name, UNBOUND) for frame, name in self.live()]
        return self.split([*roots, *self.external], codes)

    def take(
        self, shape: Shape, leaves: Sequence[Any], codes: Codes, things: Sequence[HeapObject]
    ) -> None:
        """Becomes the state that `whole` described, with other leaves and no dead variables."""
        live, self.heap = self.live(), {}
        for frame in self.frames:
            frame.variables = {}
        for (frame, name), value in zip(
            live, self.join(shape, leaves, codes, things), strict=False
        ):
            frame.variables[name] = value

    def named(self) -> list[tuple[str, Any]]:
        """Each live leaf, under the designer's own name for it."""
        found, seen = list[tuple[str, Any]](), set[HeapObject]()
        for frame in self.frames[1:]:
            turns = (frame.loops.get(span) for span in frame.instruction.spans[1:])
            found += [("round", t + 1 if isinstance(t, int) else t) for t in turns if t is not None]
        # The rule's own variables come first, so a helper's `me` goes by its name there.
        for frame, name in sorted(self.live(), key=lambda pair: pair[1].startswith(TEMPORARY)):
            described = frame.body.described.get(name)
            words = ast.unparse(described).partition("\n")[0] if described else name
            if frame is not self.frames[0]:
                found += self._leaves(words, frame.variables.get(name, UNBOUND), seen)
        return found

    def _leaves(self, name: str, value: Any, seen: set[HeapObject]) -> Iterator[tuple[str, Any]]:
        if not isinstance(value, HeapObject):
            yield from () if is_static(value) else [(name, value)]
        elif value not in seen:
            seen.add(value)
            for suffix, part in _parts(*self.heap[value]):
                yield from self._leaves(suffix.replace("{}", name, 1), part, seen)


def _parts(kind: Kind, parts: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """An object's parts, each with a pattern for its name, such as "{}.hp"."""
    cls = kind.cls
    if isinstance(cls, Cursor):
        yield from [("left of {}", parts[0])] if cls.way in ("rest", "index") else []
    elif kind.unpacked or cls in (CellType, None):
        yield "{}", parts[0]
    elif cls in (list, tuple):
        yield from ((f"{{}}[{place}]", part) for place, part in enumerate(parts))
    elif kind.fill or hasattr(cls, "_fields"):
        named = () if cls in MAPPINGS else getattr(cls, "_fields", None) or slots_of(cls)
        yield from ((f"{{}}.{name}", part) for name, part in zip(named, parts, strict=False))
        pairs = zip(parts[kind.keys_from :: 2], parts[kind.keys_from + 1 :: 2], strict=False)
        yield from ((f"{{}}[{k!r}]" if cls in MAPPINGS else f"{{}}.{k}", v) for k, v in pairs)
