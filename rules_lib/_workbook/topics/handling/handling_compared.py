"""One operator, and Handling 1 to 5 side by side."""

from fractions import Fraction
from functools import partial
from typing import ClassVar, NamedTuple

from rules_lib import d100
from rules_lib._common.phrases import count, number, percent
from rules_lib._workbook.answers import Play, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import OperatorQuestion
from rules_lib._workbook.table import Rules
from rules_lib.d100.handling import D100, HANDLINGS, roll_handling
from rules_lib.d100.narration.handling import BONUS_RULES, SUCCESS_RULES, hits_rules, outcome_steps
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice

SHADES = ("#c6e2f3", "#9ecae9", "#6fb0dc", "#3f93cb", "#1476b4", "#0a5c96", "#084475", "#3b2a73")


class Row(NamedTuple):
    die: str
    p_success: Fraction
    mean_hits: Fraction
    most_hits: int


class HandlingCompared(OperatorQuestion):
    question = "handling-compared"
    heading = "Handling 1 to 5, side by side"
    always_left_out = (left_out.TEST_RULES,)
    example: ClassVar = {"agility": 20, "instinct": 15, "skill": 20}
    dials = ("skill", "modifier")

    def _row(self, handling: int, rules: Rules) -> Row:
        die, odds = d100.handling_die(handling, rules), d100.hits_odds(self.target, handling, rules)
        mean = d100.mean_hits(self.target, handling, rules)
        return Row(f"d{die.sides}", 1 - odds.get(0, Fraction(0)), mean, max(odds))

    def work_out(self, rules: Rules) -> Working:
        rows = RowsByValue(HANDLINGS, lambda handling: self._row(handling, rules))
        odds = {handling: d100.hits_odds(self.target, handling, rules) for handling in rows}
        means = [row.mean_hits for row in rows.values()]
        p_success = d100.success_chance(self.target, rules)
        return Working(
            f"All five vehicles succeed {percent(p_success)} of the time. Average Hits go from "
            f"{number(means[0])} at Handling 1 to {number(means[-1])} at Handling 5.",
            {
                "p_success": ("Chance of success", p_success),
                "mean_hits_by_handling": ("Average Hits at Handling 1 to 5", means),
                "hits_gained": ("Hits gained from Handling 1 to 5", means[-1] - means[0]),
            },
            [
                self.target_step(),
                step("The d100 alone decides success, and gives the first Hits.", assumed.HITS),
                step("Each die then adds to a success.", written.HANDLING_DIE, assumed.BONUS_HITS),
            ],
            rows.table(["Handling", "Die", ("Success", percent), "Average Hits", "Most Hits"]),
            partial(_chart, rows, odds, p_success),
            also=[*SUCCESS_RULES, *hits_rules(rules), *BONUS_RULES],
            odds={(h, hits): p for h in HANDLINGS for hits, p in odds[h].items()},
            counted={
                f"Handling {h} succeeded": [(h, hits) for hits in odds[h] if hits] for h in (1, 5)
            },
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        roll = dice.roll(D100, "the Test")
        bare = d100.resolve_test(self.target, roll, (), rules)
        steps = outcome_steps(bare, rules)[:-1]
        marks = []
        for handling in HANDLINGS:
            die = d100.handling_die(handling, rules)
            faces = roll_handling(die, bare.success, f"Handling {handling}", rules, dice)
            outcome = d100.resolve_test(self.target, roll, faces, rules)
            ending = (
                f"{count(outcome.hits, 'Hit')} in all" if outcome.success else "still a failure"
            )
            text = f"Handling {handling}: the d{die.sides} shows {outcome.shown}, {ending}."
            counted = [assumed.BONUS_HITS] if outcome.success else []
            steps.append(step(text, written.HANDLING_DIE, *counted))
            marks.append((handling, outcome.hits))
        return Play(steps, marks)


def _chart(
    rows: RowsByValue[int, Row],
    odds: dict[int, dict[int, Fraction]],
    p_success: Fraction,
    sample: c.Sample,
) -> c.Spec:
    traces, names = [], []
    for place, (handling, row) in enumerate(rows.items()):
        chances = odds[handling]
        hits = [str(n or "Failure") for n in chances]
        shades = [SHADES[min(n, len(SHADES)) - 1] if n else c.GREY for n in chances]
        traces.append(c.strip(place, [float(p) for p in chances.values()], hits, shades))
        if sample.rolls:
            shares = [sample.share((handling, n)) for n in chances]
            traces.append(c.strip(place, shares, hits, shades, thin=True))
        names.append(f"<b>Handling {handling}</b> ({row.die}) <br>{number(row.mean_hits)} Hits ")
    caption = c.caption(f"Numbers are Hits. Success starts at the line.{c.thin_bars(sample)}")
    return c.figure(
        traces,
        height=350,
        xaxis=c.axis("Share of all Tests", 0, 1, tickformat=".0%"),
        yaxis=c.row_axis("", names),
        shapes=[c.vertical_line(1 - float(p_success))],
        annotations=[caption],
    )
