"""Ordinary driving at every level of REF + skill."""

from fractions import Fraction
from typing import ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.phrases import count, number, percent
from rules_lib.basics.rule import step
from rules_lib.red import assumed, written
from rules_lib.red.checks import CHECK_RULES, check_chance, resolve_check, roll_check_die
from rules_lib.red.driving import needs_check
from rules_lib.workbook.asking.question import Play, Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import Modifier, Turns


def _ratings(rules: Rules) -> range:
    return range(rules.driving_threshold - 7, rules.driving_threshold + 5)


class DrivingCliff(Question):
    question = "driving-cliff"
    heading = "The cliff"
    game = "RED"
    example: ClassVar = {"turns": 10}
    dials = ("turns", "modifier")
    result_labels: ClassVar = {
        "p_just_short": "Keeping control, one point short of needing no check"
    }

    turns: Turns
    modifier: Modifier = 0

    def work_out(self, rules: Rules) -> Working:
        edge = rules.driving_threshold
        odds = {
            rating: check_chance(rating + self.modifier, rules.driving_dv, rules) ** self.turns
            if needs_check(rating, 0, rules)
            else Fraction(1)
            for rating in _ratings(rules)
        }
        return Working(
            f"Over {count(self.turns, 'turn')}, REF + skill {number(edge)} keeps control "
            f"{percent(odds[edge])} of the time, and spends every Action on it. At "
            f"{number(edge + 1)} it is certain, and free.",
            {"p_just_short": odds[edge]},
            [
                step(
                    f"At {number(edge)} or less, each turn is a check against DV "
                    f"{rules.driving_dv}.",
                    written.ORDINARY_DRIVING,
                    *CHECK_RULES,
                ),
                step("Modifiers change the roll, but not who has to make it.", assumed.THRESHOLD),
            ],
            DataTable(
                ["REF + skill", "Must check", ("Keeps control", percent)],
                [(rating, needs_check(rating, 0, rules), p) for rating, p in odds.items()],
            ),
            odds=odds,
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        """Every driver gets the same dice, so that only their skill differs."""
        left, steps = list(_ratings(rules)), []
        for turn in range(1, self.turns + 1):
            if not needs_check(left[0], 0, rules):
                break
            die = roll_check_die(f"turn {turn}", rules, dice)
            failed = [
                rating
                for rating in left
                if needs_check(rating, 0, rules)
                and not resolve_check(rating + self.modifier, die, rules.driving_dv, rules).passed
            ]
            left = left[len(failed) :]
            who = (
                f"REF + skill {number(failed[-1])} or less loses control"
                if failed
                else "everyone still driving passes"
            )
            steps.append(
                step(
                    f"Turn {turn}: the d10 comes to {number(die.total)}, so {who}.",
                    written.ORDINARY_DRIVING,
                )
            )
        return Play(steps, left)
