"""Attacking a vehicle, turn after turn."""

from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Flag, Number, Whole
from rules_lib.basics.phrases import as_typed, count, number, percent, signed
from rules_lib.basics.rule import Step, step
from rules_lib.red import assumed, core, written
from rules_lib.red.attrition import median_attempt
from rules_lib.red.checks import CHECK_RULES
from rules_lib.red.damage import is_down
from rules_lib.red.shooting import Attack, hit_chance, roll_attack
from rules_lib.red.under_fire import wrecked_by_turn
from rules_lib.red.weapons import RANGES_M, WEAPONS
from rules_lib.workbook.asking.distribution import Distribution
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import Turns, VehicleQuestion

WeaponName = Annotated[str, Choice("Weapon", {name: w.label for name, w in WEAPONS.items()})]
Base = Annotated[int, Whole("Attacker's stat + skill + modifiers", slider=(0, 25))]
Range = Annotated[
    float,
    Number(
        "Range (m)", 0, 1_000_000, slider=(0, 250), when=lambda v: not WEAPONS[v["weapon"]].melee
    ),
]
Moving = Annotated[bool, Flag("The vehicle is moving", when=lambda v: WEAPONS[v["weapon"]].melee)]


Autofire = Annotated[
    bool,
    # It stays in view while it is on, so that a pistol is refused and never passes for a burst.
    Flag(
        "Autofire (base uses that skill)",
        when=lambda v: bool(v["autofire"] or WEAPONS[v["weapon"]].burst),
    ),
]
ArmorPiercing = Annotated[
    bool | None,
    Flag(
        "Armor-piercing",
        unset="standard",
        when=lambda v: not WEAPONS[v["weapon"]].melee,
        usual=lambda v: WEAPONS[v["weapon"]].explosive,
    ),
]


def burst_steps(attack: Attack, rules: Rules) -> list[Step]:
    if not attack.autofire:
        return []
    text = (
        f"The {attack.fired.damage} is multiplied by the points that the DV is beaten by, up to "
        f"{attack.fired.most_multiplier}."
    )
    return [step(text, core.AUTOFIRE, *([assumed.TIED_BURST] if rules.ties == "meet" else []))]


def attack_steps(attack: Attack, sp: int, rules: Rules) -> list[Step]:
    """How the attack hits and what it then does, for an attack that is in range."""
    weapon = attack.fired
    each = f"{weapon.label}: {weapon.damage}, {count(attack.per_turn, 'attack')} a turn."
    steps = [
        step(
            each,
            core.WEAPONS,
            *([core.AIMED_ATTACK] if attack.weak_spot else []),
            assumed.NO_RELOADING,
        )
    ]
    if attack.automatic:
        steps.append(step("The vehicle is standing still, so every blow lands.", attack.rule))
    else:
        where = "in melee" if weapon.melee else f"at {as_typed(attack.range_m)} m"
        aimed = f", {signed(rules.weak_spot_penalty)} for aiming," if attack.weak_spot else ""
        text = (
            f"It is DV {attack.dv(rules)} {where}. {number(attack.base)} + d10{aimed} hits "
            f"{percent(hit_chance(attack, rules))} of the time."
        )
        in_gap = not weapon.melee and any(top < attack.range_m < top + 1 for top in RANGES_M)
        steps.append(
            step(text, attack.rule, *CHECK_RULES, *([assumed.BETWEEN_RANGES] if in_gap else []))
        )
    steps += burst_steps(attack, rules)
    if sp:
        faced = "Half the SP, rounded up, comes" if weapon.melee else "The SP comes"
        wears = f"drops by {attack.wear} each time that damage gets through"
        wears = wears if rules.vehicle_ablation else "never wears down"
        text = f"{faced} off each hit. The SP {wears}."
        steps.append(step(text, core.ARMOR, assumed.VEHICLE_ABLATION, *attack.ammunition_rules))
    if attack.weak_spot:
        text = f"Damage that gets through is multiplied by {rules.weak_spot_multiplier}."
        steps.append(step(text, written.WEAK_SPOTS))
    return steps


def standing(moving: bool) -> str:
    return "a moving vehicle" if moving else "a parked vehicle"


def opening(attack: Attack) -> str:
    if attack.weapon.melee:
        return f"Against {standing(attack.moving)}, each attack hits"
    return "Each burst hits" if attack.autofire else "Each attack hits"


class Shooting(VehicleQuestion):
    question = "shooting"
    heading = "Attacking a vehicle"
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "weapon": "assault-rifle",
        "base": 13,
        "range_m": 20,
        "turns": 10,
    }
    dials = ("base", "sp", "weak_spot")
    result_labels: ClassVar = {
        "p_hit": "One attack hits",
        "p_wrecked_by_turn": "Wrecked by each turn",
        "p_wrecked": "Wrecked by the last turn",
        "median_turns_to_wreck": "Turns for an even chance of a wreck",
    }

    weapon: WeaponName
    base: Base
    range_m: Range = 0
    weak_spot: Annotated[bool, Flag("Aim at a weak spot")] = False
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None
    moving: Moving = True
    turns: Turns

    @model_validator(mode="after")
    def _can_aim(self) -> Self:
        self.attack.check_legal()
        return self

    @property
    def attack(self) -> Attack:
        return Attack(
            WEAPONS[self.weapon],
            self.base,
            self.range_m,
            self.weak_spot,
            self.moving,
            self.autofire,
            self.armor_piercing,
        )

    def work_out(self, rules: Rules) -> Working:
        attack, name = self.attack, self.vehicle.name
        p_hit = hit_chance(attack, rules)
        wrecked = wrecked_by_turn(attack, self.current_hp, self.sp, self.turns, rules)
        median = median_attempt(wrecked)
        in_range = attack.dv(rules) is not None
        if in_range:
            steps = attack_steps(attack, self.sp, rules)
            sentence = (
                f"{opening(attack)} {percent(p_hit)} of the time. After "
                f"{count(self.turns, 'turn')}, the chance that the {name} is a wreck is "
                f"{percent(wrecked[-1])}."
            ) + (f" It takes {count(median, 'turn')} to reach an even chance." if median else "")
        else:
            sentence = (
                f"Out of range: this weapon reaches {attack.fired.reach_m} m, and the {name} is "
                f"{as_typed(self.range_m)} m away. Nothing hits."
            )
            steps = [step(sentence, written.SHOOTING, core.WEAPONS)]
        by_turn = dict(enumerate(wrecked, 1))
        return Working(
            sentence,
            {
                "p_hit": p_hit,
                "p_wrecked_by_turn": wrecked,
                "p_wrecked": wrecked[-1],
                "median_turns_to_wreck": median,
            },
            [self.vehicle_step(), *steps],
            DataTable(["Turn", ("Wrecked by then", percent)], by_turn.items()),
            also=[
                assumed.NO_CRITICAL_DAMAGE,
                *([written.SHOOTING] if not attack.weapon.melee else []),
            ],
            odds=by_turn if in_range else {},
            distribution=Distribution.of_first("Turn of the wreck", wrecked),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        attack, hp, sp, steps = self.attack, self.current_hp, self.sp, []
        for turn in range(1, self.turns + 1):
            for _ in range(attack.per_turn):
                hp, sp, more = roll_attack(attack, hp, sp, f"Turn {turn}", rules, dice)
                steps += more
                if is_down(hp):
                    return Play(steps, range(turn, self.turns + 1))
        return Play(steps, [])
