"""Scope analysis: which names a piece of Python syntax reads, sets and imports.

The standard `symtable` won't do, as it takes only whole source texts and gives no syntax nodes.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
USE_KEY_AT_ONCE = ("sorted", "max", "min", "sort")
"""These call their `key` function before they return, and don't keep it."""


class Where(IntEnum):
    """Where a name is mentioned, as seen from the scope that is being analysed."""

    DIRECT = 0
    NESTED = 1
    """In a comprehension or a sort key, which has its own scope but runs at once."""
    CLOSURE = 2
    """In a function that may be called later."""
    GLOBAL = 3
    """In a function that declares the name `global`, so that no scope in between can bind it."""


class Mention(NamedTuple):
    name: str
    node: ast.AST
    is_set: bool = False
    where: Where = Where.DIRECT


def parameters(arguments: ast.arguments) -> list[str]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg]
    return [each.arg for each in (*every, *arguments.kwonlyargs, arguments.kwarg) if each]


def own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Each node and all below it, but nothing inside a function that is defined there."""
    for node in nodes:
        yield node
        if not isinstance(node, Function):
            yield from own_scope(ast.iter_child_nodes(node))


def _declared(body: Iterable[ast.AST], kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    return {name for node in own_scope(body) if isinstance(node, kind) for name in node.names}


def locals_of(arguments: ast.arguments, body: Sequence[ast.AST]) -> set[str]:
    outer = _declared(body, ast.Global) | _declared(body, ast.Nonlocal)
    return {*parameters(arguments), *sets(*body)} - outer


def _in_function(node: Function, where: Where) -> Iterator[Mention]:
    yield from mentions([node.args, *getattr(node, "decorator_list", ())])
    if not isinstance(node, ast.Lambda):
        yield from mentions([node.returns] if node.returns else [])
        yield Mention(node.name, node, True)
    body: Sequence[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else node.body
    inner, declared_global = locals_of(node.args, body), _declared(body, ast.Global)
    for name, part, _, deeper in mentions(body):
        if name in declared_global or deeper is Where.GLOBAL:
            yield Mention(name, part, where=Where.GLOBAL)
        elif name not in inner:
            yield Mention(name, part, where=max(where, deeper))
    yield from (Mention(name, node, where=Where.CLOSURE) for name in _declared(body, ast.Nonlocal))


def _in_comprehension(node: Comprehension) -> Iterator[Mention]:
    first, *rest = node.generators
    yield from mentions([first.iter])
    inner = sets(*(each.target for each in node.generators))
    values = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
    for mention in mentions([first.target, *first.ifs, *rest, *values]):
        if mention.name not in inner:
            yield mention._replace(where=max(mention.where, Where.NESTED))


def _in_class(node: ast.ClassDef) -> Iterator[Mention]:
    """A class's own names are hidden from the functions and comprehensions inside it."""
    yield from mentions([*node.decorator_list, *node.bases, *node.keywords])
    yield Mention(node.name, node, True)
    own = set[str]()
    for line in node.body:
        yield from (m for m in mentions([line]) if not m.is_set and (m.where or m.name not in own))
        own |= sets(line)


def called(call: ast.Call) -> str:
    """The name of the function or the method, or "" if it has none."""
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def mentions(nodes: Iterable[ast.AST]) -> Iterator[Mention]:
    """Each use of a name in those nodes, unless the name is local to a scope inside them."""
    for node in nodes:
        match node:
            case ast.Name(name, context):
                if not isinstance(context, ast.Store):
                    yield Mention(name, node)
                if not isinstance(context, ast.Load):
                    yield Mention(name, node, True)
            case ast.Constant():
                pass
            case ast.AugAssign(ast.Name(name) as target, _, value):
                yield from (Mention(name, target), Mention(name, target, True))
                yield from mentions([value])
            case ast.Call(function, given, named) if called(node) in USE_KEY_AT_ONCE:
                yield from mentions([function, *given])
                for value in (each.value for each in named):
                    if isinstance(value, ast.Lambda):
                        yield from _in_function(value, Where.NESTED)
                    else:
                        yield from mentions([value])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                yield from _in_function(node, Where.CLOSURE)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                yield from _in_comprehension(node)
            case ast.ClassDef():
                yield from _in_class(node)
            case ast.alias(name, other):
                yield Mention(other or name.partition(".")[0], node, True)
            case _:
                if isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
                    yield Mention(node.name, node, True)
                if isinstance(node, ast.MatchMapping) and node.rest:
                    yield Mention(node.rest, node, True)
                yield from mentions(ast.iter_child_nodes(node))


def reads(*nodes: ast.AST) -> set[str]:
    return {m.name for m in mentions(nodes) if not m.is_set and m.where is not Where.GLOBAL}


def sets(*nodes: ast.AST) -> set[str]:
    return {m.name for m in mentions(nodes) if m.is_set}


class Import(NamedTuple):
    module: str
    name: str
    """In full: `from a.b import c` gives the module "a.b" and the name "a.b.c"."""
    known_as: str
    level: int
    """How many dots a relative import starts with."""
    line: int
    is_conditional: bool
    """Whether it is inside an `if` or a `try`."""


def imports(node: ast.AST, is_conditional: bool = False) -> Iterator[Import]:
    """Each name that is imported anywhere below the node, inside functions too."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        within, level = getattr(node, "module", None), getattr(node, "level", 0)
        for alias in node.names:
            name, known_as = f"{within or ''}.{alias.name}".strip("."), alias.asname or alias.name
            yield Import(within or name, name, known_as, level, node.lineno, is_conditional)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # Expressions are most of a module, and hold no import.
            yield from imports(child, is_conditional or isinstance(node, ast.Try | ast.If))
