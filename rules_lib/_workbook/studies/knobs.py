"""Knobs: what a study can vary, which is an input, a part of one, a ruling or a written number."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from rules_lib._common.fields import Choice, Field, Flag, Number, Rows, Whole, Wholes, exact
from rules_lib._common.names import find, fold, quoted
from rules_lib._common.record import Record
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer, answering
from rules_lib._workbook.answers.case import Case, Path
from rules_lib._workbook.answers.job import Job, finish
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.catalogue import kind_of_change
from rules_lib._workbook.table import NUMBERS, RULINGS, Table
from rules_lib.errors import InputError

MOST_CELLS = 10_000
MOST_ROWS_OFFERED = 8
_NUMBER = r"([-+]?\d{1,12}(?:\.\d{1,12})?)"
_RANGE = re.compile(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}(?:\s*(?:by|:)\s*{_NUMBER})?")


@dataclass(frozen=True)
class Knob:
    path: Path
    field: Field
    label: str
    value: Any

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def at(self, value: Any) -> str:
        return f"{self.label}: {self.describe(value)}"

    def describe(self, value: Any) -> str:
        if value is None:
            return self.field.unset or "none"
        return str(dict(value)["name"]) if isinstance(value, Record) else self.field.describe(value)


class Cell(NamedTuple):
    """The results at one combination of a sweep's values."""

    values: tuple[Any, ...]
    results: dict[str, Any]
    reason: str = ""
    """The error that left the cell empty, if it is, with inputs named by their keys."""
    why: str = ""
    """The same error, with inputs named by their labels on screen."""


def _parts(knob: Knob) -> Iterator[Knob]:
    """Yield a knob for each item or field inside a knob's value."""
    field, value = knob.field, knob.value
    if isinstance(field, Rows):
        for index, item in enumerate(value):
            label = str(getattr(item, "name", "") or f"{field.noun.capitalize()} {index + 1}")
            inner = field.item if isinstance(field.item, Field) else Field(label)
            yield Knob((*knob.path, str(index)), inner, label, item)
    elif isinstance(field, Wholes):
        for index, item in enumerate(value or ()):
            whole = Whole(
                field.label, field.low, field.high, slider=(field.low, min(field.high, item * 2))
            )
            yield Knob((*knob.path, str(index)), whole, f"{field.label}, no. {index + 1}", item)
    elif isinstance(value, Record):
        for name, part in value.fields().items():
            label = f"{knob.label}: {part.label}" if knob.path else part.label
            yield Knob((*knob.path, name), part, label, getattr(value, name))


def _top_level_knobs(answer: Answer) -> dict[str, Knob]:
    inputs, rules = _parts(Knob((), Field(""), "", answer.asked)), answer.in_force
    settings = (
        Knob((name,), field, f"{field.label} ({kind_of_change(name)})", getattr(rules, name))
        for name, field in (RULINGS | NUMBERS).items()
        if name not in answer.asked.fields()
    )
    return {knob.name: knob for knob in (*inputs, *settings)}


def knob_named(answer: Answer, name: str) -> Knob:
    """Return the knob at a dotted path such as "vehicle.hp", or raise an InputError."""
    path = re.sub(r"^(inputs|rulings|house_rules)\.", "", str(name).strip()).split(".")
    known = _top_level_knobs(answer)
    for part in path:
        if not known:
            raise InputError(name, f"there is no part {quoted(part)} in it to vary.")
        knob = known[find(part, known, name, "input or ruling")]
        known = {child.path[-1]: child for child in _parts(knob)}
    if known and not isinstance(knob.field, VehicleInput | Choice):
        raise InputError(
            name, f"holds several values. Vary one, such as {next(iter(known.values())).name}."
        )
    return knob


def settings_in_play(answer: Answer) -> list[str]:
    """Return the names of the rulings and written numbers that an answer relies on."""
    return [*answer.rulings, *(name for rule in answer.rules for name in rule.numbers)]


def usual_knobs(answer: Answer) -> list[Knob]:
    """Return the knobs to offer in a menu: the inputs that apply, and the settings in play."""

    def turnable(knob: Knob, within: Any) -> Iterator[Knob]:
        if isinstance(within, Record) and knob.field.when and not knob.field.when(dict(within)):
            return
        if knob.field.under and not knob.field.under(answer.in_force):
            return
        if isinstance(knob.field, Number | Choice | Flag | VehicleInput):
            yield knob
        elif knob.name != "steps":
            most = None if isinstance(knob.value, Record) else MOST_ROWS_OFFERED
            for part in list(_parts(knob))[:most]:
                yield from turnable(part, knob.value)

    top, in_play = (
        _top_level_knobs(answer),
        dict.fromkeys([*answer.asked.fields(), *settings_in_play(answer)]),
    )
    return [knob for name in in_play for knob in turnable(top[name], answer.asked)]


def usual_values(knob: Knob) -> str:
    """Return the range of a knob's control in a lab, as text that `read_values` takes."""
    field = knob.field
    if not isinstance(field, Number):
        return "all"
    low, high = field.slider or (field.low, field.high)
    return f"{low:.12g}..{high:.12g}" + (f" by {field.step:g}" if field.step != 1 else "")


def _all_values(knob: Knob, table: Table) -> Sequence[Any]:
    field = knob.field
    if isinstance(field, VehicleInput):
        return list(field.choices(table).values())
    if isinstance(field, Choice):
        return list(field.options)
    if isinstance(field, Flag):
        return [False, True]
    if isinstance(field, Number):
        return _parse_range(knob, usual_values(knob))
    raise InputError(knob.name, "has no set of values. List the ones to try.")


def _parse_range(knob: Knob, text: str) -> list[Any]:
    match = _RANGE.fullmatch(text)
    if not match or not Fraction(match[3] or 1):
        raise InputError(knob.name, f"{quoted(text)} is not a range. Write 1..10 or 0..1 by 0.1.")
    start, stop = Fraction(match[1]), Fraction(match[2])
    whole = start.denominator == stop.denominator == 1 or not isinstance(knob.field, Number)
    stride = abs(Fraction(match[3] or (1 if whole else exact(getattr(knob.field, "step", 1)))))
    steps = int(abs(stop - start) / stride) + 1
    check_size(steps)
    run = (start + n * (stride if stop >= start else -stride) for n in range(steps))
    return [int(value) if value.denominator == 1 else float(value) for value in run]


def check_distinct(varied: Sequence[object]) -> None:
    if len(set(varied)) < len(varied):
        raise InputError("vary", "names the same thing twice. Give each once.")


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError("vary", f"that is {cells:,} cells, and the limit is {MOST_CELLS:,}.")


def _read_value(knob: Knob, value: Any, table: Table) -> Any:
    """Validate one value. A number out of range is let through, to make an empty cell."""
    field = knob.field
    try:
        if isinstance(field, VehicleInput):
            return field.pick(value, table)
        return (Number("", -(10**12), 10**12) if isinstance(field, Number) else field).read(value)
    except InputError as error:
        raise InputError(knob.name, error.problem) from None
    except ValueError as error:
        numeric = f"{quoted(value)} is not allowed. Give {field.allowed}."
        raise InputError(knob.name, numeric if isinstance(field, Number) else str(error)) from None


def _from_numpy(value: Any) -> Any:
    """Convert a numpy value, rounding off the float error that could tip it over a rule's edge."""
    if not hasattr(value, "dtype"):
        return value
    return float(f"{value:.12g}") if isinstance(value, float) else value.tolist()


def _names(field: Field, table: Table) -> Iterable[object]:
    """Return the names of the vehicles or choices that a field offers."""
    if isinstance(field, VehicleInput):
        return field.choices(table)
    return [*field.options, *field.options.values()] if isinstance(field, Choice) else ()


def _from_text(knob: Knob, text: str, table: Table) -> Iterator[Sequence[Any]]:
    """Yield the values of each item in a list with commas.

    A vehicle's name may itself hold commas or dots, so the longest name that matches wins.
    """
    named, pieces = set(map(fold, _names(knob.field, table))), text.split(",")
    most = 1 + max((name.count(",") for name in named), default=0)
    while pieces:
        spans = range(min(most, len(pieces)), 1, -1)
        span = next((n for n in spans if fold(",".join(pieces[:n])) in named), 1)
        item, pieces[:span] = ",".join(pieces[:span]).strip(), []
        if item.lower() == "all":
            yield _all_values(knob, table)
        elif fold(item) in named:
            yield [item]
        else:
            item = item.replace("−", "-")
            yield _parse_range(knob, item) if ".." in item else [item]


def read_values(
    knob: Knob, given: Any, answer: Answer, vehicles: Iterable[NamedVehicle] = ()
) -> list[Any]:
    """Return a knob's values, from a list or from text: "1..10", "0..1 by 0.1", "a, b" or "all".

    Each of `vehicles` takes the place of the table's vehicle of the same name.
    """
    values: list[Any] = []
    table = answer.case.table.with_vehicles(vehicles)
    if isinstance(given, str):
        for item in _from_text(knob, given, table):
            values += item
            check_size(len(values))
    elif isinstance(given, Collection) and not isinstance(given, Mapping) and len(given):
        check_size(len(given))
        values = [_from_numpy(value) for value in given]
    else:
        raise InputError(
            knob.name, f"{quoted(given)} is not allowed. Give a list, or a range such as 1..10."
        )
    return list(dict.fromkeys(_read_value(knob, value, table) for value in values))


def case_with(answer: Answer, settings: Mapping[Path, Any]) -> Case:
    """Return an answer's case with the knobs at some paths set to new values.

    They are set in the order of a lab's controls, so that a vehicle is chosen before its HP is set.
    """
    names = list(answer.asked.fields())

    def place(path: Path) -> tuple[int, bool, int]:
        first = names.index(path[0]) if path[0] in names else len(names)
        return first, "vehicle" not in path, len(path)

    return answer.case.changed({path: settings[path] for path in sorted(settings, key=place)})


def answering_with(answer: Answer, settings: Mapping[Path, Any]) -> Job[Answer]:
    """Return a job that answers the case that `case_with` gives."""
    seed = None if answer.working.odds else answer.seed
    return answering(case_with(answer, settings), settings, seed=seed)


def answer_with_changes(answer: Answer, settings: Mapping[str, Any]) -> Answer:
    """Return the answer with some knobs, named by their dotted paths, set to new values."""
    by_path = {knob_named(answer, name).path: value for name, value in settings.items()}
    return finish(answering_with(answer, by_path))
