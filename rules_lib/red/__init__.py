"""The vehicle rules of RED, as pure functions.

    checks          a base + d10 against a DV
    initiative      the Initiative Queue
    turn            one Action and one Move Action
    boarding        getting in, starting, and hands on the wheel
    driving         ordinary driving and maneuvers
    ramming         the dodge, the damage, Whiplash, and driving on
    formulas        a ram's damage as a table's own formula
    attacks         a weapon, and how it is used
    shooting        whether an attack hits, and what it does to a vehicle
    occupants       a shot at someone inside
    two_sixes       the extra damage of a Critical Injury
    damage          armor, wrecks and wounds
    rules           the values that a table can change

Those files hold only the rules. `tables` has the game's figures, `statements` each rule in words,
`narration` tells what a roll did, and `odds` works out how likely it was.
"""

from rules_lib.red.attacks import Attack
from rules_lib.red.boarding import drives_as_it_starts, free_hands, lets_go, plan_getaway
from rules_lib.red.checks import Check, roll_check
from rules_lib.red.damage import WOUNDS, Blow, is_down, wound_modifier, wounded_dodge
from rules_lib.red.driving import (
    MANEUVERS,
    Driver,
    driving_dv,
    maneuver_dv,
    needs_check,
    roll_driving,
)
from rules_lib.red.initiative import Entrant
from rules_lib.red.narration.initiative import roll_queue
from rules_lib.red.narration.occupants import roll_shot
from rules_lib.red.narration.ramming import roll_ram
from rules_lib.red.narration.shooting import roll_attack
from rules_lib.red.occupants import Exposure, can_dodge_shots, window_cover
from rules_lib.red.odds.checks import check_chance
from rules_lib.red.odds.driving import control_chance
from rules_lib.red.odds.initiative import place_odds
from rules_lib.red.odds.occupants import down_by_turn, person_hit_chance, struck_by_turn
from rules_lib.red.odds.ramming import ram_odds
from rules_lib.red.odds.shooting import hit_chance, mean_damage
from rules_lib.red.odds.wearing_down import running_after_each, running_by_ram, wrecked_by_turn
from rules_lib.red.ramming import (
    Crash,
    Ram,
    can_be_rammed,
    resolve_crash,
    roll_dodge,
    whiplash_damage,
    who_gets_whiplash,
)
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import attack_blow
from rules_lib.red.tables.cover import COVERS, Cover
from rules_lib.red.tables.glass import GLASS_HP
from rules_lib.red.tables.vehicles import STOCK, Vehicle, metres_a_turn
from rules_lib.red.tables.weapons import RANGES_M, WEAPONS, OwnWeapon, Weapon
from rules_lib.red.turn import Turn
from rules_lib.red.two_sixes import critical_damage

__all__ = [
    "COVERS", "DEFAULT", "GLASS_HP", "MANEUVERS", "RANGES_M", "STOCK", "WEAPONS", "WOUNDS",
    "Attack", "Blow", "Check", "Cover", "Crash", "Driver", "Entrant", "Exposure", "OwnWeapon",
    "Ram", "Rules", "Turn", "Vehicle", "Weapon", "attack_blow", "can_be_rammed", "can_dodge_shots",
    "check_chance", "control_chance", "critical_damage", "down_by_turn", "drives_as_it_starts",
    "driving_dv", "free_hands", "hit_chance", "is_down", "lets_go", "maneuver_dv", "mean_damage",
    "metres_a_turn", "needs_check", "person_hit_chance", "place_odds", "plan_getaway", "ram_odds",
    "resolve_crash", "roll_attack", "roll_check", "roll_dodge", "roll_driving", "roll_queue",
    "roll_ram", "roll_shot", "running_after_each", "running_by_ram", "struck_by_turn",
    "whiplash_damage", "who_gets_whiplash", "window_cover", "wound_modifier", "wounded_dodge",
    "wrecked_by_turn",
]  # fmt: skip
