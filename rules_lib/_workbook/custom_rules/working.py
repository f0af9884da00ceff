"""A designer's rule as a question: its odds, and one play of it."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

from rules_lib._engine.engine import RuleCache
from rules_lib._engine.findings import Findings
from rules_lib._engine.paths import LIBRARY_DICE
from rules_lib._engine.state.outside import Outside
from rules_lib._workbook.answers import Play, Working
from rules_lib._workbook.answers.custom import DesignersQuestion, DesignersWorking
from rules_lib._workbook.answers.job import Job, then
from rules_lib._workbook.answers.too_large import TooLargeCases
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.custom_rules.computation import computed
from rules_lib._workbook.custom_rules.guard import guarded
from rules_lib._workbook.custom_rules.report import Draw, Report, ending, marks
from rules_lib._workbook.custom_rules.rounds import Tracked, rounds_caveats, rounds_marks
from rules_lib._workbook.custom_rules.tally import Tally, outcome_of
from rules_lib._workbook.host import FOR_READERS
from rules_lib._workbook.table import Rules
from rules_lib.dice.rolling import DesignerDice
from rules_lib.dice.rule import Rule, Step
from rules_lib.dice.throws import Dice


class Design(NamedTuple):
    """Everything that the designer gave to `@question`, with the engine's cache for the rule."""

    function: Callable[..., Any]
    rule: Rule
    parameters: Sequence[str]
    """The names of the function's parameters after the dice, including `rules`."""
    sentence: str
    chart: Draw | None
    memory: RuleCache


def _method(found: Findings) -> str:
    """Return a sentence on whether the odds are exact or sampled."""
    if found.sample:
        return (
            f"These figures are from {found.sample:,} seeded plays, and each ± or range is a 95% "
            "margin."
        )
    rest = ", but for some that add up to less than one in a trillion"
    rest = "" if found.left_out is None else rest
    return f"The odds are exact: every run of its dice is counted{rest}."


def printed_steps(dice: DesignerDice) -> list[Step]:
    """Return a step for each roll of a play so far, and for each line that the rule printed."""
    return [Step(line, ()) for line in dice.said.getvalue().splitlines() if line.strip()]


class CustomQuestion(DesignersQuestion):
    design: ClassVar[Design]

    @classmethod
    def version(cls) -> object:
        return Outside(cls.design.function).version

    def _inputs(self, rules: Rules) -> dict[str, Any]:
        values = dict(self) | {"rules": rules}
        return {name: values[name] for name in self.design.parameters}

    def working(
        self, rules: Rules, plays: int = 0, too_large: TooLargeCases | None = None
    ) -> Job[Working]:
        design, known = self.design, too_large or TooLargeCases()
        job = computed(design.function, self._inputs(rules), design.memory, plays, known)
        return then(job, partial(self._with_advice, rules, known))

    def _with_advice(self, rules: Rules, too_large: TooLargeCases, found: Findings) -> Working:
        why = "" if FOR_READERS else found.why_sampled
        advice = why and f"The odds aren't exact because {why}."
        return replace(self._reported(rules, found), advice=advice, too_large=too_large)

    def _reported(self, rules: Rules, found: Findings) -> DesignersWorking:
        design = self.design
        method = Step(_method(found), ())
        caveats = rounds_caveats(found)
        if "rules" not in design.parameters and LIBRARY_DICE in found.notes:
            text = "The library's rules in it use the default rulings, since it takes no `rules`."
            caveats.append(Step(text, ()))
        with guarded(design.function, watch=nullcontext):
            tally = Tally(found.weights, found.sample, found.left_out is not None)
            report = Report(tally, design.function, self, design.sentence)
        read = [rule for rule in CATALOGUE.values() if {rule.id, *rule.numbers} & found.notes]
        return report.working(
            design.chart,
            steps=[Step(design.rule.statement(rules), ()), method],
            caveats=[*caveats, method] if found.sample else caveats,
            also=[design.rule, *read],
            rolls=found.rolls,
            tracked=Tracked(found, design.function),
            strategy=found.strategy,
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        own = dice if isinstance(dice, DesignerDice) else DesignerDice(dice)
        function = self.design.function
        outside = Outside(function)
        with guarded(function, lambda: own.rolls, own.said):
            try:
                outcome = outcome_of(function(own, **self._inputs(rules)))
            finally:
                outside.after_a_play()
        steps = [*printed_steps(own), Step(ending(outcome), ())]
        return Play(steps, [*marks(outcome), *rounds_marks(own.rounds)])
