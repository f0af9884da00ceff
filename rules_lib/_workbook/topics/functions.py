"""Each question as a function, with the signature and the help that Python's tools look for."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from rules_lib._common.fields import Choice, Field, Figures, Rows
from rules_lib._common.record import Record
from rules_lib._workbook.answers import VehicleInput
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.topics import ask, question_named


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
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _input_lines(model: type[Record], prefix: str = "") -> list[str]:
    lines = []
    for name, field in model.fields().items():
        lines.append(f"{prefix}{name}: {field.label}. Give {field.allowed}.")
        if isinstance(field, Rows) and isinstance(field.item, Field):
            lines[-1] += f" Each is {field.item.allowed}."
        elif isinstance(field, Rows) and not isinstance(field.item, Field):
            lines += _input_lines(field.item, f"{prefix}    ")
    return lines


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
    function.__doc__ = "\n".join([summary, "", *_input_lines(model)])
    return function
