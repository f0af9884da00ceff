"""One vehicle ranked against the stock ones."""

from typing import ClassVar, Self

from pydantic import model_validator

from rules_lib.basics.dice import totals
from rules_lib.basics.phrases import count, number, ordinal
from rules_lib.basics.rule import step
from rules_lib.red import assumed, core, written
from rules_lib.red.attrition import fates, likely_survived, median_attempt, wear
from rules_lib.red.checks import CHECK_RULES
from rules_lib.red.ramming import ram_throw, rammer_blow
from rules_lib.red.shooting import Attack
from rules_lib.red.under_fire import wrecked_by_turn
from rules_lib.red.vehicles import STOCK, Vehicle
from rules_lib.red.weapons import WEAPONS
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import RedVehicle
from rules_lib.workbook.topics.shooting.shooting import (
    ArmorPiercing,
    Autofire,
    Base,
    Range,
    WeaponName,
    burst_steps,
)

HORIZON = 100


def _capped(value: int) -> str:
    return f"{HORIZON}+" if value >= HORIZON else str(value)


class VehicleCard(Question):
    question = "vehicle-card"
    heading = "Vehicle card"
    game = "RED"
    example: ClassVar = {"vehicle": "speedboat", "range_m": 20}
    dials = ("vehicle", "weapon")
    result_labels: ClassVar = {
        "rams_survived": "Rams survived at least half the time",
        "turns_under_fire": "Turns to an even chance of a wreck",
        "speed_rank": "Rank on top speed",
        "ram_rank": "Rank on rams survived",
        "fire_rank": "Rank on turns under fire",
    }

    vehicle: RedVehicle
    weapon: WeaponName = "assault-rifle"
    base: Base = 13
    range_m: Range = 0
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None

    @model_validator(mode="after")
    def _is_legal(self) -> Self:
        self.attack.check_legal()
        return self

    @property
    def attack(self) -> Attack:
        return Attack(
            WEAPONS[self.weapon],
            self.base,
            self.range_m,
            autofire=self.autofire,
            armor_piercing=self.armor_piercing,
        )

    def _row(self, v: Vehicle, rules: Rules) -> tuple[str, float | None, int, int]:
        worn = wear(
            lambda n, sp: rammer_blow(n, sp, False, rules),
            totals(ram_throw(rules)),
            v.hp,
            v.sp,
            HORIZON,
        )
        rams = likely_survived(fates(worn, 1, HORIZON).running)
        turns = median_attempt(wrecked_by_turn(self.attack, v.hp, v.sp, HORIZON, rules))
        return v.name, v.mph, rams, turns or HORIZON

    def work_out(self, rules: Rules) -> Working:
        own = self._row(self.vehicle, rules)
        rows = [self._row(v, rules) for v in STOCK] + ([own] if not self.vehicle.is_stock else [])
        _, mph, rams, turns = own
        ram = 1 + sum(others > rams for _, _, others, _ in rows)
        fire = 1 + sum(others > turns for *_, others in rows)
        speed, on_speed = None, ""
        if mph is not None:
            speed = 1 + sum((others or 0) > mph for _, others, *_ in rows)
            on_speed = f"{ordinal(speed)} on speed ({number(mph)} mph), "
        return Working(
            f"Among {count(len(rows), 'vehicle')}, the {self.vehicle.name} is {on_speed}"
            f"{ordinal(ram)} on rams survived ({_capped(rams)}) and {ordinal(fire)} on turns under "
            f"fire ({_capped(turns)}). Ties share a rank.",
            {
                "rams_survived": rams,
                "turns_under_fire": turns,
                "speed_rank": speed,
                "ram_rank": ram,
                "fire_rank": fire,
            },
            [
                step(
                    "Each starts at full HP, with its own SP.",
                    written.VEHICLES,
                    written.WRECKS,
                    core.ARMOR,
                ),
                step(
                    "Rams are counted while it runs at least half the time.",
                    written.RAMMING,
                    assumed.RAM_ARMOR,
                    assumed.VEHICLE_ABLATION,
                ),
                step(
                    f"Turns are counted to an even chance of a wreck, up to {HORIZON}.",
                    self.attack.rule,
                    *self.attack.ammunition_rules,
                    assumed.NO_RELOADING,
                    *CHECK_RULES,
                ),
                *burst_steps(self.attack, rules),
            ],
            DataTable(
                ["Vehicle", "mph", ("Rams survived", _capped), ("Turns under fire", _capped)], rows
            ),
        )
