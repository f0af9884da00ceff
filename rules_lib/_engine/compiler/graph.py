"""A compiled rule: a control-flow graph whose nodes read and set registers.

A register holds one immutable value. By now, objects have been taken apart and helpers inlined.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from rules_lib._engine.compiler.operations import Operation
from rules_lib._engine.limits import Abort, CannotMerge
from rules_lib._engine.state.shapes import Shape

Position = tuple[int, ...]
"""A place in the source, through every call. Only a loop's back edge leads to an earlier one."""


class Register:
    __slots__ = ("bit", "example", "updated")

    def __init__(self, number: int, example: int | None = None) -> None:
        self.bit = 2 << number
        self.example = example
        """The code of a value that it could hold, from which the compiler foresees shapes."""
        self.updated = False
        """Whether it replaces an earlier value of its variable, as hit points do after a blow."""


Source = Register | int
"""A register, or the code of a constant."""


def bits(sources: Iterable[Source]) -> int:
    """A set of registers, as a bit for each."""
    mask = 0
    for source in sources:
        mask |= source.bit if isinstance(source, Register) else 0
    return mask


@dataclass(eq=False)
class Loop:
    position: Position
    line: int
    is_counted: bool
    """Whether it has a count of rounds that its body never reads. No state then holds the round."""
    is_bounded: bool
    """Whether it is a `for` loop, and so has a last round."""


@dataclass(eq=False)
class Exit:
    """An edge of the graph, and the registers that are set along it."""

    targets: tuple[Register, ...] = ()
    node: "Node" = None  # type: ignore[assignment]
    unordered: tuple[int, ...] = ()
    """The places in `targets` of the containers whose order nothing will ask."""


@dataclass(eq=False, kw_only=True)
class Node:
    sources: tuple[Source, ...] = ()
    exits: list[Exit] = field(default_factory=list)
    position: Position = ()
    loops: tuple[Loop, ...] = ()
    statements: tuple[ast.stmt, ...] = ()
    """The statement that it comes from, after the statements of the calls that led there."""
    variables: Callable[[], list[tuple[str, Any]]] = list
    """Gives the designer's name for each register and constant in use."""
    number: int = 0
    """Its place in the program."""
    live: int = 0
    """The bits of the registers that it or a later node may read."""

    @property
    def line(self) -> int:
        return self.statements[-1].lineno if self.statements else 0

    @property
    def forks(self) -> bool:
        """Whether one state leads to several."""
        return False


@dataclass(eq=False, kw_only=True)
class Apply(Node):
    """Runs an operation. It has an exit for each shape that the result can have."""

    operation: Operation
    is_in_a_try: bool = False
    """Inside a `try`, the operation may be there just to raise an error, so it is never dead code.
    """

    @property
    def forks(self) -> bool:
        return self.operation.rolls


@dataclass(eq=False, kw_only=True)
class Move(Node):
    """Copies its sources to its exit's targets, where paths join."""

    enters: Loop | None = None


@dataclass(eq=False, kw_only=True)
class BackEdge(Node):
    """The end of a loop's round. A counted loop's source is its count, and its second exit leaves
    it.
    """

    loop: Loop


@dataclass(eq=False, kw_only=True)
class Track(Node):
    names: tuple[str, ...]


@dataclass(eq=False, kw_only=True)
class End(Node):
    """The end of a play. Its sources are the leaves of what the rule returns."""

    shape: Shape


@dataclass(eq=False, kw_only=True)
class Fail(Node):
    """Code that fails, or that couldn't be compiled. It does no harm unless some play gets here."""

    error: Abort = field(default_factory=lambda: CannotMerge("part of it can't be taken apart"))


@dataclass(eq=False)
class Program:
    start: Exit
    nodes: list[Node]
    """In topological order, if back edges are ignored."""
    registers: list[Register]
    notes: set[str]
    """What was read from the watched input while constants were worked out."""

    def among(self, mask: int) -> list[Register]:
        found = []
        while mask:
            lowest = mask & -mask
            found.append(self.registers[lowest.bit_length() - 2])
            mask ^= lowest
        return found
