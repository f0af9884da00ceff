"""Each maneuver's odds at every level of REF + skill."""

from typing import Annotated, ClassVar

from rules_lib.dice import Dice
from rules_lib.fields import Choice, Whole
from rules_lib.phrases import number, percent, signed
from rules_lib.questions.data_table import DataTable
from rules_lib.questions.question import Play, Question, Working
from rules_lib.red import core, written
from rules_lib.red.checks import CHECK_RULES, check_chance, resolve_check, roll_check_die
from rules_lib.red.damage import WOUNDS
from rules_lib.rule import step
from rules_lib.table import Rules

KINDS = ("Swerve, turn, stop, landing", "Drift, jump, aerobatics")
WOUND_LABELS = {"none": "At half HP or more", "serious": "Below half HP", "mortal": "Below 1 HP"}


class ManeuverOdds(Question):
    question = "maneuver-odds"
    heading = "Maneuvers at every skill"
    game = "RED"
    example: ClassVar = {"rating": 12}
    result_labels: ClassVar = {
        "p_maneuver": "A swerve, sharp turn, stop or landing",
        "p_stunt": "A drift, jump or aerobatics",
    }

    rating: Annotated[int, Whole("Your REF + skill", slider=(2, 20))]
    wounds: Annotated[str, Choice("You are", WOUND_LABELS)] = "none"

    def _cells(self, rules: Rules) -> dict[tuple[str, int], tuple[int, int]]:
        """The base and the DV, for each kind of maneuver at each rating."""
        return {
            (kind, rating): (rating + WOUNDS[self.wounds], dv)
            for kind, dv in zip(KINDS, (rules.maneuver_dv, rules.stunt_dv), strict=True)
            for rating in sorted({*range(2, 21), self.rating})
        }

    def work_out(self, rules: Rules) -> Working:
        odds = {
            cell: check_chance(base, dv, rules) for cell, (base, dv) in self._cells(rules).items()
        }
        easy, hard = (odds[kind, self.rating] for kind in KINDS)
        return Working(
            f"At REF + skill {number(self.rating)}, a swerve comes off {percent(easy)} of "
            "the time, "
            f"and a jump {percent(hard)}.",
            {"p_maneuver": easy, "p_stunt": hard},
            [
                step(f"Wounds give {signed(WOUNDS[self.wounds])}.", core.WOUNDS),
                step(
                    f"The two DVs are {rules.maneuver_dv} and {rules.stunt_dv}.",
                    written.MANEUVERS,
                    *CHECK_RULES,
                ),
            ],
            DataTable(
                ["REF + skill", *((kind, percent) for kind in KINDS)],
                [(n, *(odds[kind, n] for kind in KINDS)) for first, n in odds if first == KINDS[0]],
            ),
            odds=odds,
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        die = roll_check_die("the maneuver", rules, dice)
        checks = {
            cell: resolve_check(base, die, dv, rules)
            for cell, (base, dv) in self._cells(rules).items()
        }
        return Play(
            [checks[kind, self.rating].step(kind, written.MANEUVERS) for kind in KINDS],
            [cell for cell, check in checks.items() if check.passed],
        )
