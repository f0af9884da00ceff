"""Walking from a rule to each helper, class, constant and import that it uses."""

import ast
import dataclasses
import inspect
import sys
from abc import ABC
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import partial
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from rules_lib._common import scopes
from rules_lib._engine.compiler.source import flags_of
from rules_lib._engine.state.kinds import is_designers
from rules_lib._workbook.answers import Question
from rules_lib._workbook.custom_rules.decorator import CustomRule, question
from rules_lib._workbook.custom_rules.standalone_code import refusals, sources, values
from rules_lib._workbook.custom_rules.standalone_code.refusals import NotPortable
from rules_lib._workbook.custom_rules.standalone_code.script import FUTURE, Script, Statement
from rules_lib._workbook.custom_rules.working import CustomQuestion, Design

Names = dict[str, Any]
_CHANGEABLE = (list, dict, set)


@contextmanager
def _called(name: str) -> Iterator[None]:
    try:
        yield
    except NotPortable as problem:
        raise refusals.refusal(name, problem) from None
    except RecursionError:
        raise refusals.refusal(name, f"it holds itself. {refusals.PLAIN_VALUES}") from None


def _layers(thing: Any) -> list[Any]:
    """The function, and each function that it wraps."""
    inner = vars(thing).get("__wrapped__") if hasattr(thing, "__dict__") else None
    return [thing, *(_layers(inner) if inner else ())]


def _is_written_here(thing: Any) -> bool:
    """Whether it is a designer's function or class, maybe under decorators."""
    inner = _layers(thing)[-1]
    return isinstance(inner, FunctionType | type) and is_designers(inner.__module__)


def _names_of(function: FunctionType) -> Names:
    names = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            names[name] = cell.cell_contents
    return names


def _attributes_after(name: ast.Name, tree: ast.AST) -> list[str]:
    above = {id(node.value): node for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    path, node = [], above.get(id(name))
    while node:
        path.append(node.attr)
        node = above.get(id(node))
    return path


class Gatherer:
    def __init__(self, design: Design) -> None:
        self._script, self._home = Script(), design.function.__globals__
        self._constants: dict[int, str] = {}
        self._modules: dict[str, dict[str, str]] = {}
        with _called(design.function.__name__):
            self.code = self._script.text(self._rule(design, is_the_one=True))

    def _write(self, into: Statement, value: Any) -> str:
        """Python source for the value, to be used in the statement `into`."""
        write = partial(self._write, into)
        if type(value) in values.ATOMS:
            return str(values.expression(value, write))
        if name := self._constants.get(id(value)) or self._definition(value):
            into.needs.append(name)
            return name
        if isinstance(value, FunctionType) and _is_written_here(value):
            return self._function(into, value, sources.function_source(value))
        return self._expression(into, value)

    def _expression(self, into: Statement, value: Any) -> str:
        text = values.expression(value, partial(self._write, into))
        return text or self._script.imported(value) or self._instance(into, value)

    def _instance(self, into: Statement, value: Any) -> str:
        """Rebuilds an instance from its attributes, since we can't know what its `__init__` was
        given.
        """
        kind = type(value)
        own = all(is_designers(base.__module__) for base in set(kind.__mro__) - {object, ABC})
        if (
            not own
            or kind is object
            or not hasattr(value, "__dict__")
            or getattr(value, "__slots__", None)
        ):
            raise refusals.unsupported_type(value)
        name, made = self._script.begin(id(value), f"a_{kind.__name__.lower()}")
        self._constants[id(value)] = name
        made.text = f"{name} = object.__new__({self._write(made, kind)})\n"
        made.text += f"vars({name}).update({self._write(made, dict(vars(value)))})"
        into.needs.append(name)
        return name

    def _bind(self, name: str, value: Any) -> str:
        """Makes a name of the designer's stand for its value here, and gives what it is called."""
        key = name, id(value)
        if known := self._script.known(key):
            return known
        with _called(name):
            if _is_written_here(value):
                if getattr(value, "__name__", "") == name and (own := self._definition(value)):
                    return own
            elif type(value) not in values.ATOMS and (found := self._script.imported(value, name)):
                return found
            here, made = self._script.begin(key, name)
            text = self._write(made, value)
            made.text = f"{here} = {text}"
            if isinstance(value, _CHANGEABLE):
                self._constants.setdefault(id(value), here)
            return here

    def _module(self, name: str, module: ModuleType, path: list[str]) -> str:
        """A designer's module goes as a namespace of just what is used of it."""
        if not path or not hasattr(module, path[0]):
            problem = "it is a module that is used whole. Import what the rule needs from it."
            raise refusals.refusal(name, problem)
        here, made = self._script.begin((name, id(module)), name)
        parts, (part, *deeper) = self._modules.setdefault(here, {}), path
        parts[part] = self._outer(part, getattr(module, part), deeper)
        made.needs.append(parts[part])
        items = (f"{key}={held}" for key, held in parts.items())
        made.text = values.listed(f"{here} = {self._script.imported(SimpleNamespace)}(", items, ")")
        return here

    def _outer(self, name: str, value: Any, path: list[str]) -> str:
        if not isinstance(value, ModuleType):
            return self._bind(name, value)
        if is_designers(value.__name__):
            return self._module(name, value, path)
        with _called(name):
            inner = ".".join([value.__name__, *path[:1]])
            refusals.check_on_the_site(inner if inner in sys.modules else value.__name__)
            here = self._script.imported(value, name)
        if path and inner in sys.modules and here == value.__name__:
            self._script.imports.add(f"import {inner}")
        return here

    def _check(self, tree: ast.AST) -> None:
        for module, *_ in scopes.imports(tree):
            if module in sys.modules and is_designers(module):
                raise NotPortable(f"it imports {module} inside itself. Import that above it.")
            refusals.check_on_the_site(module)

    def _follow(self, into: Statement, source: sources.Source, names: Names) -> None:
        self._check(source.tree)
        renamed = {}
        used = {m.node: m.where for m in scopes.mentions([source.tree])}
        for node, where in used.items():
            if not isinstance(node, ast.Name):
                continue
            if node.id in names:
                path = _attributes_after(node, source.tree)
                renamed[node.id] = self._outer(node.id, names[node.id], path)
                node.id = renamed[node.id]
                (into.needs if where < scopes.Where.CLOSURE else into.uses).append(node.id)
            elif node.id in refusals.REFUSED_BUILTINS:
                problem = f"it calls {node.id}, which reaches what a link doesn't hold."
                raise NotPortable(f"{problem} {refusals.PLAIN_VALUES}")
        for part in ast.walk(source.tree):
            if isinstance(part, ast.Global):
                part.names = [renamed.get(name, name) for name in part.names]

    def _function(self, into: Statement, function: FunctionType, source: sources.Source) -> str:
        names, inputs = _names_of(function), source.tree.args
        if flags_of(function.__code__):
            self._script.imports.add(FUTURE)

        def as_it_was(node: Any, value: Any) -> Any:
            """A default was worked out when the def ran, from names that may have moved on."""
            with suppress(ValueError, TypeError):
                if node is None or ast.literal_eval(node) == value:
                    return node
            if isinstance(node, ast.Name) and node.id in names and names[node.id] is value:
                return node
            return source.standing_for(self._write(into, value))

        inputs.defaults = [*map(as_it_was, inputs.defaults, function.__defaults__ or ())]
        named = function.__kwdefaults__ or {}
        given = (named.get(each.arg) for each in inputs.kwonlyargs)
        inputs.kw_defaults = [*map(as_it_was, inputs.kw_defaults, given)]
        for each in (*inputs.args, *inputs.kwonlyargs):
            kind = function.__annotations__.get(each.arg, "")
            if isinstance(each.annotation, ast.Name) and not isinstance(kind, str):
                each.annotation = as_it_was(each.annotation, kind)
        self._follow(into, source, names)
        return source.text

    def _definition(self, thing: Any) -> str:
        """The name of its def or class here, or nothing if it has neither."""
        if isinstance(thing, CustomRule):
            return self._rule(thing.design)
        if not _is_written_here(thing):
            return ""
        if known := self._script.known(id(thing)):
            return known
        if isinstance(thing, type):
            return self._class(thing)
        inner = _layers(thing)[-1]
        if inner.__name__ == "<lambda>" and inner is thing:
            return ""
        wanted = inner.__name__ if inner.__name__.isidentifier() else "cached"
        name, made = self._script.begin(id(thing), wanted)
        with _called(wanted):
            if inner is thing or not self._decorated(made, name, _layers(thing)[1:]):
                made.text = self._bare(made, name, thing)
        return name

    def _decorated(self, made: Statement, name: str, layers: list[Any]) -> bool:
        """Writes the def as it stands, if its decorators are what wrapped those layers."""
        source = sources.function_source(layers[-1])
        if len(getattr(source.tree, "decorator_list", ())) != len(layers):
            return False
        source.tree.name = name
        made.text = self._function(made, layers[-1], source)
        return True

    def _bare(self, made: Statement, name: str, thing: Any) -> str:
        if not isinstance(thing, FunctionType):
            if not hasattr(thing, "cache_info"):
                raise refusals.unsupported_type(thing)
            return f"{name} = {self._write(made, thing.__wrapped__)}"  # A cache changes no odds.
        source = sources.function_source(thing)
        # Its decorators gave it back as it was, and whatever they noted goes at its value.
        source.tree.name, source.tree.decorator_list = name, []
        shared = (part for part in ast.walk(source.tree) if isinstance(part, ast.Nonlocal))
        if any(name in thing.__code__.co_freevars for part in shared for name in part.names):
            raise NotPortable(
                "it changes a variable of the function around it. Pass that in instead."
            )
        return self._function(made, thing, source)

    def _rule(self, design: Design, *, is_the_one: bool = False) -> str:
        if known := self._script.known(id(design)):
            return known
        function: Any = design.function
        name, made = self._script.begin(id(design), function.__name__, as_it_is=is_the_one)
        with _called(function.__name__):
            if not self._decorated(made, name, _layers(function)):
                options = {"sentence": design.sentence, "chart": design.chart}
                given = {key: value for key, value in options.items() if value}
                write = partial(self._write, made)
                asks = values.call(write, question, **given) if given else write(question)
                made.text = f"@{asks}\n{self._bare(made, name, function)}"
        return name

    def _class(self, cls: type) -> str:
        name, made = self._script.begin(id(cls), cls.__name__)
        module = sys.modules.get(cls.__module__)
        is_home = cls.__module__ == self._home.get("__name__") or not module
        names = self._home if is_home else vars(module)
        for method in sources.methods_of(cls):
            names = {**names, **_names_of(method)}
        with _called(cls.__name__):
            try:
                source = sources.class_source(cls, names)
            except NotPortable:
                if not (made_by := values.class_call(cls, partial(self._write, made))):
                    raise
                made.text = f"{name} = {made_by}"
            else:
                source.tree.name = name
                if any(isinstance(kind, str) for kind in inspect.get_annotations(cls).values()):
                    self._script.imports.add(FUTURE)
                self._follow(made, source, names)
                changed = _changed_since(cls, source.tree).items()
                lines = (f"{name}.{key} = {self._write(made, value)}" for key, value in changed)
                made.text = "\n".join([source.text, *lines])
        return name


def _changed_since(cls: type, tree: ast.ClassDef) -> Names:
    """The class's attributes that may have been changed since its body ran."""
    if issubclass(cls, Enum | tuple) or hasattr(cls, "model_fields"):
        return {}
    literals = sources.literals_in(tree)
    defs = scopes.sets(*(s for s in tree.body if not isinstance(s, ast.Assign | ast.AnnAssign)))
    fields = {f.name for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    return {
        name: value
        for name, value in vars(cls).items()
        if not name.startswith(("__", "_abc_"))
        and name not in defs | fields
        and not hasattr(type(value), "__get__")
        and (name not in literals or repr(literals[name]) != repr(value))
    }


def gathered(model: type[Question]) -> str:
    """Code that defines the rule anywhere. Raises InputError, naming whatever can't go."""
    assert issubclass(model, CustomQuestion)
    return Gatherer(model.design).code
