"""An error as a reader should see it: by the labels on screen, and counting from 1."""

from collections.abc import Mapping
from typing import Any

from rules_lib._common.fields import Changes, Choice, Field, Figures, Rows
from rules_lib._common.phrases import capital
from rules_lib._common.record import Record
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.table import Rules
from rules_lib.errors import InputError


def _parts(field: Field | type[Record] | None) -> Mapping[str, Field]:
    if isinstance(field, Choice):
        return _parts(field.other)
    if isinstance(field, Figures | Changes):
        return _parts(field.model)
    if isinstance(field, VehicleInput):
        return field.kind.fields()
    return field.fields() if isinstance(field, type) else {}


def in_words(error: InputError, model: type[Record] = Rules, said: Any = None) -> str:
    """Return an error's message, with each key in its path replaced by the label on screen.

    An error in a file keeps its keys, since those are what the reader sees there.
    """
    if error.file or not error.field:
        return str(error)
    field: Any = model
    labels, value = list[str](), said
    for name in error.field.removeprefix("rulings.").removeprefix("house_rules.").split("."):
        if isinstance(field, Rows) and name.isdecimal():
            value = (value or ())[int(name) :][:1]
            value = value[0] if value else None
            named = dict(value).get("name") if isinstance(value, Mapping | Record) else ""
            labels[-1] = str(named or "").strip() or f"{capital(field.noun)} {int(name) + 1}"
            field = field.item
        else:
            field = _parts(field).get(name) or (None if labels else Rules.fields().get(name))
            value = dict(value).get(name) if isinstance(value, Mapping | Record) else None
            unknown = f"no. {int(name) + 1}" if name.isdecimal() else name.replace("_", " ")
            labels.append(field.label if field else capital(unknown))
    return f"{', '.join(labels)}: {error.problem}"
