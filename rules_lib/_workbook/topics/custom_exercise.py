"""`rules_lib.exercise`: a guess and an exercise whose answer is worked out by the rule."""

from collections.abc import Mapping
from dataclasses import replace
from string import Formatter
from typing import Any

from rules_lib._common.names import find, quoted
from rules_lib._common.phrases import capital
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.display.data_table import simple
from rules_lib._workbook.topics import question_named
from rules_lib._workbook.topics.problem import Mistakes, Problem, ProblemContext, Topic
from rules_lib.dice.chances import TOLERANCE
from rules_lib.errors import InputError, within

BANDS = ("Under 20%", "20% to under 40%", "40% to under 60%", "60% to under 80%", "80% or more")
TIE = "It is a tie"
Mistake = Mapping[str, Any] | Named


def _likeliest(prompt: str, answer: Answer, result: str) -> Problem:
    chances = answer.odds(result)
    choices: dict[Any, tuple[str, str]] = {
        value: (capital(str(value)), f"That comes up {chance:.1%} of the time.")
        for value, chance in chances.items()
    }
    choices[TIE] = TIE, "One is likelier than the rest."
    best, *tied = (v for v, chance in chances.items() if chance > max(chances.values()) - TOLERANCE)
    return Problem.decision(prompt, answer, TIE if tied else best, choices)


def _rough_chance(prompt: str, answer: Answer, chance: float) -> Problem:
    right = min(int((chance + TOLERANCE) * len(BANDS)), len(BANDS) - 1)
    choices = {
        n: (band, f"It is {'less' if n > right else 'more'} likely than that.")
        for n, band in enumerate(BANDS)
    }
    return Problem.decision(prompt, answer, right, choices)


def _figure_of(answer: Answer, result: str, context: ProblemContext) -> tuple[str, float, float]:
    """Return a result's name, its value and its margin."""
    working = answer.working
    if isinstance(working, DesignersWorking) and result not in answer.labels:
        # A text that these inputs rule out gets a chance of 0. A misspelt one is still refused.
        usual = context.ask(answer.case.question, **answer.asked.example)
        working = working.with_results_of(usual.labels)
    name = find(result, [*working.results, *answer.distributions], "result", "result")
    value = simple(working.results[name][1])
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError("result", f"{quoted(name)} isn't a number for {answer.inputs}.")
    return name, float(value), getattr(value, "margin", 0)


def _problem(
    prompt: str, answer: Answer, result: str, context: ProblemContext, rough: bool
) -> Problem:
    if result in answer.distributions and result not in answer.labels:
        return _likeliest(prompt, answer, result)
    name, value, margin = _figure_of(answer, result, context)
    if name.startswith("p_"):
        if rough:
            return _rough_chance(prompt, answer, value)
        return Problem.chance(prompt, answer, value).within(0.5 + 100 * margin)
    if rough:
        return Problem.figure(prompt, answer, value, "To within a fifth").within(
            max(abs(value) / 5, 0.05)
        )
    return Problem.figure(prompt, answer, value, "To one decimal place").within(0.05 + margin)


def _picked(inputs: Mapping[str, Any], context: ProblemContext) -> dict[str, Any]:
    return {
        name: context.pick(given) if isinstance(given, range | list) else given
        for name, given in inputs.items()
    }


def _mistaken_replies(
    mistakes: Mapping[str, Mistake], answer: Answer, result: str, context: ProblemContext
) -> Mistakes:
    """Return the reply that each usual mistake leads to, with what to say about it."""
    replies = []
    for why, mistake in mistakes.items():
        with within("usual_mistakes"):
            if isinstance(mistake, Mapping):
                mistaken = context.ask(answer.case.question, **answer.inputs | dict(mistake))
            else:
                mistaken = context.ask(mistake, **answer.inputs)
            name, value, _ = _figure_of(mistaken, result, context)
        replies.append((value * 100 if name.startswith("p_") else value, why))
    return replies


def exercise(
    rule: Named,
    prompt: str,
    result: str,
    /,
    *,
    usual_mistakes: Mapping[str, Mistake] | None = None,
    **inputs: Any,
) -> Topic:
    """Make a guess and an exercise from a rule, for `book.guess` and `book.exercises`.

    The rule works out the right answer, under the table's rulings.

    Args:
        rule: A function that has `@question` above it, or a built-in question's name.
        prompt: What to ask the reader, with inputs in braces.
        result: What the reader must give. A chance, such as "p_wrecked", is guessed from five
            bands, and typed to the nearest % in an exercise. An average, such as "mean_harm", is
            guessed to within a fifth, and typed to one decimal place. A name that the rule returns,
            such as "outcome", asks for its likeliest value.
        usual_mistakes: Explanations for wrong typed replies. Each key is what to say. Its value is
            the inputs that a reader gets wrong, or a second rule with the same inputs, written as
            they misread it.
        **inputs: The rule's inputs. One given as a range or a list is picked from that, and again
            at New numbers, so the prompt must name it.

    >>> from rules_lib import Table, Workbook
    >>> keeps_control = exercise(
    ...     "driving",
    ...     "With REF 5 and skill {skill}, how often do you keep control for 3 turns?",
    ...     "p_keep_control",
    ...     usual_mistakes={"That is the chance for one turn.": {"turns": 1}},
    ...     ref=5,
    ...     skill=range(5),
    ...     turns=3,
    ... )
    >>> quiz = Workbook(Table()).exercises(keeps_control)
    """
    model = question_named(rule)
    if not isinstance(usual_mistakes, Mapping | None):
        problem = "must be a dict from what to say, to the mistaken inputs or the mistaken rule."
        raise InputError("usual_mistakes", problem)
    try:
        named = [name for _, name, _, _ in Formatter().parse(prompt) if name is not None]
    except (TypeError, ValueError):
        raise InputError("prompt", "must be text, with any input's name in braces.") from None
    if unknown := [name for name in named if name not in model.fields()]:
        raise InputError("prompt", f"has {{{unknown[0]}}}, which is no input of {model.question}.")
    for name, given in inputs.items():
        if isinstance(given, range | list):
            if not given:
                raise InputError(name, "has nothing to pick from. Give at least one value.")
            if len(given) > 1 and name not in named:
                raise InputError("prompt", f"must say which {name} was picked. Put in {{{name}}}.")

    def posed(context: ProblemContext, rough: bool) -> Problem:
        answer = context.ask(model, **_picked(inputs, context))
        words = {name: words for name, _, words in answer.asked.described()}
        parts = (text + words.get(name or "", "") for text, name, _, _ in Formatter().parse(prompt))
        problem = _problem("".join(parts), answer, result, context, rough)
        if problem.choices or not usual_mistakes:
            return problem
        return replace(problem, mistakes=_mistaken_replies(usual_mistakes, answer, result, context))

    def guess(context: ProblemContext) -> Problem:
        return posed(context, rough=True)

    def worked(context: ProblemContext) -> Problem:
        return posed(context, rough=False)

    worked.__name__ = f"{prompt} {result}"  # It seeds the numbers, so two exercises differ.
    return Topic(guess, [worked])
