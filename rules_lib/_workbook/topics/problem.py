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
from rules_lib.dice.throws import SLACK

Item = TypeVar("Item")
Slips = Sequence[tuple[float, str]]
"""What each usual mistake comes to, and what to say about it. Several may come to one number."""
CHANCE = "Chance, to the nearest %"
# A comma is a decimal point, unless it could be the one in 1,000.
NUMBER = re.compile(r"\s*([-+]?(?:\d*\.\d+|0,\d+|\d+(?:,\d{1,2})?))([^\d]*)")
SEVERAL_SLIPS = "More than one mistake gives that number, so see which was yours."
NOT_A_NUMBER = "Type one number, such as 12 or 12.5."


@dataclass(frozen=True)
class Problem:
    prompt: str
    solution: str
    steps: Steps
    right: str | float
    choices: Mapping[str, str] = field(default_factory=dict)
    """For a decision: each choice, and what to say to a reader who wrongly picks it."""
    unit: str = ""
    tolerance: float = 0
    slips: Slips = ()

    def within(self, tolerance: float) -> "Problem":
        return replace(self, tolerance=tolerance)

    def too(self, high: bool) -> str:
        if isinstance(self.right, int) and self.right < 0:
            return f"The penalty is {'bigger' if high else 'smaller'} than that."
        return f"That is too {'high' if high else 'low'}."

    def mark(self, reply: str) -> tuple[bool, str]:
        """Whether the reply is right, and why not."""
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
        """Whether 0.5 means 50%. It is 0.5% with its sign, or where the answer is that small."""
        if self.unit != CHANCE or unit or not 0 < value <= 1:
            return False
        if digits == "1":
            return self._mark_number(100)[0]
        return not (0 < float(self.right) < 1 and self._mark_number(value)[0])

    def _mark_number(self, value: float) -> tuple[bool, str]:
        right, reach = float(self.right), self.tolerance + 1e-9
        if abs(value - right) <= reach:
            return True, ""
        whys = list(dict.fromkeys(why for slip, why in self.slips if abs(value - slip) <= reach))
        if len(whys) > 1:
            numbered = (f"({n}) {why}" for n, why in enumerate(whys, 1))
            return False, " ".join([SEVERAL_SLIPS, *numbered])
        return False, whys[0] if whys else self.too(value > right)


class Setter:
    """Picks an exercise's numbers, and asks about them under the table's rulings."""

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


Exercise = Callable[[Setter], Problem]


class Topic(NamedTuple):
    guess: Exercise
    exercises: Sequence[Exercise]


def pose(exercise: Exercise, variant: int, table: Table) -> Problem:
    return exercise(Setter(f"{exercise.__name__} {variant}", table))


def _worked(answer: Answer, solution: str) -> tuple[str, Steps]:
    """With typed dice, the roll is the working, and the odds are beside the point."""
    if answer.roll:
        return solution or answer.roll.steps[-1].text, answer.roll
    return solution or answer.sentence, answer.steps


def decision(
    prompt: str,
    answer: Answer,
    right: object,
    choices: Mapping[Any, tuple[str, str]],
    solution: str = "",
) -> Problem:
    """`choices` gives each possible result its wording, and why it is wrong when it is."""
    return Problem(prompt, *_worked(answer, solution), choices[right][0], dict(choices.values()))


def figure(
    prompt: str,
    answer: Answer,
    right: float,
    unit: str,
    slips: Slips = (),
    solution: str = "",
) -> Problem:
    return Problem(prompt, *_worked(answer, solution), right, unit=unit, slips=slips)


def odds(prompt: str, answer: Answer, right: float, slips: Slips = ()) -> Problem:
    return Problem(
        prompt,
        *_worked(answer, ""),
        right * 100,
        unit=CHANCE,
        tolerance=0.5,
        slips=[(slip * 100, why) for slip, why in slips],
    )


def compare(first: float, second: float) -> int:
    """1 if the first is larger, −1 if the second is, and 0 if they are the same."""
    return 0 if abs(first - second) < SLACK else 1 if first > second else -1
