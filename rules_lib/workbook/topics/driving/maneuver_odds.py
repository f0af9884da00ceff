"""Each maneuver's odds at every level of REF + skill."""

from collections import defaultdict
from typing import Annotated, ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Whole
from rules_lib.basics.phrases import number, percent, signed
from rules_lib.basics.rule import step
from rules_lib.red import core, written
from rules_lib.red.checks import CHECK_RULES, check_chance, resolve_check, roll_check_die
from rules_lib.red.damage import WOUNDS
from rules_lib.red.driving import MANEUVERS
from rules_lib.workbook.asking.question import Play, Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules

WOUND_LABELS = {"none": "At half HP or more", "serious": "Below half HP", "mortal": "Below 1 HP"}


def _by_dv(rules: Rules) -> dict[int, str]:
    groups = defaultdict(list)
    for maneuver in MANEUVERS.values():
        groups[maneuver.dv(rules)].append(maneuver.label.lower())
    return {dv: ", ".join(names).capitalize() for dv, names in sorted(groups.items())}


class ManeuverOdds(Question):
    question = "maneuver-odds"
    heading = "Maneuvers at every skill"
    game = "RED"
    example: ClassVar = {"rating": 12}
    dials = ("rating", "wounds", "ties")
    result_labels: ClassVar = {"p_swerve": "A swerve comes off", "p_jump": "A jump comes off"}

    rating: Annotated[int, Whole("Your REF + skill", slider=(2, 20))]
    wounds: Annotated[str, Choice("You are", WOUND_LABELS)] = "none"

    @property
    def ratings(self) -> list[int]:
        return sorted({*range(2, 21), self.rating})

    def work_out(self, rules: Rules) -> Working:
        groups, wounds = _by_dv(rules), WOUNDS[self.wounds]
        odds = {(dv, n): check_chance(n + wounds, dv, rules) for dv in groups for n in self.ratings}
        swerve, jump = odds[rules.swerve_dv, self.rating], odds[rules.jump_dv, self.rating]
        return Working(
            f"At REF + skill {number(self.rating)}, a swerve comes off {percent(swerve)} of the "
            f"time, and a jump {percent(jump)}.",
            {"p_swerve": swerve, "p_jump": jump},
            [
                step(f"Wounds give {signed(wounds)}.", core.WOUNDS),
                *(
                    step(f"{names}: DV {dv}.", written.MANEUVERS, *CHECK_RULES)
                    for dv, names in groups.items()
                ),
            ],
            DataTable(
                ["REF + skill", *((f"{names} (DV {dv})", percent) for dv, names in groups.items())],
                [(n, *(odds[dv, n] for dv in groups)) for n in self.ratings],
            ),
            odds=odds,
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        die, groups = roll_check_die("the maneuver", rules, dice), _by_dv(rules)
        checks = {
            (dv, n): resolve_check(n + WOUNDS[self.wounds], die, dv, rules)
            for dv in groups
            for n in self.ratings
        }
        return Play(
            [
                checks[dv, self.rating].step(names, written.MANEUVERS)
                for dv, names in groups.items()
            ],
            [cell for cell, check in checks.items() if check.passed],
        )
