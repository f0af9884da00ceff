"""Attacking a vehicle, turn after turn."""

from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Flag
from rules_lib._common.phrases import as_typed, count, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Working
from rules_lib._workbook.answers.roll_counts import turn_it_happened
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.attacks import (
    ArmorPiercing,
    AttackQuestion,
    Autofire,
    Base,
    Moving,
    Range,
    WeaponName,
    attack_steps,
    standing,
)
from rules_lib._workbook.inputs.red import Turns, VehicleQuestion
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.odds.wearing_down import turns_to_even_chance
from rules_lib.red.statements import assumed, written


def opening(attack: red.Attack) -> str:
    if attack.fired.melee:
        return f"Against {standing(attack.moving)}, each attack hits"
    return "Each burst hits" if attack.autofire else "Each attack hits"


class Shooting(VehicleQuestion, AttackQuestion):
    question = "shooting"
    heading = "Attacking a vehicle"
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "weapon": "assault-rifle",
        "base": 13,
        "range_m": 20,
        "turns": 10,
    }
    dials = ("base", "sp", "weak_spot", "autofire")

    weapon: WeaponName
    base: Base
    range_m: Range = 0
    weak_spot: Annotated[bool, Flag("Aim at a weak spot")] = False
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None
    moving: Moving = True
    turns: Turns

    def left_out(self, rules: red.Rules) -> list[str]:
        return left_out.of_attacks([self.attack], self.turns, rules)

    def work_out(self, rules: red.Rules) -> Working:
        attack, name = self.attack, self.vehicle.name
        p_hit = red.hit_chance(attack, rules)
        wrecked = red.wrecked_by_turn(attack, self.current_hp, self.sp, self.turns, rules)
        median = turns_to_even_chance(wrecked)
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
            steps = [step(sentence, written.SHOOTING, attack.source)]
        by_turn = dict(enumerate(wrecked, 1))
        return Working(
            sentence,
            {
                "p_hit": ("One attack hits", p_hit),
                "p_wrecked_by_turn": ("Wrecked by each turn", wrecked),
                "p_wrecked": ("Wrecked by the last turn", wrecked[-1]),
                "median_turns_to_wreck": ("Turns for an even chance of a wreck", median),
            },
            [self.vehicle_step(), *steps],
            DataTable(["Turn", ("Wrecked by then", percent)], by_turn.items()),
            lambda sample: c.by_turn(sample, by_turn, "Wrecked by then", "Turn", c.RED),
            also=[assumed.NO_CRITICAL_DAMAGE, *([] if attack.fired.melee else [written.SHOOTING])],
            odds=by_turn if in_range else {},
            counted={"Wrecked by the last turn": [self.turns]},
            came_up=turn_it_happened,
            distribution=Distribution.of_first("Turn of the wreck", wrecked),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        attack, hp, sp, steps = self.attack, self.current_hp, self.sp, []
        for turn in range(1, self.turns + 1):
            for _ in range(attack.per_turn):
                hp, sp, more = red.roll_attack(
                    attack, hp, sp, dice=dice, what=f"Turn {turn}", rules=rules
                )
                steps += more
                if red.is_down(hp):
                    return Play(steps, range(turn, self.turns + 1))
        return Play(steps, [])
