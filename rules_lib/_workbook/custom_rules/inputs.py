"""A function's parameters, as the inputs of a question."""

import inspect
import math
from typing import Annotated, Any, Literal, get_args, get_origin

from rules_lib._common.fields import Choice, Field, Flag, Number, Text, Whole
from rules_lib._common.phrases import capital
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers import VehicleInput
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

LARGEST_INPUT, MOST_ALIASES = 1_000_000, 100
KINDS = "Annotate it as int, float, bool, str, Literal[…] or a game's Vehicle."


def _number(label: str, kind: type, span: range | tuple[float, ...] | None, start: Any) -> Number:
    make = Whole if kind is int else Number
    if isinstance(span, range):
        span = (span.start, span[-1] if span else span.start, span.step)
    if span is None:
        size = abs(start) if isinstance(start, int | float) else 0
        reach = 1 if kind is float and 0 < size < 1 else max(10, math.ceil(size) * 2)
        most, least = max(LARGEST_INPUT, reach), -reach if size and start < 0 else 0
        return make(label, -most, most, slider=(least, reach), step=_step(kind, reach - least))
    low, high, *step = span
    if not low < high or (step and step[0] <= 0):
        raise ValueError("has an empty range. Give its lowest value, then a higher one.")
    return make(label, low, high, step=step[0] if step else _step(kind, high - low))


def _step(kind: type, width: float) -> float:
    """Return a round step that gives a slider of that width at most 200 stops."""
    step = float(f"1e{math.ceil(math.log10(width / 200))}")
    return max(1, int(step)) if kind is int or step >= 1 else step


def _is_span(note: object) -> bool:
    numbers = isinstance(note, tuple) and all(isinstance(n, int | float) for n in note)
    return isinstance(note, range) or (isinstance(note, tuple) and numbers and len(note) in (2, 3))


def is_alias(thing: object) -> bool:
    """Return whether `thing` comes from a `type` statement, whose class Python 3.11 lacks."""
    return type(thing).__name__ == "TypeAliasType"


def _unwrapped(kind: Any) -> tuple[Any, list[Any]]:
    """Return the type inside every alias and `Annotated`, and its metadata, innermost first."""
    notes: list[Any] = []
    for _ in range(MOST_ALIASES):
        origin = get_origin(kind)
        try:
            if origin is Annotated:
                kind, *inner = get_args(kind)
                notes = [*inner, *notes]
            elif is_alias(origin):
                kind = origin.__value__[get_args(kind)]
            elif is_alias(kind):
                kind = kind.__value__
            else:
                return kind, notes
        except (NameError, TypeError) as error:  # An alias isn't worked out until it is read.
            raise ValueError(f"has an annotation that can't be read: {error}.") from None
    raise ValueError(f"is annotated with a type that stands for itself. {KINDS}")


def _field(name: str, annotation: Any, default: Any) -> Field:
    kind, notes = _unwrapped(annotation)
    label, span = capital(name.replace("_", " ")), None
    for note in notes:
        if isinstance(note, str):
            label = note
        elif _is_span(note) and kind in (int, float):
            span = note
        else:
            raise ValueError(
                f"can't be annotated with {note!r}. Give a label, and for a number its range, as "
                "in Annotated[int, 'Speed', range(1, 9)] or Annotated[float, 'Grip', (0, 1)]."
            )
    if get_origin(kind) is Literal:
        if not all(isinstance(option, str | int | float) for option in get_args(kind)):
            raise ValueError("has a choice that no file could hold. Use text or numbers.")
        return Choice(label, {option: str(option) for option in get_args(kind)})
    if kind in (int, float):
        return _number(label, kind, span, default)
    if isinstance(kind, type) and issubclass(kind, NamedVehicle):
        return VehicleInput(label, kind)
    if kind in (bool, str):
        return Flag(label) if kind is bool else Text(label, blank=True)
    raise ValueError(f"has no control that would suit it. {KINDS}")


def _starting_value(field: Field) -> Any:
    if isinstance(field, Number):
        return field.read(min(max(1, field.low), field.high))
    if isinstance(field, Choice):
        return next(iter(field.options))
    return False if isinstance(field, Flag) else ""


def input_of(parameter: inspect.Parameter) -> tuple[Field, Any]:
    """Return a parameter's `Field`, and the value that a lab opens on."""
    given = parameter.default is not parameter.empty
    annotation = parameter.annotation
    try:
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ValueError("can't be a control. Give each input its own plain parameter.")
        if annotation is parameter.empty:
            annotation = type(parameter.default)
        field = _field(parameter.name, annotation, parameter.default)
        if isinstance(field, VehicleInput):
            vehicle = parameter.default if given else field.kind.stock()[0]
            return field, field.pick(vehicle, Table())
        return field, field.read(parameter.default) if given else _starting_value(field)
    except InputError as error:
        raise InputError(parameter.name, error.problem) from None
    except ValueError as error:
        raise InputError(parameter.name, str(error)) from None
