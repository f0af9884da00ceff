"""Every question, and the one way to ask them."""

from collections.abc import Collection, Mapping, Sequence
from importlib import import_module
from typing import Annotated, Any

from rules_lib.errors import InputError
from rules_lib.fields import Text, Whole, Wholes
from rules_lib.names import find
from rules_lib.questions.answer import Answer
from rules_lib.questions.case import Case, Path
from rules_lib.questions.question import Question
from rules_lib.record import Record
from rules_lib.table import Table

# Each lives in the module of its own name, which is loaded only when it is asked.
QUESTIONS = {
    "test-needed": "d100",
    "vehicle-test": "d100",
    "handling-compared": "d100",
    "speed-band": "d100",
    "accelerate": "d100",
    "drag-race": "d100",
    "travel-time": "d100",
    "conditions": "d100",
    "same-ground": "d100",
    "crew": "d100",
    "uncontrolled": "d100",
    "coasting": "d100",
    "descent": "d100",
    "descents-compared": "d100",
    "d100-scene": "d100",
    "getaway": "red",
    "initiative": "red",
    "driving": "red",
    "driving-cliff": "red",
    "maneuver-odds": "red",
    "maneuvers": "red",
    "vehicle-table": "red",
    "ram": "red",
    "break-cover": "red",
    "rams-survived": "red",
    "shooting": "red",
    "weapons-compared": "red",
    "weak-spot-map": "red",
    "shoot-occupant": "red",
    "red-scene": "red",
    "vehicle-card": "red",
    "two-games": "designer",
    "collision-draft": "designer",
}
DICE = Wholes("What you rolled", 1, 1_000, switch="Type your own dice")


class Telling(Record):
    """What turns a case into a worked example."""

    title: Annotated[str, Text("Title", blank=True)] = ""
    notes: Annotated[str, Text("Notes", 100_000, blank=True)] = ""
    seed: Annotated[int | None, Whole("Seed", -(2**63), 2**63 - 1, switch="Roll it")] = None
    dice: Annotated[tuple[int, ...] | None, DICE] = None


def question_named(name: object) -> type[Question]:
    known = find(name, QUESTIONS, "question", "question")
    module = import_module(f"{__name__}.{QUESTIONS[known]}.{known.replace('-', '_')}")
    question: type[Question] = getattr(module, known.title().replace("-", ""))
    return question


def answer_to(case: Case, insisted: Collection[Path] = (), **telling: Any) -> Answer:
    told, rules = Telling.read(telling), case.table.rules
    asked = case.asked(insisted).completed(rules, told.seed)
    if told.seed is not None and told.dice is not None:
        raise InputError("dice", "can't be given with a seed. Give one or the other.")
    answer = Answer(asked, case, asked.work_out(rules), **dict(told))
    _ = answer.roll  # Impossible dice are refused now, not when the answer is shown.
    return answer


def answer_case(question: object, inputs: Any, table: Table, **telling: Any) -> Answer:
    """Like `ask`, with the inputs as one mapping, which may come from an untrusted file."""
    return answer_to(Case.read(question_named(question), inputs, table), **telling)


def ask(
    question: str,
    /,
    *,
    rulings: Mapping[str, Any] | None = None,
    house_rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    dice: Sequence[int] | None = None,
    table: Table | None = None,
    title: str = "",
    notes: str = "",
    **inputs: Any,
) -> Answer:
    """Answer a question exactly. With a `seed`, or the `dice` that you rolled, play it once too.

    Raises InputError for any input that can't be used.
    """
    table = (table or Table()).with_settings(rulings, house_rules)
    return answer_case(question, inputs, table, seed=seed, dice=dice, title=title, notes=notes)
