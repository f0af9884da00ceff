"""Whether to aim for a weak spot, decided anew each turn."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Whole
from rules_lib._common.phrases import count, listing, percent
from rules_lib._workbook.answers import DataTable, Play, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.aiming import AimingQuestion, gain_map
from rules_lib._workbook.inputs.attacks import attack_steps
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice
from rules_lib.red.narration.shooting import ARMOR_RULES
from rules_lib.red.statements import assumed, written

if TYPE_CHECKING:
    from rules_lib.red.odds.aiming import Aiming

MOST_TURNS, MOST_COLUMNS = 20, 100
WRECKED = "wrecked"


def _hp_ranges(aims: Sequence[bool]) -> str:
    """Describe the HP at which aiming is best, such as "3 to 9 and 12". `aims` is indexed by HP."""
    runs = [[*run] for aim, run in groupby(range(len(aims)), aims.__getitem__) if aim]
    each = [f"{run[0]:,} to {run[-1]:,}" if run[1:] else f"{run[0]:,}" for run in runs]
    return listing(each) if each else "never"


class WhenToAim(AimingQuestion):
    question = "when-to-aim"
    heading = "When to aim, turn by turn"
    example: ClassVar = {
        "vehicle": "compact-groundcar",
        "sp": 5,
        "weapon": "assault-rifle",
        "base": 16,
        "range_m": 30,
        "turns": 3,
    }
    dials = ("turns", "base")

    turns: Annotated[int, Whole("Turns left", 1, MOST_TURNS, slider=(1, 10))]

    def _best(self, rules: red.Rules) -> "Aiming":
        from rules_lib.red.odds.aiming import best_aiming  # It loads numpy.

        aimed, plain = self.attack(True), self.attack(False)
        return best_aiming(aimed, plain, self.current_hp, self.sp, self.turns, rules)

    def work_out(self, rules: red.Rules) -> Working:
        aimed, plain, hp, sp = self.attack(True), self.attack(False), self.current_hp, self.sp
        best = self._best(rules)
        p_aimed, p_plain = (
            red.wrecked_by_turn(attack, hp, sp, self.turns, rules)[-1] for attack in (aimed, plain)
        )
        aims_now = bool(best.aims[-1][sp, hp])
        reaching = [attack for attack in (aimed, plain) if not attack.out_of_range]
        sentence = (
            f"{'Aim' if aims_now else 'Do not aim'} this turn. If you choose well each turn, the "
            f"chance of a wreck in {count(self.turns, 'turn')} is {percent(best.wrecked)}. It is "
            f"{percent(p_aimed)} if you always aim, and {percent(p_plain)} if you never do."
            if reaching
            else "Out of range: nothing hits, aimed or not."
        )
        steps = [each for attack in reaching for each in attack_steps(attack, sp, rules)]
        knowing = Step(
            "You know the vehicle's HP and SP each turn, and all that counts is a wreck in time.",
            (),
        )
        rows = [
            (left, armor, _hp_ranges(best.aims[left - 1][armor].tolist()))
            for left in range(self.turns, 0, -1)
            for armor in range(sp, -1, -1)
        ]
        return Working(
            sentence,
            {
                "p_wrecked": ("Wrecked in time, choosing each turn", best.wrecked),
                "p_aimed": ("Wrecked in time, always aiming", p_aimed),
                "p_unaimed": ("Wrecked in time, never aiming", p_plain),
                "aim_now": ("Aim this turn", aims_now),
            },
            [self.vehicle_step(), *({s.text: s for s in steps}.values() or [self.too_far()])],
            DataTable(["Turns left", "SP", "Aim when its HP is"], rows),
            lambda _: self._chart(best),
            caveats=[knowing, *self.burst_notes(rules)],
            also=[written.WEAK_SPOTS, plain.rule, assumed.NO_CRITICAL_DAMAGE, *ARMOR_RULES],
            odds={WRECKED: best.wrecked} if reaching else {},
            counted={"Wrecked in time": [WRECKED]},
        )

    def _chart(self, best: "Aiming") -> c.Spec:
        hp = self.current_hp
        apart = -(-hp // MOST_COLUMNS)
        hps = [*range(hp, 0, -apart)][::-1]
        gains = best.gains[:, hps]
        reach = max(0.02, round(float(abs(gains).max()), 2))
        return gain_map(
            gains.tolist(),
            reach,
            (hp, self.sp),
            c.count_axis("Its HP left", hps[0], hp) | {"range": [hps[0] - apart, hp + apart]},
            "Points gained by aiming this turn",
            hps,
        )

    def play(self, rules: red.Rules, dice: Dice) -> Play:
        aims, hp, sp, steps = self._best(rules).aims, self.current_hp, self.sp, []
        for turn in range(1, self.turns + 1):
            left = self.turns - turn + 1
            attack = self.attack(bool(aims[left - 1][sp, hp]))
            choice = "aim" if attack.weak_spot else "don't aim"
            text = f"With {count(left, 'turn')} left, against {hp:,} HP and SP {sp}: {choice}."
            steps.append(step(text, written.WEAK_SPOTS))
            for _ in range(attack.per_turn):
                hp, sp, more = red.roll_attack(
                    attack, hp, sp, dice=dice, what=f"Turn {turn}", rules=rules
                )
                steps += more
                if red.is_down(hp):
                    return Play(steps, [WRECKED])
        return Play(steps, [])
