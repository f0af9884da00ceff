"""Rows that were removed from a lab's lists, each kept in a file of its own beside the scenes.

A row is kept as it was typed. That may include blanks and refused values, which no scenario holds.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rules_lib._common.fields import Choice, Field, Figures, Number, Rows, Text
from rules_lib._common.record import Record, plain
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.files import kept_scenes
from rules_lib._workbook.files.disk import MEGABYTE, read_bytes
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

FORMAT = 1


@dataclass(frozen=True)
class Removal:
    label: str
    index: int
    row: Any
    named_by: tuple[str, ...] = ()
    """In a cast, those who were aboard it, or what they drove."""


def file_for(folder: Path, place: str, removal: Removal) -> Path:
    """Named after the row, so that one which is removed again and again is kept once."""
    digest = hashlib.sha256(json.dumps(removal.row, default=plain).encode()).hexdigest()
    return folder / f"removed-{place}-{digest[:16]}.json"


def earlier(folder: Path, place: str) -> list[Path]:
    return kept_scenes.newest_first(folder, f"removed-{place}-*.json")


def keep(removal: Removal, file: Path) -> None:
    kept_scenes.write(file, json.dumps({"format": FORMAT, **vars(removal)}, default=plain))


def _as_typed(model: type[Record], row: Any) -> Said:
    said = model.defaults() | row
    return {name: _value(model, name, said[name]) for name in model.fields()}


def _value(model: type[Record], name: str, value: Any) -> Any:
    field = model.fields()[name]
    if value is None and (field.usual or model.defaults().get(name, "") is None):
        return None
    if isinstance(field, Rows) and not isinstance(field.item, Field):
        return tuple(_as_typed(field.item, row) for row in value)
    try:
        return model.read_some({name: value}, Table())[name]
    except InputError:
        box = field.other if isinstance(field, Choice) else field
        if isinstance(box, Figures):
            return _as_typed(box.model, value)
        if isinstance(box, Number) and isinstance(value, int | float):
            return value
        if isinstance(box, Text) and isinstance(value, str):
            return value
        raise


def load(file: Path, field: Rows) -> Removal:
    raw, item = read_bytes(file, MEGABYTE), field.item
    try:
        saved = json.loads(raw)
        if saved["format"] != FORMAT:
            raise ValueError
        row = item.read(saved["row"]) if isinstance(item, Field) else _as_typed(item, saved["row"])
        named_by = tuple(map(str, saved["named_by"]))
        return Removal(str(saved["label"]), int(saved["index"]), row, named_by)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError("", "is damaged, or from a newer workbook.", file.name) from None
