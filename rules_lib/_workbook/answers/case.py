"""A case: the inputs that someone gave for one question, under one table's rules.

A case keeps inputs that don't apply at the moment, so they come back when they apply again. A lab's
control, a sweep's cell, an exported page and a saved file all go through `changed` and `applying`,
which is why they agree.
"""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rules_lib._common.fields import Field, Mention, Rows, Whole
from rules_lib._common.names import find
from rules_lib._common.record import Record, plain
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.custom import DesignersQuestion
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.answers.too_large import TooLargeCases
from rules_lib._workbook.table import Rules, Table, split_settings
from rules_lib.errors import InputError, within

Said = dict[str, Any]
"""Inputs as they were given, by name. None stands for one that follows others, as SP does."""
Path = tuple[str, ...]
"""The keys that lead to an input, a part of one, or a setting, such as ("people", "0", "ref")."""
PLAYS = Whole("Plays", 10, 1_000_000)


def read_plays(question: type[Question], plays: object) -> int:
    """Return the size of the sample that was asked for, or 0 if none was."""
    if plays is None:
        return 0
    if not issubclass(question, DesignersQuestion):
        raise InputError("plays", "is for a designer's own rule. Leave it out.")
    try:
        return int(PLAYS.read(plays))
    except ValueError as error:
        raise InputError("plays", str(error)) from None


@cache
def _row_model(field: Field) -> type[Record] | None:
    """Return the model of a list's rows, if each row must be kept as it was given.

    That is so if a row has an input that may not apply, follows another, or names another row.
    """
    if isinstance(field, Rows) and not isinstance(item := field.item, Field):
        can_vary = any(f.when or f.usual or isinstance(f, Mention) for f in item.fields().values())
        return item if can_vary else None
    return None


def as_said(field: Field, value: Any) -> Any:
    """Return one input's value in the form that `Said` holds."""
    return tuple(map(said_in, value)) if _row_model(field) else value


def said_in(record: Record) -> Said:
    """Return a validated record's inputs, with None for those left to follow other inputs."""
    given = record.model_fields_set
    return {
        name: None if field.usual and name not in given else as_said(field, getattr(record, name))
        for name, field in record.fields().items()
    }


def _subpaths(paths: Collection[Path], head: str) -> list[Path]:
    return [path[1:] for path in paths if path and path[0] == head]


def applying(
    model: type[Record],
    said: Said,
    always_checked: Collection[Path] = (),
    rules: Rules | None = None,
) -> Said:
    """Return the inputs that apply, with those that follow other inputs filled in.

    An input whose path is in `always_checked` is kept even if it doesn't apply.
    """
    known, used = dict(model.defaults()), {}
    for name, field in model.fields().items():
        value, inner = said[name], _subpaths(always_checked, name)
        if field.when and not inner and not field.when(known | {name: value}):
            continue
        if field.under and not inner and not (rules and field.under(rules)):
            continue
        if value is None and field.usual:
            value = field.usual(known)
        if rows := _row_model(field):
            value = [applying(rows, row, _subpaths(inner, str(n))) for n, row in enumerate(value)]
        known[name] = used[name] = value
    return used


def _put(field: Field | None, old: Any, path: Sequence[str], new: Any) -> Any:
    """Return a copy of `old` with the part at `path` replaced by `new`."""
    if not path:
        return new
    if isinstance(old, NamedVehicle):
        return old.read(dict(old) | {path[0]: new})
    if isinstance(old, Record | Mapping):
        return dict(old) | {path[0]: new}
    items, at = list(old), int(path[0])
    if isinstance(field, Rows) and not isinstance(field.item, Field) and path[1:]:
        items[at] = changed(field.item, dict(items[at]), path[1:], new)
    else:
        items[at] = new
    return tuple(items)


def changed(model: type[Record], said: Said, path: Sequence[str], value: Any) -> Said:
    """Return the inputs with one changed, resetting any that it leaves too high, as HP can be."""
    name, fields = path[0], model.fields()
    with within(name):
        after = said | {name: _put(fields[name], said[name], path[1:], value)}
    for other, field in fields.items():
        if field.ceiling and after[other] is not None:
            ceiling = field.ceiling(after)
            if ceiling != field.ceiling(said) and after[other] > ceiling:
                after[other] = None
    return after


def set_aside(model: type[Record], said: Said, rules: Rules | None = None) -> dict[Path, Any]:
    """Return the given inputs that don't apply now, leaving out defaults and invalid values."""
    used, aside = applying(model, said, rules=rules), dict[Path, Any]()
    for name, field in model.fields().items():
        if name not in used and said[name] not in (None, model.defaults()[name]):
            with suppress(ValueError):
                aside[(name,)] = field.read(said[name])
        elif rows := _row_model(field):
            for n, row in enumerate(said[name]):
                aside |= {(name, str(n), *path): v for path, v in set_aside(rows, row).items()}
    return aside


def restated(record: Record, said: Said, filled: Collection[str] = ()) -> dict[str, Any]:
    """Return `record` as a file holds it.

    An input that was left to follow others stays blank, unless it is named in `filled`.
    """
    values: dict[str, Any] = record.plain()
    for name, field in record.fields().items():
        if said[name] is None and name not in filled:
            values[name] = field.unset or None
        elif _row_model(field):
            rows = zip(getattr(record, name), said[name], strict=True)
            values[name] = [restated(*row, filled) for row in rows]
    return {name: value for name, value in values.items() if value is not None}


def _field_at(model: type[Record], said: Said, names: Sequence[str]) -> tuple[Path, Field]:
    name = find(names[0], model.fields(), "", "input")
    field = model.fields()[name]
    if not (rows := _row_model(field)) or not names[2:]:
        return (name,), field
    row = find(names[1], [str(n) for n in range(len(said[name]))], name, "row")
    path, field = _field_at(rows, said[name][int(row)], names[2:])
    return (name, row, *path), field


@dataclass(frozen=True)
class Case:
    """A question, the inputs that were given for it, and the table that it is asked at."""

    question: type[Question]
    said: Said
    table: Table
    as_played: Mapping[str, object] = dataclasses.field(default_factory=dict, compare=False)
    """The rulings that a saved scene needs in order to replay as an earlier release played it."""
    plays: int = 0
    """How many plays of a designer's rule to sample, in place of trying for exact odds."""
    too_large: TooLargeCases | None = dataclasses.field(default=None, compare=False)
    """The cases found too large to be exact, which all the cases of one study share."""

    @classmethod
    def read(cls, question: type[Question], inputs: Any, table: Table, plays: Any = None) -> "Case":
        """Validate every input, so that an impossible one is refused even if it doesn't apply."""
        sample = read_plays(question, plays)
        return cls(question, said_in(question.read(inputs, table)), table, plays=sample)

    def changed(self, changes: Mapping[Path, Any]) -> "Case":
        """Return this case with inputs or settings changed, one after another."""
        said, settings = self.said, dict(self.table.rules)
        for path, value in changes.items():
            if path[0] in said:
                said = changed(self.question, said, path, value)
            else:
                settings[path[0]] = _put(None, settings[path[0]], path[1:], value)
        moved = {name: settings[name] for name, *_ in changes if name not in said}
        table = self.table.with_settings(*split_settings(moved))
        return replace(self, said=said, table=table, as_played={})

    def asked(self, always_checked: Collection[Path] = ()) -> Question:
        """Return the question with the inputs that apply, also validating `always_checked`."""
        used, rules = self.applying, self.table.rules
        if (
            always_checked
            and (judged := applying(self.question, self.said, always_checked, rules)) != used
        ):
            self.question.read(judged, self.table)
        return self.question.read(used, self.table)

    @property
    def applying(self) -> Said:
        return applying(self.question, self.said, rules=self.table.rules)

    @property
    def hidden(self) -> set[str]:
        """The names of the inputs that don't apply to this case."""
        return self.said.keys() - self.applying.keys()

    @property
    def set_aside(self) -> dict[str, Any]:
        """The given inputs that don't apply, by their dotted paths, as a file holds them."""
        aside = set_aside(self.question, self.said, self.table.rules)
        return {".".join(path): plain(value) for path, value in aside.items()}

    def with_set_aside(self, values: Any) -> "Case":
        """Return this case with a file's unused inputs put back. One that does apply is refused."""
        if not isinstance(values, dict):
            raise InputError("", "must be a table of inputs.")
        said = self.said
        for name, value in values.items():
            path, field = _field_at(self.question, said, name.split("."))
            try:
                if not (field.when or field.under):
                    raise ValueError("always applies. Move it to [inputs].")
                said = changed(self.question, said, path, field.read(value))
            except ValueError as error:
                raise InputError(name, str(error)) from None
            if replace(self, said=said).applying != self.applying:
                raise InputError(name, "applies to this case. Move it to [inputs].")
        return replace(self, said=said)
