"""A run of maneuvers, one a turn."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import Rows
from rules_lib._common.phrases import added, number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Question, Working
from rules_lib._workbook.answers.roll_counts import turns_passed
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import Modifier, RedVehicle, Ref, Skill
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.driving import MANEUVER, check_maneuver, drive_until_lost, loses_control
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.driving import run_steps
from rules_lib.red.odds.driving import control_by_turn
from rules_lib.red.statements import assumed, written


class Row(NamedTuple):
    label: str
    dv: int
    p_alone: Fraction
    p_so_far: Fraction


def _chart(run: dict[int, Row], sample: c.Sample) -> c.Spec:
    left, right = ([n + shift for n in range(len(run))] for shift in (-0.2, 0.2))
    alone = [as_float(row.p_alone) for row in run.values()]
    so_far = [as_float(row.p_so_far) for row in run.values()]
    names = [f"{row.label}<br>DV {row.dv}" for row in run.values()]
    return c.figure(
        [
            c.chance_bars("This one alone", left, alone, c.SKY, width=0.38),
            c.chance_bars("Clean so far", right, so_far, width=0.38),
            *c.rolled(sample, right, list(run)),
        ],
        xaxis=c.name_axis("One maneuver a turn", names + [""] * (3 - len(names))),
        yaxis=c.chance_axis(),
    )


class Maneuvers(Question):
    question = "maneuvers"
    heading = "A run of maneuvers"
    game = "RED"
    always_left_out = (left_out.LUCK,)
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "ref": 7,
        "skill": 5,
        "maneuvers": ["swerve", "sharp-turn", "jump"],
    }
    dials = ("skill", "modifier", "ties")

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
    def driver(self) -> red.Driver:
        return red.Driver(self.ref, self.skill, self.modifier)

    def work_out(self, rules: red.Rules) -> Working:
        run, clean = {}, Fraction(1)
        by_turn = control_by_turn(self.driver, self.maneuvers, rules)
        for turn, (name, clean) in enumerate(zip(self.maneuvers, by_turn, strict=True), 1):
            p = red.control_chance(self.driver, name, rules)
            run[turn] = Row(red.MANEUVERS[name].label, red.maneuver_dv(name, rules), p, clean)
        each = [row.p_alone for row in run.values()]
        so_far = {turn: row.p_so_far for turn, row in run.items()}
        at_least = [Fraction(1), *so_far.values(), Fraction(0)]
        if len(run) > 1:
            risk, hardest = min((row.p_alone, row.label.lower()) for row in run.values())
            sentence = f"The chance of a clean run is {percent(clean)}. " + (
                f"The {hardest} is hardest, at {percent(risk)}."
                if risk != max(each)
                else f"Each maneuver alone is {percent(risk)}."
            )
        elif run:
            sentence = f"The {run[1].label.lower()} comes off {percent(clean)} of the time."
        else:
            sentence = "With no maneuver, there is nothing to fail."
        terms = added(self.ref, self.skill, *filter(None, [self.modifier]))
        skill = f"REF + {self.vehicle.skill}{' + modifiers' if self.modifier else ''}"
        kinds = dict.fromkeys(
            f"{r.label} is DV {r.dv}: {percent(r.p_alone)}." for r in run.values()
        )
        return Working(
            sentence,
            {"p_each": ("Chance of each", each), "p_clean": ("Chance of a clean run", clean)},
            [
                step(f"{skill} is {terms} = {number(self.driver.base)}.", written.VEHICLE_SKILLS),
                *(step(kind, written.MANEUVERS, *CHECK_RULES) for kind in kinds),
                step(
                    "Each takes a whole turn, in place of any ordinary check.",
                    written.MANEUVERS,
                    assumed.THRESHOLD,
                ),
            ],
            DataTable(
                ["Turn", "Maneuver", "DV", ("Chance", percent), ("Clean so far", percent)],
                [(turn, *row) for turn, row in run.items()],
            ),
            partial(_chart, run),
            also=[written.LOSING_CONTROL],
            odds=so_far,
            counted={"A clean run": [len(so_far)]},
            came_up=turns_passed,
            distribution=Distribution.of(
                "Maneuvers passed",
                {n: p - after for n, (p, after) in enumerate(pairwise(at_least))},
            ),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        checks = drive_until_lost(self.driver, self.maneuvers, dice, rules)
        kept = [turn for turn, check in enumerate(checks, 1) if not loses_control(check)]
        return Play(run_steps(self.maneuvers, checks), kept)
