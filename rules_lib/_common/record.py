"""A frozen group of named inputs, read forgivingly and refused clearly."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from rules_lib._common.fields import Field
from rules_lib._common.names import find, offer, quoted
from rules_lib.errors import InputError


def respell(given: Any, known: Mapping[str, object], noun: str = "key") -> dict[str, Any]:
    """`given` under the known spelling of each of its keys."""
    if not isinstance(given, Mapping):
        raise InputError("", f"{quoted(given)} is not allowed. Give a table of {offer(known)}.")
    spelled: dict[str, Any] = {}
    for key, value in given.items():
        name = key if key in known else find(key, known, quoted(key).strip("'"), noun)
        if name in spelled:
            raise InputError(name, "is given twice. Give it once.")
        spelled[name] = value
    return spelled


def _first_error(refusal: ValidationError, within: str = "") -> InputError:
    first = refusal.errors()[0]
    cause = first.get("ctx", {}).get("error", first["msg"])
    path = [within, *map(str, first["loc"])]
    if isinstance(cause, InputError):
        path, cause = [*path, cause.field], cause.problem
    return InputError(".".join(filter(None, path)), str(cause))


class Record(BaseModel):
    # Deferred, so that the command line builds only the models that it uses.
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    @cache
    def fields(cls) -> dict[str, Field]:
        return {
            name: next(note for note in info.metadata if isinstance(note, Field))
            for name, info in cls.model_fields.items()
        }

    @classmethod
    @cache
    def defaults(cls) -> dict[str, Any]:
        fields = cls.model_fields.items()
        return {name: info.default for name, info in fields if not info.is_required()}

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if isinstance(given, cls):
            return given
        values = respell(given, cls.fields())
        for name, field in cls.fields().items():
            if name not in values and name not in cls.defaults():
                raise InputError(name, f"is missing. Give {field.allowed}.")
        return values

    @classmethod
    def read(cls, given: Any, context: Any = None) -> Self:
        """Validate `given`, and raise an InputError for the first thing wrong with it."""
        try:
            return cls.model_validate(given, context=context)
        except ValidationError as refusal:
            raise _first_error(refusal) from None

    @classmethod
    def read_some(cls, given: Any, context: Any = None) -> dict[str, Any]:
        """Validate some of the inputs, each on its own."""
        values = respell(given, cls.fields())
        for name, value in values.items():
            try:
                values[name] = cls._reader(name).validate_python(value, context=context)
            except ValidationError as refusal:
                raise _first_error(refusal, name) from None
        return values

    @classmethod
    @cache
    def _reader(cls, name: str) -> TypeAdapter[Any]:
        return TypeAdapter(cls.model_fields[name].rebuild_annotation())

    def described(self) -> list[tuple[str, str, str]]:
        """The name, label and value in words of each input that applies."""
        values, defaults = dict(self), self.defaults()
        return [
            (name, field.label, field.describe(value))
            for name, field in self.fields().items()
            if (value := values[name]) not in (None, "")
            and (field.when is None or field.when(values) or value != defaults[name])
        ]

    def in_words(self, name: str) -> str:
        field = self.fields()[name]
        return f"{field.label}: {field.describe(getattr(self, name))}"

    def describe(self) -> str:
        (_, _, first), *rest = self.described()
        return first + (
            f" ({', '.join(f'{label}: {words}' for _, label, words in rest)})" if rest else ""
        )

    def plain(self) -> Any:
        """The values as they stand in a scenario file."""
        fields = self.fields()
        return {
            name: fields[name].unset if value is None else plain(value)
            for name, value in self
            if value is not None or fields[name].unset
        }


def plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.plain()
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items() if item is not None}
    return [plain(item) for item in value] if isinstance(value, tuple) else value
