"""`solve`: which values of one input meet some goals."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules_lib._common.fields import Number
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.studies.knobs import knob_named
from rules_lib._workbook.studies.number_solution import NumberSolution
from rules_lib._workbook.studies.solution import Solution
from rules_lib.errors import InputError


def plan_solution(answer: Answer, name: str, among: Any, goals: Sequence[Any]) -> Solution:
    """Return a solution that is ready to work. For a number, it also searches between values."""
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
    """Find the values of one input that bring a result to a bound, or that meet several goals.

    For a number, it tries each step of the lab's slider, then doubling strides out to the legal
    limits, and bisects wherever a goal turns from met to missed. If nothing has met the goals by
    then, it tries up to 250 values in the gaps, unless the odds are sampled. It can still miss a
    narrow stretch far from the slider, so it says "No value" only after trying every one.

    Args:
        answer: The case to start from, as `ask` gives it.
        name: The input, ruling or house rule to find, named as in `sweep`.
        result: The result to bound. It defaults to the answer's first chance.
        at_least: The lowest that the result may be. A chance is from 0 to 1.
        at_most: The highest that the result may be. Give either this or `at_least`.
        goals: Several goals to meet at once, in place of the three arguments above. Each is a dict
            with a "result", "at_least" or "at_most", and optionally a case of its own, such as
            `"when": {"band": 6}` or `"when": {"band": "6..8"}`. They may come to 24 cases.
        among: The values to search, written as in `sweep`. "all" is the whole legal range.

    Returns:
        A `Solution`, which has `values` and `ranges` as well as all that a sweep has.

    >>> from rules_lib import ask
    >>> jump = ask("maneuvers", vehicle="roadbike", ref=7, skill=5, maneuvers=["jump"])
    >>> solve(jump, "skill", "p_clean", at_least=0.9).values
    [9, 10]
    """
    if goals and (result, at_least, at_most) != (None, None, None):
        raise InputError("goals", "hold their own results and bounds. Give them nowhere else.")
    one = {"result": result, "at_least": at_least, "at_most": at_most}
    solution = plan_solution(answer, name, among, goals or [one])
    solution.finished()
    return solution
