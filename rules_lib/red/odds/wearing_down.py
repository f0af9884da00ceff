"""A vehicle under the same attack turn after turn, or in one ram after another.

`attrition` loads numpy, so each function imports it only when it is called.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from rules_lib._common.arguments import check_whole
from rules_lib.dice.chances import TOLERANCE
from rules_lib.red.attacks import Attack
from rules_lib.red.odds.checks import check_chance
from rules_lib.red.odds.shooting import at_turn_ends, damage_rolls, hit_chance
from rules_lib.red.ramming import Ram, damage_taken, rammer_blow
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import attack_blow

if TYPE_CHECKING:
    from rules_lib.red.odds.attrition import Wear

# Just under a half, so that float rounding can't make an even chance fall short.
EVEN_CHANCE = 0.5 - TOLERANCE


@lru_cache(maxsize=16)
def _without_aim(attack: Attack) -> Attack:
    """The attack without its base and range, so that attacks which differ only there share a cache.

    Those two change how often a blow lands, but not its damage, except in a burst.
    """
    return attack if attack.autofire else replace(attack, base=0, range_m=0)


@lru_cache(maxsize=256)
def _wear(attack: Attack, hp: int, sp: int, turns: int, rules: Rules) -> "Wear":
    from rules_lib.red.odds.attrition import wear

    check_whole(1, hp=hp, turns=turns)
    check_whole(0, sp=sp)
    rolls, attacks = damage_rolls(attack, rules), turns * attack.per_turn
    return wear(lambda rolled, sp: attack_blow(attack, rolled, sp, rules), rolls, hp, sp, attacks)


def wrecked_by_turn(
    attack: Attack, hp: int, sp: int = 0, turns: int = 1, rules: Rules = DEFAULT
) -> list[float]:
    """The chance that a vehicle is a wreck after each of some `turns` (R13, written).

    It starts with `hp` and `sp`. The same `attack` is made each turn under `rules`, from one range
    and with no reloading (assumed).

    >>> wrecked_by_turn(Attack("assault-rifle", 8, range_m=30), hp=5, turns=2)  # Any hit will do.
    [0.5, 0.75]
    """
    from rules_lib.red.odds.attrition import fates

    worn, p_hit = (
        _wear(_without_aim(attack), hp, sp, turns, rules),
        float(hit_chance(attack, rules)),
    )
    return at_turn_ends(attack, fates(worn, p_hit, turns * attack.per_turn).wrecked)


def wrecked_by_base(
    attack: Attack, bases: list[int], hp: int, sp: int, turns: int, rules: Rules
) -> list[float]:
    """The chance of a wreck after `turns`, for an attacker of each base."""
    from rules_lib.red.odds.attrition import wrecked_at_the_end

    if attack.autofire:
        return [wrecked_by_turn(replace(attack, base=b), hp, sp, turns, rules)[-1] for b in bases]
    worn = _wear(_without_aim(attack), hp, sp, turns, rules)
    p_hits = _hit_chances(attack, tuple(bases), rules)
    return wrecked_at_the_end(worn, p_hits, turns * attack.per_turn)


@lru_cache(maxsize=16)
def _hit_chances(attack: Attack, bases: tuple[int, ...], rules: Rules) -> list[float]:
    """Playing `roll_to_hit` for every base would double the time of the weak-spot map."""
    aim = attack.aim(rules)
    if aim.automatic or aim.dv is None:
        return [float(hit_chance(attack, rules))] * len(bases)
    penalty = aim.base - attack.base
    return [float(check_chance(base + penalty, aim.dv, rules)) for base in bases]


def running_after_each(ram: Ram, rams: int, rules: Rules = DEFAULT) -> list[float]:
    """The chance that the rammer still runs after each of a number of `rams` (R9 and R13, written).

    Each is the same `ram`, under `rules`, and the damage adds up.

    >>> [round(p, 2) for p in running_after_each(Ram("cover", target_hp=25, hp=50), rams=2)]
    [1.0, 0.9]
    """
    from rules_lib.red.odds.attrition import fates, wear

    check_whole(1, rams=rams)
    blow = partial(rammer_blow, plow_first=ram.plow_first, rules=rules)
    return fates(wear(blow, damage_taken(ram, rules).ways, ram.hp, ram.sp, rams), 1, rams).running


def running_by_ram(
    hp: int, sp: int = 0, rams: int = 1, plow_first: bool = False, rules: Rules = DEFAULT
) -> list[float]:
    """The chance that a vehicle still runs after each of a number of `rams` (R9 and R13, written).

    It starts with `hp` and `sp`, and takes no damage if it hits `plow_first` (core). If `rules` has
    a damage formula that needs more than its HP, use `running_after_each`.

    >>> [round(p, 2) for p in running_by_ram(hp=35, rams=3)]
    [1.0, 0.1, 0.0]
    """
    return running_after_each(Ram("vehicle", hp, hp, sp=sp, plow_first=plow_first), rams, rules)


def ram_can_hurt(ram: Ram, rules: Rules) -> bool:
    most = max(damage_taken(ram, rules).ways)
    return rammer_blow(most, ram.sp, ram.plow_first, rules).hp_lost > 0


def turns_to_even_chance(by_turn: Sequence[float]) -> int | None:
    """The first turn, counted from 1, by which something is at least as likely as not."""
    return next((turn for turn, p in enumerate(by_turn, 1) if p >= EVEN_CHANCE), None)


def likely_survived(running: Sequence[float]) -> int:
    """How many rams a vehicle is at least as likely as not to outlast."""
    return sum(p >= EVEN_CHANCE for p in running)
