"""A vehicle under the same attack, turn after turn."""

from functools import lru_cache

from rules_lib.red.attrition import Wear, fates, wear, wrecked_at_the_end
from rules_lib.red.rules import Rules
from rules_lib.red.shooting import Attack, attack_blow, damage_rolls, hit_chance


def _wear(attack: Attack, hp: int, sp: int, turns: int, rules: Rules) -> Wear:
    # Outside a burst, skill and range change only how often a blow lands, so they share a result.
    alike = attack if attack.autofire else attack._replace(base=0, range_m=0)
    return _cached_wear(alike, hp, sp, turns * attack.per_turn, rules)


@lru_cache(maxsize=256)
def _cached_wear(attack: Attack, hp: int, sp: int, attacks: int, rules: Rules) -> Wear:
    rolls = damage_rolls(attack, rules)
    return wear(lambda rolled, sp: attack_blow(rolled, sp, attack, rules), rolls, hp, sp, attacks)


def wrecked_by_turn(attack: Attack, hp: int, sp: int, turns: int, rules: Rules) -> list[float]:
    worn, p_hit = _wear(attack, hp, sp, turns, rules), float(hit_chance(attack, rules))
    by_attack = fates(worn, p_hit, turns * attack.per_turn).wrecked
    return by_attack[attack.per_turn - 1 :: attack.per_turn]


def wrecked_by_base(
    attack: Attack, bases: list[int], hp: int, sp: int, turns: int, rules: Rules
) -> list[float]:
    """The chance of a wreck after `turns`, for an attacker of each base."""
    if attack.autofire:
        return [wrecked_by_turn(attack._replace(base=b), hp, sp, turns, rules)[-1] for b in bases]
    worn, p_hits = _wear(attack, hp, sp, turns, rules), _hit_chances(attack, tuple(bases), rules)
    return wrecked_at_the_end(worn, p_hits, turns * attack.per_turn)


@lru_cache(maxsize=16)
def _hit_chances(attack: Attack, bases: tuple[int, ...], rules: Rules) -> list[float]:
    return [float(hit_chance(attack._replace(base=base), rules)) for base in bases]
