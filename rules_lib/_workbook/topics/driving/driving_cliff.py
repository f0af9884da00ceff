"""Ordinary driving at every level of REF + skill."""

from fractions import Fraction
from functools import partial
from typing import ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import count, number, percent
from rules_lib._workbook.answers import Play, Question, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import Modifier, Turns
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.checks import resolve_check, roll_check_die
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.statements import assumed, written


class Row(NamedTuple):
    must_check: bool
    p_control: Fraction


def _chart(rows: RowsByValue[int, Row], sample: c.Sample) -> c.Spec:
    ratings = list(rows)

    def bars(name: str, must_check: bool, color: str) -> c.Spec:
        shown = [rating for rating, row in rows.items() if row.must_check == must_check]
        return c.chance_bars(name, shown, [as_float(rows[n].p_control) for n in shown], color)

    return c.figure(
        [
            bars("Action spent on a check", True, c.ORANGE),
            bars("No check", False, c.BLUE),
            *c.rolled(sample, ratings, ratings),
        ],
        xaxis=c.count_axis("REF + skill", ratings[0], ratings[-1]),
        yaxis=c.chance_axis("Chance to keep control"),
    )


def _ratings(rules: red.Rules) -> range:
    return range(rules.driving_threshold - 7, rules.driving_threshold + 5)


class DrivingCliff(Question):
    question = "driving-cliff"
    heading = "The cliff"
    game = "RED"
    always_left_out = (left_out.LUCK,)
    example: ClassVar = {"turns": 10}
    dials = ("turns", "modifier")

    turns: Turns
    modifier: Modifier = 0

    def _row(self, rating: int, rules: red.Rules) -> Row:
        p_turn = red.control_chance(red.Driver(rating, 0, self.modifier), rules=rules)
        return Row(red.needs_check(rating, 0, rules), p_turn**self.turns)

    def work_out(self, rules: red.Rules) -> Working:
        edge, rows = (
            rules.driving_threshold,
            RowsByValue(_ratings(rules), lambda n: self._row(n, rules)),
        )
        odds = {rating: row.p_control for rating, row in rows.items()}
        return Working(
            f"Over {count(self.turns, 'turn')}, REF + skill {number(edge)} keeps control "
            f"{percent(odds[edge])} of the time, and spends every Action on it. At "
            f"{number(edge + 1)} it is certain, and free.",
            {"p_just_short": ("Keeping control, one point short of needing no check", odds[edge])},
            [
                step(
                    f"At {number(edge)} or less, each turn is a check against DV "
                    f"{rules.driving_dv}.",
                    written.ORDINARY_DRIVING,
                    *CHECK_RULES,
                ),
                step("Modifiers change the roll, but not who has to make it.", assumed.THRESHOLD),
            ],
            rows.table(["REF + skill", "Must check", ("Keeps control", percent)]),
            partial(_chart, rows),
            odds=odds,
            counted={"One point short, and kept control": [edge]},
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        """Every driver gets the same dice, so that only their skill differs."""
        left, steps = list(_ratings(rules)), []
        checks = {
            rating: (red.Driver(rating, 0, self.modifier).base, dv)
            for rating in left
            if (dv := red.driving_dv(rating, 0, rules=rules)) is not None
        }
        for turn in range(1, self.turns + 1):
            if left[0] not in checks:
                break
            die = roll_check_die(f"turn {turn}", rules, dice)
            failed = [
                rating
                for rating, (base, dv) in checks.items()
                if rating in left and not resolve_check(base, die, dv, rules).passed
            ]
            left = left[len(failed) :]
            who = (
                f"REF + skill {number(failed[-1])} or less loses control"
                if failed
                else "everyone still driving passes"
            )
            text = f"Turn {turn}: the d10 comes to {number(die.total)}, so {who}."
            steps.append(step(text, written.ORDINARY_DRIVING))
        return Play(steps, left)
