"""A shot at a person, who may be behind a window and may dodge."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rules_lib.basics.dice import ALMOST_NEVER, Dice, chance, from_the_smaller_side, weigh
from rules_lib.basics.fields import Choice
from rules_lib.basics.phrases import added
from rules_lib.basics.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, core
from rules_lib.red.checks import CheckDie, check_dice, resolve_check, roll_check, roll_check_die
from rules_lib.red.damage import strike
from rules_lib.red.rules import Rules
from rules_lib.red.shooting import Attack, damage_rolls, hit_chance, roll_damage

DODGING_REF = 8
GLASS_HP = {"ordinary": 0, "bulletproof": 15, "double-bulletproof": 30}
GLASS = Choice(
    "Windows",
    {
        "ordinary": "Ordinary glass",
        "bulletproof": "Bulletproof",
        "double-bulletproof": "Bulletproof, twice",
    },
)


class Exposure(NamedTuple):
    """What stands between a shot and a person."""

    window_hp: int
    sp: int
    dodge_base: int | None


class Shot(NamedTuple):
    after: Exposure
    struck: bool
    hp_lost: int
    steps: list[Step]


def check_can_dodge(ref: int, field: str) -> None:
    if ref < DODGING_REF:
        raise InputError(
            field, f"dodging a shot takes REF {DODGING_REF} or more, and this is {ref}."
        )


def _dodge_dv(dodge_base: int, die: CheckDie) -> int:
    return dodge_base + die.total


def hit_window(rolled: int, window_hp: int, explosive: bool, rules: Rules) -> tuple[int, int]:
    """The window's HP afterwards, and the damage that gets past it."""
    if rolled < window_hp or not explosive:
        return max(0, window_hp - rolled), 0
    return 0, rolled if rules.blast == "full" else rolled - window_hp


def person_hit_chance(attack: Attack, dodge_base: int | None, rules: Rules) -> Fraction:
    if dodge_base is None or attack.dv(rules) is None:
        return hit_chance(attack, rules)
    return chance(
        lambda shot, dodge: (
            resolve_check(attack.base, shot, _dodge_dv(dodge_base, dodge), rules).passed
        ),
        check_dice(rules),
        check_dice(rules),
    )


def roll_shot(
    attack: Attack, target: Exposure, who: str, what: str, rules: Rules, dice: Dice
) -> Shot:
    dv, steps, rule = attack.dv(rules), [], core.WEAPONS
    if dv is None:
        return Shot(target, False, 0, [step(f"{what}: out of range.", core.WEAPONS)])
    if target.window_hp:
        what, rule = f"{what}, at the window", assumed.WINDOWS
    elif target.dodge_base is not None:
        die = roll_check_die("the dodge", rules, dice)
        dv = _dodge_dv(target.dodge_base, die)
        dodge = f"{who} dodges: {added(target.dodge_base, *die.terms)} = {dv}, which is now the DV."
        steps.append(step(dodge, core.DODGING_SHOTS))
    check = roll_check(attack.base, dv, "the attack", rules, dice)
    steps.append(check.step(what, rule))
    if not check.passed:
        return Shot(target, False, 0, steps)
    damage, burst = roll_damage(attack, check, dice)
    steps += burst
    if target.window_hp:
        left, past = hit_window(damage, target.window_hp, attack.weapon.explosive, rules)
        state = f"It has {left} HP left." if left else "It breaks."
        steps.append(step(f"The window takes {damage} damage. {state}", core.BULLETPROOF_GLASS))
        if attack.weapon.explosive and not left:
            steps.append(step(f"The blast carries {past} damage through.", core.BLAST))
        target, damage = target._replace(window_hp=left), past
        if not past:
            return Shot(target, False, 0, steps)
    blow = strike(damage, target.sp, target.sp, attack.wear)
    rule = core.ARMOR if target.sp else core.WEAPONS
    steps.append(step(f"{who} takes {blow.working()}.", rule, *attack.wear_rules(blow)))
    return Shot(target._replace(sp=blow.sp_after), True, blow.hp_lost, steps)


def struck_by_attack(attack: Attack, target: Exposure, attacks: int, rules: Rules) -> list[float]:
    """The chance that the person has been hit after 1, 2, … attacks."""
    p_window = float(hit_chance(attack, rules))
    rolls = damage_rolls(attack, rules)
    p_person = float(person_hit_chance(attack, target.dodge_base, rules))

    @cache
    def outcomes(window: int) -> list[tuple[int | None, float]]:
        """The window's HP after one attack, or None if the person was hit, with its chance."""
        if not window:
            return [(None, p_person), (0, 1 - p_person)]
        hits = weigh(lambda n: hit_window(n, window, attack.weapon.explosive, rules), rolls)
        landed = [(None if past else left, p_window * p) for (left, past), p in hits.items()]
        return [*landed, (window, 1 - p_window)]

    windows, struck, by_attack = {target.window_hp: 1.0}, 0.0, []
    for _ in range(attacks):
        after: defaultdict[int | None, float] = defaultdict(float)
        for window, p in windows.items():
            for left, q in outcomes(window):
                after[left] += p * q
        struck += after.pop(None, 0.0)
        windows = {hp: max(p, ALMOST_NEVER) for hp, p in after.items() if hp is not None and p}
        by_attack.append(from_the_smaller_side(struck, sum(windows.values())))
    return by_attack
