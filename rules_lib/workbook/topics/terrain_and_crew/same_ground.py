"""One stretch of ground, and three vehicles with different Traits."""

from fractions import Fraction
from typing import Annotated, ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Whole
from rules_lib.basics.phrases import percent, signed
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.handling import D100, SUCCESS_RULES, succeeds, success_chance, verdict_step
from rules_lib.d100.terrain import Condition, Problem, Trait, problems
from rules_lib.workbook.asking.question import Play, Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules

GROUNDS = {"ice": "Ice", "mud": "Mud", "broken-ground": "Broken ground", "boulders": "Boulders"}
TRAITS = {
    "Tracked carrier": [
        {"name": "Tracks", "problem": "mud", "shift": 10},
        {"name": "Tracks", "problem": "broken-ground", "ignore": True},
        {"name": "Tracks", "problem": "boulders", "shift": 10},
    ],
    "Family car": [],
    "Low-slung car": [
        {"name": "Low-slung", "problem": "mud", "shift": -10},
        {"name": "Low-slung", "problem": "broken-ground", "shift": -20},
        {"name": "Low-slung", "problem": "boulders", "impassable": True},
    ],
}


class SameGround(Question):
    question = "same-ground"
    heading = "Same ground, three vehicles"
    game = "d100"
    example: ClassVar = {"ground": "broken-ground", "modifier": -20, "test_target": 65}
    dials = ("ground", "modifier", "test_target")
    result_labels: ClassVar = {
        "p_tracked": "The tracked carrier succeeds",
        "p_ordinary": "The family car succeeds",
        "p_low_slung": "The low-slung car succeeds",
    }

    ground: Annotated[str, Choice("Ground", GROUNDS)]
    modifier: Annotated[int, Whole("The GM's modifier for it", slider=(-50, 0), step=5)]
    test_target: Annotated[int, Whole("Driver's Target on a good road", slider=(20, 120), step=5)]

    def _problems(self) -> dict[str, Problem]:
        ground = Condition(name=GROUNDS[self.ground], problem=self.ground, modifier=self.modifier)
        return {
            name: problems([ground], map(Trait.read, traits))[0] for name, traits in TRAITS.items()
        }

    def work_out(self, rules: Rules) -> Working:
        found = self._problems()
        odds = {
            name: Fraction(0)
            if p.impassable
            else success_chance(self.test_target + p.modifier, rules)
            for name, p in found.items()
        }
        tracked, ordinary, low = odds.values()
        last = "can't try" if found["Low-slung car"].impassable else percent(low)
        return Working(
            f"The tracked carrier succeeds {percent(tracked)} of the time and the family car "
            f"{percent(ordinary)}. The low-slung car: {last}.",
            {"p_tracked": tracked, "p_ordinary": ordinary, "p_low_slung": low},
            [
                step(f"The GM sets {signed(self.modifier)} for the ground.", written.CONDITIONS),
                *(
                    step(f"{name}. {s.text}", *s.rules)
                    for name, p in found.items()
                    for s in p.steps()[1:]
                ),
            ],
            DataTable(
                ["Vehicle", "Modifier", ("Success", percent)],
                [
                    (n, "impassable" if p.impassable else signed(p.modifier), odds[n])
                    for n, p in found.items()
                ],
            ),
            caveats=[step("These Traits and their figures are our own.", assumed.EXAMPLE_VEHICLES)],
            also=[written.TRAITS, *SUCCESS_RULES],
            odds=odds,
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
            if succeeds(target, roll, rules):
                marks.append(name)
        return Play(steps, marks)
