"""One ram: who goes down, and does the vehicle drive on?"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Whole
from rules_lib.basics.phrases import number, percent
from rules_lib.basics.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, core, ramming, written
from rules_lib.red.checks import CHECK_RULES
from rules_lib.red.damage import is_down
from rules_lib.red.ramming import TARGETS, Ending, ending, ram_odds, ram_throw, roll_ram
from rules_lib.red.vehicles import MOST_HP, MOST_SP
from rules_lib.workbook.asking.distribution import Distribution
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import RammerQuestion


def _marks(end: Ending) -> list[Hashable]:
    """The damage to the target, or "dodged", and the name of each thing that came true."""
    flags = [name for name in ("target_down", "wrecked", "keeps_going") if getattr(end, name)]
    return ["dodged" if end.target_damage is None else end.target_damage, *flags]


class Ram(RammerQuestion):
    question = "ram"
    heading = "A ram"
    example: ClassVar = {"vehicle": "compact-groundcar", "target": "cover", "target_hp": 20}
    dials = ("target_hp", "dodge_base", "hp", "sp")
    result_labels: ClassVar = {
        "p_target_down": "The target drops to 0 HP",
        "p_wrecked": "The rammer is wrecked",
        "p_keeps_going": "The rammer keeps going",
        "p_dodged": "The pedestrian dodges",
    }

    target: Annotated[str, Choice("It hits", TARGETS)]
    target_hp: Annotated[int, Whole("Target's HP", 1, MOST_HP, slider=(1, 60))]
    target_sp: Annotated[
        int,
        Whole(
            "Target's armor (SP)", 0, MOST_SP, slider=(0, 20), when=lambda v: v["target"] != "cover"
        ),
    ] = 0
    dodge_base: Annotated[
        int | None,
        Whole(
            "Their DEX + Evasion",
            slider=(2, 20),
            switch="The pedestrian dodges",
            start=8,
            when=lambda v: v["target"] == "pedestrian",
        ),
    ] = None

    @model_validator(mode="after")
    def _only_pedestrians_dodge(self) -> Self:
        if self.dodge_base is not None and self.target != "pedestrian":
            raise InputError(
                "dodge_base",
                f"only a pedestrian can dodge a ram ({written.DODGING.id}), and the target is "
                f"{TARGETS[self.target].lower()}. Leave it out.",
            )
        return self

    @property
    def ram(self) -> ramming.Ram:
        return ramming.Ram(
            self.current_hp,
            self.sp,
            self.target,
            self.target_hp,
            self.target_sp,
            self.plow_first,
            self.dodge_base,
        )

    def _steps(self, dodged: Fraction, rules: Rules) -> list[Step]:
        steps = self.rammer_steps()
        if self.dodge_base is not None:
            dodge = f"{number(self.dodge_base)} + d10 against DV {rules.dodge_dv}"
            text = f"The dodge is {dodge}: {percent(dodged)}. If it works, nobody is hurt."
            steps.append(step(text, written.DODGING, *CHECK_RULES))
        rolled = "one roll" if rules.ram_rolls == "shared" else "a roll each"
        text = f"The damage is {ram_throw(rules)} to both sides, from {rolled}."
        steps.append(step(text, written.RAMMING, assumed.RAM_ROLLS, assumed.NO_CRITICAL_DAMAGE))
        if self.sp or self.target_sp:
            armor = "Each side takes off its own SP." if rules.ram_armor else "Armor is ignored."
            steps.append(step(armor, core.ARMOR, assumed.RAM_ARMOR, assumed.VEHICLE_ABLATION))
        goes_on = (
            "A pedestrian never stops it"
            if self.target == "pedestrian"
            else f"It drives on if the {self.ram.target_name} is destroyed"
        )
        wreck = "but it stops if it is wrecked" if rules.wreck_stops else "even as a wreck"
        going = step(f"{goes_on}, {wreck}.", written.STOP_OR_GO, assumed.WRECK_STOPS)
        return [*steps, self.ram.whiplash_step(), going]

    def work_out(self, rules: Rules) -> Working:
        odds: defaultdict[Hashable, Fraction] = defaultdict(Fraction)
        for end, p in ram_odds(self.ram, rules).items():
            for mark in _marks(end):
                odds[mark] += p
        damages = sorted(mark for mark in odds if isinstance(mark, int))
        down, wrecked, going = odds["target_down"], odds["wrecked"], odds["keeps_going"]
        whiplash = self.ram.whiplash_step()
        fate = "drops to 0 HP" if self.target == "pedestrian" else "is destroyed"
        dodges = (
            f"dodges {percent(odds['dodged'])} of the time and "
            if self.dodge_base is not None
            else ""
        )
        own = (
            f"is wrecked {percent(wrecked)} of the time" if wrecked else "can't be wrecked by this"
        )
        return Working(
            f"The {self.ram.target_name} {dodges}{fate} {percent(down)} of the time. Your "
            f"{self.vehicle.name} keeps going {percent(going)} of the time, and {own}.",
            {
                "p_target_down": down,
                "p_wrecked": wrecked,
                "p_keeps_going": going,
                "p_dodged": odds["dodged"],
            },
            self._steps(odds["dodged"], rules),
            DataTable(
                ["Damage to the target", ("Chance", percent), ("That or more", percent), "Down"],
                [
                    (n, odds[n], sum(odds[m] for m in damages[i:]), is_down(self.target_hp - n))
                    for i, n in enumerate(damages)
                ],
            ),
            caveats=[
                whiplash._replace(
                    text=f"{whiplash.text} The damage roll makes no difference to that."
                )
            ],
            odds=dict(odds),
            distribution=Distribution.of(
                "Damage to the target",
                {n: odds[n] for n in damages} | {0: odds.get(0, 0) + odds["dodged"]},
            ),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        crash, steps = roll_ram(self.ram, rules, dice)
        return Play(steps, _marks(ending(crash)))
