"""The controls of an exported page, which are called dials, and the values that each offers."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import Any, NamedTuple

from rules_lib._common.fields import Choice, Flag, Number
from rules_lib._workbook.answers.answer import Answer, answer_to
from rules_lib._workbook.answers.case import Path
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.studies.knobs import (
    Knob,
    case_with,
    knob_named,
    read_values,
    settings_in_play,
    usual_knobs,
)
from rules_lib._workbook.table import NUMBERS, Rules
from rules_lib.errors import InputError

MOST_PER_CONTROL, MOST_CONTROLS = 31, 3


class DialValues(NamedTuple):
    """A dial's values, most useful first, so that any prefix of them covers its range."""

    knob: Knob
    values: Sequence[Any]
    essential: int
    """How many of the first values the dial must always have."""

    def first(self, size: int) -> list[Any]:
        """Return the first `size` values, in the order that a reader sees them."""
        values, field = list(self.values[:size]), self.knob.field
        if not isinstance(field, Number):
            return values
        unsaid = -math.inf if field.usual else math.inf
        return sorted(values, key=lambda v: unsaid if v is None else v)


def _value_at(values: Any, path: Path) -> Any:
    for name in path:
        values = values[int(name)] if isinstance(values, list | tuple) else dict(values)[name]
    return values


def in_use(knob: Knob, answer: Answer) -> str | None:
    """Describe the value that a dial's input really has in one answer, or None if it is unused.

    That can differ from the dial's position, because another dial can override it.
    """
    try:
        return knob.describe(_value_at(dict(answer.in_force) | answer.case.applying, knob.path))
    except (KeyError, ValueError):  # It is hidden, or is a part of something that has none now.
        return None


def ceiling(knob: Knob, answer: Answer, settings: Mapping[Path, Any]) -> float:
    """Return a dial's upper limit at the other dials' settings, such as a vehicle's full HP."""
    if not knob.field.ceiling:
        return math.inf
    case = answer.case
    with suppress(InputError):
        case = case_with(answer, settings)
    return knob.field.ceiling(_value_at(case.said, knob.path[:-1]))


def _landmarks(knob: Knob, answer: Answer) -> Iterator[float]:
    """Yield the values at which the rules change, and those that often turn up at a table."""
    said, field = answer.case.said, knob.field
    is_input = knob.path[0] in said
    if not is_input:
        yield _value_at(Rules.defaults(), knob.path)
    if isinstance(field, Number) and field.landmarks:
        beside = _value_at(said, knob.path[:-1]) if is_input else said
        yield from field.landmarks(dict(beside), answer.in_force)


def _gap_fillers(values: Sequence[float], kept: Iterable[float]) -> Iterator[float]:
    """Yield the values not yet kept. Each splits the widest gap, at a round number if it can."""
    places = {value: n for n, value in enumerate(values)}
    taken = sorted(places[value] for value in kept)
    while len(taken) < len(values):
        low, high = max(pairwise(taken), key=lambda gap: gap[1] - gap[0])
        margin = max(1, (high - low) // 4)
        middle = range(low + margin, high - margin + 1)
        pick = min(middle, key=lambda n: (values[n] % 5 != 0, abs(2 * n - low - high)))
        taken = sorted([*taken, pick])
        yield values[pick]


def _values_of(knob: Knob, answer: Answer, top: float = math.inf) -> DialValues:
    values, field, saved = read_values(knob, "all", answer), knob.field, knob.value
    if not isinstance(field, Number):
        others = [value for value in values if value != saved][: MOST_PER_CONTROL - 1]
        values = [value for value in values if value == saved or value in others]
        values += [] if saved in values else [saved]
        return DialValues(knob, values, len(values))
    marks = [mark for mark in _landmarks(knob, answer) if field.low <= mark <= field.high]
    if field.ceiling:  # The top of such a dial is None, which for HP means "full".
        values, marks = list(range(values[0], int(top))), [mark for mark in marks if mark < top]
    ends = [*values[:1], None] if field.ceiling else [values[0], values[-1]]
    kept = list(dict.fromkeys([saved, *ends, *marks, *([0] if 0 in values else [])]))
    numbers = {value for value in kept if value is not None}
    if values and values[-1] not in numbers:
        numbers.add(values[-1] + 1)  # So that the last gap is filled too.
    rest = _gap_fillers(sorted({*values, *numbers}), numbers)
    spare = [value for _, value in zip(range(MOST_PER_CONTROL - len(kept)), rest, strict=False)]
    return DialValues(knob, kept + spare, len(kept))


def dial_values(answer: Answer, knobs: Sequence[Knob]) -> list[DialValues]:
    """Return the values for each knob. One with a ceiling goes as high as the others allow."""
    free = {knob.path: _values_of(knob, answer) for knob in knobs if not knob.field.ceiling}

    def top(knob: Knob) -> float:
        views = product(*(dial.values[: dial.essential] for dial in free.values()))
        return max(ceiling(knob, answer, dict(zip(free, view, strict=True))) for view in views)

    return [free.get(knob.path) or _values_of(knob, answer, top(knob)) for knob in knobs]


def _as_said(knob: Knob, answer: Answer) -> Knob:
    """Start a dial on its input as it was given, if that is blank or doesn't apply."""
    said = _value_at(dict(answer.in_force) | answer.case.said, knob.path)
    return replace(knob, value=said) if said is None or in_use(knob, answer) is None else knob


def _has_effect(knob: Knob, answer: Answer) -> bool:
    """Return whether moving a dial could change the answer.

    A switch has no effect if its other position is refused, as aiming is during autofire.
    """
    if knob.path[0] not in answer.case.said:
        return knob.path[0] in settings_in_play(answer)
    try:
        if isinstance(knob.field, Flag):
            answer.case.changed({knob.path: not knob.value}).asked()
    except InputError:
        return False
    return in_use(knob, answer) is not None


def usual_dials(answer: Answer) -> list[Knob]:
    """Return the question's own dials that apply, topped up to two from its other inputs."""
    knobs = {knob.name: knob for knob in usual_knobs(answer) if _has_effect(knob, answer)}
    names = [name for name in answer.asked.dials if name in knobs]
    spare = [name for name in knobs if name not in names and name.split(".")[0] not in NUMBERS]
    names = (names + spare[: max(0, 2 - len(names))])[:MOST_CONTROLS]
    return [_as_said(knobs[name], answer) for name in names]


def _nearby(answer: Answer, knobs: Iterable[Knob]) -> Iterator[Answer]:
    """Yield the saved answer, and those that are one move of a dial away."""
    yield answer
    for knob in knobs:
        (dial,) = dial_values(answer, [knob])
        for value in dial.values[: dial.essential]:
            with suppress(InputError):
                yield answer_to(case_with(answer, {knob.path: value}))


def named_dials(answer: Answer, names: Iterable[str]) -> tuple[list[Knob], dict[str, str]]:
    """Return the knobs for the names that can be dials, and why each other name can't."""
    knobs, refused = dict[str, Knob](), dict[str, str]()
    for name in names:
        try:
            knob = knob_named(answer, name)
        except InputError as error:
            refused[name] = f"{name} {error.problem}" if "holds" in error.problem else error.problem
            continue
        if isinstance(knob.field, Number | Choice | Flag | VehicleInput):
            knobs[name] = _as_said(knob, answer)
        else:
            refused[name] = f"{knob.name} isn't a number, a choice or a switch, so it can't be one."
    # One control can bring another into play, as SP does the ruling on armor.
    live = [knob for knob in knobs.values() if _has_effect(knob, answer)]
    for name, knob in knobs.items():
        if not any(_has_effect(knob, near) for near in _nearby(answer, live)):
            refused[name] = f"{knob.name} doesn't apply to this case, so it would change nothing."
    chosen = {knob.path: knob for name, knob in knobs.items() if name not in refused}
    return list(chosen.values()), refused
