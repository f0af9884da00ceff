"""The files that let Undo, Redo and Bring back outlast a restart.

All three are read afresh at each use, since another open chapter may have written them.

    table.undo.json        The last changes to the table, each as its text before and after.
    scenes/NAME.undone     The steps that were undone in the scene NAME.toml.
    scenes/removed-*.json  One row that was removed from a list in a lab.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rules_lib._common.fields import Choice, Field, Figures, Number, Rows, Text
from rules_lib._common.record import Record, plain
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.files import disk, toml_file
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

MOST_CHANGES, MOST_BYTES_OF_CHANGES = 20, 500 * disk.MEGABYTE
ROW_FORMAT = 1
Saved = TypeVar("Saved")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError("", "is damaged, or from a newer workbook.") from None


def _read(file: Path, parse: Callable[[str], Saved], most: int = disk.MEGABYTE) -> Saved:
    raw = disk.read_bytes(file, most)
    with disk.naming_file(file), _refusing_damage():
        disk.check_size(raw, most)
        return parse(toml_file.as_text(raw))


class Change(NamedTuple):
    """A change to the table. `before` and `after` are whole texts of table.toml."""

    id: str
    label: str
    before: str
    after: str


def changes_file(table: Path) -> Path:
    return table.parent / f"{table.stem}.undo.json"


@_refusing_damage()
def parse_changes(text: str) -> list[Change]:
    changes = [Change(**values) for values in json.loads(text)]
    if not all(isinstance(part, str) for change in changes for part in change):
        raise TypeError
    return changes


def read_changes(file: Path) -> list[Change]:
    """The changes that can be undone, oldest first."""
    try:
        return _read(file, parse_changes, MOST_BYTES_OF_CHANGES) if file.exists() else []
    except InputError as error:
        raise InputError("", f"{error.problem} Move it away, and try again.", error.file) from None


def write_changes(file: Path, changes: list[Change]) -> None:
    disk.write_with_folder(
        file, json.dumps([change._asdict() for change in changes[-MOST_CHANGES:]], indent=1)
    )


def add_change(file: Path, label: str, before: str, after: str) -> None:
    write_changes(file, [*read_changes(file), Change(secrets.token_hex(8), label, before, after)])


def drop_changes(file: Path, ids: set[str]) -> None:
    write_changes(file, [change for change in read_changes(file) if change.id not in ids])


def write_undone_steps(scene: Path, played: list[Any], undone: Sequence[Record]) -> None:
    """The played steps are written too, to tell later whether the undone ones still follow."""
    steps = [*played, *(step.plain() for step in undone)]
    disk.write_with_folder(scene.with_suffix(".undone"), toml_file.dump({"steps": steps}))


def read_undone_steps(scene: Path, played: list[Any]) -> list[Any]:
    """The steps that Redo would play after `played`, as plain values."""

    def parse(text: str) -> list[Any]:
        if not isinstance(steps := toml_file.parse(text, ("steps",))["steps"], list):
            raise TypeError
        return steps[len(played) :] if steps[: len(played)] == played else []

    file = scene.with_suffix(".undone")
    return _read(file, parse) if file.exists() else []


@dataclass(frozen=True)
class Removal:
    """A removed row as it was typed, with any blanks and refused values."""

    label: str
    index: int
    row: Any
    named_by: tuple[str, ...] = ()
    """In a cast, the people who were aboard this vehicle, or the vehicle that this person drove."""


def removal_file(folder: Path, list_name: str, removal: Removal) -> Path:
    """The name is a hash of the row, so a row that is removed many times has one file."""
    digest = hashlib.sha256(json.dumps(removal.row, default=plain).encode()).hexdigest()
    return folder / f"removed-{list_name}-{digest[:16]}.json"


def removal_files(folder: Path, list_name: str) -> list[Path]:
    return disk.newest_first(folder, f"removed-{list_name}-*.json")


def write_removal(file: Path, removal: Removal) -> None:
    disk.write_with_folder(file, json.dumps({"format": ROW_FORMAT, **vars(removal)}, default=plain))


def read_removal(file: Path, field: Rows) -> Removal:
    def parse(text: str) -> Removal:
        saved, item = json.loads(text), field.item
        if saved["format"] != ROW_FORMAT:
            raise ValueError
        row = item.read(saved["row"]) if isinstance(item, Field) else _as_typed(item, saved["row"])
        named_by = tuple(map(str, saved["named_by"]))
        return Removal(str(saved["label"]), int(saved["index"]), row, named_by)

    return _read(file, parse)


def _as_typed(model: type[Record], row: Any) -> Said:
    said = model.defaults() | row
    return {name: _value(model, name, said[name]) for name in model.fields()}


def _value(model: type[Record], name: str, value: Any) -> Any:
    """A value that its field refuses is kept as it is, if a control could hold it."""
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
