"""The figures of a RED scene's people and vehicles."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import Choice, Flag, Mention, Whole
from rules_lib._common.record import Record
from rules_lib._workbook.inputs.attacks import Base, WeaponName
from rules_lib._workbook.inputs.red import (
    CombatPlow,
    CurrentHp,
    HeavyChassis,
    RedVehicle,
    Skill,
    VehicleSp,
    ref_landmarks,
)
from rules_lib._workbook.scenes.cast import POSITION, Name, Position
from rules_lib.errors import InputError
from rules_lib.red.tables.glass import GLASS
from rules_lib.red.tables.vehicles import MOST_HP, MOST_SP, common_sp
from rules_lib.red.tables.weapons import weapon_named

SIDES = {"by-place": "Quarry, if it starts in front", "quarry": "Quarry", "pursuers": "Pursuers"}
SIDES_ON_FOOT = {"none": "None", "quarry": "Quarry", "pursuers": "Pursuers"}
PLANS = {
    "by-side": "Flee or chase, by its side",
    "flee": "Flee",
    "chase": "Chase",
    "ram": "Chase and ram",
    "hold": "Hold still",
}
AIMS = {
    "nothing": "Nothing",
    "vehicle": "The vehicle",
    "weak-spot": "A weak spot",
    "driver": "The driver",
}
NEW_VEHICLE = {"name": "Bike", "vehicle": "roadbike"}
NEW_PERSON = {"name": "Ganger", "ref": 6}


class Character(Record):
    name: Name
    aboard: Annotated[str, Mention("Aboard", 80, True, "On foot")] = ""
    position_m: Annotated[int, replace(POSITION, when=lambda v: not v["aboard"].strip())] = 0
    side: Annotated[
        str, Choice("Side, on foot", SIDES_ON_FOOT, when=lambda v: not v["aboard"].strip())
    ] = "none"
    ref: Annotated[
        int, Whole("REF, after armor penalties", slider=(1, 10), landmarks=ref_landmarks)
    ]
    skill: Skill = 0
    modifier: Annotated[int, Whole("Driving modifier, such as Moto", slider=(-4, 10))] = 0
    weapon: WeaponName = "heavy-pistol"
    base: Base = 10
    autofire_base: Annotated[
        int | None,
        Whole(
            "Their base for autofire",
            slider=(0, 25),
            when=lambda v: weapon_named(v["weapon"]).burst is not None,
            usual=lambda v: v["base"],
        ),
    ] = None
    dodge_base: Annotated[int, Whole("DEX + Evasion", slider=(2, 20))] = 8
    move: Annotated[int, Whole("MOVE", 0, slider=(1, 10))] = 6
    hp: Annotated[int, Whole("Full HP", 1, MOST_HP, slider=(10, 60), step=5)] = 35
    sp: Annotated[int, Whole("Armor (SP)", 0, MOST_SP, slider=(0, 20), landmarks=common_sp)] = 0
    plugs: Annotated[bool, Flag("Interface Plugs")] = False
    aims_at: Annotated[str, Choice("In a simulation, aims at", AIMS)] = "vehicle"
    target: Annotated[
        str,
        Mention(
            "In a simulation, fires first at",
            80,
            True,
            "The nearest enemy",
            when=lambda v: v["aims_at"] != "nothing",
        ),
    ] = ""
    autofire: Annotated[
        bool,
        Flag(
            "In a simulation, fires bursts",
            when=lambda v: (
                bool(weapon_named(v["weapon"]).burst) and v["aims_at"] in ("vehicle", "driver")
            ),
        ),
    ] = False

    @model_validator(mode="after")
    def _can_aim(self) -> Self:
        weapon = weapon_named(self.weapon)
        if self.aims_at == "weak-spot" and weapon.explosive:
            raise InputError("aims_at", "an explosive can't be aimed at a weak spot.")
        if self.aims_at == "driver" and weapon.melee:
            raise InputError("aims_at", "melee between people isn't a vehicle rule.")
        red.Attack(self.weapon, 0, weak_spot=self.aims_at == "weak-spot", autofire=self.autofire)
        return self


class SceneVehicle(Record):
    name: Name
    driver: Annotated[str, Mention("Driver", 80, True, "Nobody: the engine is off")] = ""
    vehicle: RedVehicle
    glass: Annotated[str, GLASS] = "ordinary"
    position_m: Position = 0
    heavy_chassis: HeavyChassis = False
    combat_plow: CombatPlow = False
    hp: CurrentHp = None
    sp: VehicleSp = 0
    side: Annotated[str, Choice("Side", SIDES)] = "by-place"
    plan: Annotated[str, Choice("In a simulation, its plan", PLANS)] = "by-side"

    @model_validator(mode="after")
    def _upgrades_fit(self) -> Self:
        self.vehicle.check_upgrades(self.heavy_chassis, self.combat_plow)
        return self
