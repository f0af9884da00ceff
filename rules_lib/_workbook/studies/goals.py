"""The goals of `solve`. Each is a bound on a result, in this case or in a variation of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice, product
from typing import Any, NamedTuple

from rules_lib._common.fields import Number
from rules_lib._common.phrases import as_typed, listing
from rules_lib._common.record import respell
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.case import Path
from rules_lib._workbook.studies.knobs import Cell, Knob, knob_named, read_values
from rules_lib._workbook.studies.study import label_of, result_named
from rules_lib.dice.chances import TOLERANCE
from rules_lib.errors import InputError, within

MOST_GOALS = 24
KEYS = dict.fromkeys(("result", "at_least", "at_most", "when"))


class Goal(NamedTuple):
    result: str
    label: str
    bound: float
    at_least: bool
    when: tuple[tuple[Path, Any], ...]
    case: str
    """`when` in words, to follow the label."""
    key_suffix: str
    knobs: tuple[Knob, ...]
    """The knobs that `when` sets."""
    plan: dict[str, Any]
    """The goal as it was given, with vehicles for their names. Goals from one `when` share it."""

    @property
    def key(self) -> str:
        """The name of the goal's column in the table."""
        return self.result + self.key_suffix

    @property
    def is_chance(self) -> bool:
        return self.result.startswith("p_")

    def shortfall(self, cell: Cell) -> float:
        value = cell.results[self.key]
        return float(self.bound - value if self.at_least else value - self.bound)

    def is_unprovable(self, cell: Cell) -> bool:
        """Return whether the goal asks for more certainty than the cell's sample can give."""
        margin = getattr(cell.results.get(self.key), "margin", 0)
        certainty = self.is_chance and self.bound == self.at_least
        return margin == math.inf or bool(margin and certainty)

    def is_met(self, cell: Cell) -> bool:
        if self.is_unprovable(cell):
            return False
        # The slack shrinks to nothing at 0% and 100%, which only certainty meets.
        slack = TOLERANCE * (min(self.bound, 1 - self.bound) if self.is_chance else 1)
        return self.key in cell.results and self.shortfall(cell) <= slack

    def __str__(self) -> str:
        bound = f"{as_typed(self.bound * 100)}%" if self.is_chance else as_typed(self.bound)
        return f"“{self.label}” {'at least' if self.at_least else 'at most'} {bound}{self.case}"


def _axes(answer: Answer, when: Any, solved: Knob) -> Iterator[tuple[Knob, list[Any]]]:
    if not isinstance(when, Mapping):
        raise InputError("when", "must be a table of inputs, such as {'band': 6}.")
    for name, given in when.items():
        if (knob := knob_named(answer, name)).path == solved.path:
            raise InputError("when", f"can't set “{knob.label}”, which is what is being found.")
        listed = given if isinstance(given, str | Sequence) else [given]
        yield knob, read_values(knob, listed, answer)


def _goals(answer: Answer, given: Any, solved: Knob) -> Iterator[Goal]:
    said = KEYS | respell(given, KEYS)
    if (said["at_least"] is None) == (said["at_most"] is None):
        raise InputError("goal", "give either at_least or at_most.")
    result, at_least = result_named(answer, said["result"]), said["at_most"] is None
    if isinstance(answer.results.get(result), str):
        raise InputError(
            "result", f"“{label_of(answer, result)}” is a name, not a number. Choose another."
        )
    allowed = Number("", 0, 1) if result.startswith("p_") else Number("", -(10**9), 10**9)
    try:
        bound = allowed.read(said["at_least" if at_least else "at_most"])
    except ValueError as error:
        raise InputError("goal", str(error)) from None
    axes = list(_axes(answer, said["when"] or {}, solved))
    knobs = tuple(knob for knob, _ in axes)
    plan: dict[str, Any] = {"result": result, "at_least" if at_least else "at_most": bound}
    plan |= {"when": {knob.name: tuple(values) for knob, values in axes}} if axes else {}
    for values in product(*(values for _, values in axes)):
        case = list(zip(knobs, values, strict=True))
        key_suffix = listing(f"{knob.name} = {knob.describe(value)}" for knob, value in case)
        words = listing(f"“{knob.label}” is {knob.describe(value)}" for knob, value in case)
        when = tuple((knob.path, value) for knob, value in case)
        label = label_of(answer, result)
        words, key_suffix = (text and f" when {text}" for text in (words, key_suffix))
        yield Goal(result, label, bound, at_least, when, words, key_suffix, knobs, plan)


def meets(cell: Cell, goals: Sequence[Goal]) -> bool:
    return all(goal.is_met(cell) for goal in goals)


def read_goals(answer: Answer, given: Sequence[Any], solved: Knob) -> list[Goal]:
    """Validate the goals that were given. A `when` with several values makes a goal for each."""
    if not isinstance(given, list | tuple):
        raise InputError("goals", "must be a list, with a table for each goal.")
    goals: list[Goal] = []
    for index, each in enumerate(given):
        with within(f"goals.{index}") if given[1:] else nullcontext():
            goals += islice(_goals(answer, each, solved), MOST_GOALS + 1)
    if len(goals) > MOST_GOALS:
        raise InputError("goals", f"come to more than {MOST_GOALS} cases, which is the limit.")
    return goals
