"""How many rams a vehicle can take."""

from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Whole
from rules_lib._common.phrases import count, percent
from rules_lib._workbook.answers import DataTable, Distribution, Play, Working
from rules_lib._workbook.answers.roll_counts import turn_failed
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.red import MOST_TURNS, RammerQuestion, figure
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice
from rules_lib.red.narration.ramming import formula_steps, rammer_armor_rules
from rules_lib.red.narration.shooting import vehicle_state
from rules_lib.red.odds.wearing_down import likely_survived, ram_can_hurt
from rules_lib.red.ramming import damage_taken, rammer_blow
from rules_lib.red.statements import assumed, written


class RamsSurvived(RammerQuestion):
    question = "rams-survived"
    heading = "How many rams can it take?"
    always_left_out = (left_out.REPAIRS,)
    example: ClassVar = {"vehicle": "compact-groundcar"}
    dials = ("metres", "sp", "vehicle", "heavy_chassis")

    move: Annotated[int | None, figure("move", only_taken=True)] = None
    metres: Annotated[int | None, figure("metres", only_taken=True)] = None
    max_hp: Annotated[int | None, figure("max_hp", only_taken=True)] = None
    target_max_hp: Annotated[int | None, figure("target_max_hp", only_taken=True)] = None
    rams: Annotated[int, Whole("Rams in a row", 1, MOST_TURNS, slider=(1, 20))] = 8

    @property
    def ram(self) -> red.Ram:
        """One ram of the run. Unless an input says otherwise, it hits something of its own size."""
        hp, figures = self.current_hp, self.figures
        return red.Ram("vehicle", figures["max_hp"], hp, 0, self.sp, self.plow_first, **figures)

    def work_out(self, rules: red.Rules) -> Working:
        ram = self.ram
        running = red.running_after_each(ram, self.rams, rules)
        whatever = ", whatever it hits" if self.target_max_hp is None else ""
        likely = likely_survived(running)
        who = f"The {self.vehicle.name}, from {self.current_hp:,} HP,"
        if not ram_can_hurt(ram, rules):
            sentence = f"{who} takes no damage from a ram, so it can do this all day."
        elif likely == self.rams:
            sentence = f"{who} outlasts the whole run {percent(running[-1])} of the time."
        elif likely:
            sentence = (
                f"{who} is good for {count(likely, 'ram')}, {percent(running[likely - 1])} of the "
                f"time. The chance to survive {likely + 1} is {percent(running[likely])}."
            )
        else:
            sentence = f"{who} is unlikely to survive one ram: {percent(running[0])}."
        by_ram = dict(enumerate(running, 1))
        return Working(
            sentence,
            {
                "p_running_by_ram": ("Still running after each ram", running),
                "p_running": ("Still running after them all", running[-1]),
                "likely_rams": ("Rams survived at least half the time", likely),
            },
            [
                *self.rammer_steps(),
                *formula_steps(ram, rules, dealt=False),
                step(
                    f"Each ram rolls {damage_taken(ram, rules)} against the rammer{whatever}.",
                    written.RAMMING,
                    assumed.NO_CRITICAL_DAMAGE,
                    *rammer_armor_rules(self.sp),
                ),
            ],
            DataTable(["Rams", ("Still running", percent)], by_ram.items()),
            lambda sample: c.by_turn(sample, by_ram, "Still running", "After ram"),
            odds=by_ram,
            counted={"Still running after the last ram": [self.rams]},
            came_up=turn_failed,
            distribution=Distribution.of_first("Ram that wrecks it", (1 - p for p in running)),
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        hp, sp, steps = self.current_hp, self.sp, []
        damage = damage_taken(self.ram, rules)
        for ram in range(1, self.rams + 1):
            blow = rammer_blow(damage.roll(dice, f"ram {ram}"), sp, self.plow_first, rules)
            hp, sp = hp - blow.hp_lost, blow.sp_after
            text = f"Ram {ram}: it takes {blow}. {vehicle_state(hp)}"
            steps.append(step(text, written.RAMMING, *rammer_armor_rules(self.sp)))
            if red.is_down(hp):
                return Play(steps, range(1, ram))
        return Play(steps, range(1, self.rams + 1))
