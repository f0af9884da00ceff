"""Ordinary driving: is there a check, and how long does control last?"""

from typing import ClassVar

from rules_lib import red
from rules_lib._common.phrases import added, count, number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Question, Working
from rules_lib._workbook.answers.roll_counts import turn_failed
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import Modifier, Ref, Skill, Turns
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.driving import drive_until_lost, loses_control
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.driving import run_steps
from rules_lib.red.odds.driving import control_by_turn
from rules_lib.red.statements import assumed, core, written


class Driving(Question):
    question = "driving"
    heading = "Ordinary driving"
    game = "RED"
    example: ClassVar = {"ref": 5, "skill": 4, "turns": 10}
    dials = ("skill", "turns", "modifier")

    ref: Ref
    skill: Skill
    modifier: Modifier = 0
    turns: Turns = 1

    @property
    def driver(self) -> red.Driver:
        return red.Driver(self.ref, self.skill, self.modifier)

    def left_out(self, rules: red.Rules) -> list[str]:
        return [left_out.LUCK] if red.needs_check(self.ref, self.skill, rules) else []

    def work_out(self, rules: red.Rules) -> Working:
        rating, base = self.ref + self.skill, self.driver.base
        checks = red.needs_check(self.ref, self.skill, rules)
        p_turn = red.control_chance(self.driver, rules=rules)
        by_turn = dict(enumerate(control_by_turn(self.driver, [None] * self.turns, rules), 1))
        compared = "not above" if checks else "above"
        steps = [
            step(
                f"REF + skill is {added(self.ref, self.skill)} = {number(rating)}, which is "
                f"{compared} {number(rules.driving_threshold)}.",
                written.ORDINARY_DRIVING,
                assumed.THRESHOLD,
            )
        ]
        if checks:
            each = f"{number(base)} + d10 against DV {rules.driving_dv} passes {percent(p_turn)}"
            steps.append(step(f"{each} of the time.", written.ORDINARY_DRIVING, *CHECK_RULES))
        return Working(
            f"At REF + skill {number(rating)}, every turn's Action goes on a check. The chance to "
            f"keep control for {count(self.turns, 'turn')} is {percent(by_turn[self.turns])}."
            if checks
            else f"At REF + skill {number(rating)} there is no check, and your Action is free.",
            {
                "needs_check": ("A check every turn", checks),
                "p_keep_control": ("Chance to keep control throughout", by_turn[self.turns]),
            },
            steps,
            DataTable(["Turn", ("Still in control", percent)], by_turn.items()),
            lambda sample: c.by_turn(
                sample, {n: as_float(p) for n, p in by_turn.items()}, "Still in control", "Turn"
            ),
            also=[
                written.VEHICLE_SKILLS,
                *([written.LOSING_CONTROL] if checks else []),
                *([core.WOUNDS] if self.modifier < 0 else []),
                *([core.MOTO] if self.modifier > 0 else []),
            ],
            odds=by_turn if checks else {},
            counted={"Kept control throughout": [self.turns]},
            came_up=turn_failed,
            distribution=Distribution.of_first(
                "Turn that control is lost", (1 - p for p in by_turn.values())
            ),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        turns = [None] * self.turns
        checks = drive_until_lost(self.driver, turns, dice, rules)
        kept = [turn for turn, check in enumerate(checks, 1) if not loses_control(check)]
        return Play(run_steps(turns, checks), kept)
