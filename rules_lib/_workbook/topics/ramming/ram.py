"""One ram: who goes down, and does the vehicle drive on?"""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from itertools import accumulate, compress
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import Choice, Whole
from rules_lib._common.phrases import number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Working
from rules_lib._workbook.answers.roll_counts import as_marked
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import RammerQuestion, figure
from rules_lib.dice.chances import as_float
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red import ramming
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.ramming import (
    RAM_ARMOR_RULES,
    STOPPING_RULES,
    damage_rules,
    formula_steps,
    whiplash_step,
)
from rules_lib.red.odds.ramming import RamOdds, most_ram_damage
from rules_lib.red.rules import has_ram_formula, ram_sides_alike
from rules_lib.red.statements import assumed, core, written
from rules_lib.red.tables.cover import COVERS
from rules_lib.red.tables.vehicles import MOST_HP, MOST_SP, common_sp, stock_hp

ENDINGS = {
    "dodged": ("Dodged", c.GREY),
    "target_down": ("Target down", c.RED),
    "wrecked": ("You are wrecked", c.PINK),
    "keeps_going": ("You keep going", c.GREEN),
}


def _endings(odds: RamOdds) -> dict[str, Fraction]:
    chances = odds.dodged, odds.target_down, odds.wrecked, odds.keeps_going
    return dict(zip(ENDINGS, chances, strict=True))


def _marks(crash: red.Crash | None) -> list[Hashable]:
    """The damage to the target, and each of the ENDINGS that came true."""
    going = ["keeps_going"] if ramming.drives_on(crash) else []
    if crash is None:
        return ["dodged", *going]
    fell = compress(["target_down", "wrecked"], [crash.target_down, crash.wrecked])
    return [crash.target_damage, *fell, *going]


def _chart(ram: red.Ram, odds: RamOdds, rules: red.Rules, sample: c.Sample) -> c.Spec:
    damage = {n: as_float(p) for n, p in odds.damage.items()}
    top, traces = max([0.14, *damage.values()]), []
    for name, down, color in (("Target stands", False, c.SKY), ("Target down", True, c.RED)):
        shown = [n for n in damage if red.is_down(ram.target_hp - n) == down]
        chances = [damage[n] for n in shown]
        traces.append(c.chance_bars(name, shown, chances, color, textposition="none"))
    traces += c.rolled(sample, list(damage), list(damage), top)
    endings = _endings(odds)
    if ram.dodge_base is None:
        del endings["dodged"]
    places, colors = range(len(endings)), [ENDINGS[name][1] for name in endings]
    below: c.Spec = {"xaxis": "x2", "yaxis": "y2", "sideways": True}
    traces.append(c.chance_bars("", places, list(endings.values()), colors, **below))
    traces += c.rolled(sample, places, list(endings), showlegend=False, **below)
    most = most_ram_damage(ram, rules)
    edge = min(ram.target_hp, most + 1)
    label = f" {ram.target_hp:,} HP{' →' if ram.target_hp > edge else ''} "
    whose = "with Whiplash" if ram.target == "pedestrian" else f"to the {ram.target_name}"
    names = [f"{ENDINGS[name][0]} " for name in endings]
    return c.figure(
        traces,
        height=400,
        xaxis=c.count_axis(f"Damage {whose}", 0, most + 1),
        yaxis=c.chance_axis(top=top, domain=[0.42, 1]),
        xaxis2=c.chance_axis("Chance", 1.05, anchor="y2", dtick=0.25),
        yaxis2=c.row_axis("", names, domain=[0, 0.25], anchor="x2"),
        shapes=[c.vertical_line(edge - 0.5)],
        annotations=[
            c.note(f"<b>{label}</b>", edge - 0.5, 1, yref="y domain", yanchor="top")
            | {"xanchor": "right" if edge > most * 0.8 else "left"}
        ],
    )


class Ram(RammerQuestion):
    question = "ram"
    heading = "A ram"
    example: ClassVar = {"vehicle": "compact-groundcar", "target": "cover", "target_hp": 20}
    dials = ("metres", "target_hp", "dodge_base", "hp", "sp")

    target: Annotated[str, Choice("It hits", ramming.TARGETS)]
    target_hp: Annotated[
        int,
        Whole(
            "Target's HP",
            1,
            MOST_HP,
            slider=(1, 60),
            landmarks=lambda *_: [*(cover.hp for cover in COVERS.values()), *stock_hp()],
        ),
    ]
    target_max_hp: Annotated[int | None, figure("target_max_hp")] = None
    target_sp: Annotated[
        int,
        Whole(
            "Target's armor (SP)",
            0,
            MOST_SP,
            slider=(0, 20),
            landmarks=common_sp,
            when=lambda v: v["target"] != "cover",
        ),
    ] = 0
    dodge_base: Annotated[
        int | None,
        Whole(
            "Their DEX + Evasion",
            slider=(2, 20),
            switch="The pedestrian dodges",
            start=8,
            when=lambda v: v["target"] == "pedestrian",
        ),
    ] = None

    @model_validator(mode="after")
    def _only_pedestrians_dodge(self) -> Self:
        if self.dodge_base is not None:
            ramming.check_can_dodge(self.target)
        return self

    @property
    def ram(self) -> red.Ram:
        return red.Ram(
            self.target,
            self.target_hp,
            self.current_hp,
            self.target_sp,
            self.sp,
            self.plow_first,
            self.dodge_base,
            **self.figures,
        )

    def _damage(self, rules: red.Rules) -> str:
        ram = self.ram
        dealt = ramming.damage_dealt(ram, rules)
        if ram_sides_alike(rules):
            rolled = "one roll" if rules.ram_rolls == "shared" else "a roll each"
            return f"{dealt} to both sides" + (f", from {rolled}" if dealt.notation.terms else "")
        if ram.plow_first:
            return f"{dealt} to the {ram.target_name}"
        taken = ramming.damage_taken(ram, rules)
        return f"{dealt} to the {ram.target_name}, and separately {taken} to the rammer"

    def _steps(self, dodged: Fraction, rules: red.Rules) -> list[Step]:
        steps = self.rammer_steps()
        if self.dodge_base is not None:
            dodge = f"{number(self.dodge_base)} + d10 against DV {rules.dodge_dv}"
            text = f"The dodge is {dodge}: {percent(dodged)}. If it works, nobody is hurt."
            steps.append(step(text, written.DODGING, *CHECK_RULES))
        steps += formula_steps(self.ram, rules, taken=not self.plow_first)
        text = f"The damage is {self._damage(rules)}."
        steps.append(step(text, *damage_rules(rules), assumed.NO_CRITICAL_DAMAGE))
        if self.sp or self.target_sp:
            armor = "Each side takes off its own SP." if rules.ram_armor else "Armor is ignored."
            steps.append(step(armor, core.ARMOR, *RAM_ARMOR_RULES))
        goes_on = (
            "A pedestrian never stops it"
            if self.target == "pedestrian"
            else f"It drives on if the {self.ram.target_name} is destroyed"
        )
        wreck = "but it stops if it is wrecked" if rules.wreck_stops else "even as a wreck"
        going = step(f"{goes_on}, {wreck}.", *STOPPING_RULES)
        return [*steps, whiplash_step(self.ram), going]

    def left_out(self, rules: red.Rules) -> list[str]:
        if self.target != "pedestrian":
            return []
        return [left_out.DEATH_SAVES, *([] if self.dodge_base is None else [left_out.LUCK])]

    def work_out(self, rules: red.Rules) -> Working:
        ram = self.ram
        odds, whiplash = red.ram_odds(ram, rules), whiplash_step(ram)
        dodged, down, wrecked, going, damage = odds
        tails = [*accumulate(reversed(damage.values()))][::-1]
        fate = "drops to 0 HP" if self.target == "pedestrian" else "is destroyed"
        dodges = "" if self.dodge_base is None else f"dodges {percent(dodged)} of the time and "
        own = (
            f"is wrecked {percent(wrecked)} of the time" if wrecked else "can't be wrecked by this"
        )
        unless = "" if self.dodge_base is None else "A dodge spares everyone. If it fails: "
        regardless = f"{unless}{whiplash.text} The damage roll makes no difference to that."
        dice = f"The damage is {self._damage(rules)}. " if has_ram_formula(rules) else ""
        return Working(
            f"{dice}The {ram.target_name} {dodges}{fate} {percent(down)} of the time. Your "
            f"{self.vehicle.name} keeps going {percent(going)} of the time, and {own}.",
            {
                "p_target_down": ("The target drops to 0 HP", down),
                "p_wrecked": ("The rammer is wrecked", wrecked),
                "p_keeps_going": ("The rammer keeps going", going),
                "p_dodged": ("The pedestrian dodges", dodged),
            },
            self._steps(dodged, rules),
            DataTable(
                ["Damage to the target", ("Chance", percent), ("That or more", percent), "Down"],
                [
                    (n, p, or_more, red.is_down(ram.target_hp - n))
                    for (n, p), or_more in zip(damage.items(), tails, strict=True)
                ],
            ),
            partial(_chart, ram, odds, rules),
            caveats=[whiplash._replace(text=regardless)],
            odds=damage | _endings(odds),
            counted={ENDINGS[name][0]: [name] for name, p in _endings(odds).items() if p},
            came_up=as_marked,
            distribution=Distribution.of(
                "Damage to the target", damage | {0: damage.get(0, 0) + dodged}
            ),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        crash, steps = red.roll_ram(self.ram, dice=dice, rules=rules)
        return Play(steps, _marks(crash))
