"""Every question, and the one way to ask them.

A topic is a folder, and each module in it but `exercises` is the question of that name.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from rules_lib._common.names import find, quoted
from rules_lib._workbook.answers import Question
from rules_lib._workbook.answers.answer import Answer, answer_to
from rules_lib._workbook.answers.case import Case
from rules_lib._workbook.answers.registry import CUSTOM_QUESTIONS, Named, RegisteredRule
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

TOPICS = (
    *("handling", "speed_bands", "terrain_and_crew", "uncontrolled", "driving", "ramming"),
    *("shooting", "at_the_table", "designers_bench", "collisions"),
)
# Only the file names are read here, so that the command loads just the question that it is asked.
QUESTIONS = {
    file.stem.replace("_", "-"): f"{__name__}.{topic}.{file.stem}"
    for topic in TOPICS
    for file in sorted(Path(__file__).with_name(topic).glob("[!_]*.py"))
    if file.stem != "exercises"
}


@cache
def _question_in(module: str) -> type[Question]:
    classes = (thing for thing in vars(import_module(module)).values() if isinstance(thing, type))
    (question,) = (c for c in classes if c.__module__ == module and "question" in vars(c))
    assert issubclass(question, Question)
    return question


def question_named(name: object) -> type[Question]:
    if isinstance(name, RegisteredRule):
        return name.model
    if isinstance(name, type) and issubclass(name, Question):
        return name
    if callable(name):
        raise InputError("question", "is a plain function. Put @rules_lib.question above its def.")
    own = str(name).removeprefix("own:")
    if own != name and isinstance(name, str) and own not in CUSTOM_QUESTIONS:
        raise InputError(
            "question",
            f"{quoted(own)} is a designer's own rule, and it isn't defined here. A file holds no "
            "code, so run the cell that defines it first, or ask its designer for a link. "
            "An exported page may have one: open it in a browser.",
        )
    if own in CUSTOM_QUESTIONS and (own != name or own.replace("_", "-") not in QUESTIONS):
        return CUSTOM_QUESTIONS[own]
    return _question_in(QUESTIONS[find(name, QUESTIONS, "question", "question")])


def ask(
    question: Named,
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
    """Answer a question, and play it once too if there is a `seed` or `dice`.

    A built-in question's odds are exact, except for "red-encounter", which is sampled. A rule of
    your own is exact unless it is too large, and then `answer.exact` is false.

    Args:
        question: A built-in question's name, such as "ram", or a function that has `@question`
            above it. `help(rules_lib.questions)` lists the built-in ones.
        rulings: Rulings to use in place of the table's, by name, such as `{"ties": "meet"}`.
        house_rules: Written numbers to replace, by name, such as `{"jump_dv": 15}`.
        seed: A whole number. The case is played once with seeded dice, as `answer.roll`.
        dice: The dice that you rolled, in order, to be played as `answer.roll`. Give either these
            or a seed.
        table: The `Table` whose rulings, house rules and vehicles apply. Without one, the defaults
            do.
        title: A title to show in place of the question's heading.
        notes: Notes to show with the answer, and to save with it.
        **inputs: The question's inputs. A rule of your own also takes `plays`, from 10 to
            1,000,000, to be sampled that many times, unless it has an input of that name.

    Raises:
        InputError: For any input that can't be used. It is a `ValueError` with `field` and
            `problem`.

    >>> answer = ask("driving", ref=5, skill=3, turns=2, rulings={"ties": "meet"})
    >>> answer.results
    {'needs_check': True, 'p_keep_control': 0.81}
    >>> bike = ask("maneuvers", vehicle="roadbike", ref=6, skill=4, maneuvers=["swerve"], dice=[3])
    >>> bike.roll.steps[0].text
    'Swerve: 10 + 3 = 13 against DV 13: a tie, which is a failure.'
    """
    table = (table or Table()).with_settings(rulings, house_rules)
    model = question_named(question)
    plays = None if "plays" in model.fields() else inputs.pop("plays", None)
    case = Case.read(model, inputs, table, plays)
    return answer_to(case, seed=seed, dice=dice, title=title, notes=notes)
