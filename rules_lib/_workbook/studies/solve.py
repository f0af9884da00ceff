"""Which values of one knob meet some goals."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules_lib._common.fields import Number
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.studies.knobs import knob_named
from rules_lib._workbook.studies.number_solution import NumberSolution
from rules_lib._workbook.studies.solution import Solution
from rules_lib.errors import InputError


def plan_solution(answer: Answer, name: str, among: Any, goals: Sequence[Any]) -> Solution:
    """A number is also searched for between and beyond the values that are given."""
    is_number = isinstance(knob_named(answer, name).field, Number)
    return (NumberSolution if is_number else Solution)(answer, name, among, goals)


def solve(
    answer: Answer,
    name: str,
    result: str | None = None,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    goals: Sequence[Mapping[str, Any]] = (),
    among: Any = "all",
) -> Solution:
    """The values of `name` that bring `result` to a bound, or that meet all of several `goals`.

    Each goal has a `result`, `at_least` or `at_most`, and maybe a case: `"when": {"band": 6}`.
    """
    if goals and (result, at_least, at_most) != (None, None, None):
        raise InputError("goals", "hold their own results and bounds. Give them nowhere else.")
    one = {"result": result, "at_least": at_least, "at_most": at_most}
    solution = plan_solution(answer, name, among, goals or [one])
    solution.finished()
    return solution
