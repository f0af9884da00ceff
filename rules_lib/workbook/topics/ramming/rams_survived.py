"""How many rams a vehicle can take."""

from typing import Annotated, ClassVar

from rules_lib.basics.dice import Dice, totals
from rules_lib.basics.fields import Whole
from rules_lib.basics.phrases import count, percent
from rules_lib.basics.rule import Rule, step
from rules_lib.red import assumed, written
from rules_lib.red.attrition import fates, likely_survived, wear
from rules_lib.red.damage import Blow, is_down
from rules_lib.red.ramming import ram_throw, rammer_blow
from rules_lib.workbook.asking.distribution import Distribution
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import MOST_TURNS, RammerQuestion


class RamsSurvived(RammerQuestion):
    question = "rams-survived"
    heading = "How many rams can it take?"
    example: ClassVar = {"vehicle": "compact-groundcar"}
    dials = ("sp", "vehicle", "heavy_chassis")
    result_labels: ClassVar = {
        "p_running_by_ram": "Still running after each ram",
        "p_running": "Still running after them all",
        "likely_rams": "Rams survived at least half the time",
    }

    rams: Annotated[int, Whole("Rams in a row", 1, MOST_TURNS, slider=(1, 20))] = 8

    def _blow(self, rolled: int, sp: int, rules: Rules) -> Blow:
        return rammer_blow(rolled, sp, self.plow_first, rules)

    def _armor_rules(self) -> list[Rule]:
        return [assumed.RAM_ARMOR, assumed.VEHICLE_ABLATION] if self.sp > 0 else []

    def work_out(self, rules: Rules) -> Working:
        throw = ram_throw(rules)
        worn = wear(
            lambda n, sp: self._blow(n, sp, rules),
            totals(throw),
            self.current_hp,
            self.sp,
            self.rams,
        )
        running = fates(worn, 1, self.rams).running
        likely = likely_survived(running)
        who = f"The {self.vehicle.name}, from {self.current_hp:,} HP,"
        if not worn.next_damages[0]:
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
            {"p_running_by_ram": running, "p_running": running[-1], "likely_rams": likely},
            [
                *self.rammer_steps(),
                step(
                    f"Each ram rolls {throw} against the rammer, whatever it hits.",
                    written.RAMMING,
                    assumed.NO_CRITICAL_DAMAGE,
                    *self._armor_rules(),
                ),
            ],
            DataTable(["Rams", ("Still running", percent)], by_ram.items()),
            odds=by_ram,
            distribution=Distribution.of_first("Ram that wrecks it", (1 - p for p in running)),
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        hp, sp, steps = self.current_hp, self.sp, []
        for ram in range(1, self.rams + 1):
            blow = self._blow(dice.roll(ram_throw(rules), f"ram {ram}"), sp, rules)
            hp, sp = hp - blow.hp_lost, blow.sp_after
            state = "It is a wreck." if is_down(hp) else f"It has {hp} HP left."
            text = f"Ram {ram}: it takes {blow.working()}. {state}"
            steps.append(step(text, written.RAMMING, *self._armor_rules()))
            if is_down(hp):
                return Play(steps, range(1, ram))
        return Play(steps, range(1, self.rams + 1))
