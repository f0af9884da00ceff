"""A function as three-address code: a list of small instructions on named variables."""

import ast
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, Signature
from types import CodeType
from typing import Any, NamedTuple

from rules_lib._engine.compiler.primitives import SKIPPABLE
from rules_lib._engine.compiler.source import Definition, flags_of

TEMPORARY = "_odds_"
"""The prefix of the variables that the compiler adds."""
RESULT, RAISED = f"{TEMPORARY}result", f"{TEMPORARY}raised"


class Constant(NamedTuple):
    value: Any


Operand = str | Constant


class Label:
    place: int


@dataclass(eq=False)
class LoopSpan:
    """The instructions of one loop, from its head to its back edge."""

    head: Label = field(default_factory=Label)
    again: Label = field(default_factory=Label)
    done: Label = field(default_factory=Label)
    """Where it goes when its items run out."""
    cursor: str = ""
    """The variable that holds a `for` loop's place."""
    item: str = ""


@dataclass(eq=False, slots=True)
class Instruction:
    action: str
    """The name of the method that specialises it."""
    target: str
    operands: tuple[Operand, ...]
    detail: Any
    to: Label | None
    statement: ast.stmt
    spans: tuple[LoopSpan, ...]
    handler: Label | None = None
    """Where the `except` clauses around it begin."""


@dataclass(eq=False)
class Snippet:
    """Syntax that Python itself runs: a nested function, a comprehension or a whole statement."""

    node: Definition
    cells: list[str]
    """The variables that it shares with the function around it."""
    around: CodeType
    function: Any = None
    """The function, if it has no cells. Reusing it keeps its cached results from pass to pass."""

    @cached_property
    def code(self) -> CodeType:
        inner: Any = copy(self.node)
        inner.decorator_list, inner.returns = [], None
        outer: Any = ast.parse(f"def outer({', '.join(self.cells)}): pass").body[0]
        outer.body = [ast.Expr(inner) if isinstance(inner, ast.Lambda) else inner]
        name = getattr(inner, "name", "<lambda>")
        if name not in (*self.cells, "<lambda>"):  # Or it would take its own name for a cell.
            outer.body.insert(0, ast.Global([name]))
        module = ast.fix_missing_locations(ast.Module([outer], []))
        code: CodeType = compile(
            module, self.around.co_filename, "exec", flags_of(self.around), True
        )
        for each in ("outer", name):
            code = [c for c in code.co_consts if getattr(c, "co_name", "") == each][-1]
        return code


@dataclass(eq=False)
class Body:
    """One function, lowered to instructions."""

    node: Definition
    names: dict[str, Any]
    """The function's globals."""
    instructions: list[Instruction]
    whole: LoopSpan
    """The whole function as a loop, which a tail call goes round."""
    described: dict[str, ast.AST]
    """What each temporary variable stands for."""

    @cached_property
    def signature(self) -> Signature:
        """The signature without its defaults, which belong to the function and not to its code."""
        given = self.node.args
        groups = (
            (given.posonlyargs, Parameter.POSITIONAL_ONLY),
            (given.args, Parameter.POSITIONAL_OR_KEYWORD),
            ([given.vararg], Parameter.VAR_POSITIONAL),
            (given.kwonlyargs, Parameter.KEYWORD_ONLY),
            ([given.kwarg], Parameter.VAR_KEYWORD),
        )
        return Signature([Parameter(a.arg, kind) for group, kind in groups for a in group if a])

    @cached_property
    def has_loops(self) -> bool:
        return any(len(each.spans) > 1 for each in self.instructions)

    @cached_property
    def live(self) -> list[frozenset[str]]:
        """Liveness: before each instruction, the variables that may be read before they are set
        again.
        """
        live: list[frozenset[str]] = [frozenset()] * (len(self.instructions) + 1)
        converged = False
        while not converged:
            converged = True
            for place in reversed(range(len(self.instructions))):
                each = self.instructions[place]
                ends = each.action in ("jump", "back", "leave", "fail", "end", "throw")
                needed = frozenset[str]() if ends else live[place + 1]
                if not self.is_dead(each, needed):
                    read = (name for name in each.operands if isinstance(name, str))
                    needed = (needed - {each.target}).union(read)
                if each.to:
                    needed |= live[each.to.place] - {each.target}
                if each.handler:
                    needed |= live[each.handler.place] - {RAISED}
                if each.action == "back" and each.detail.cursor:
                    needed |= live[each.detail.done.place]
                if needed != live[place]:
                    live[place], converged = needed, False
        return live

    @staticmethod
    def is_dead(instruction: Instruction, needed: frozenset[str]) -> bool:
        """Whether the instruction is dead code, which only makes a value that nothing reads."""
        action, detail = instruction.action, instruction.detail
        plain = action == "move" or (
            action == "do" and detail in SKIPPABLE and not instruction.handler
        )
        return plain and instruction.target not in needed
