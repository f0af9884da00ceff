"""A shot at a person, who may be behind a window and may dodge."""

from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib.dice.throws import Dice, Faces
from rules_lib.errors import InputError
from rules_lib.red.attacks import Attack
from rules_lib.red.damage import Blow, is_down, strike
from rules_lib.red.rules import Rules
from rules_lib.red.shooting import ToHit, roll_to_hit
from rules_lib.red.two_sixes import critical_damage, total_and_extra

DODGING_REF = 8


class Exposure(NamedTuple):
    """What protects a person from a shot: a window with `window_hp`, and armor with `sp`.

    `dodge_base` is their DEX + Evasion if they dodge, and otherwise None.
    """

    window_hp: int = 0
    sp: int = 0
    dodge_base: int | None = None

    @property
    def dodges_with(self) -> int | None:
        """While a window stands, shots are at the window, which can't dodge (assumed)."""
        return None if self.window_hp else self.dodge_base


IN_THE_OPEN = Exposure()


class Landing(NamedTuple):
    """What a shot did to the window and the person. It has a blow if it reached them."""

    after: Exposure
    blow: Blow | None = None
    hp_lost: int = 0


class Fired(NamedTuple):
    """One shot. It has faces only where two sixes could matter."""

    to_hit: ToHit
    landing: Landing
    rolled: int = 0
    faces: Faces = ()


def can_dodge_shots(ref: int) -> bool:
    """Dodging a shot takes a `ref` of 8 or more (core).

    >>> can_dodge_shots(7), can_dodge_shots(8)
    (False, True)
    """
    return ref >= DODGING_REF


def window_cover(window_hp: int, vehicle_hp: int) -> int:
    """The cover that a window gives: its `window_hp`, or none at 0 `vehicle_hp` (R13, written).

    >>> window_cover(15, vehicle_hp=1), window_cover(15, vehicle_hp=0)
    (15, 0)
    """
    return 0 if is_down(vehicle_hp) else window_hp


def land_shot(attack: Attack, target: Exposure, damage: int, extra: int, rules: Rules) -> Landing:
    """A window takes the damage first, and only a blast that breaks it goes on (core: `blast`).

    What reaches the person meets their armor. The `extra` from two sixes ignores it (core).
    """
    window_hp, sp, dodge_base = target
    if window_hp:
        blasted = attack.fired.explosive and damage >= window_hp
        past = damage if rules.blast == "full" else damage - window_hp
        if not (blasted and past):
            return Landing(Exposure(max(0, window_hp - damage), sp, dodge_base))
        damage = past
    blow = strike(damage, sp, armor=sp, wear=attack.wear)
    return Landing(Exposure(0, blow.sp_after, dodge_base), blow, blow.hp_lost + extra)


def roll_damage(attack: Attack, at_window: bool, dice: Dice, rules: Rules) -> tuple[int, Faces]:
    """The total, with the faces if two sixes could matter."""
    if rules.critical_damage and (attack.fired.explosive or not at_window):
        faces = dice.pool(attack.fired.damage, "damage", total_and_extra)
        return sum(faces), faces
    return dice.roll(attack.fired.damage, "damage"), ()


def play_shot(attack: Attack, target: Exposure, dice: Dice, rules: Rules) -> Fired:
    """One shot at a person, through their window, dodge and armor (R14 and R15, written).

    >>> from rules_lib.dice import TypedDice
    >>> rifle = Attack("assault-rifle", 12, range_m=20)
    >>> fired = play_shot(rifle, Exposure(sp=11), TypedDice([7, (6, 6, 3, 2, 2)]), Rules())
    >>> fired.landing.blow, fired.landing.hp_lost
    (8 damage (19 − 11 armor), and SP drops to 10, 13)
    """
    to_hit = roll_to_hit(attack.aim(rules), target.dodges_with, dice, rules)
    if not to_hit.times:
        return Fired(to_hit, Landing(target))
    rolled, faces = roll_damage(attack, target.window_hp > 0, dice, rules)
    landing = land_shot(attack, target, rolled * to_hit.times, critical_damage(faces, rules), rules)
    return Fired(to_hit, landing, rolled, faces)


def illegal_at_a_person(attack: Attack) -> dict[str, str]:
    """Why this attack can't be made on a person, by the argument at fault."""
    faults = {}
    if attack.fired.melee:
        faults["weapon"] = "melee between people isn't a vehicle rule. Give a ranged one."
    if attack.weak_spot:
        faults["weak_spot"] = "only a vehicle has weak spots. Leave it out."
    return faults


def check_shot(attack: Attack, target: Exposure) -> None:
    check_whole(0, window_hp=target.window_hp, sp=target.sp)
    if target.dodge_base is not None:
        check_whole(dodge_base=target.dodge_base)
    for argument, problem in illegal_at_a_person(attack).items():
        raise InputError(argument, problem)
