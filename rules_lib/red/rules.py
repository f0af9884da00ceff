"""The values that the RED rules run on: the table's rulings and the written numbers."""

from collections.abc import Mapping
from typing import Annotated, Any

from rules_lib._common.fields import Choice, Flag, Whole
from rules_lib._common.record import Record
from rules_lib.red.formulas import RamFormula


class Rulings(Record):
    """The core rules that a table can change, and what the summary leaves open (assumed)."""

    ties: Annotated[
        str, Choice("A check must", {"beat": "beat the DV", "meet": "meet or beat the DV"})
    ] = "beat"
    criticals: Annotated[bool, Flag("A 10 or a 1 rolls again")] = True
    initiative_ties: Annotated[
        str,
        Choice(
            "Tied Initiative", {"reroll": "roll again", "listed": "the first listed goes first"}
        ),
    ] = "reroll"
    blast: Annotated[
        str,
        Choice(
            "A blast through cover deals", {"full": "its whole roll", "rest": "only what is left"}
        ),
    ] = "full"
    critical_damage: Annotated[bool, Flag("Two sixes add 5 against a person")] = True
    two_hands: Annotated[bool, Flag("A two-handed weapon means letting go")] = True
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


def _dv(label: str) -> Whole:
    return Whole(label, slider=(5, 25))


def _thresholds_for_driver(inputs: Mapping[str, Any], _: object) -> list[int]:
    """The lowest threshold at which this driver must check, and the highest at which not."""
    if not {"ref", "skill"} <= inputs.keys():
        return []
    rating = inputs["ref"] + inputs["skill"]
    return [rating, rating - 1]


class Numbers(Record):
    """The figures that the summary gives (written). Changing one makes a house rule."""

    driving_threshold: Annotated[
        int,
        Whole(
            "Highest REF + skill that must check", slider=(0, 20), landmarks=_thresholds_for_driver
        ),
    ] = 9
    driving_dv: Annotated[int, _dv("DV of ordinary driving")] = 10
    swerve_dv: Annotated[int, _dv("DV of a swerve")] = 13
    sharp_turn_dv: Annotated[int, _dv("DV of a sharp turn")] = 13
    emergency_stop_dv: Annotated[int, _dv("DV of an emergency stop")] = 13
    landing_dv: Annotated[int, _dv("DV of a landing")] = 13
    drift_dv: Annotated[int, _dv("DV of a drift")] = 17
    jump_dv: Annotated[int, _dv("DV of a jump")] = 17
    aerobatics_dv: Annotated[int, _dv("DV of aerobatics")] = 17
    ram_dice: Annotated[int, Whole("d6 in a ram", 1, 20, slider=(1, 12))] = 6
    dodge_dv: Annotated[int, _dv("DV to dodge a vehicle")] = 13
    weak_spot_penalty: Annotated[int, Whole("Weak-spot modifier", slider=(-12, 0))] = -8
    weak_spot_multiplier: Annotated[int, Whole("Weak-spot multiplier", 1, 10, slider=(1, 5))] = 2
    melee_dv: Annotated[int, _dv("DV to strike a moving vehicle")] = 13
    ram_dealt: Annotated[str, RamFormula("Formula for damage to what is hit")] = ""
    ram_taken: Annotated[str, RamFormula("Formula for damage to the rammer")] = ""


class Rules(Numbers, Rulings):
    """Every value that a RED rule reads. A `Table` has one as its `rules`."""


DEFAULT = Rules.model_construct()
"""The rules as written, under the workbook's default rulings."""


# These are functions and not properties of Rules, because the engine finds the settings that a rule
# uses by looking for their names in its code.
def ram_formulas(rules: Rules) -> tuple[str, str]:
    """The formulas for the damage to what is hit, and for the damage to the rammer."""
    dealt = rules.ram_dealt or f"{rules.ram_dice}d6"
    return dealt, rules.ram_taken or dealt


def has_ram_formula(rules: Rules) -> bool:
    return bool(rules.ram_dealt or rules.ram_taken)


def ram_sides_alike(rules: Rules) -> bool:
    dealt, taken = ram_formulas(rules)
    return dealt == taken
