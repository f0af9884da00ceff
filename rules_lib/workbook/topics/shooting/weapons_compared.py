"""How long each weapon takes to wreck one vehicle."""

from typing import Annotated, ClassVar

from rules_lib.basics.fields import Flag, Number
from rules_lib.basics.phrases import as_typed, count, listing, percent
from rules_lib.basics.rule import step
from rules_lib.red import assumed, core, written
from rules_lib.red.attrition import median_attempt
from rules_lib.red.checks import CHECK_RULES
from rules_lib.red.shooting import Attack, hit_chance
from rules_lib.red.under_fire import wrecked_by_turn
from rules_lib.red.weapons import WEAPONS
from rules_lib.workbook.asking.question import Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import Turns, VehicleQuestion
from rules_lib.workbook.topics.shooting.shooting import Base


class WeaponsCompared(VehicleQuestion):
    question = "weapons-compared"
    heading = "Turns to wreck, weapon by weapon"
    example: ClassVar = {"vehicle": "compact-groundcar", "base": 13, "range_m": 20}
    dials = ("range_m", "sp")
    result_labels: ClassVar = {
        "weapons_that_can": "Weapons that reach an even chance in time",
        "fewest_turns": "Turns that the quickest needs",
    }

    base: Base
    range_m: Annotated[
        float, Number("Range (m), for all but melee", 0, 1_000_000, slider=(0, 250))
    ] = 0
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
    def attacks(self) -> list[Attack]:
        shots = [
            Attack(weapon, self.base, self.range_m, moving=self.moving)._replace(
                armor_piercing=None if weapon.melee else self.armor_piercing
            )
            for weapon in WEAPONS.values()
        ]
        bursts = [shot._replace(autofire=True) for shot in shots if shot.weapon.burst]
        return shots + bursts if self.autofire else shots

    def work_out(self, rules: Rules) -> Working:
        rows = []
        for attack in self.attacks:
            wrecked = wrecked_by_turn(attack, self.current_hp, self.sp, self.turns, rules)
            dv = None if attack.automatic else attack.dv(rules)
            rows.append(
                (
                    attack.fired.label,
                    dv,
                    hit_chance(attack, rules),
                    median_attempt(wrecked),
                    wrecked[-1],
                )
            )
        able = {label: median for label, _, _, median, _ in rows if median}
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
            also += [
                assumed.VEHICLE_ABLATION,
                *(r for a in self.attacks for r in a.ammunition_rules),
            ]
        if self.autofire:
            also += [core.AUTOFIRE, *([assumed.TIED_BURST] if rules.ties == "meet" else [])]
        return Working(
            sentence,
            {"weapons_that_can": len(able), "fewest_turns": fewest},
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
            DataTable(
                [
                    "Weapon",
                    "DV",
                    ("Hits", percent),
                    "Turns to an even chance",
                    (f"Wrecked {within}", percent),
                ],
                rows,
            ),
            also=also,
        )
