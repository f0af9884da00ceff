"""`@rules_lib.question`."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from typing import Annotated, Any, overload

from pydantic import create_model

from rules_lib._common.phrases import capital
from rules_lib._engine.engine import RuleCache
from rules_lib._engine.plays import RuleWrapper
from rules_lib._workbook.answers.registry import RegisteredRule
from rules_lib._workbook.custom_rules.inputs import input_of
from rules_lib._workbook.custom_rules.report import Draw
from rules_lib._workbook.custom_rules.working import CustomQuestion, Design
from rules_lib._workbook.table import Rules, Table
from rules_lib.dice.replay import played
from rules_lib.dice.rolling import DesignerDice, SeededDice
from rules_lib.dice.rule import Rule
from rules_lib.errors import InputError, within

Function = Callable[..., Any]
DEFAULT = Table().rules
OPTIONS = ("dice", "seed", "table", "title", "notes", "rulings", "house_rules", "controls", "tab")


class CustomRule(RegisteredRule, RuleWrapper):
    """A rule to give to `ask` or `book.lab`. Call it with dice to play it inside another rule."""

    def __init__(self, model: type[CustomQuestion]) -> None:
        update_wrapper(self, model.design.function, updated=())
        self.design = model.design
        super().__init__(model)

    def completed(self, given: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        """Return the keyword arguments of a call, adding the default `rules` if it needs them."""
        wants_rules = "rules" in self.design.parameters[len(given) - 1 :]
        return {"rules": DEFAULT} | named if wants_rules else named

    def __call__(self, dice: Any, *inputs: Any, **named: Any) -> Any:
        if isinstance(dice, Sequence | SeededDice):
            return played(lambda each: self(DesignerDice(each), *inputs, **named), dice)
        given = (dice, *inputs)
        return self.design.function(*given, **self.completed(given, named))

    def __repr__(self) -> str:
        return f"<{self.model.game} rule {self.model.question}: {self.model.heading}>"


def _check_name(name: str, takes_rules: bool) -> None:
    kept = name in OPTIONS or name in CustomQuestion.__class_vars__ or hasattr(CustomQuestion, name)
    if kept or name.startswith(("_", "model_")) or (takes_rules and name in Rules.fields()):
        raise InputError(name, "is a name that the workbook uses. Call this input something else.")


def _model(function: Function, sentence: str, chart: Function | None) -> type[CustomQuestion]:
    """Build a `Question` class whose inputs are the function's parameters."""
    if not inspect.isfunction(function) or not function.__name__.isidentifier():
        raise InputError("question", "goes above a def. Give its options by name, as sentence=…")
    name = function.__name__
    try:
        dice = list(inspect.signature(function, eval_str=True).parameters.values())
    except NameError as error:
        raise InputError(name, f"has an annotation that can't be read: {error}.") from None
    dice, parameters = dice[:1], dice[1:]
    if not dice or dice[0].default is not dice[0].empty or dice[0].annotation in (int, float, bool):
        raise InputError(name, f"must take the dice first, as in: def {name}(dice, …)")
    names, fields, example = [p.name for p in parameters], dict[str, Any](), {}
    for p in parameters:
        if p.name != "rules":
            with within(name):
                _check_name(p.name, "rules" in names)
                field, example[p.name] = input_of(p)
            fields[p.name] = (
                Annotated[Any, field],
                ... if p.default is p.empty else example[p.name],
            )
    words = " ".join((inspect.getdoc(function) or "").split())
    first_line = (inspect.getdoc(function) or "").partition("\n")[0].partition(". ")[0]
    heading = first_line.rstrip(".") or capital(name.replace("_", " "))
    rule = Rule(
        CustomQuestion.game, "own rule", f"own:{name}", heading, name, words or f"{heading}."
    )
    model = create_model(name, __base__=CustomQuestion, **fields)
    model.question, model.heading, model.example, model.dials = name, heading, example, (*example,)
    model.design = Design(function, rule, names, sentence, chart, RuleCache())
    return model


@overload
def question(function: Function, /) -> CustomRule: ...
@overload
def question(
    *, sentence: str = "", chart: Draw | None = None
) -> Callable[[Function], CustomRule]: ...
def question(
    function: Function | None = None,
    /,
    *,
    sentence: str = "",
    chart: Draw | None = None,
) -> Any:
    """Turn a function that plays a rule once into a question, for `ask` and `book.lab`.

    The function takes `dice` first, and must take all of its chance from them: `dice.roll`,
    `dice.pool`, `dice.pick` and `dice.draw`. `dice.choose` makes a decision, and `dice.track` notes
    a round. Its rolls, and whatever it prints, become the steps of a roll. The first sentence of
    its docstring is its heading.

    Each further parameter is an input. Annotate it as `int`, `float`, `bool`, `str`, a `Literal` or
    a game's `Vehicle`, or leave that to its default. `Annotated[int, "Speed", range(1, 9)]` gives a
    label and a range, and a float's range is `(0, 1)` or `(0, 1, 0.25)`. A parameter named `rules`
    gets the table's rules, to pass on to the rules of `d100` and `red`.

    It returns a dict with the same names every time, or one value, which is named "result". True or
    False under "wrecked" gives `p_wrecked`, a number under "damage" gives `mean_damage`, and the
    text "crash" under "outcome" gives `p_outcome_crash`. None means that a result doesn't apply to
    that play, and `p_damage_applies` is then the chance that it does.

    Args:
        function: The rule. Write `@question` above its `def`, or `@question(sentence=...)`.
        sentence: The answer in words, with inputs and results in braces, such as "{p_wrecked}".
            Without it, the answer sums up each result.
        chart: A function from the odds, as `{result: {value: chance}}`, to a plotly figure. Without
            it, the chart shows the chances and the first three numbers that vary.

    >>> from rules_lib import ask
    >>> @question
    ... def stunt(dice, skill: int = 1):
    ...     crashed = dice.roll("2d6") + skill < 7
    ...     return {"crashed": crashed, "harm": dice.roll("d6") if crashed else 0}
    >>> ask(stunt, skill=2).sentence
    'Crashed: 16.7%. Harm averages 0.58.'
    """
    if function is None:
        return partial(question, sentence=sentence, chart=chart)
    return CustomRule(_model(function, sentence, chart))
