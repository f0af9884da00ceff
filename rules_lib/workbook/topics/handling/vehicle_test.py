"""The chance that a Vehicle Test succeeds, and with how many Hits."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rules_lib.basics.dice import Dice, Throw
from rules_lib.basics.fields import Whole
from rules_lib.basics.phrases import count, number, percent
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.handling import (
    BONUS_RULES,
    SUCCESS_RULES,
    handling_die,
    hits_odds,
    hits_rules,
    mean_hits,
    roll_test,
    success_chance,
)
from rules_lib.d100.vehicles import Vehicle
from rules_lib.workbook.asking.distribution import Distribution
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import FromVehicle, InvolvesControl, OperatorQuestion


class VehicleTest(OperatorQuestion, FromVehicle):
    question = "vehicle-test"
    heading = "A Vehicle Test"
    example: ClassVar = {"agility": 20, "instinct": 15, "skill": 20, "handling": 3}
    dials = ("handling", "skill", "modifier")
    result_labels: ClassVar = {
        "p_success": "Chance of success",
        "mean_hits": "Average Hits, with a failure as 0",
        "target": "Target",
    }

    handling: Annotated[int, Whole("Handling", 1, 5)]
    involves_control: InvolvesControl = True

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return {"handling": vehicle.handling}

    def die(self, rules: Rules) -> Throw | None:
        return handling_die(self.handling, rules) if self.involves_control else None

    def work_out(self, rules: Rules) -> Working:
        target, die = self.target, self.die(rules)
        odds = hits_odds(target, die, rules)
        p_success, mean = success_chance(target, rules), mean_hits(target, die, rules)
        plain_mean = mean_hits(target, None, rules)
        if die:
            gain = number(mean - plain_mean)
            handling = step(
                f"Handling {self.handling} adds a d{die.sides} to each success, which raises the "
                f"average by {gain}.",
                written.HANDLING_DIE,
                written.HANDLING_APPLIES,
                assumed.BONUS_HITS,
            )
            of_which = f", of which the d{die.sides} brings {gain}"
        else:
            handling = step("It isn't about control, so no Handling die.", written.HANDLING_APPLIES)
            of_which = ", with no Handling die"
        return Working(
            f"With a Target of {number(target)}, the Test succeeds {percent(p_success)} of the "
            f"time. It averages {count(mean, 'Hit')}{of_which}.",
            {"p_success": p_success, "mean_hits": mean, "target": target},
            [
                self.target_step(),
                step(f"{p_success * 100} of the d100's faces succeed.", assumed.SUCCESS),
                step(f"The d100 alone averages {count(plain_mean, 'Hit')}.", assumed.HITS),
                handling,
            ],
            DataTable(
                [
                    ("Hits", lambda n: str(n or "0 (failure)")),
                    ("Exactly", percent),
                    ("At least", percent),
                ],
                [(n, p, sum(q for m, q in odds.items() if m >= n)) for n, p in odds.items()],
            ),
            also=[*SUCCESS_RULES, *hits_rules(rules), *(BONUS_RULES if die else ())],
            odds=odds,
            distribution=Distribution.of("Hits", odds),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        outcome = roll_test(self.target, self.die(rules), rules, dice)
        return Play([self.target_step(), *outcome.steps(rules)], [outcome.hits])
