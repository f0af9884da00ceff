"""`Record`: a frozen group of named inputs, which is validated with errors that name the input."""

from collections.abc import Mapping
from functools import cache
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from rules_lib._common.fields import Field
from rules_lib._common.names import find, offer, quoted
from rules_lib.errors import InputError

if TYPE_CHECKING:  # The module is private, so nothing that runs depends on its name.
    from pydantic._internal._model_construction import ModelMetaclass
else:
    ModelMetaclass = type(BaseModel)

_FROM_PYDANTIC = frozenset(dir(BaseModel))


def respell(given: Any, known: Mapping[str, object], noun: str = "key") -> dict[str, Any]:
    """`given` with each key respelt as the `known` one that it matches, such as "HP" as "hp"."""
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


class _RecordType(ModelMetaclass):
    """Keeps `help()` on a record short. Pydantic's own would run to 500 lines."""

    def __dir__(cls) -> list[str]:
        return [
            name for name in super().__dir__() if not (name[0] == "_" or name in _FROM_PYDANTIC)
        ]

    @property
    def __signature__(cls: Any) -> Signature:
        defaults = dict.fromkeys(cls.model_fields, Parameter.empty) | cls.defaults()
        return Signature(
            [Parameter(name, Parameter.KEYWORD_ONLY, default=v) for name, v in defaults.items()]
        )

    @__signature__.setter
    def __signature__(cls, _: object) -> None:
        """Discard the signature that pydantic sets, which spells out every `Field`."""


class Record(BaseModel, metaclass=_RecordType):
    """A pydantic model in which each input is annotated with a `Field`."""

    # Deferred, so that the command line builds only the models that it uses.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def __repr__(self) -> str:
        """Show only what differs from the defaults, so that a signature has just `Rules()`."""
        defaults = self.defaults()
        given = (f"{n}={v!r}" for n, v in self if n not in defaults or v != defaults[n])
        return f"{type(self).__name__}({', '.join(given)})"

    @classmethod
    @cache
    def fields(cls) -> dict[str, Field]:
        """Each input's `Field`, by name, which has its label and says what is allowed.

        >>> from rules_lib.red import Rules
        >>> Rules.fields()["ram_dice"].allowed
        'a whole number from 1 to 20'
        """
        return {
            name: next(note for note in info.metadata if isinstance(note, Field))
            for name, info in cls.model_fields.items()
        }

    @classmethod
    @cache
    def defaults(cls) -> dict[str, Any]:
        """The default of each input that has one.

        >>> from rules_lib.red import Rules
        >>> Rules.defaults()["ram_dice"]
        6
        """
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
        """Make a record from the mapping `given`, or raise InputError for its first fault.

        Case, spaces and hyphens in a key don't matter. `context` goes to pydantic's validators.

        >>> from rules_lib.red import Rules
        >>> Rules.read({"Ram dice": "8"})
        Rules(ram_dice=8)
        """
        try:
            return cls.model_validate(given, context=context)
        except ValidationError as refusal:
            raise _first_error(refusal) from None

    @classmethod
    def read_some(cls, given: Any, context: Any = None) -> dict[str, Any]:
        """Like `read`, with `given` and `context`, but check only the inputs that are given.

        >>> from rules_lib.red import Rules
        >>> Rules.read_some({"Ram dice": "8"})
        {'ram_dice': 8}
        """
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
        """The name, label and value in words of each input that applies.

        >>> from rules_lib.red import Rules
        >>> Rules().described()[0]
        ('ties', 'A check must', 'beat the DV')
        """
        values, defaults = dict(self), self.defaults()
        return [
            (name, field.label, field.describe(value))
            for name, field in self.fields().items()
            if (value := values[name]) not in (None, "")
            and (field.when is None or field.when(values) or value != defaults[name])
        ]

    def in_words(self, name: str) -> str:
        """The label and value of the input called `name`.

        >>> from rules_lib.red import Rules
        >>> Rules().in_words("ram_dice")
        'd6 in a ram: 6'
        """
        field = self.fields()[name]
        return f"{field.label}: {field.describe(getattr(self, name))}"

    def describe(self) -> str:
        """The whole record in one line.

        >>> from rules_lib.d100 import Condition
        >>> Condition(name="Fog", problem="visibility", modifier=-20).describe()
        'Fog (Its problem: visibility, Modifier: −20)'
        """
        (_, _, first), *rest = self.described()
        return first + (
            f" ({', '.join(f'{label}: {words}' for _, label, words in rest)})" if rest else ""
        )

    def plain(self) -> Any:
        """The values as they stand in a scenario file.

        >>> from rules_lib.d100 import Condition
        >>> Condition(name="Fog", problem="visibility", modifier=-20).plain()
        {'name': 'Fog', 'problem': 'visibility', 'modifier': -20}
        """
        fields = self.fields()
        return {
            name: fields[name].unset if value is None else plain(value)
            for name, value in self
            if value is not None or fields[name].unset
        }


def plain(value: Any) -> Any:
    """A value as it stands in a scenario file, made of dicts, lists, text and numbers."""
    if isinstance(value, Record):
        return value.plain()
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items() if item is not None}
    return [plain(item) for item in value] if isinstance(value, tuple) else value
