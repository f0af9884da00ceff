"""The chance that a Vehicle Test succeeds, and with how many Hits."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Whole
from rules_lib._common.phrases import count, number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Working
from rules_lib._workbook.answers.roll_counts import as_marked
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import FromVehicle, OperatorQuestion
from rules_lib._workbook.table import Rules
from rules_lib.d100.narration.handling import BONUS_RULES, SUCCESS_RULES, hits_rules, outcome_steps
from rules_lib.d100.operating import handling_in_test
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.tasks import INVOLVES_CONTROL
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice


class VehicleTest(OperatorQuestion, FromVehicle):
    question = "vehicle-test"
    heading = "A Vehicle Test"
    always_left_out = (left_out.TEST_RULES,)
    example: ClassVar = {"agility": 20, "instinct": 15, "skill": 20, "handling": 3}
    dials = ("handling", "skill", "modifier")

    handling: Annotated[int, Whole("Handling", 1, 5)]
    involves_control: Annotated[bool, INVOLVES_CONTROL] = True

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return {"handling": vehicle.handling}

    @property
    def applied_handling(self) -> int | None:
        return handling_in_test(self.handling, self.involves_control)

    def work_out(self, rules: Rules) -> Working:
        target, applied = self.target, self.applied_handling
        odds = d100.hits_odds(target, applied, rules)
        p_success, mean = d100.success_chance(target, rules), d100.mean_hits(target, applied, rules)
        plain_mean = d100.mean_hits(target, None, rules)
        if applied:
            die = d100.handling_die(applied, rules)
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
            {
                "p_success": ("Chance of success", p_success),
                "mean_hits": ("Average Hits, with a failure as 0", mean),
                "target": ("Target", target),
            },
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
            partial(self._chart, odds, rules),
            also=[*SUCCESS_RULES, *hits_rules(rules), *(BONUS_RULES if applied else ())],
            odds=odds,
            counted={"Succeeded": [hits for hits in odds if hits]},
            came_up=as_marked,
            distribution=Distribution.of("Hits", odds),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        outcome = d100.roll_test(self.target, self.applied_handling, dice=dice, rules=rules)
        return Play([self.target_step(), *outcome_steps(outcome, rules)], [outcome.hits])

    def _chart(self, odds: dict[int, Fraction], rules: Rules, sample: c.Sample) -> c.Spec:
        hits = [n for n in odds if n]
        traces = [
            c.chance_bars("Failure", [0], [odds.get(0, 0)], c.GREY),
            c.chance_bars("Success", hits, [odds[n] for n in hits]),
        ]
        if self.involves_control and hits:
            plain = d100.hits_odds(self.target, None, rules)
            places = list(range(1, max(plain) + 2))
            style = {"color": c.ORANGE, "width": 2, "shape": "hv"}
            edges, heights = [n - 0.5 for n in places], [float(plain.get(n, 0)) for n in places]
            traces.append(
                c.line(
                    "Without the die", edges, heights, mode="lines", line=style, hoverinfo="skip"
                )
            )
        top = 0.6 if max(odds.values()) <= 0.6 else 1
        return c.figure(
            traces + c.rolled(sample, list(odds), list(odds), top),
            xaxis=c.count_axis("Hits", min(0, *odds), max(10, *odds)),
            yaxis=c.chance_axis(top=top),
        )
