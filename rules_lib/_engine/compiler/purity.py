"""Purity analysis: whether an expression can be evaluated without changing anything.

Syntax alone can't tell. `guard.hp` may run a property, `a < b` may run a designer's `__lt__`, and
`seen[face]` adds a key to a defaultdict. Types aren't known here, so a name stands for every member
of that name in the classes that the rule can reach.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from types import FunctionType, MethodType, ModuleType
from typing import Any

from rules_lib._engine.compiler.order import ORDERLESS
from rules_lib._engine.compiler.source import Builtin, builtins_in, definition
from rules_lib._engine.limits import CannotMerge
from rules_lib._engine.state.kinds import is_designers, is_designers_function, is_generated
from rules_lib._engine.state.outside import Outside

_FUNCTIONS = {*ORDERLESS, "abs", "int", "list", "range", "round", "tuple"}
_METHODS = {"count", "get", "items", "keys", "values"}
_PRINTING = ("__format__", "__repr__", "__str__")
# Special methods that no operator runs: they belong to statements, calls or printing.
_NOT_AN_OPERATOR = re.compile(
    r"__(init|new|post_init|call|enter|exit|(set|del|annotate)\w*|i(add|sub|mul)|format|repr|str)__"
)
_HIDES_AN_EFFECT = (ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await, ast.Try, ast.With)
_LOCAL_STATEMENTS = (ast.Assign, ast.Expr, ast.For, ast.If, ast.Pass, ast.Return)
_PLAIN_DESCRIPTORS = ("builtins", "collections", "_collections", "enum")


class Purity:
    """Answers for one rule. Whatever isn't known to be pure is taken to have side effects."""

    def __init__(self, outside: Outside) -> None:
        self._outside = outside

    def of_expressions(self, nodes: Iterable[ast.AST], builtin: Builtin) -> bool:
        """Whether every expression in the nodes is pure, whichever operands it is given."""
        operators = (
            name
            for name in self._members
            if name.startswith("__") and not _NOT_AN_OPERATOR.fullmatch(name)
        )
        seen = set[str]()
        return all(self._only_reads(node, builtin, seen) for node in nodes) and all(
            self._is_pure_name(name, seen) for name in operators
        )

    @cached_property
    def of_equality(self) -> bool:
        """Whether `==` is pure, which `in` and `count` apply to one item after another."""
        return self._is_pure_name("__eq__", set())

    @cached_property
    def _members(self) -> dict[str, list[Any]]:
        """The code that reading an attribute, or calling one of `_METHODS`, can run, by name."""
        found = defaultdict[str, list[Any]](list)
        for thing in self._outside.things.values():
            if isinstance(thing, type) and is_designers(thing.__module__):
                names = {name for name, each in vars(thing).items() if hasattr(each, "__get__")}
            else:
                names = _METHODS & vars(thing).keys() if isinstance(thing, ModuleType) else set()
            for name in names:
                found[name].append(vars(thing)[name])
        return dict(found)

    def _is_pure_name(self, name: str, seen: set[str]) -> bool:
        if name in seen:  # It is being checked already, and one failure settles the whole answer.
            return True
        seen.add(name)
        return all(self._is_pure_member(each, seen) for each in self._members.get(name, ()))

    def _is_pure_member(self, member: Any, seen: set[str]) -> bool:
        if inner := getattr(member, "fget", None) or getattr(member, "__func__", None):
            return self._is_pure_member(inner, seen)
        if not is_designers_function(member):
            if isinstance(member, FunctionType) and "__wrapped__" in vars(member):
                return self._is_pure_member(vars(member)["__wrapped__"], seen)
            is_plain = type(member).__module__ in _PLAIN_DESCRIPTORS
            return is_plain and not isinstance(member, type | MethodType)
        if is_generated(member):
            return True
        try:
            node = definition(member)
        except CannotMerge:
            return False
        return not any(_may_store(part) for part in ast.walk(node) if part is not node) and all(
            self._only_reads(each, builtins_in(member.__code__, member.__globals__), seen)
            for each in (node.body if isinstance(node, ast.FunctionDef) else [node.body])
        )

    def _only_reads(self, node: ast.AST, builtin: Builtin, seen: set[str]) -> bool:
        parts: list[Any] = [*ast.iter_child_nodes(node)]
        names: Iterable[str] = ()
        match node:
            case ast.Call(function, given, named):
                is_known = builtin(function) in _FUNCTIONS
                if not (is_known or getattr(function, "attr", "") in _METHODS):
                    return False
                if any(each.arg not in ("default", "reverse") for each in named):
                    return False
                if is_known and given and isinstance(given[0], ast.GeneratorExp):
                    parts.remove(given[0])
                    parts += ast.iter_child_nodes(given[0])
            case ast.GeneratorExp():  # Unless it is used up at once, reading it moves it on.
                return False
            case ast.Subscript() if id(defaultdict) in self._outside.things:
                return False
            case ast.Attribute(_, name):
                names = (name,)
            case ast.FormattedValue() | ast.BinOp(op=ast.Mod()):
                names = _PRINTING
        return (
            not isinstance(node, _HIDES_AN_EFFECT)
            and all(self._is_pure_name(name, seen) for name in names)
            and all(self._only_reads(part, builtin, seen) for part in parts)
        )


def _may_store(node: ast.AST) -> bool:
    """Whether the node may change more than a local variable."""
    if isinstance(node, ast.Attribute | ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.stmt) and not isinstance(node, _LOCAL_STATEMENTS)
