"""A vehicle under the same attack, turn after turn."""

from functools import lru_cache

from rules_lib.red.attrition import Wear, fates, wear, wrecked_at_the_end
from rules_lib.red.rules import Rules
from rules_lib.red.shooting import Attack, attack_blow, hit_chance
from rules_lib.red.weapons import Weapon


@lru_cache(maxsize=256)
def _wear(weapon: Weapon, weak_spot: bool, hp: int, sp: int, attacks: int, rules: Rules) -> Wear:
    """Cached apart from the attacker's skill, which only changes how often a blow lands."""
    return wear(
        lambda rolled, sp: attack_blow(rolled, sp, weapon.melee, weak_spot, rules),
        weapon.damage,
        hp,
        sp,
        attacks,
    )


def wrecked_by_turn(attack: Attack, hp: int, sp: int, turns: int, rules: Rules) -> list[float]:
    attacks = turns * attack.per_turn
    worn = _wear(attack.weapon, attack.weak_spot, hp, sp, attacks, rules)
    by_attack = fates(worn, float(hit_chance(attack, rules)), attacks).wrecked
    return by_attack[attack.per_turn - 1 :: attack.per_turn]


def wrecked_by_base(
    attack: Attack, bases: list[int], hp: int, sp: int, turns: int, rules: Rules
) -> list[float]:
    """The chance of a wreck after `turns`, for an attacker of each base."""
    attacks = turns * attack.per_turn
    worn = _wear(attack.weapon, attack.weak_spot, hp, sp, attacks, rules)
    return wrecked_at_the_end(worn, _hit_chances(attack, tuple(bases), rules), attacks)


@lru_cache(maxsize=16)
def _hit_chances(attack: Attack, bases: tuple[int, ...], rules: Rules) -> list[float]:
    return [float(hit_chance(attack._replace(base=base), rules)) for base in bases]
