"""Finding the syntax that a function was really compiled from."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from rules_lib._engine.limits import CannotMerge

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


def _block(lines: list[str], code: CodeType) -> str:
    """A guess at the top-level statement that holds the code, which is quicker to parse."""
    last = max(line or 0 for _, _, line in code.co_lines())
    tops = [n for n, line in enumerate(lines) if line[:1].isalpha() or line[:1] in ("@", "_")]
    start = max((n for n in tops if n < code.co_firstlineno), default=0)
    return "\n" * start + "".join(lines[start : next((n for n in tops if n >= last), None)])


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
    """`names` are the code's globals, which can lead to source that is in no file."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, names)
    for text in (_block(lines, code), "".join(lines)):
        # Python has given any warnings once already.
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            if found := _found(text, code):
                return found
    raise CannotMerge(f"the source of “{code.co_name}” can't be read, or has been edited since")
