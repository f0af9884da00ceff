"""A run of maneuvers, one a turn."""

import math
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import mul
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Rows
from rules_lib.basics.phrases import added, number, percent
from rules_lib.basics.rule import step
from rules_lib.red import assumed, written
from rules_lib.red.checks import CHECK_RULES, check_chance, roll_check
from rules_lib.red.driving import CONTROL_LOST, MANEUVERS, check_maneuver
from rules_lib.workbook.asking.distribution import Distribution
from rules_lib.workbook.asking.question import Play, Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import Modifier, RedVehicle, Ref, Skill

MANEUVER = Choice("Maneuver", {name: maneuver.label for name, maneuver in MANEUVERS.items()})


class Maneuvers(Question):
    question = "maneuvers"
    heading = "A run of maneuvers"
    game = "RED"
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "ref": 7,
        "skill": 5,
        "maneuvers": ["swerve", "sharp-turn", "jump"],
    }
    dials = ("skill", "modifier", "ties")
    result_labels: ClassVar = {"p_each": "Chance of each", "p_clean": "Chance of a clean run"}

    vehicle: RedVehicle
    ref: Ref
    skill: Skill
    modifier: Modifier = 0
    maneuvers: Annotated[tuple[str, ...], Rows("Maneuvers", MANEUVER, "maneuver", start="swerve")]

    @model_validator(mode="after")
    def _vehicle_can(self) -> Self:
        for index, name in enumerate(self.maneuvers):
            check_maneuver(name, self.vehicle, f"maneuvers.{index}")
        return self

    @property
    def base(self) -> int:
        return self.ref + self.skill + self.modifier

    def work_out(self, rules: Rules) -> Working:
        run = [MANEUVERS[name] for name in self.maneuvers]
        each = [check_chance(self.base, maneuver.dv(rules), rules) for maneuver in run]
        so_far = dict(enumerate(accumulate(each, mul), 1))
        clean = Fraction(math.prod(each))
        if len(run) > 1:
            risk, hardest = min(zip(each, (m.label.lower() for m in run), strict=True))
            sentence = f"The chance of a clean run is {percent(clean)}. " + (
                f"The {hardest} is hardest, at {percent(risk)}."
                if risk != max(each)
                else f"Each maneuver alone is {percent(risk)}."
            )
        elif run:
            sentence = f"The {run[0].label.lower()} comes off {percent(clean)} of the time."
        else:
            sentence = "With no maneuver, there is nothing to fail."
        terms = added(self.ref, self.skill, *filter(None, [self.modifier]))
        skill = f"REF + {self.vehicle.skill}{' + modifiers' if self.modifier else ''}"
        return Working(
            sentence,
            {"p_each": each, "p_clean": clean},
            [
                step(f"{skill} is {terms} = {number(self.base)}.", written.VEHICLE_SKILLS),
                *(
                    step(
                        f"{m.label} is DV {m.dv(rules)}: {percent(p)}.",
                        written.MANEUVERS,
                        *CHECK_RULES,
                    )
                    for m, p in dict(zip(run, each, strict=True)).items()
                ),
                step(
                    "Each takes a whole turn, in place of any ordinary check.",
                    written.MANEUVERS,
                    assumed.THRESHOLD,
                ),
            ],
            DataTable(
                ["Turn", "Maneuver", "DV", ("Chance", percent), ("Clean so far", percent)],
                [
                    (turn, m.label, m.dv(rules), p, so_far[turn])
                    for turn, m, p in zip(so_far, run, each, strict=True)
                ],
            ),
            also=[written.LOSING_CONTROL],
            odds=so_far,
            distribution=Distribution.of(
                "Maneuvers passed",
                {n: p - after for n, (p, after) in enumerate(pairwise([1, *so_far.values(), 0]))},
            ),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        steps = []
        for turn, name in enumerate(self.maneuvers, 1):
            maneuver = MANEUVERS[name]
            check = roll_check(self.base, maneuver.dv(rules), f"the {name}", rules, dice)
            steps.append(check.step(maneuver.label, written.MANEUVERS))
            if not check.passed:
                return Play([*steps, CONTROL_LOST], range(1, turn))
        return Play(steps, range(1, len(steps) + 1))
