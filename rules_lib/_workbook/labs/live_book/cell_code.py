"""A cell's code: running it, and telling whether it can be run again without anyone noticing.

That is so of a cell that only asks and shows. Whatever isn't known to be harmless is taken to have
side effects.
"""

import ast
import re
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from types import ModuleType
from typing import Any

from rules_lib._common import scopes
from rules_lib._common.record import Record
from rules_lib._workbook.answers.registry import RegisteredRule
from rules_lib._workbook.display.shown import Shown
from rules_lib._workbook.table import Table

MOST_ITEMS = 100_000
"""In the lists behind one variable. More would be slow to copy, or is a list that holds itself."""
CONTAINERS = (dict, list, tuple, set)
VALUES = (str, int, float, Fraction, range, type(None), Shown, Record, Table, RegisteredRule)
PURE_MODULES = ("math", "statistics", "rules_lib.d100", "rules_lib.red", "rules_lib.questions")
PURE_BUILTINS = {
    *("abs", "all", "any", "bool", "dict", "enumerate", "float", "format", "int", "len", "list"),
    *("max", "min", "print", "range", "repr", "reversed", "round", "set", "sorted", "str", "sum"),
    *("tuple", "zip", "display"),
}
ASKING = {
    *("ask", "best_move", "compare", "rank_rulings", "solve", "sweep", "what_matters"),
    *("InputError", "Workbook"),
}
PURE_METHODS = {
    *ASKING,
    "by_round",
    *("card", "code", "figure", "index", "markdown", "open", "open_questions", "recap", "replay"),
    *("rules", "with_house_rules", "with_rulings", "with_settings", "with_vehicles"),
    *("append", "format", "get", "items", "join", "keys", "lower", "split", "upper", "values"),
}
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
UNKNOWN_EFFECTS = (*DEFINITIONS, ast.With, ast.While, ast.Delete, ast.Await, ast.Lambda)


def evaluate(tree: ast.Module, name: str, names: dict[str, Any]) -> object:
    """Run a cell, and give the value of its last line."""
    body = list(tree.body)
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), name, "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), name, "eval"), names)
    return None


def _copy(value: Any) -> Any:
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    return type(value)(map(_copy, value)) if type(value) in CONTAINERS else value


def copied(value: Any) -> Any:
    """Lists and the like are copied, so that changing one in place leaves the other alone."""
    return _copy(value) if is_inert(value) else value


def is_inert(value: Any) -> bool:
    """Whether reading it, looping over it or calling it changes nothing."""
    items = [value]
    for item in items:
        if type(item) in CONTAINERS and len(items) + len(item) <= MOST_ITEMS:
            items.extend(item.items() if type(item) is dict else item)
        elif not _is_inert_item(item):
            return False
    return True


def _is_inert_item(value: Any) -> bool:
    if isinstance(value, VALUES):
        return True
    if isinstance(value, ModuleType):
        return value.__name__ == "rules_lib" or _is_pure(value.__name__)
    home = str(getattr(value, "__module__", ""))
    is_ours = home.startswith("rules_lib.") and getattr(value, "__name__", "") in ASKING
    return is_ours or _is_pure(home)


def _is_pure(module: str) -> bool:
    return any(module == pure or module.startswith(f"{pure}.") for pure in PURE_MODULES)


def _needed(body: Iterable[ast.AST], assigned: Set[str] = frozenset()) -> set[str]:
    """The names that may be read before they are surely assigned."""
    needed = set[str]()
    for node in body:
        if isinstance(node, ast.For):
            needed |= _needed([node.iter, *node.orelse], assigned)
            needed |= _needed(node.body, assigned | scopes.sets(node.target))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            needed = needed.union(*(_needed([p], assigned) for p in ast.iter_child_nodes(node)))
        else:
            needed |= scopes.reads(node) - assigned
        if isinstance(node, ast.Assign):
            assigned = assigned | scopes.sets(*node.targets)
    return needed


class CellCode:
    """A cell without its imports and definitions, which have been made once and still stand."""

    def __init__(self, source: str) -> None:
        self.tree: ast.Module | None = None
        self.defined: set[str] = set()
        try:
            body = ast.parse(source).body
        except SyntaxError:  # It uses IPython's own syntax.
            self.names = set(re.findall(r"\w+", source))
            self._assigned = set(re.findall(r"(\w+) *=(?!=)", source))
            self.needed = self.names - self._assigned
            return
        self.defined = scopes.sets(*(part for part in body if isinstance(part, DEFINITIONS)))
        self.tree = ast.Module([part for part in body if not isinstance(part, DEFINITIONS)], [])
        mentions = [*scopes.mentions([self.tree])]
        self.names = {each.name for each in mentions if each.where is not scopes.Where.GLOBAL}
        self._assigned = {each.name for each in mentions if each.is_set}
        self._outer_nodes = {each.node for each in mentions}
        self.needed = _needed(self.tree.body)
        """The names whose earlier values it may use."""
        if source.rstrip().endswith(";"):  # Which hides the last line's value.
            self.tree.body.append(ast.Pass(lineno=1, col_offset=0))

    def is_harmless(self, inputs: Mapping[str, Any]) -> bool:
        """`inputs` are the values that its names had before it ran."""
        unknown = self.names - inputs.keys() - PURE_BUILTINS
        return (
            self.tree is not None
            and all(name in self._assigned for name in unknown)
            and all(is_inert(value) for name, value in inputs.items() if name != "display")
            and all(self._allows(node, inputs) for node in ast.walk(self.tree))
        )

    def _allows(self, node: ast.AST, inputs: Mapping[str, Any]) -> bool:
        match node:
            case ast.Call(func=ast.Name(id=name) as function):
                return function in self._outer_nodes and name not in self._assigned
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)):
                owner = inputs.get(name)
                if isinstance(owner, ModuleType) and _is_pure(owner.__name__):
                    return True
                return method in PURE_METHODS
            case ast.Call(func=function):
                return isinstance(function, ast.Attribute) and function.attr in PURE_METHODS
            case ast.Attribute(attr=name, ctx=use):
                return isinstance(use, ast.Load) and name not in ("path", "watchers")
            case ast.Subscript(value=owner, ctx=ast.Store()):
                return not any(isinstance(part, ast.Attribute) for part in ast.walk(owner))
        return not isinstance(node, UNKNOWN_EFFECTS)
