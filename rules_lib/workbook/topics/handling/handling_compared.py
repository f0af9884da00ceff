"""One operator, and Handling 1 to 5 side by side."""

from typing import ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.phrases import count, number, percent
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.handling import (
    BONUS_RULES,
    D100,
    SUCCESS_RULES,
    handling_die,
    hits_odds,
    hits_rules,
    mean_hits,
    resolve_test,
    roll_handling,
    success_chance,
)
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import OperatorQuestion

HANDLINGS = range(1, 6)


class HandlingCompared(OperatorQuestion):
    question = "handling-compared"
    heading = "Handling 1 to 5, side by side"
    example: ClassVar = {"agility": 20, "instinct": 15, "skill": 20}
    dials = ("skill", "modifier")
    result_labels: ClassVar = {
        "p_success": "Chance of success",
        "mean_hits_by_handling": "Average Hits at Handling 1 to 5",
        "hits_gained": "Hits gained from Handling 1 to 5",
    }

    def work_out(self, rules: Rules) -> Working:
        dice = {handling: handling_die(handling, rules) for handling in HANDLINGS}
        odds = {h: hits_odds(self.target, die, rules) for h, die in dice.items()}
        means = [mean_hits(self.target, die, rules) for die in dice.values()]
        p_success = success_chance(self.target, rules)
        return Working(
            f"All five vehicles succeed {percent(p_success)} of the time. Average Hits go from "
            f"{number(means[0])} at Handling 1 to {number(means[-1])} at Handling 5.",
            {
                "p_success": p_success,
                "mean_hits_by_handling": means,
                "hits_gained": means[-1] - means[0],
            },
            [
                self.target_step(),
                step("The d100 alone decides success, and gives the first Hits.", assumed.HITS),
                step("Each die then adds to a success.", written.HANDLING_DIE, assumed.BONUS_HITS),
            ],
            DataTable(
                ["Handling", "Die", ("Success", percent), "Average Hits", "Most Hits"],
                [
                    (h, f"d{dice[h].sides}", 1 - odds[h].get(0, 0), mean, max(odds[h]))
                    for h, mean in zip(HANDLINGS, means, strict=True)
                ],
            ),
            also=[*SUCCESS_RULES, *hits_rules(rules), *BONUS_RULES],
            odds={(h, hits): p for h in HANDLINGS for hits, p in odds[h].items()},
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        roll = dice.roll(D100, "the Test")
        bare = resolve_test(self.target, roll, (), rules)
        steps = bare.steps(rules)[:-1]
        marks = []
        for handling in HANDLINGS:
            die = handling_die(handling, rules)
            faces = roll_handling(die, bare.success, f"Handling {handling}", rules, dice)
            outcome = resolve_test(self.target, roll, faces, rules)
            ending = (
                f"{count(outcome.hits, 'Hit')} in all" if outcome.success else "still a failure"
            )
            text = f"Handling {handling}: the d{die.sides} shows {outcome.shown}, {ending}."
            steps.append(
                step(text, written.HANDLING_DIE, *([assumed.BONUS_HITS] if outcome.success else []))
            )
            marks.append((handling, outcome.hits))
        return Play(steps, marks)
