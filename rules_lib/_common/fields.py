"""The kinds of input. One description gives the validation, the error message and the control."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, SchemaValidator, core_schema

from rules_lib._common.names import fold, nearest, offer, quoted
from rules_lib._common.phrases import as_typed, listing, number
from rules_lib.errors import InputError

MOST_ITEMS = 1_000
MOST_STAT = 1_000


@lru_cache(maxsize=1024, typed=True)
def exact(value: float) -> Fraction:
    """The number that was typed: 0.1 is one tenth, not the nearest binary float."""
    return Fraction(str(value))


@dataclass(frozen=True, eq=False)
class Field:
    """Describes one input. Goes in its annotation: `Annotated[int, Whole("Handling", 1, 5)]`."""

    label: str
    _: KW_ONLY
    when: Callable[[Mapping[str, Any]], bool] | None = None
    """Given the inputs so far, whether this one applies. If not, it is hidden and not used."""
    under: Callable[[Any], bool] | None = None
    """Like `when`, but given the rules in force."""
    switch: str = ""
    """The label of a checkbox that turns the input on. Giving one makes the input optional."""
    unset: str = ""
    """A word that a file can give in place of leaving the input out, such as "own"."""
    start: Any = None
    """The value that the input's control starts on, if the input has none yet."""
    usual: Callable[[Mapping[str, Any]], Any] | None = None
    """Works out a default from the earlier inputs, as SP follows from the vehicle."""
    ceiling: Callable[[Mapping[str, Any]], int] | None = None
    """Works out an upper limit from the other inputs. A value that it drops below is cleared."""

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    def schema(self) -> CoreSchema:
        raise NotImplementedError

    def describe(self, value: Any) -> str:
        return str(value)

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self.schema())

    def parse(self, value: Any) -> Any:
        return self._validator.validate_python(value)

    def hint(self, value: Any) -> str:
        return ""

    def read(self, value: Any) -> Any:
        if (self.switch or self.unset or self.usual) and (
            value is None or (self.unset and isinstance(value, str) and fold(value) == self.unset)
        ):
            return None
        try:
            return self.parse(value)
        except InputError:
            raise  # An InputError already says which part is wrong.
        except (ValueError, OverflowError):
            problem = f"{quoted(value)} is not allowed.{self.hint(value)} Give {self.allowed}."
            raise ValueError(problem) from None

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self.read)


@dataclass(frozen=True, eq=False)
class Number(Field):
    low: float = -MOST_STAT
    high: float = MOST_STAT
    _: KW_ONLY
    slider: tuple[float, float] | None = None
    """The part of the range that a lab offers, if not all of it."""
    step: float = 1
    above: bool = False
    """Whether the value must be above `low`, and not equal to it."""
    landmarks: Callable[[Mapping[str, Any], Any], Iterable[float]] | None = None
    """Given the other inputs and the rules, the values that an exported page must not skip.

    They are the values at which a rule changes, and the usual figures from the game's tables.
    """

    @property
    def allowed(self) -> str:
        low, high = number(self.low), number(self.high)
        return f"a number {f'above {low}, at most' if self.above else f'from {low} to'} {high}"

    def schema(self) -> CoreSchema:
        above = self.low if self.above else None
        return core_schema.float_schema(ge=self.low, gt=above, le=self.high, allow_inf_nan=False)

    def parse(self, value: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError
        parsed = super().parse(value)
        return int(parsed) if parsed == int(parsed) else parsed

    def describe(self, value: Any) -> str:
        return as_typed(value)


@dataclass(frozen=True, eq=False)
class Whole(Number):
    _: KW_ONLY
    never: int | None = None
    """The value that turns a rule off, such as 101 on a d100. Readers see it as "never"."""

    @property
    def allowed(self) -> str:
        off = "" if self.never is None else f", where {self.never} means never"
        return f"a whole number from {number(self.low)} to {number(self.high)}{off}"

    def describe(self, value: Any) -> str:
        return "never" if self.never is not None and value == self.never else as_typed(value)

    def schema(self) -> CoreSchema:
        return core_schema.int_schema(ge=int(self.low), le=int(self.high))


@dataclass(frozen=True, eq=False)
class Wholes(Field):
    """A list of whole numbers. Text such as "4, 6, 8" is read as one."""

    low: int
    high: int
    length: int | None = None
    rising: bool = False

    @property
    def allowed(self) -> str:
        return (
            f"a list of {self.length or f'up to {MOST_ITEMS:,}'} whole numbers "
            f"from {number(self.low)} to {number(self.high)}"
            + (", each larger than the last" if self.rising else "")
        )

    def schema(self) -> CoreSchema:
        return core_schema.list_schema(
            core_schema.no_info_plain_validator_function(Whole("", self.low, self.high).read),
            min_length=self.length,
            max_length=self.length or MOST_ITEMS,
        )

    def parse(self, value: Any) -> tuple[int, ...]:
        items = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
        parsed = tuple(super().parse(items))
        if self.rising and list(parsed) != sorted(set(parsed)):
            raise ValueError
        return parsed

    def describe(self, value: Any) -> str:
        return ", ".join(map(str, value))


@dataclass(frozen=True, eq=False)
class Flag(Field):
    @property
    def allowed(self) -> str:
        return "true or false"

    def schema(self) -> CoreSchema:
        return core_schema.bool_schema()

    def describe(self, value: Any) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True, eq=False)
class Text(Field):
    longest: int = 200
    blank: bool = False

    @property
    def allowed(self) -> str:
        shortest = "up" if self.blank else "1"
        return f"text of {shortest} to {self.longest:,} characters, with no control characters"

    def schema(self) -> CoreSchema:
        return core_schema.str_schema(
            min_length=0 if self.blank else 1,
            max_length=self.longest,
            strip_whitespace=not self.blank,
            # Control characters would reach the reader's terminal as commands.
            pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]*$",
            coerce_numbers_to_str=True,
        )


@dataclass(frozen=True, eq=False)
class Mention(Text):
    """The name of a vehicle or a person. A lab offers it as a menu."""

    nobody: str = ""
    """What a blank means, if one is allowed."""


def _spelling(value: object) -> str:
    """The form in which choices are compared. A negative number keeps its sign, so −2 isn't 2."""
    is_word = isinstance(value, str) and not re.fullmatch(r"-[\d.]+", value)
    return fold(value) if is_word else quoted(value).strip("'")


@dataclass(frozen=True, eq=False)
class Choice(Field):
    options: Mapping[Any, str]
    """Each value, and the words that a lab shows for it."""
    other: Field | None = None
    """What may be given instead of one of the options."""

    @property
    def allowed(self) -> str:
        return offer(self.options) + (f", or {self.other.allowed}" if self.other else "")

    @cached_property
    def _spellings(self) -> dict[str, Any]:
        by_label = {_spelling(label): option for option, label in self.options.items()}
        return by_label | {_spelling(option): option for option in self.options}

    def parse(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.options:
            return value
        if (spelling := _spelling(value)) in self._spellings:
            return self._spellings[spelling]
        if self.other:
            return self.other.parse(value)
        raise ValueError

    def hint(self, value: Any) -> str:
        return nearest(value, self.options) if isinstance(value, str) else ""

    def describe(self, value: Any) -> str:
        if self.other and value not in list(self.options):
            return f"{self.other.label}: {self.other.describe(value)}"
        return self.options[value]


@dataclass(frozen=True, eq=False)
class Figures(Field):
    """An input that is a whole record, such as a weapon. `start` is what its controls open on."""

    model: type[Any]

    @property
    def allowed(self) -> str:
        return f"a table of {listing(self.model.fields())}"

    def parse(self, value: Any) -> Any:
        if not isinstance(value, Mapping | self.model):
            raise ValueError
        return self.model.read(value)

    def describe(self, value: Any) -> str:
        return str(self.parse(value).describe())


@dataclass(frozen=True, eq=False)
class Changes(Field):
    """An input that gives new values for some of a record's fields."""

    model: type[Any]

    @property
    def allowed(self) -> str:
        return f"a table of any of {listing(self.model.fields(), 'or')}"

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: self.model.read_some(value or {}, info.context) or None
        )


@dataclass(frozen=True, eq=False)
class Rows(Field):
    """A list of choices or of records. `start` is what a lab's Add button adds."""

    item: Field | type[Any]
    noun: str
    most: int = MOST_ITEMS

    @property
    def allowed(self) -> str:
        return f"a list of up to {self.most:,} items, one for each {self.noun}"

    def describe(self, value: Any) -> str:
        item = self.item
        return (
            "; ".join(item.describe(v) if isinstance(item, Field) else v.describe() for v in value)
            or "none"
        )

    def parse(self, value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise ValueError
        return value

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        if isinstance(self.item, Field):
            item = self.item.__get_pydantic_core_schema__(str, handler)
        else:
            item = handler.generate_schema(self.item)
        items = core_schema.tuple_schema([item], variadic_item_index=0)
        return core_schema.no_info_before_validator_function(self.read, items)
