"""Whether an attack hits, and what it then does to a vehicle."""

from typing import NamedTuple

from rules_lib.dice.throws import Dice
from rules_lib.red.attacks import Aim, Attack
from rules_lib.red.checks import Check, CheckDie, resolve_check, roll_check_die
from rules_lib.red.damage import Blow, subtract_armor
from rules_lib.red.rules import DEFAULT, Rules


class ToHit(NamedTuple):
    """How an attack fared before its damage was rolled."""

    times: int
    """What the damage is multiplied by. It is 0 for a miss, and over 1 only for a burst."""
    check: Check | None = None
    dodge: CheckDie | None = None


class Attacked(NamedTuple):
    """What one attack did to a vehicle. A miss has no blow."""

    to_hit: ToHit
    hp: int
    sp: int
    rolled: int = 0
    blow: Blow | None = None


def roll_to_hit(aim: Aim, dodge_base: int | None, dice: Dice, rules: Rules) -> ToHit:
    """The attacker's check must beat the DV. A dodge (R14, written) replaces that DV (core).

    A burst's damage is multiplied by what it beats the DV by, up to the weapon's limit (core).
    """
    dv, dodge = aim.dv, None
    if dv is None:
        return ToHit(times=0)
    if aim.automatic:
        return ToHit(times=1)
    if dodge_base is not None:
        dodge = roll_check_die("the dodge", rules, dice)
        dv = dodge_base + dodge.total
    die = roll_check_die("the attack", rules, dice)
    check = resolve_check(aim.base, die, dv, rules)
    if not check.passed:
        return ToHit(0, check, dodge)
    return ToHit(min(max(check.total - dv, 1), aim.most_multiplier), check, dodge)


def attack_blow(attack: Attack, rolled: int, sp: int = 0, rules: Rules = DEFAULT) -> Blow:
    """What an `attack` that hit, and `rolled` this much damage, does to a vehicle with `sp`.

    Armor comes off first, and melee faces only half of it (core). If any damage gets through,
    `rules` may wear the SP down (assumed: `vehicle_ablation`). A weak spot then multiplies the
    damage (R16, written).

    >>> attack_blow(Attack("assault-rifle", 18, weak_spot=True), rolled=19, sp=13)
    12 damage (19 − 13 armor, then × 2), and SP drops to 12
    """
    armor = (sp + 1) // 2 if attack.fired.melee else sp
    wear = attack.wear if rules.vehicle_ablation else 0
    damage, sp_after = subtract_armor(rolled, sp, armor, wear)
    if attack.weak_spot:
        damage *= rules.weak_spot_multiplier
    return Blow(rolled, sp, armor, damage, sp_after)


def play_attack(attack: Attack, hp: int, sp: int, dice: Dice, rules: Rules) -> Attacked:
    """One attack on a vehicle, which never dodges (R13 and R14, written).

    >>> from rules_lib.dice import TypedDice
    >>> rifle = Attack("assault-rifle", 12, range_m=30)
    >>> attacked = play_attack(rifle, 50, 13, TypedDice([6, 19]), DEFAULT)
    >>> attacked.hp, attacked.sp
    (44, 12)
    """
    to_hit = roll_to_hit(attack.aim(rules), None, dice, rules)
    if not to_hit.times:
        return Attacked(to_hit, hp, sp)
    rolled = dice.roll(attack.fired.damage, "damage")
    blow = attack_blow(attack, rolled * to_hit.times, sp, rules)
    return Attacked(to_hit, max(0, hp - blow.hp_lost), blow.sp_after, rolled, blow)
