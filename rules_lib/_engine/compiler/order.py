"""Finding where the order of a collection can't matter, so that 3, 5 and 5, 3 can be one state.

This goes by syntax, and assumes that reading changes nothing and that values don't tie or round.
An Operation checks the first as it runs, and folds.py the second.
"""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from rules_lib._engine.state.kinds import MAPPINGS

ORDERLESS = ("all", "any", "bool", "frozenset", "len", "max", "min", "set", "sorted", "sum")
_ASKS_CONTENTS = {*ORDERLESS, "contains", "not_", "truth", ".count", ".sort", ".total"}
_ADDS_ITEMS = {"Counter", "add", "iadd", "list", ".append", ".copy", ".extend", ".remove"}
_BY_KEY = {
    *("getitem", "setitem", "delitem", "dict", "eq", "ne", "sub", "isub", "and_", "or_"),
    *(".get", ".pop", ".setdefault", ".subtract", ".update"),
}
ITEM_BY_ITEM = ("call", "contains", ".count")
"""These may run a designer's code for each item, so they can ignore order only if it is pure."""
READ_ONLY = {
    *ORDERLESS,
    *("add", "sub", "mul", "floordiv", "truediv", "mod", "neg", "abs", "and_", "or_", "not_"),
    *("lt", "le", "eq", "ne", "gt", "ge", "truth", "contains", "same", "place_in", "unpacked"),
    *("int", "list", "tuple", "range", "slice", "Counter", "added", "higher", "lower"),
}
"""These operations change nothing, on values of Python's own types."""
LOOKS_UP = ("getitem", ".get", ".count", ".index", ".most_common", ".total")
"""These change nothing either, but for the key that a defaultdict adds."""
SET_OPERATIONS = {
    *("and_", "or_", "sub", "xor", "iand", "ior", "isub", "ixor", "lt", "le", "eq", "ne", "gt"),
    *("ge", "same", "getattr", "setattr", "getitem", "setitem", "set_of", "tuple_of", "list_of"),
    *(".add", ".discard", ".remove", ".clear", ".copy", ".union", ".intersection", ".difference"),
    *(".issubset", ".issuperset", ".isdisjoint", "replace", "._replace", "set.update"),
}
"""The results of these operations don't depend on the order of a set."""
_READS = ("count", "get", "items", "keys", "values")
_PLAIN = (ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp)


def _is_whole(node: ast.expr, items: set[str]) -> bool:
    """Whether it is a whole number or a bool. Unlike floats, those sum alike in any order."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.FloorDiv(), right):
            return _is_whole(left, items) and _is_whole(right, items)
        case ast.IfExp(_, one, other):
            return _is_whole(one, items) and _is_whole(other, items)
        case ast.Constant(value):
            return type(value) is int
    return isinstance(node, ast.Compare) or getattr(node, "id", "") in items


def _taken_one_by_one(node: ast.AST) -> ast.expr | None:
    """The items, if this is a comprehension that only does sums on each by itself."""
    match node:
        case ast.ListComp(value, [each]) | ast.GeneratorExp(value, [each]):
            parts = (part for top in (value, *each.ifs) for part in ast.walk(top))
            plain = all(
                isinstance(part, (*_PLAIN, ast.Tuple, ast.Attribute))
                for part in parts
                if isinstance(part, ast.expr)
            )
            if plain and _is_whole(value, {getattr(each.target, "id", "")} - {""}):
                return each.iter
    return None


def pool_scored_by_die(node: ast.AST) -> ast.Call | None:
    """The call of `pool`, in a comprehension such as `face > 7 for face in dice.pool("20d10")`."""
    match items := _taken_one_by_one(node):
        case ast.Call(ast.Attribute(ast.Name(), "pool"), [_] | [_, ast.Constant()], []):
            return items
    return None


def _searched(node: ast.AST, builtin: Callable[[Any], str]) -> list[ast.expr]:
    """What a comprehension goes through, if looking at one item can't affect the next."""
    if not isinstance(node, ast.ListComp | ast.GeneratorExp):
        return []
    calls = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    known = (*ORDERLESS, "abs", "range")
    is_plain = all(builtin(f) in known or getattr(f, "attr", "") in _READS for f in calls)
    return [each.iter for each in node.generators] if is_plain else []


def _orderless_uses(
    node: ast.AST, builtin: Callable[[Any], str], is_outermost: bool
) -> Iterator[ast.AST]:
    match node:
        case ast.Call(function, [items], named) if builtin(function) in ORDERLESS:
            # The order of a set depends on the order in which it was filled.
            is_set = builtin(function) in ("set", "frozenset")
            if all(each.arg in ("reverse", "default") for each in named) and (
                is_outermost or not is_set
            ):
                asks_which = builtin(function) in ("all", "any", "len", "set", "frozenset")
                found = _searched(items, builtin) if asks_which else []
                for each in (items, _taken_one_by_one(items) or items, *found):
                    yield each
                    match each:
                        case ast.Call(ast.Attribute(mapping, "items" | "keys" | "values")):
                            yield mapping
                        case ast.Call():
                            yield from _orderless_uses(each, builtin, True)
        case ast.Call(ast.Attribute(bag, "count")) | ast.Compare(
            _, [ast.In() | ast.NotIn()], [bag]
        ):
            yield bag
        case ast.Compare(ast.Set(), _, [bag]) | ast.Compare(bag, _, [ast.Set()]):
            yield bag


def _operands(node: ast.AST) -> list[ast.AST]:
    """Its arguments or the sides of its comparison, and the owner of the method that it calls."""
    return [*ast.iter_child_nodes(node), getattr(getattr(node, "func", None), "value", node)]


def order_blind_in(
    node: ast.AST, builtin: Callable[[Any], str], directly: bool = False
) -> set[str]:
    """The variables of which the code asks only the contents, and never their order.

    With `directly`, each use must be like `sorted(faces)` or `6 in faces`, with no comprehension.
    """
    every = [*ast.walk(node)]
    orderless = {
        use
        for part in every
        for use in _orderless_uses(part, builtin, part is node)
        if not directly or use in _operands(part)
    }
    named = [part for part in every if isinstance(part, ast.Name)]
    return {part.id for part in named} - {part.id for part in named if part not in orderless}


def folds_over(
    variables: set[str], node: ast.AST, builtin: Callable[[Any], str]
) -> Iterator[ast.Call]:
    """The calls such as `sum(...)` that are taken to ignore the order of one of the variables."""
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and builtin(part.func) in {*ORDERLESS} - {"bool", "len"}:
            uses = _orderless_uses(part, builtin, True)
            if any(getattr(use, "id", "") in variables for use in uses):
                yield part


def of_operation(opname: str, first: type | None, arguments: int) -> tuple[range, bool]:
    """The arguments whose order the operation ignores, and whether it may pass that order on.

    `first` is the class of the first argument.
    """
    if opname in _ASKS_CONTENTS:
        # Given two lists, `max` compares them item by item.
        return range(
            arguments > 0 and (arguments == 1 or opname not in ("max", "min", "sum"))
        ), False
    if opname in _ADDS_ITEMS or (opname in _BY_KEY and first in MAPPINGS):
        return range(arguments > 0), True
    return range(0), False
