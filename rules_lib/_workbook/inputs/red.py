"""Inputs that several RED questions share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import MOST_STAT, Flag, Whole
from rules_lib._workbook.answers import Question, VehicleInput
from rules_lib.dice.rule import Step, step
from rules_lib.red.formulas import NAMES, names_in
from rules_lib.red.occupants import DODGING_REF
from rules_lib.red.ramming import hits_plow_first
from rules_lib.red.rules import ram_formulas
from rules_lib.red.statements import core, written
from rules_lib.red.tables.vehicles import (
    HEAVY_CHASSIS_HP,
    METRES_PER_MOVE,
    MOST_HP,
    MOST_SP,
    common_sp,
    stock_hp,
)

MOST_TURNS = 1_000


def cliff(rules: red.Rules, besides: int = 0) -> list[int]:
    """Return the values on either side of the driving threshold, less the other stat, `besides`."""
    last = rules.driving_threshold - besides
    return [last, last + 1]


def ref_landmarks(beside: Mapping[str, Any], rules: red.Rules) -> list[int]:
    driving = cliff(rules, beside["skill"]) if "skill" in beside else []
    return driving + ([DODGING_REF - 1, DODGING_REF] if "dodge_base" in beside else [])


def _skill_landmarks(beside: Mapping[str, Any], rules: red.Rules) -> list[int]:
    return cliff(rules, beside["ref"])


RedVehicle = Annotated[red.Vehicle, VehicleInput("Vehicle", red.Vehicle)]
Ref = Annotated[int, Whole("REF", slider=(1, 10), landmarks=ref_landmarks)]
Skill = Annotated[
    int, Whole("Driving or piloting skill", slider=(0, 10), landmarks=_skill_landmarks)
]
Modifier = Annotated[int, Whole("Modifiers, such as wounds or Moto", slider=(-8, 8))]
Turns = Annotated[int, Whole("Turns", 1, MOST_TURNS, slider=(1, 30))]
CurrentHp = Annotated[
    int | None,
    Whole(
        "Its current HP",
        1,
        MOST_HP,
        slider=(1, 120),
        switch="Not at full HP",
        unset="full",
        start=25,
        landmarks=stock_hp,
        ceiling=lambda v: v["vehicle"].full_hp(
            v["heavy_chassis"] and v["vehicle"].takes_heavy_chassis
        ),
    ),
]
VehicleSp = Annotated[
    int,
    Whole(
        "Its SP (13 if armored)",
        0,
        MOST_SP,
        slider=(0, 20),
        unset="own",
        landmarks=common_sp,
        usual=lambda v: v["vehicle"].sp,
    ),
]
HeavyChassis = Annotated[
    bool, Flag("Heavy chassis", when=lambda v: v["vehicle"].takes_heavy_chassis)
]
CombatPlow = Annotated[bool, Flag("Combat plow", when=lambda v: v["vehicle"].takes_plow)]


def _full_move(v: Mapping[str, Any]) -> int:
    move: int = v["vehicle"].move if v["move"] is None else v["move"]
    return move * METRES_PER_MOVE


def _full_hp(v: Mapping[str, Any]) -> int:
    hp: int = v["vehicle"].full_hp(v["heavy_chassis"])
    return hp


def _undamaged(label: str, usual: Callable[[Mapping[str, Any]], int]) -> Whole:
    most = MOST_HP + HEAVY_CHASSIS_HP
    return Whole(label, 1, most, slider=(1, 120), landmarks=stock_hp, usual=usual)


FIGURES = {
    "move": Whole("Its MOVE", 0, slider=(0, 80), step=5, usual=lambda v: v["vehicle"].move),
    "metres": Whole(
        "Metres driven this turn",
        0,
        MOST_STAT * METRES_PER_MOVE,
        slider=(0, 120),
        step=2,
        usual=_full_move,
    ),
    "max_hp": _undamaged("Its full HP, in the formula", _full_hp),
    "target_max_hp": _undamaged(
        "Target's HP when undamaged", lambda v: v.get("target_hp") or v["max_hp"] or _full_hp(v)
    ),
}


def figure(name: str, only_taken: bool = False) -> Whole:
    """Return the input for a name in a ram's formulas, which applies only while one uses it."""

    def is_used(rules: red.Rules) -> bool:
        dealt, taken = ram_formulas(rules)
        return name in (names_in(taken) if only_taken else names_in(dealt, taken))

    return replace(FIGURES[name], under=is_used)


class VehicleQuestion(Question):
    """A question about one vehicle, with its upgrades, its current HP and its armor."""

    game = "RED"

    vehicle: RedVehicle
    heavy_chassis: HeavyChassis = False
    hp: CurrentHp = None
    sp: VehicleSp = 0

    @model_validator(mode="after")
    def _chassis_fits(self) -> Self:
        self.vehicle.check_upgrades(self.heavy_chassis)
        return self

    @property
    def current_hp(self) -> int:
        return self.hp or self.vehicle.full_hp(self.heavy_chassis)

    def completed(self, rules: red.Rules, seed: int | None) -> Self:
        return self.model_copy(update={"hp": self.current_hp})

    def vehicle_step(self) -> Step:
        full = self.vehicle.full_hp(self.heavy_chassis)
        hp = f"{self.current_hp:,} HP"
        if self.current_hp != full:
            hp += f" (full is {full:,})"
        elif self.heavy_chassis:
            hp += f", counting {HEAVY_CHASSIS_HP} for its heavy chassis"
        cited = [written.VEHICLES] if self.vehicle.is_stock else []
        cited += [core.UPGRADES] if self.heavy_chassis else []
        cited += [core.ARMOR] if self.sp else []
        text = f"The {self.vehicle.name} has {hp}, and SP {self.sp}. At 0 HP it is a wreck."
        return step(text, written.WRECKS, *cited)


class RammerQuestion(VehicleQuestion):
    combat_plow: CombatPlow = False
    frontal: Annotated[
        bool, Flag("It hits plow first", when=lambda v: bool(v.get("combat_plow")))
    ] = True
    move: Annotated[int | None, figure("move")] = None
    metres: Annotated[int | None, figure("metres")] = None
    max_hp: Annotated[int | None, figure("max_hp")] = None

    @model_validator(mode="after")
    def _plow_fits(self) -> Self:
        self.vehicle.check_upgrades(self.heavy_chassis, self.combat_plow)
        return self

    @property
    def plow_first(self) -> bool:
        return hits_plow_first(self.combat_plow, self.frontal)

    @property
    def figures(self) -> dict[str, Any]:
        """The values of the names in a table's own ram formula, as arguments for `red.Ram`."""
        usual = {"move": self.vehicle.move, "max_hp": self.vehicle.full_hp(self.heavy_chassis)}
        return usual | {name: v for name, v in self if name in NAMES and v is not None}

    def rammer_steps(self) -> list[Step]:
        steps = [self.vehicle_step()]
        if self.plow_first:
            steps.append(step("It hits plow first, so it takes no damage.", core.UPGRADES))
        elif self.combat_plow:
            steps.append(step("The plow only helps in a frontal ram.", core.UPGRADES))
        return steps
