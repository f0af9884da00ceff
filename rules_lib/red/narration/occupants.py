"""A shot at a person, in words."""

from typing import NamedTuple

from rules_lib._common.phrases import added
from rules_lib.dice.replay import played
from rules_lib.dice.rule import Step, step
from rules_lib.dice.typed import Rolls
from rules_lib.red.attacks import Attack
from rules_lib.red.narration.checks import check_step
from rules_lib.red.narration.shooting import multiplied, out_of_range, wear_rules
from rules_lib.red.narration.two_sixes import sixes_steps
from rules_lib.red.occupants import IN_THE_OPEN, Exposure, Fired, check_shot, play_shot
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import ToHit
from rules_lib.red.statements import assumed, core


class Shot(NamedTuple):
    after: Exposure
    struck: bool
    hp_lost: int
    steps: list[Step]

    def __repr__(self) -> str:
        return "\n".join(each.text for each in self.steps)


def _to_hit_steps(
    attack: Attack, target: Exposure, to_hit: ToHit, who: str, what: str
) -> list[Step]:
    _, check, dodge = to_hit
    if not check:
        return [out_of_range(attack, what)]
    if target.window_hp:
        return [check_step(check, f"{what}, at the window", assumed.WINDOWS)]
    shot = check_step(check, what, attack.source)
    if not dodge:
        return [shot]
    terms = added(check.dv - dodge.total, *dodge.terms)
    text = f"{who} tries to dodge: {terms} = {check.dv}, the new DV."
    return [step(text, core.DODGING_SHOTS), shot]


def _window_steps(attack: Attack, fired: Fired) -> list[Step]:
    left, blow = fired.landing.after.window_hp, fired.landing.blow
    state = f"It has {left} HP left." if left else "It breaks."
    text = f"The window takes {fired.rolled * fired.to_hit.times} damage. {state}"
    steps = [step(text, core.BULLETPROOF_GLASS)]
    if attack.fired.explosive and not left:
        past = blow.rolled if blow else 0
        steps.append(step(f"The blast carries {past} damage through.", core.BLAST))
    return steps


def tell_shot(
    attack: Attack, target: Exposure, fired: Fired, who: str, what: str, rules: Rules
) -> list[Step]:
    steps = _to_hit_steps(attack, target, fired.to_hit, who, what)
    steps += multiplied(attack, fired.to_hit, fired.rolled)
    if fired.to_hit.times and target.window_hp:
        steps += _window_steps(attack, fired)
    if blow := fired.landing.blow:
        rule = core.ARMOR if target.sp else attack.source
        dropped = () if rules.critical_damage else (core.CRITICAL_DAMAGE,)
        steps.append(step(f"{who} takes {blow}.", rule, *wear_rules(attack, blow), *dropped))
        steps += sixes_steps(fired.faces, who)
    return steps


def roll_shot(
    attack: Attack,
    target: Exposure = IN_THE_OPEN,
    *,
    dice: Rolls,
    who: str = "The occupant",
    what: str = "The shot",
    rules: Rules = DEFAULT,
) -> Shot:
    """One `attack` on a person. Ordinary glass gives no cover (R15, written).

    A bulletproof window (core) takes every shot until it breaks (assumed). Two sixes add 5 to a
    shot that reaches the person (core: `critical_damage`).

    Args:
        target: Their window, armor and dodge.
        dice: Any dodge, the attack and then the damage's total or faces, or `SeededDice`.
        who: What the working calls the person.
        what: What the working calls the shot.
        rules: The table's rulings and house rules.

    >>> roll_shot(Attack("smg", 12, range_m=10), Exposure(window_hp=15), dice=[6, 9])
    The shot, at the window: 12 + 6 = 18 against DV 13: success.
    The window takes 9 damage. It has 6 HP left.
    """
    check_shot(attack, target)
    fired = played(lambda each: play_shot(attack, target, each, rules), dice)
    after, blow, hp_lost = fired.landing
    steps = tell_shot(attack, target, fired, who, what, rules)
    return Shot(after, blow is not None, hp_lost, steps)
