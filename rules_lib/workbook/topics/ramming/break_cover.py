"""The chance to drive through each kind of cover."""

from fractions import Fraction
from typing import Annotated, ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice
from rules_lib.basics.phrases import percent
from rules_lib.basics.rule import Step, step
from rules_lib.red import assumed, core, written
from rules_lib.red.cover import COVERS, Cover
from rules_lib.red.ramming import Ram, ram_odds, ram_throw, resolve_crash, roll_damage
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import RammerQuestion

STRONGEST_FIRST = sorted(COVERS.values(), key=lambda cover: -cover.hp)
NO_RAM = step("With no HP, it isn't a ram: no damage and no Whiplash.", written.RAMMING, core.COVER)


class BreakCover(RammerQuestion):
    question = "break-cover"
    heading = "Through the wall"
    example: ClassVar = {"vehicle": "compact-groundcar", "cover": "thick-concrete"}
    dials = ("cover", "hp", "vehicle")
    result_labels: ClassVar = {
        "p_breaks": "The cover breaks",
        "p_keeps_going": "The rammer keeps going",
    }

    cover: Annotated[str, Choice("Cover", {name: cover.label for name, cover in COVERS.items()})]

    def _ram(self, cover: Cover) -> Ram:
        return Ram(self.current_hp, self.sp, "cover", cover.hp, plow_first=self.plow_first)

    def _chances(self, cover: Cover, rules: Rules) -> tuple[Fraction, Fraction]:
        if not cover.hp:
            return Fraction(1), Fraction(1)
        odds = ram_odds(self._ram(cover), rules).items()
        return (
            sum((p for end, p in odds if end.target_down), Fraction(0)),
            sum((p for end, p in odds if end.keeps_going), Fraction(0)),
        )

    def work_out(self, rules: Rules) -> Working:
        chances = {cover: self._chances(cover, rules) for cover in STRONGEST_FIRST}
        chosen = COVERS[self.cover]
        breaks, going = chances[chosen]
        sentence = f"{chosen.label} ({chosen.hp} HP) breaks {percent(breaks)} of the time."
        if not chosen.hp:
            sentence = f"{chosen.label} has no HP, so driving through it isn't even a ram."
        elif not breaks:
            sentence = f"{chosen.label} ({chosen.hp} HP) can't be broken by one ram."
        elif going != breaks:
            sentence += (
                f" The {self.vehicle.name} comes through running {percent(going)} of the time."
            )
        damage = f"The cover has {chosen.hp} HP and takes {ram_throw(rules)}."
        return Working(
            sentence,
            {"p_breaks": breaks, "p_keeps_going": going},
            [
                *self.rammer_steps(),
                step(damage, core.COVER, written.RAMMING, assumed.RAM_ROLLS)
                if chosen.hp
                else NO_RAM,
                step(
                    "The rammer drives on only if it breaks.",
                    written.STOP_OR_GO,
                    assumed.WRECK_STOPS,
                ),
            ],
            DataTable(
                ["Cover", "HP", ("Breaks", percent), ("You drive on", percent)],
                [(*cover, *pair) for cover, pair in chances.items()],
            ),
            also=[
                assumed.RAM_ROLLS,
                written.WHIPLASH,
                core.WHIPLASH_INJURY,
                *([assumed.RAM_ARMOR, assumed.VEHICLE_ABLATION] if self.sp > 0 else []),
            ],
            odds={cover.label: breaks for cover, (breaks, _) in chances.items()},
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        chosen = COVERS[self.cover]
        rolls = roll_damage(self._ram(chosen), rules, dice)
        crashes = {c: resolve_crash(self._ram(c), *rolls, rules) for c in STRONGEST_FIRST}
        steps: list[Step] = crashes[chosen].steps(rules) if chosen.hp else [NO_RAM]
        return Play(steps, [cover.label for cover, crash in crashes.items() if crash.target_down])
