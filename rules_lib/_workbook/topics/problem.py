"""What an exercise poses, and how a reply is marked."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.display.rule_text import Steps
from rules_lib._workbook.table import Table
from rules_lib._workbook.topics import ask
from rules_lib.dice.chances import TOLERANCE

Item = TypeVar("Item")
Mistakes = Sequence[tuple[float, str]]
"""The reply that each usual mistake leads to, and what to say. Several may give one number."""
CHANCE = "Chance, to the nearest %"
# A comma is a decimal point, unless it could be the one in 1,000.
NUMBER = re.compile(r"\s*([-+]?(?:\d*\.\d+|0,\d+|\d+(?:,\d{1,2})?))([^\d]*)")
SEVERAL_MISTAKES = "More than one mistake gives that number, so see which was yours."
NOT_A_NUMBER = "Type one number, such as 12 or 12.5."


def _worked(answer: Answer, solution: str) -> tuple[str, Steps]:
    """Return the solution and its steps. With typed dice, those are the roll's, not the odds'."""
    if answer.roll:
        return solution or answer.roll.steps[-1].text, answer.roll
    return solution or answer.sentence, answer.steps


@dataclass(frozen=True)
class Problem:
    """One exercise with its numbers filled in. Make it with `decision`, `figure` or `chance`."""

    prompt: str
    solution: str
    steps: Steps
    right: str | float
    choices: Mapping[str, str] = field(default_factory=dict)
    """For a decision: each choice, and what to say to a reader who wrongly picks it."""
    unit: str = ""
    tolerance: float = 0
    mistakes: Mistakes = ()

    @classmethod
    def decision(
        cls,
        prompt: str,
        answer: Answer,
        right: object,
        choices: Mapping[Any, tuple[str, str]],
        solution: str = "",
    ) -> "Problem":
        """Make a multiple-choice problem. `right` is one of the keys of `choices`.

        Each choice has its wording, and what to say to a reader who wrongly picks it.
        """
        return cls(prompt, *_worked(answer, solution), choices[right][0], dict(choices.values()))

    @classmethod
    def figure(
        cls,
        prompt: str,
        answer: Answer,
        right: float,
        unit: str,
        mistakes: Mistakes = (),
        solution: str = "",
    ) -> "Problem":
        """Make a problem whose reply is a number. `unit` labels the box that it is typed in."""
        return cls(prompt, *_worked(answer, solution), right, unit=unit, mistakes=mistakes)

    @classmethod
    def chance(
        cls, prompt: str, answer: Answer, right: float, mistakes: Mistakes = ()
    ) -> "Problem":
        """Make a problem whose reply is a percentage, from chances that are from 0 to 1."""
        percentages = [(mistake * 100, why) for mistake, why in mistakes]
        return cls.figure(prompt, answer, right * 100, CHANCE, percentages).within(0.5)

    def within(self, tolerance: float) -> "Problem":
        return replace(self, tolerance=tolerance)

    def _too(self, high: bool) -> str:
        if isinstance(self.right, int) and self.right < 0:
            return f"The penalty is {'bigger' if high else 'smaller'} than that."
        return f"That is too {'high' if high else 'low'}."

    def mark(self, reply: str) -> tuple[bool, str]:
        """Return whether a reply is right, and what to say about it."""
        if isinstance(self.right, str):
            return (True, "") if reply == self.right else (False, self.choices[reply])
        if not (typed := NUMBER.fullmatch(reply.replace("−", "-"))):
            return False, NOT_A_NUMBER
        value = float(typed[1].replace(",", "."))
        if not self._is_out_of_one(value, typed[1], unit=typed[2].strip()):
            return self._mark_number(value)
        right, why = self._mark_number(value * 100)
        return right, f"{typed[1]} is read as {value * 100:g}%. {why}".strip()

    def _is_out_of_one(self, value: float, digits: str, unit: str) -> bool:
        """Return whether to read 0.5 as 50%. It is 0.5% with a % sign, or if that is right."""
        if self.unit != CHANCE or unit or not 0 < value <= 1:
            return False
        if digits == "1":
            return self._mark_number(100)[0]
        return not (0 < float(self.right) < 1 and self._mark_number(value)[0])

    def _mark_number(self, value: float) -> tuple[bool, str]:
        right, reach = float(self.right), self.tolerance + 1e-9
        if abs(value - right) <= reach:
            return True, ""
        whys = list(
            dict.fromkeys(why for mistake, why in self.mistakes if abs(value - mistake) <= reach)
        )
        if len(whys) > 1:
            numbered = (f"({n}) {why}" for n, why in enumerate(whys, 1))
            return False, " ".join([SEVERAL_MISTAKES, *numbered])
        return False, whys[0] if whys else self._too(value > right)


class ProblemContext:
    """What an exercise is given: seeded picks for its numbers, and `ask` at the table."""

    def __init__(self, seed: str, table: Table) -> None:
        self._random = random.Random(seed)
        self.table = table
        self.rules = table.rules

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random.random() * len(items))]

    def between(self, low: int, high: int, step: int = 1) -> int:
        return self.pick(range(low, high + 1, step))

    def ask(self, question: Named, /, **inputs: Any) -> Answer:
        return ask(question, table=self.table, **inputs)


Exercise = Callable[[ProblemContext], Problem]


class Topic(NamedTuple):
    guess: Exercise
    exercises: Sequence[Exercise]


def pose(exercise: Exercise, variant: int, table: Table) -> Problem:
    """Return one variant of an exercise. The function's name seeds its numbers."""
    return exercise(ProblemContext(f"{exercise.__name__} {variant}", table))


def compare(first: float, second: float) -> int:
    """Return 1 if the first is larger, −1 if the second is, and 0 if they are the same."""
    return 0 if abs(first - second) < TOLERANCE else 1 if first > second else -1
