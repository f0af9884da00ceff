"""A vehicle under the same attack turn after turn, or in one ram after another.

`attrition` loads numpy, so each function imports it only when it is called.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from rules_lib._common.arguments import check_whole
from rules_lib.dice.throws import SLACK
from rules_lib.red.attacks import Attack
from rules_lib.red.odds.checks import check_chance
from rules_lib.red.odds.shooting import at_turn_ends, damage_rolls, hit_chance
from rules_lib.red.ramming import Ram, damage_taken, rammer_blow
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import attack_blow

if TYPE_CHECKING:
    from rules_lib.red.odds.attrition import Wear

# A half, less what rounding may have taken from an exact one.
EVEN_CHANCE = 0.5 - SLACK


@lru_cache(maxsize=16)
def _alike(attack: Attack) -> Attack:
    """Outside a burst, skill and range change only how often a blow lands, so they share wear."""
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
    """The chance that a vehicle is a wreck (R13, written) after 1, 2, … turns of one attack.

    The attacker stays at one range, and never reloads (assumed).
    """
    from rules_lib.red.odds.attrition import fates

    worn, p_hit = _wear(_alike(attack), hp, sp, turns, rules), float(hit_chance(attack, rules))
    return at_turn_ends(attack, fates(worn, p_hit, turns * attack.per_turn).wrecked)


def wrecked_by_base(
    attack: Attack, bases: list[int], hp: int, sp: int, turns: int, rules: Rules
) -> list[float]:
    """The chance of a wreck after `turns`, for an attacker of each base."""
    from rules_lib.red.odds.attrition import wrecked_at_the_end

    if attack.autofire:
        return [wrecked_by_turn(replace(attack, base=b), hp, sp, turns, rules)[-1] for b in bases]
    worn = _wear(_alike(attack), hp, sp, turns, rules)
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
    """The chance that the rammer still runs after 1, 2, … such rams (R9 and R13, written)."""
    from rules_lib.red.odds.attrition import fates, wear

    check_whole(1, rams=rams)
    blow = partial(rammer_blow, plow_first=ram.plow_first, rules=rules)
    return fates(wear(blow, damage_taken(ram, rules).ways, ram.hp, ram.sp, rams), 1, rams).running


def running_by_ram(
    hp: int, sp: int = 0, rams: int = 1, plow_first: bool = False, rules: Rules = DEFAULT
) -> list[float]:
    """The chance that a vehicle still runs after 1, 2, … rams (R9 and R13, written).

    For a table's own formula that needs more than its HP, use `running_after_each`.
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
