"""Which of a function's variables a piece of its syntax reads and sets."""

import ast
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
USE_KEY_AT_ONCE = ("sorted", "max", "min", "sort")


class Mention(NamedTuple):
    name: str
    use: Literal["reads", "sets"]
    captured: bool = False
    """By a function that could outlive the statement."""


def parameters(arguments: ast.arguments) -> list[str]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg]
    return [each.arg for each in (*every, *arguments.kwonlyargs, arguments.kwarg) if each]


def own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Each node, but none inside a function that is defined there."""
    for node in nodes:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from own_scope(ast.iter_child_nodes(node))


def declared(body: Iterable[ast.AST], kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    return {name for node in own_scope(body) if isinstance(node, kind) for name in node.names}


def locals_of(arguments: ast.arguments, body: list[ast.stmt] | list[ast.expr]) -> set[str]:
    set_here = {m.name for m in mentions(body) if m.use != "reads" and m.captured is not True}
    outer = declared(body, ast.Global) | declared(body, ast.Nonlocal)
    return {*parameters(arguments), *set_here} - outer


def _in_function(node: ast.FunctionDef | ast.Lambda, captured: bool) -> Iterator[Mention]:
    yield from mentions([node.args, *getattr(node, "decorator_list", ())])
    if isinstance(node, ast.FunctionDef):
        yield from mentions([node.returns] if node.returns else [])
        yield Mention(node.name, "sets")
    body: list[ast.stmt] | list[ast.expr]
    body = node.body if isinstance(node, ast.FunctionDef) else [node.body]
    inner = locals_of(node.args, body) | declared(body, ast.Global)
    for name, _, deeper in mentions(body):
        if name not in inner:
            yield Mention(name, "reads", captured or deeper)
    yield from (Mention(name, "reads", True) for name in declared(body, ast.Nonlocal))


def _in_comprehension(node: Comprehension) -> Iterator[Mention]:
    first, *rest = node.generators
    yield from mentions([first.iter])
    inner = {m.name for each in node.generators for m in mentions([each.target]) if m.use == "sets"}
    values = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
    for mention in mentions([first.target, *first.ifs, *rest, *values]):
        if mention.name not in inner:
            yield mention


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def mentions(nodes: Iterable[ast.AST]) -> Iterator[Mention]:
    for node in nodes:
        match node:
            case ast.Name(name, context):
                if not isinstance(context, ast.Store):
                    yield Mention(name, "reads")
                if not isinstance(context, ast.Load):
                    yield Mention(name, "sets")
            case ast.Constant():
                pass
            case ast.AugAssign(ast.Name(name), _, value):
                yield from (Mention(name, "reads"), Mention(name, "sets"))
                yield from mentions([value])
            case ast.Call(function, given, named) if called(node) in USE_KEY_AT_ONCE:
                yield from mentions([function, *given])
                for value in (each.value for each in named):
                    is_key = isinstance(value, ast.Lambda)
                    yield from _in_function(value, False) if is_key else mentions([value])  # type: ignore[arg-type]
            case ast.FunctionDef() | ast.Lambda():
                yield from _in_function(node, True)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                yield from _in_comprehension(node)
            case ast.alias(name, other):
                yield Mention(other or name.partition(".")[0], "sets")
            case _:
                if isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
                    yield Mention(node.name, "sets")
                if isinstance(node, ast.MatchMapping) and node.rest:
                    yield Mention(node.rest, "sets")
                yield from mentions(ast.iter_child_nodes(node))


def reads(*nodes: ast.AST) -> set[str]:
    return {m.name for m in mentions(nodes) if m.use == "reads"}


def sets(*nodes: ast.AST) -> set[str]:
    return {m.name for m in mentions(nodes) if m.use != "reads"}
