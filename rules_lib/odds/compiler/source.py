"""Finding the syntax that a function was really compiled from."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from rules_lib.odds.limits import Unsure

Definition = ast.FunctionDef | ast.Lambda


def flags_of(code: CodeType) -> int:
    return code.co_flags & __future__.annotations.compiler_flag


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _within(code: CodeType) -> Iterator[CodeType]:
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield part
            yield from _within(part)


def _first_line(node: ast.stmt | ast.Lambda) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _compiles_to(statements: list[ast.stmt], code: CodeType) -> bool:
    module, flags = ast.Module(statements, []), flags_of(code) | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return code in _within(compile(module, code.co_filename, "exec", flags, dont_inherit=True))


@lru_cache(maxsize=256)
def _found(text: str, code: CodeType) -> Definition | None:
    line, whole = code.co_firstlineno, _parsed(text).body
    around = [top for top in whole if _first_line(top) <= line <= (top.end_lineno or 0)]
    found = [
        node
        for top in around
        for node in ast.walk(top)
        if isinstance(node, Definition)
        and (getattr(node, "name", "<lambda>"), _first_line(node)) == (code.co_name, line)
    ]
    # The file may have been edited since. A notebook compiles each statement, and a script all.
    same = len(found) == 1 and (_compiles_to(around, code) or _compiles_to(whole, code))
    return found[0] if same else None


def definition(function: FunctionType) -> Definition:
    return definition_of(function.__code__, function.__globals__)


def definition_of(code: CodeType, names: dict[str, Any]) -> Definition:
    """`names` are its globals, which can lead to source that is in no file."""
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, names))
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has given them once already.
            found = _found(text, code)
    except SyntaxError:
        found = None
    if not found:
        raise Unsure(f"the source of “{code.co_name}” can't be read, or has been edited since")
    return found
