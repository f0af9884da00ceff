"""Shooting at someone inside a vehicle."""

from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import Choice, Whole
from rules_lib._common.phrases import as_typed, count, number, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Working
from rules_lib._workbook.answers.roll_counts import turn_it_happened
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.attacks import (
    OWN_FIGURES,
    ArmorPiercing,
    AttackQuestion,
    Autofire,
    Base,
    Range,
    burst_steps,
)
from rules_lib._workbook.inputs.red import Turns, ref_landmarks
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.errors import InputError
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.occupants import DODGING_REF
from rules_lib.red.odds.wearing_down import turns_to_even_chance
from rules_lib.red.statements import assumed, core, written
from rules_lib.red.tables.glass import GLASS
from rules_lib.red.tables.vehicles import common_sp
from rules_lib.red.two_sixes import CRITICAL_DAMAGE

GUNS = {name: weapon.label for name, weapon in red.WEAPONS.items() if not weapon.melee}


class ShootOccupant(AttackQuestion):
    question = "shoot-occupant"
    heading = "Shooting the driver"
    game = "RED"
    example: ClassVar = {"weapon": "heavy-pistol", "base": 10, "range_m": 10, "turns": 6}
    dials = ("glass", "range_m", "dodge_base", "base")

    weapon: Annotated[str | red.OwnWeapon, Choice("Weapon", GUNS, OWN_FIGURES)]
    base: Base
    range_m: Range = 0
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None
    glass: Annotated[str, GLASS] = "ordinary"
    dodge_base: Annotated[
        int | None, Whole("Their DEX + Evasion", slider=(2, 20), switch="They dodge", start=12)
    ] = None
    ref: Annotated[
        int,
        Whole(
            "Their REF",
            slider=(1, 10),
            landmarks=ref_landmarks,
            when=lambda v: v["dodge_base"] is not None,
        ),
    ] = 8
    hp: Annotated[
        int | None,
        Whole("Their HP", 1, 200, slider=(10, 60), step=5, switch="See when they drop", start=35),
    ] = None
    sp: Annotated[
        int,
        Whole(
            "Their armor (SP)",
            0,
            50,
            slider=(0, 20),
            landmarks=common_sp,
            when=lambda v: v["hp"] is not None,
        ),
    ] = 0
    turns: Turns

    @model_validator(mode="after")
    def _can_dodge(self) -> Self:
        if self.dodge_base is not None and not red.can_dodge_shots(self.ref):
            problem = f"dodging a shot takes REF {DODGING_REF} or more, and this is {self.ref}."
            raise InputError("ref", problem)
        return self

    @property
    def exposure(self) -> red.Exposure:
        return red.Exposure(red.GLASS_HP[self.glass], self.sp, self.dodge_base)

    def _down_by_turn(self, rules: red.Rules) -> dict[int, float]:
        if self.hp is None:
            return {}
        odds = red.down_by_turn(self.attack, self.hp, self.exposure, self.turns, rules)
        return dict(enumerate(odds, 1))

    def left_out(self, rules: red.Rules) -> list[str]:
        shots = left_out.of_attacks([self.attack], self.turns, rules)
        return [*left_out.of_wounds(rules), *shots] if shots and self.hp else shots

    def work_out(self, rules: red.Rules) -> Working:
        attack, window = self.attack, self.exposure.window_hp
        p_hit = red.person_hit_chance(attack, self.dodge_base, rules)
        by_turn = dict(enumerate(red.struck_by_turn(attack, self.exposure, self.turns, rules), 1))
        dv, still = attack.dv(rules), percent(red.hit_chance(attack, rules))
        steps = [
            step(
                f"The window is cover with {window} HP, and must go first.",
                written.GLASS,
                core.BULLETPROOF_GLASS,
                assumed.WINDOWS,
            )
            if window
            else step("Ordinary glass gives no cover.", written.GLASS),
            step(
                f"At {as_typed(self.range_m)} m the table gives DV {dv}: {still} to hit."
                if dv
                else "Out of range.",
                written.SHOOTING,
                attack.source,
                *CHECK_RULES,
            ),
        ]
        steps += burst_steps(attack, rules)
        if window and attack.fired.explosive:
            dealt = "its whole roll" if rules.blast == "full" else "what is left of its roll"
            steps.append(step(f"A blast that breaks the window deals {dealt}.", core.BLAST))
        dodging, shot = "", "burst" if self.autofire else "shot"
        if self.dodge_base is not None:
            dodging = f" ({still} if they sat still)"
            text = f"Their {number(self.dodge_base)} + d10 replaces that DV: {percent(p_hit)}."
            steps.append(step(text, written.SHOOTING, core.DODGING_SHOTS))
        opening = "Once the window is gone, a" if window else "A"
        down, drops = self._down_by_turn(rules), ""
        if down:
            even = turns_to_even_chance([*down.values()])
            drops = f" They are below 1 HP by then {percent(down[self.turns])} of the time"
            drops += f", and more likely than not by turn {even}." if even else "."
            text = f"They have {self.hp} HP and SP {self.sp}, and drop below 1 HP."
            steps.append(step(text, core.ARMOR, core.WOUNDS, *attack.ammunition_rules))
            if rules.critical_damage:
                text = f"Two sixes on the {attack.fired.damage} cost them {CRITICAL_DAMAGE} more."
                steps.append(step(text, core.CRITICAL_DAMAGE))
        shown, name = (down, "Down by then") if down else (by_turn, "Hit by then")
        return Working(
            f"{opening} {shot} hits them {percent(p_hit)} of the time{dodging}. At "
            f"{count(attack.per_turn, shot)} a turn, the chance of at "
            f"least one hit in {count(self.turns, 'turn')} is {percent(by_turn[self.turns])}."
            f"{drops}"
            if dv
            else f"Out of range: this weapon reaches {attack.fired.reach_m} m.",
            {
                "p_hit": ("One clear shot hits them", p_hit),
                "p_struck_by_turn": ("Hit at least once by each turn", list(by_turn.values())),
                "p_struck": ("Hit at least once by the last turn", by_turn[self.turns]),
                "p_down_by_turn": ("Below 1 HP by each turn", [*down.values()] or None),
                "p_down": ("Below 1 HP by the last turn", down.get(self.turns)),
            },
            steps,
            DataTable(
                ["Turn", ("Hit by then", percent), *([(name, percent)] if down else [])],
                [(n, p, *([down[n]] if down else [])) for n, p in by_turn.items()],
            ),
            lambda sample: c.by_turn(sample, shown, name, "Turn", c.RED),
            also=[assumed.NO_RELOADING, core.ARMOR, core.CRITICAL_DAMAGE],
            odds=shown if dv else {},
            counted={"Down by the last turn" if down else "Hit by the last turn": [self.turns]},
            came_up=turn_it_happened,
            distribution=Distribution.of_first(
                "Turn in which they drop" if down else "Turn of the first hit", shown.values()
            ),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        attack, target, left = self.attack, self.exposure, self.hp or 0
        steps: list[Step] = []
        for turn in range(1, self.turns + 1):
            for _ in range(attack.per_turn):
                shot = red.roll_shot(attack, target, dice=dice, what=f"Turn {turn}", rules=rules)
                target, steps = shot.after, steps + shot.steps
                if self.hp and shot.hp_lost:
                    left -= shot.hp_lost
                    steps.append(step(f"They are at {number(left)} HP.", core.WOUNDS))
                    if red.is_down(left):
                        return Play(steps, range(turn, self.turns + 1))
                    if self.dodge_base is not None:
                        slowed = red.wounded_dodge(self.dodge_base, left, self.hp)
                        target = target._replace(dodge_base=slowed)
                elif shot.struck and not self.hp:
                    before = step("Their own armor still comes off the roll.", core.ARMOR)
                    return Play([*steps, before], range(turn, self.turns + 1))
        return Play(steps, [])
