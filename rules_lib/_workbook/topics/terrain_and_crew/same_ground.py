"""One stretch of ground, and three vehicles with different Traits."""

from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

from rules_lib import d100
from rules_lib._common.fields import Choice, Whole
from rules_lib._common.phrases import percent, signed
from rules_lib._workbook.answers import Play, Question, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.table import Rules
from rules_lib.d100.handling import D100
from rules_lib.d100.narration.handling import SUCCESS_RULES, verdict_step
from rules_lib.d100.narration.terrain_and_crew import problem_steps
from rules_lib.d100.outcomes import Problem
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice

GROUNDS = {"ice": "Ice", "mud": "Mud", "broken-ground": "Broken ground", "boulders": "Boulders"}
TRACKED, ORDINARY, LOW_SLUNG = "Tracked carrier", "Family car", "Low-slung car"
TRAITS: dict[str, list[dict[str, object]]] = {
    TRACKED: [
        {"name": "Tracks", "problem": "mud", "shift": 10},
        {"name": "Tracks", "problem": "broken-ground", "ignore": True},
        {"name": "Tracks", "problem": "boulders", "shift": 10},
    ],
    ORDINARY: [],
    LOW_SLUNG: [
        {"name": "Low-slung", "problem": "mud", "shift": -10},
        {"name": "Low-slung", "problem": "broken-ground", "shift": -20},
        {"name": "Low-slung", "problem": "boulders", "impassable": True},
    ],
}


class Row(NamedTuple):
    modifier: str
    p_success: Fraction


class SameGround(Question):
    question = "same-ground"
    heading = "Same ground, three vehicles"
    game = "d100"
    always_left_out = (left_out.TEST_RULES,)
    example: ClassVar = {"ground": "broken-ground", "modifier": -20, "test_target": 65}
    dials = ("ground", "modifier", "test_target")

    ground: Annotated[str, Choice("Ground", GROUNDS)]
    modifier: Annotated[int, Whole("The GM's modifier for it", slider=(-50, 0), step=5)]
    test_target: Annotated[int, Whole("Driver's Target on a good road", slider=(20, 120), step=5)]

    def _problems(self) -> dict[str, Problem]:
        ground = d100.Condition(
            name=GROUNDS[self.ground], problem=self.ground, modifier=self.modifier
        )
        stacks = {name: d100.stack_conditions([ground], traits) for name, traits in TRAITS.items()}
        return {name: stack.problems[0] for name, stack in stacks.items()}

    def _row(self, problem: Problem, rules: Rules) -> Row:
        if problem.impassable:
            return Row("impassable", Fraction(0))
        target = self.test_target + problem.modifier
        return Row(signed(problem.modifier), d100.success_chance(target, rules))

    def work_out(self, rules: Rules) -> Working:
        found = self._problems()
        rows = RowsByValue(found, lambda name: self._row(found[name], rules))
        odds = {name: row.p_success for name, row in rows.items()}
        tracked, ordinary, low = odds[TRACKED], odds[ORDINARY], odds[LOW_SLUNG]
        last = "can't try" if found[LOW_SLUNG].impassable else f"manages {percent(low)}"
        return Working(
            f"The tracked carrier succeeds {percent(tracked)} of the time and the family car "
            f"{percent(ordinary)}. The low-slung car {last}.",
            {
                "p_tracked": ("The tracked carrier succeeds", tracked),
                "p_ordinary": ("The family car succeeds", ordinary),
                "p_low_slung": ("The low-slung car succeeds", low),
            },
            [
                step(f"The GM sets {signed(self.modifier)} for the ground.", written.CONDITIONS),
                *(
                    step(f"{name}. {s.text}", *s.rules)
                    for name, p in found.items()
                    for s in problem_steps(p)[1:]
                ),
            ],
            rows.table(["Vehicle", "Modifier", ("Success", percent)]),
            partial(_chart, rows),
            caveats=[step("These Traits and their figures are our own.", assumed.EXAMPLE_VEHICLES)],
            also=[written.TRAITS, *SUCCESS_RULES],
            odds=odds,
            counted={f"{name} got through": [name] for name in odds},
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        roll, steps, marks = dice.roll(D100, "the Test"), [], []
        for name, problem in self._problems().items():
            target = self.test_target + problem.modifier
            if problem.impassable:
                steps.append(
                    step(f"{name}: it can't get through, so no roll helps.", written.TRAITS)
                )
                continue
            steps.append(verdict_step(f"{name}:", target, roll, rules))
            if d100.succeeds(target, roll, rules):
                marks.append(name)
        return Play(steps, marks)


def _chart(rows: RowsByValue[str, Row], sample: c.Sample) -> c.Spec:
    places, chances = range(len(rows)), [row.p_success for row in rows.values()]
    names = [f"{name}<br>{row.modifier}" for name, row in rows.items()]
    bars = c.chance_bars("The Test succeeds", places, chances, width=0.6)
    return c.figure(
        [bars, *c.rolled(sample, places, list(rows))],
        xaxis=c.name_axis("Vehicle, and its modifier", names),
        yaxis=c.chance_axis(),
    )
