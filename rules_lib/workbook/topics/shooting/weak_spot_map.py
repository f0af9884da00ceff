"""When a weak-spot shot is worth its penalty, over skill and armor."""

from typing import ClassVar, Self

from pydantic import model_validator

from rules_lib.basics.phrases import count, number, percent
from rules_lib.basics.rule import step
from rules_lib.red import assumed, core, written
from rules_lib.red.shooting import Attack
from rules_lib.red.under_fire import wrecked_by_base
from rules_lib.red.weapons import WEAPONS
from rules_lib.workbook.asking.question import Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import Turns, VehicleQuestion
from rules_lib.workbook.topics.shooting.shooting import (
    ArmorPiercing,
    Autofire,
    Base,
    Moving,
    Range,
    WeaponName,
    attack_steps,
    burst_steps,
    standing,
)

BASES, SPS = range(8, 24), range(16)
TOO_CLOSE = 0.005


def points(gain: float) -> str:
    shown = number(gain * 100, 0)
    return f"+{shown}" if gain > 0 and shown != "0" else shown


class WeakSpotMap(VehicleQuestion):
    question = "weak-spot-map"
    heading = "Is the weak spot worth it?"
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "weapon": "assault-rifle",
        "base": 14,
        "range_m": 30,
        "turns": 3,
    }
    dials = ("weapon", "turns", "base")
    result_labels: ClassVar = {
        "p_aimed": "Wrecked in time, aiming",
        "p_unaimed": "Wrecked in time, not aiming",
        "gain": "What aiming adds to the chance",
        "break_even_base": "Lowest base on the map at which aiming pays",
    }

    weapon: WeaponName
    base: Base
    range_m: Range = 0
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None
    moving: Moving = True
    turns: Turns

    @model_validator(mode="after")
    def _can_aim(self) -> Self:
        self._attack(True).check_legal("weapon")
        self._attack(False).check_legal()
        return self

    def _attack(self, aimed: bool) -> Attack:
        """A burst can't be aimed, so with autofire it is the other choice."""
        weapon, burst = WEAPONS[self.weapon], self.autofire and not aimed
        return Attack(
            weapon, self.base, self.range_m, aimed, self.moving, burst, self.armor_piercing
        )

    def work_out(self, rules: Rules) -> Working:
        bases, sps = sorted({*BASES, self.base}), sorted({*SPS, self.sp})
        aimed, plain = (
            {
                sp: wrecked_by_base(
                    self._attack(aim), bases, self.current_hp, sp, self.turns, rules
                )
                for sp in sps
            }
            for aim in (True, False)
        )
        gains = {sp: [a - p for a, p in zip(aimed[sp], plain[sp], strict=True)] for sp in sps}
        here = bases.index(self.base)
        p_aimed, p_plain, gain = aimed[self.sp][here], plain[self.sp][here], gains[self.sp][here]
        pays = next((b for b, g in zip(bases, gains[self.sp], strict=True) if g >= TOO_CLOSE), None)
        advice = (
            "It hardly matters" if abs(gain) < TOO_CLOSE else "Aim" if gain > 0 else "Don't aim"
        )
        in_range = self._attack(True).dv(rules) is not None
        if WEAPONS[self.weapon].melee:
            advice += f" against {standing(self.moving)}"
        otherwise, notes = "don't", []
        if self.autofire:
            otherwise = "fire bursts"
            same = "One base serves for both here, though Autofire is a skill of its own."
            notes = [step(same, core.AUTOFIRE), *burst_steps(self._attack(False), rules)]
        return Working(
            f"{advice}: the chance of a wreck in {count(self.turns, 'turn')} is {percent(p_aimed)} "
            f"if you aim and {percent(p_plain)} if you {otherwise}."
            + (f" At this SP, aiming pays from base {number(pays)}." if pays is not None else "")
            if in_range
            else "Out of range: nothing hits, aimed or not.",
            {"p_aimed": p_aimed, "p_unaimed": p_plain, "gain": gain, "break_even_base": pays},
            [
                self.vehicle_step(),
                *(
                    attack_steps(self._attack(True), self.sp, rules)
                    if in_range
                    else [step("The weapon doesn't reach that far.", core.WEAPONS)]
                ),
            ],
            DataTable(
                ["SP, then base", *((str(b), points) for b in bases)],
                [(sp, *gains[sp]) for sp in sps],
            ),
            caveats=notes,
            also=[
                written.WEAK_SPOTS,
                self._attack(False).rule,
                core.ARMOR,
                assumed.VEHICLE_ABLATION,
            ],
        )
