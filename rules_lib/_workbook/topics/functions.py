"""Each question as a function, with the signature and the help that Python's tools look for."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pprint import pformat
from textwrap import indent
from typing import Any

from rules_lib._common.fields import Choice, Field, Figures, Rows
from rules_lib._common.record import Record, plain
from rules_lib._workbook.answers import Question, VehicleInput
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.topics import ask, question_named

LONGEST_DEFAULT = 30
OPTIONS = "rulings, house_rules, seed, dice, table, title, notes: As for `rules_lib.ask`."


class _Elided:
    """Stands in a signature for a default that is too long to print there."""

    def __repr__(self) -> str:
        return "..."


def _parameter(model: type[Record], name: str, field: Field) -> inspect.Parameter:
    kind: Any = model.model_fields[name].annotation
    default = model.defaults().get(name, inspect.Parameter.empty)
    if isinstance(field, VehicleInput):
        kind = "Vehicle"
    elif isinstance(field, Choice) and isinstance(field.other, Figures):
        kind = str | Mapping[str, object]
    elif isinstance(default, tuple) or isinstance(field, Rows):
        kind = Sequence[str] if kind == tuple[str, ...] else Sequence[Mapping[str, object]]
    elif field.usual or field.unset:
        kind, default = kind | str | None, None
    if default is not inspect.Parameter.empty and len(repr(default)) > LONGEST_DEFAULT:
        default = _Elided()
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _input_lines(model: type[Record]) -> Iterator[str]:
    """A line for each input, with those of a list's rows indented beneath it."""
    for name, field in model.fields().items():
        line = f"{name}: {field.label}. Give {field.allowed}."
        item = field.item if isinstance(field, Rows) else None
        if isinstance(item, Field):
            line += f" Each is {item.allowed}."
        if field.usual:
            line += " Left out, it follows from the other inputs."
        elif (default := model.defaults().get(name)) not in (None, "", ()):
            line += f" The default is {plain(default)!r}."
        yield line
        if isinstance(item, type):
            yield from (f"    {line}" for line in _input_lines(item))


def _example(name: str, model: type[Question]) -> str:
    """A doctest that asks the case that the question's lab opens on."""
    arguments = []
    for key, value in model.example.items():
        lines = pformat(value, width=90 - len(key), sort_dicts=False).splitlines()
        arguments.append(f"{key}=" + f"\n{' ' * (len(key) + 1)}".join(lines) + ",")
    return "\n".join(
        [
            ">>> from rules_lib import questions",
            f">>> questions.{name}(  # doctest: +ELLIPSIS",
            indent("\n".join(arguments), "...     "),
            "... )",
            f"[{model.game}] {model.heading}",
            "...",
        ]
    )


@cache
def as_function(question: str) -> Callable[..., Answer]:
    model = question_named(question)

    def function(**inputs: Any) -> Answer:
        return ask(question, **inputs)

    options = [p for p in inspect.signature(ask).parameters.values() if p.kind is p.KEYWORD_ONLY]
    inputs = [_parameter(model, name, field) for name, field in model.fields().items()]
    vars(function)["__signature__"] = inspect.Signature(
        [*inputs, *options], return_annotation=Answer
    )
    function.__name__ = function.__qualname__ = question.replace("-", "_")
    function.__module__ = "rules_lib.questions"
    summary = f"{model.game}. {sys.modules[model.__module__].__doc__}"
    arguments = indent("\n".join([*_input_lines(model), OPTIONS]), "    ")
    function.__doc__ = f"{summary}\n\nArgs:\n{arguments}\n\n{_example(function.__name__, model)}"
    return function
