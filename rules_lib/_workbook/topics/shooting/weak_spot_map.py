"""When a weak-spot shot is worth its penalty, over skill and armor."""

from typing import ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import count, number, percent
from rules_lib._workbook.answers import DataTable, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.aiming import AimingQuestion, gain_map, points
from rules_lib._workbook.inputs.attacks import attack_steps, standing
from rules_lib.red.narration.shooting import ARMOR_RULES
from rules_lib.red.odds.wearing_down import wrecked_by_base
from rules_lib.red.statements import written

BASES, SPS = range(8, 24), range(16)
TOO_CLOSE = 0.005


class Row(NamedTuple):
    """At one SP, the chance of a wreck for each base."""

    aimed: list[float]
    unaimed: list[float]

    @property
    def gains(self) -> list[float]:
        return [a - u for a, u in zip(self.aimed, self.unaimed, strict=True)]


class WeakSpotMap(AimingQuestion):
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

    def work_out(self, rules: red.Rules) -> Working:
        aimed, plain = self.attack(True), self.attack(False)
        bases = sorted({*BASES, self.base})

        def wrecked(attack: red.Attack, sp: int) -> list[float]:
            return wrecked_by_base(attack, bases, self.current_hp, sp, self.turns, rules)

        rows = RowsByValue(
            sorted({*SPS, self.sp}), lambda sp: Row(wrecked(aimed, sp), wrecked(plain, sp))
        )
        own, here = rows[self.sp], bases.index(self.base)
        p_aimed, p_plain, gain = own.aimed[here], own.unaimed[here], own.gains[here]
        pays = next((b for b, g in zip(bases, own.gains, strict=True) if g >= TOO_CLOSE), None)
        advice = (
            "It hardly matters" if abs(gain) < TOO_CLOSE else "Aim" if gain > 0 else "Don't aim"
        )
        in_range = aimed.dv(rules) is not None
        if aimed.fired.melee:
            advice += f" against {standing(self.moving)}"
        otherwise = "fire bursts" if self.autofire else "don't"
        return Working(
            f"{advice}: the chance of a wreck in {count(self.turns, 'turn')} is {percent(p_aimed)} "
            f"if you aim and {percent(p_plain)} if you {otherwise}."
            + (f" At this SP, aiming pays from base {number(pays)}." if pays is not None else "")
            if in_range
            else "Out of range: nothing hits, aimed or not.",
            {
                "p_aimed": ("Wrecked in time, aiming", p_aimed),
                "p_unaimed": ("Wrecked in time, not aiming", p_plain),
                "gain": ("What aiming adds to the chance", gain),
                "break_even_base": ("Lowest base on the map at which aiming pays", pays),
            },
            [
                self.vehicle_step(),
                *(attack_steps(aimed, self.sp, rules) if in_range else [self.too_far()]),
            ],
            DataTable(
                ["SP, then base", *((str(b), points) for b in bases)],
                [(sp, *row.gains) for sp, row in rows.items()],
            ),
            lambda _: self._chart(bases, rows),
            caveats=self.burst_notes(rules),
            also=[written.WEAK_SPOTS, plain.rule, *ARMOR_RULES],
        )

    def _chart(self, bases: list[int], rows: RowsByValue[int, Row]) -> c.Spec:
        # A phone has room for every other base.
        named = ["" if base in BASES and base % 2 else str(base) for base in bases]
        return gain_map(
            [row.gains for row in rows.values()],
            0.5,
            (bases.index(self.base), list(rows).index(self.sp)),
            c.name_axis("Attacker's base", named, tickangle=0),
            "Points of chance gained by aiming",
            sps=[*rows],
        )
