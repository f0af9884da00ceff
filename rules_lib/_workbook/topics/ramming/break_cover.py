"""The chance to drive through each kind of cover."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import percent
from rules_lib._workbook.answers import Play, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.red import RammerQuestion
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red import ramming
from rules_lib.red.formulas import names_in
from rules_lib.red.narration.ramming import (
    STOPPING_RULES,
    crash_steps,
    damage_rules,
    formula_steps,
    rammer_armor_rules,
)
from rules_lib.red.rules import ram_formulas
from rules_lib.red.statements import core, written
from rules_lib.red.tables.cover import COVER

STRONGEST_FIRST = sorted(red.COVERS.values(), key=lambda cover: -cover.hp)
NO_RAM = step("With no HP, it isn't a ram: no damage and no Whiplash.", written.RAMMING, core.COVER)


class Row(NamedTuple):
    hp: int
    p_breaks: Fraction
    p_keeps_going: Fraction


def _chart(
    rows: RowsByValue[red.Cover, Row],
    chosen: red.Cover,
    rolled_for: Sequence[red.Cover],
    sample: c.Sample,
) -> c.Spec:
    places, breaks = range(len(rows)), [as_float(row.p_breaks) for row in rows.values()]
    colors = [c.ORANGE if cover == chosen else c.SKY for cover in rows]
    rolled = {place: cover.label for place, cover in enumerate(rows) if cover in rolled_for}
    return c.figure(
        [
            c.chance_bars("", places, breaks, colors, sideways=True),
            *c.rolled(sample, [*rolled], [*rolled.values()], sideways=True),
        ],
        height=380,
        xaxis=c.chance_axis("One ram breaks it", 1.25, tickvals=[0, 0.5, 1]),
        yaxis=c.row_axis("", [f"{cover.label}, {cover.hp} HP " for cover in rows]),
    )


class BreakCover(RammerQuestion):
    question = "break-cover"
    heading = "Through the wall"
    example: ClassVar = {"vehicle": "compact-groundcar", "cover": "thick-concrete"}
    dials = ("cover", "metres", "hp", "vehicle")

    cover: Annotated[str, COVER]

    @property
    def rams(self) -> dict[red.Cover, red.Ram]:
        """A ram at each kind of cover that has the HP for one."""
        return {
            cover: red.Ram(
                "cover",
                cover.hp,
                self.current_hp,
                sp=self.sp,
                plow_first=self.plow_first,
                **self.figures,
            )
            for cover in STRONGEST_FIRST
            if red.can_be_rammed(cover.hp)
        }

    def _rolled_for(self, rules: red.Rules) -> Sequence[red.Cover]:
        """Return the covers to try one roll on: all, unless a formula gives each its own dice."""
        own_dice = "target_max_hp" in names_in(*ram_formulas(rules))
        return [red.COVERS[self.cover]] if own_dice else STRONGEST_FIRST

    def _damage_steps(self, ram: red.Ram, rules: red.Rules) -> list[Step]:
        text = f"The cover has {ram.target_hp} HP and takes {ramming.damage_dealt(ram, rules)}."
        filled_in = formula_steps(ram, rules, taken=not ram.plow_first)
        return [*filled_in, step(text, core.COVER, *damage_rules(rules))]

    def work_out(self, rules: red.Rules) -> Working:
        chosen, rams = red.COVERS[self.cover], self.rams

        def row(cover: red.Cover) -> Row:
            if cover not in rams:
                return Row(cover.hp, Fraction(1), Fraction(1))
            odds = red.ram_odds(rams[cover], rules)
            return Row(cover.hp, odds.target_down, odds.keeps_going)

        rows = RowsByValue(STRONGEST_FIRST, row)
        _, breaks, going = rows[chosen]
        sentence = f"{chosen.label} ({chosen.hp} HP) breaks {percent(breaks)} of the time."
        if chosen not in rams:
            sentence = f"{chosen.label} has no HP, so driving through it isn't even a ram."
        elif not breaks:
            sentence = f"{chosen.label} ({chosen.hp} HP) can't be broken by one ram."
        elif going != breaks:
            sentence += (
                f" The {self.vehicle.name} comes through running {percent(going)} of the time."
            )
        rolled_for = self._rolled_for(rules)
        return Working(
            sentence,
            {
                "p_breaks": ("The cover breaks", breaks),
                "p_keeps_going": ("The rammer keeps going", going),
            },
            [
                *self.rammer_steps(),
                *(self._damage_steps(rams[chosen], rules) if chosen in rams else [NO_RAM]),
                step("The rammer drives on only if it breaks.", *STOPPING_RULES),
            ],
            rows.table(
                ["Cover", "HP", ("Breaks", percent), ("You drive on", percent)],
                lambda cover: cover.label,
            ),
            partial(_chart, rows, chosen, rolled_for),
            also=[
                *damage_rules(rules),
                written.WHIPLASH,
                core.WHIPLASH_INJURY,
                *rammer_armor_rules(self.sp),
            ],
            odds={cover.label: rows[cover].p_breaks for cover in rolled_for},
            counted={f"{chosen.label} broke": [chosen.label]},
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        chosen, covers = red.COVERS[self.cover], self._rolled_for(rules)
        rams = {cover: ram for cover, ram in self.rams.items() if cover in covers}
        rolls = ramming.roll_damage(rams[covers[0]], rules, dice) if rams else (0, 0)
        crashes = {cover: red.resolve_crash(ram, *rolls, rules) for cover, ram in rams.items()}
        standing = [cover for cover, crash in crashes.items() if not crash.target_down]
        broken = [cover.label for cover in covers if cover not in standing]
        if chosen not in rams:
            return Play([NO_RAM], broken)
        return Play(crash_steps(rams[chosen], crashes[chosen], rules), broken)
