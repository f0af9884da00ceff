"""How long each weapon takes to wreck one vehicle."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.fields import Flag
from rules_lib._common.phrases import as_typed, count, listing, percent
from rules_lib._workbook.answers import Column, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.attacks import RANGE, Base
from rules_lib._workbook.inputs.red import Turns, VehicleQuestion
from rules_lib.dice.rule import step
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.shooting import burst_rules
from rules_lib.red.odds.wearing_down import turns_to_even_chance
from rules_lib.red.statements import assumed, core, written


class Row(NamedTuple):
    dv: int | None
    p_hit: Fraction
    turns: int | None
    """The turns to an even chance of a wreck, or None if that doesn't come in time."""
    p_wrecked: float


def _chart(rows: RowsByValue[red.Attack, Row], most: int) -> c.Spec:
    labels = [
        str(row.turns) if row.turns else f"more than {most}" if row.p_hit else "can't hit"
        for row in rows.values()
    ]
    turns = [row.turns or most for row in rows.values()]
    colors = [c.RED if row.turns else c.FAINT for row in rows.values()]
    sides = ["outside" if row.turns else "inside" for row in rows.values()]
    return c.figure(
        [c.bars("", range(len(rows)), turns, labels, colors, sideways=True, textposition=sides)],
        height=400,
        margin=c.NARROW_MARGINS,
        xaxis=c.axis("Turns to an even chance", 0, max(most, 5) * 1.08),
        yaxis=c.row_axis("", [f"{attack.fired.label} " for attack in rows]),
    )


class WeaponsCompared(VehicleQuestion):
    question = "weapons-compared"
    heading = "Turns to wreck, weapon by weapon"
    example: ClassVar = {"vehicle": "compact-groundcar", "base": 13, "range_m": 20}
    dials = ("range_m", "sp")

    base: Base
    range_m: Annotated[float, replace(RANGE, label="Range (m), for all but melee")] = 0
    moving: Annotated[bool, Flag("The vehicle is moving")] = True
    autofire: Annotated[bool, Flag("Add autofire, at the same base")] = False
    armor_piercing: Annotated[
        bool | None,
        Flag(
            "Armor-piercing", switch="Choose every gun's ammunition", unset="standard", start=True
        ),
    ] = None
    turns: Turns = 30

    @property
    def attacks(self) -> list[red.Attack]:
        attack = partial(red.Attack, base=self.base, range_m=self.range_m, moving=self.moving)
        shots = [
            attack(name, armor_piercing=None if weapon.melee else self.armor_piercing)
            for name, weapon in red.WEAPONS.items()
        ]
        bursts = [replace(shot, autofire=True) for shot in shots if shot.fired.burst]
        return shots + bursts if self.autofire else shots

    def _row(self, attack: red.Attack, rules: red.Rules) -> Row:
        wrecked = red.wrecked_by_turn(attack, self.current_hp, self.sp, self.turns, rules)
        dv = None if attack.automatic else attack.dv(rules)
        return Row(dv, red.hit_chance(attack, rules), turns_to_even_chance(wrecked), wrecked[-1])

    def left_out(self, rules: red.Rules) -> list[str]:
        return left_out.of_attacks(self.attacks, self.turns, rules)

    def work_out(self, rules: red.Rules) -> Working:
        rows = RowsByValue(self.attacks, lambda attack: self._row(attack, rules))
        able = {attack.fired.label: row.turns for attack, row in rows.items() if row.turns}
        fewest = min(able.values(), default=None)
        within = f"within {count(self.turns, 'turn')}"
        if fewest:
            best = listing(label for label, median in able.items() if median == fewest)
            sentence = (
                f"Quickest to an even chance of a wreck, in {count(fewest, 'turn')}: {best}. "
                f"{len(able)} of the {len(rows)} weapons get there {within}."
            )
        else:
            sentence = f"No weapon has an even chance of wrecking it {within}."
        also = [assumed.NO_CRITICAL_DAMAGE]
        if self.sp:
            also += [assumed.VEHICLE_ABLATION, *(r for a in rows for r in a.ammunition_rules)]
        if self.autofire:
            also += burst_rules(rules)
        columns: list[Column] = ["Weapon", "DV", ("Hits", percent), "Turns to an even chance"]
        return Working(
            sentence,
            {
                "weapons_that_can": ("Weapons that reach an even chance in time", len(able)),
                "fewest_turns": ("Turns that the quickest needs", fewest),
            },
            [
                self.vehicle_step(),
                step(
                    f"Each gun takes its DV for {as_typed(self.range_m)} m.",
                    written.SHOOTING,
                    core.WEAPONS,
                    assumed.BETWEEN_RANGES,
                    *CHECK_RULES,
                ),
                step(
                    "Melee weapons are in reach, and nobody aims or reloads.",
                    assumed.UNAIMED_MELEE,
                    assumed.NO_RELOADING,
                ),
            ],
            rows.table([*columns, (f"Wrecked {within}", percent)], lambda a: a.fired.label),
            lambda _: _chart(rows, self.turns),
            also=also,
        )
