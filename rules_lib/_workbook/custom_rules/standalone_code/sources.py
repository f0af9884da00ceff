"""The text of a designer's function or class, in a cell or a module."""

import ast
import linecache
import sys
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from types import CodeType, FunctionType
from typing import Any

from rules_lib._common import scopes
from rules_lib._engine.compiler.source import definition
from rules_lib._engine.limits import CannotMerge
from rules_lib._workbook.custom_rules.standalone_code.refusals import NotPortable

NO_SOURCE = (
    "its source can't be found, or has been edited since it ran. Write it in a cell as a def or a "
    "class, and run that. After editing a module, restart the kernel."
)


class _Substitution(ast.NodeTransformer):
    def __init__(self, texts: dict[ast.expr, str]) -> None:
        self._texts = texts

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.parse(self._texts[node], mode="eval").body if node in self._texts else node


class Source:
    """A definition's source. Unless `tree` is edited, the text keeps its comments and layout."""

    def __init__(self, whole: str, node: ast.FunctionDef | ast.ClassDef | ast.Lambda) -> None:
        self._as_found = ast.dump(node)
        self._text = f"({ast.unparse(node)})" if isinstance(node, ast.Lambda) else ast.unparse(node)
        if not isinstance(node, ast.Lambda):
            first = min(part.lineno for part in (node, *node.decorator_list))
            text = textwrap.dedent("\n".join(whole.split("\n")[first - 1 : node.end_lineno]))
            with suppress(SyntaxError):  # Taking out the indent may change a string.
                if ast.dump(_parsed(text).body[0]) == self._as_found:
                    self._text = text
        (top,) = _parsed(self._text).body
        self.tree: Any = top.value if isinstance(top, ast.Expr) else top
        self._finished: dict[ast.expr, str] = {}

    def standing_for(self, text: str) -> ast.expr:
        """A node for an expression whose names are already those of the gathered code."""
        self._finished[node := ast.Constant(None)] = text
        return node

    @property
    def text(self) -> str:
        tree = _Substitution(self._finished).visit(self.tree)
        changed = isinstance(tree, ast.Lambda) or ast.dump(tree) != self._as_found
        return ast.unparse(tree) if changed else self._text


def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # Python has given them once already.
        return ast.parse(text)


def _one_of_several(text: str, code: CodeType) -> ast.Lambda:
    """Of the lambdas on one line, the one whose body ends where its code does."""
    ends = [(line, column) for _, line, _, column in code.co_positions() if line and column]
    with suppress(SyntaxError):
        for node in ast.walk(_parsed(text)):
            if not isinstance(node, ast.Lambda) or node.lineno != code.co_firstlineno:
                continue
            if (node.body.end_lineno, node.body.end_col_offset) == max(ends, default=None):
                return node
    raise NotPortable(NO_SOURCE)


def function_source(function: FunctionType) -> Source:
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    try:
        return Source(text, definition(function))
    except CannotMerge:
        if code.co_name != "<lambda>":
            raise NotPortable(NO_SOURCE) from None
    return Source(text, _one_of_several(text, code))


def methods_of(cls: type) -> list[FunctionType]:
    """The methods that were written in the class's body, and not made for it by a decorator."""
    parts = (getattr(v, "__func__", None) or getattr(v, "fget", v) for v in vars(cls).values())
    return [
        part
        for part in parts
        if isinstance(part, FunctionType)
        and part.__code__.co_qualname.startswith(f"{cls.__qualname__}.")
    ]


def literals_in(node: ast.ClassDef) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for line in node.body:
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
            with suppress(ValueError, TypeError):
                found |= dict.fromkeys(scopes.sets(line), ast.literal_eval(line.value))
    return found


def _texts(cls: type, names: dict[str, Any]) -> Iterator[str]:
    """The cells or the file in which the class may have been written, the latest first."""
    if methods := methods_of(cls):
        yield "".join(linecache.getlines(methods[0].__code__.co_filename, names))
        return
    if file := getattr(sys.modules.get(cls.__module__), "__file__", None):
        yield "".join(linecache.getlines(file))
    if cls.__module__ == "__main__":
        yield from reversed(names.get("_ih", ()))  # IPython's cells, in the order that they ran.
        cells = (entry for entry in [*linecache.cache.values()] if len(entry) == 4)
        yield from reversed(["".join(lines) for _, changed, lines, _ in cells if changed is None])


def _likeness(node: ast.ClassDef, cls: type) -> tuple[bool, bool]:
    """A class with no methods doesn't say which cell made it, so it is told by what it holds."""
    held = dict(vars(cls))
    if issubclass(cls, Enum):
        held |= {name: member.value for name, member in cls.__members__.items()}
    held |= getattr(cls, "_field_defaults", {})
    same_names = scopes.sets(*node.body) <= {*held, *getattr(cls, "__annotations__", ())}
    literals = literals_in(node).items()
    return same_names, all(repr(held.get(name)) == repr(value) for name, value in literals)


def class_source(cls: type, names: dict[str, Any]) -> Source:
    found, lines = [], [method.__code__.co_firstlineno for method in methods_of(cls)]
    for text in _texts(cls, names):
        with suppress(SyntaxError):
            nodes = [*ast.walk(_parsed(text))] if f"class {cls.__name__}" in text else []
            found += [
                (text, node)
                for node in reversed(nodes)
                if isinstance(node, ast.ClassDef)
                and node.name == cls.__name__
                and all(node.lineno <= line <= (node.end_lineno or 0) for line in lines)
            ]
    best = max(found, key=lambda each: _likeness(each[1], cls), default=None)
    # One with other names is an earlier class, or another notebook's.
    if not best or not (lines or _likeness(best[1], cls)[0]):
        raise NotPortable(NO_SOURCE)
    return Source(*best)
