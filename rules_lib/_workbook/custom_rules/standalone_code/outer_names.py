"""The names that a definition takes from outside itself."""

import ast
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Use(NamedTuple):
    node: ast.Name
    at_once: bool
    """Whether it is read as the definition runs, and not only when that is called."""


def _in_one_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from _in_one_scope([node.iter, *node.ifs])
        elif not isinstance(node, _FUNCTIONS | ast.ClassDef):
            yield from _in_one_scope(ast.iter_child_nodes(node))


def bound_by(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in _in_one_scope(nodes):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.AST(name=str(name)) | ast.MatchMapping(rest=str(name)):  # type: ignore[misc]
                names.add(name)
    return names


def _all(nodes: Iterable[ast.AST], local: Set[str], own: Set[str], now: bool) -> Iterator[Use]:
    """`own` are a class's names, which the functions and comprehensions in it don't see."""
    for node in nodes:
        if isinstance(node, ast.Name):
            if node.id not in local and node.id not in own:
                yield Use(node, now)
        elif isinstance(node, _FUNCTIONS):
            body: list[ast.AST] = [*node.body] if isinstance(node.body, list) else [node.body]
            head = [part for part in ast.iter_child_nodes(node) if part not in body]
            yield from _all(head, local, own, now)
            inputs = {p.arg for p in ast.iter_child_nodes(node.args) if isinstance(p, ast.arg)}
            shared = (part for part in _in_one_scope(body) if isinstance(part, ast.Global))
            inner = {*local, *inputs, *bound_by(body)} - {n for each in shared for n in each.names}
            yield from _all(body, inner, set(), False)
        elif isinstance(node, ast.ClassDef):
            yield from _all([*node.decorator_list, *node.bases, *node.keywords], local, own, now)
            so_far = set[str]()
            for line in node.body:
                uses = _all([line], local, so_far, now)
                yield from (u for u in uses if not u.at_once or isinstance(u.node.ctx, ast.Load))
                so_far |= bound_by([line])
        elif isinstance(node, _COMPREHENSIONS):
            first, *_ = node.generators
            yield from _all([first.iter], local, own, now)
            rest = [part for part in ast.iter_child_nodes(node) if part is not first]
            inner = {*local, *bound_by(each.target for each in node.generators)}
            yield from _all([*rest, *first.ifs], inner, set(), now)
        else:
            yield from _all(ast.iter_child_nodes(node), local, own, now)


def outer_names(definition: ast.AST) -> list[Use]:
    return [*_all([definition], set(), set(), True)]
