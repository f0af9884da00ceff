"""The values that the RED rules run on: the table's rulings and the written numbers."""

from typing import Annotated

from rules_lib.fields import Choice, Flag, Whole
from rules_lib.record import Record


class Rulings(Record):
    ties: Annotated[
        str, Choice("A check must", {"beat": "beat the DV", "meet": "meet or beat the DV"})
    ] = "beat"
    criticals: Annotated[bool, Flag("A 10 or a 1 rolls again")] = True
    ram_rolls: Annotated[
        str,
        Choice(
            "Ram damage is",
            {"shared": "one roll for both sides", "separate": "a roll for each side"},
        ),
    ] = "shared"
    ram_armor: Annotated[bool, Flag("Armor counts in a ram")] = True
    wreck_stops: Annotated[bool, Flag("A wrecked rammer stops")] = True
    vehicle_ablation: Annotated[bool, Flag("Vehicle armor wears down")] = True
    drive_on_start: Annotated[bool, Flag("Start and drive in one turn")] = True


class Numbers(Record):
    driving_threshold: Annotated[int, Whole("Highest REF + skill that must check")] = 9
    driving_dv: Annotated[int, Whole("DV of ordinary driving")] = 10
    maneuver_dv: Annotated[int, Whole("DV of a swerve, sharp turn, stop or landing")] = 13
    stunt_dv: Annotated[int, Whole("DV of a drift, jump or aerobatics")] = 17
    ram_dice: Annotated[int, Whole("d6 in a ram", 1, 20)] = 6
    dodge_dv: Annotated[int, Whole("DV to dodge a vehicle")] = 13
    weak_spot_penalty: Annotated[int, Whole("Weak-spot modifier")] = -8
    weak_spot_multiplier: Annotated[int, Whole("Weak-spot multiplier", 1, 10)] = 2
    melee_dv: Annotated[int, Whole("DV to strike a moving vehicle")] = 13


class Rules(Numbers, Rulings):
    pass
