"""One vehicle ranked against the stock ones."""

from typing import ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import count, number, ordinal
from rules_lib._workbook.answers import RowsByValue, Working
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.attacks import (
    ArmorPiercing,
    AttackQuestion,
    Autofire,
    Base,
    Range,
    WeaponName,
    burst_steps,
)
from rules_lib._workbook.inputs.red import RedVehicle
from rules_lib._workbook.topics.red_line_up import Panel, among_the_stock, line_up
from rules_lib.dice.rule import step
from rules_lib.red.formulas import names_in
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.ramming import RAM_ARMOR_RULES
from rules_lib.red.odds.wearing_down import likely_survived, turns_to_even_chance
from rules_lib.red.rules import ram_formulas
from rules_lib.red.statements import assumed, core, written

HORIZON = 100


class Row(NamedTuple):
    mph: float | None
    rams: int
    turns: int


def _capped(value: float) -> str:
    return f"{HORIZON}+" if value >= HORIZON else str(value)


def _each_ram(rules: red.Rules) -> str:
    """Say what is assumed for the names in a table's ram formula that the vehicle doesn't give."""
    _, taken = ram_formulas(rules)
    words = {"metres": "after a full Move Action", "target_max_hp": "into something of its own HP"}
    said = ", ".join(words[name] for name in names_in(taken) if name in words)
    return said and f" Each is {said}."


class VehicleCard(AttackQuestion):
    question = "vehicle-card"
    heading = "Vehicle card"
    game = "RED"
    example: ClassVar = {"vehicle": "speedboat", "range_m": 20}
    dials = ("vehicle", "weapon")

    vehicle: RedVehicle
    weapon: WeaponName = "assault-rifle"
    base: Base = 13
    range_m: Range = 0
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None

    def _row(self, v: red.Vehicle, rules: red.Rules) -> Row:
        ram = red.Ram("vehicle", v.hp, v.hp, sp=v.sp, move=v.move)
        rams = likely_survived(red.running_after_each(ram, HORIZON, rules))
        turns = turns_to_even_chance(red.wrecked_by_turn(self.attack, v.hp, v.sp, HORIZON, rules))
        return Row(v.mph, rams, turns or HORIZON)

    def left_out(self, rules: red.Rules) -> list[str]:
        return [left_out.REPAIRS, *left_out.of_attacks([self.attack], HORIZON, rules)]

    def work_out(self, rules: red.Rules) -> Working:
        rows = RowsByValue(among_the_stock(self.vehicle), lambda v: self._row(v, rules))
        mph, rams, turns = rows[self.vehicle]
        ram = 1 + sum(row.rams > rams for row in rows.values())
        fire = 1 + sum(row.turns > turns for row in rows.values())
        speed, on_speed = None, ""
        if mph is not None:
            speed = 1 + sum((row.mph or 0) > mph for row in rows.values())
            on_speed = f"{ordinal(speed)} on speed ({number(mph)} mph), "
        return Working(
            f"Among {count(len(rows), 'vehicle')}, the {self.vehicle.name} is {on_speed}"
            f"{ordinal(ram)} on rams survived ({_capped(rams)}) and {ordinal(fire)} on turns under "
            f"fire ({_capped(turns)}). Ties share a rank.",
            {
                "rams_survived": ("Rams survived at least half the time", rams),
                "turns_under_fire": ("Turns to an even chance of a wreck", turns),
                "speed_rank": ("Rank on top speed", speed),
                "ram_rank": ("Rank on rams survived", ram),
                "fire_rank": ("Rank on turns under fire", fire),
            },
            [
                step(
                    "Each starts at full HP, with its own SP.",
                    written.VEHICLES,
                    written.WRECKS,
                    core.ARMOR,
                ),
                step(
                    f"Rams are counted while it runs at least half the time.{_each_ram(rules)}",
                    written.RAMMING,
                    *RAM_ARMOR_RULES,
                ),
                step(
                    f"Turns are counted to an even chance of a wreck, up to {HORIZON}.",
                    self.attack.rule,
                    self.attack.source,
                    *self.attack.ammunition_rules,
                    assumed.NO_RELOADING,
                    *CHECK_RULES,
                ),
                *burst_steps(self.attack, rules),
            ],
            rows.table(
                ["Vehicle", "mph", ("Rams survived", _capped), ("Turns under fire", _capped)],
                lambda v: v.name,
            ),
            lambda _: line_up(
                self.vehicle,
                Panel("mph", [row.mph for row in rows.values()]),
                Panel("Rams survived", [row.rams for row in rows.values()], _capped),
                Panel("Turns under fire", [row.turns for row in rows.values()], _capped),
            ),
        )
