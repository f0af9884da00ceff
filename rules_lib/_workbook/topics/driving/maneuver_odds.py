"""Each maneuver's odds at every level of REF + skill."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from textwrap import wrap
from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Choice, Whole
from rules_lib._common.phrases import number, percent, signed
from rules_lib._workbook.answers import Play, Question, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import cliff
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.checks import resolve_check, roll_check_die
from rules_lib.red.narration.checks import CHECK_RULES, check_step
from rules_lib.red.statements import core, written

WOUND_LABELS = {"none": "At half HP or more", "serious": "Below half HP", "mortal": "Below 1 HP"}


def _by_dv(rules: red.Rules) -> dict[int, str]:
    groups = defaultdict(list)
    for name, maneuver in red.MANEUVERS.items():
        groups[red.maneuver_dv(name, rules)].append(maneuver.label.lower())
    return {dv: ", ".join(names).capitalize() for dv, names in sorted(groups.items())}


class ManeuverOdds(Question):
    question = "maneuver-odds"
    heading = "Maneuvers at every skill"
    game = "RED"
    always_left_out = (left_out.LUCK,)
    example: ClassVar = {"rating": 12}
    dials = ("rating", "wounds", "ties")

    rating: Annotated[
        int, Whole("Your REF + skill", slider=(2, 20), landmarks=lambda _, rules: cliff(rules))
    ]
    wounds: Annotated[str, Choice("You are", WOUND_LABELS)] = "none"

    @property
    def ratings(self) -> list[int]:
        return sorted({*range(2, 21), self.rating})

    def _base(self, rating: int) -> int:
        return red.Driver(rating, 0, red.WOUNDS[self.wounds]).base

    def work_out(self, rules: red.Rules) -> Working:
        groups, wounds = _by_dv(rules), red.WOUNDS[self.wounds]
        odds = {
            (dv, n): red.check_chance(self._base(n), dv, rules)
            for dv in groups
            for n in self.ratings
        }
        rows = RowsByValue(self.ratings, lambda n: tuple(odds[dv, n] for dv in groups))
        headings = {dv: f"{names} (DV {dv})" for dv, names in groups.items()}
        swerve, jump = odds[rules.swerve_dv, self.rating], odds[rules.jump_dv, self.rating]
        return Working(
            f"At REF + skill {number(self.rating)}, a swerve comes off {percent(swerve)} of the "
            f"time, and a jump {percent(jump)}.",
            {"p_swerve": ("A swerve comes off", swerve), "p_jump": ("A jump comes off", jump)},
            [
                step(f"Wounds give {signed(wounds)}.", core.WOUNDS),
                *(
                    step(f"{names}: DV {dv}.", written.MANEUVERS, *CHECK_RULES)
                    for dv, names in groups.items()
                ),
            ],
            rows.table(["REF + skill", *((heading, percent) for heading in headings.values())]),
            partial(self._chart, headings, odds),
            odds=odds,
            counted={
                "You make the swerve": [(rules.swerve_dv, self.rating)],
                "The jump": [(rules.jump_dv, self.rating)],
            },
        )

    def _chart(
        self, headings: dict[int, str], odds: dict[tuple[int, int], Fraction], sample: c.Sample
    ) -> c.Spec:
        ratings, traces = self.ratings, []
        for n, (dv, heading) in enumerate(headings.items()):
            chances = [as_float(odds[dv, rating]) for rating in ratings]
            marker = {"symbol": n, "size": 7}
            name = " <br>".join(wrap(heading, 40))  # A phone would cut off its DV.
            traces.append(c.line(name, ratings, chances, c.SERIES[n], marker=marker))
        return c.figure(
            traces + c.rolled(sample, [rating for _, rating in odds], list(odds)),
            height=370,
            xaxis=c.count_axis("REF + skill", ratings[0], ratings[-1]),
            yaxis=c.chance_axis(),
            shapes=[c.vertical_line(self.rating)],
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        die, groups = roll_check_die("the maneuver", rules, dice), _by_dv(rules)
        checks = {
            (dv, n): resolve_check(self._base(n), die, dv, rules)
            for dv in groups
            for n in self.ratings
        }
        steps = [
            check_step(checks[dv, self.rating], groups[dv], written.MANEUVERS) for dv in groups
        ]
        return Play(steps, [cell for cell, check in checks.items() if check.passed])
