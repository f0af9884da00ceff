"""The odds of one attack."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product

from rules_lib._engine.exact import odds_of
from rules_lib.dice.counting import totals
from rules_lib.dice.typed import TypedDice
from rules_lib.red.attacks import Aim, Attack
from rules_lib.red.odds.checks import WAYS, check_dice
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import attack_blow, roll_to_hit


@lru_cache(maxsize=64)
def _contests(rules: Rules) -> list[tuple[list[int], int]]:
    """For each margin of the shot's dice over the dodge's: one roll that gives it, and its ways.

    Only the margin decides the shot, so these few dozen rolls stand for all 784.
    """
    rolls = [(die.total, die, ways) for die, ways in check_dice(rules).items()]
    faces: dict[int, list[int]] = {}
    ways: defaultdict[int, int] = defaultdict(int)
    for (dodged, dodge, these), (shot, attack, those) in product(rolls, repeat=2):
        lead = shot - dodged
        ways[lead] += these * those
        if lead not in faces:
            faces[lead] = [abs(term) for term in (*dodge.terms, *attack.terms)]
    return [(faces[lead], ways[lead]) for lead in faces]


@lru_cache(maxsize=1024)
def to_hit_odds(aim: Aim, dodge_base: int | None, rules: Rules) -> Mapping[int, Fraction]:
    """The chance of each multiplier of the damage. A miss is 0."""
    if dodge_base is None:
        return odds_of(lambda dice: roll_to_hit(aim, None, dice, rules).times)
    ways: defaultdict[int, int] = defaultdict(int)
    for faces, these in _contests(rules):
        ways[roll_to_hit(aim, dodge_base, TypedDice(faces), rules).times] += these
    return {times: Fraction(these, WAYS**2) for times, these in ways.items()}


def hit_chance(attack: Attack, rules: Rules = DEFAULT) -> Fraction:
    """The exact chance that one `attack` hits a vehicle, under `rules` (R14 and R16, written).

    >>> hit_chance(Attack("assault-rifle", 8, range_m=30))
    Fraction(1, 2)
    """
    return 1 - to_hit_odds(attack.aim(rules), None, rules).get(0, Fraction(0))


def damage_rolls(attack: Attack, rules: Rules) -> Mapping[int, int]:
    """In how many ways a hit against the range table comes to each damage, before armor."""
    rolls = totals(attack.fired.damage)
    if not attack.autofire:
        return rolls
    damage: defaultdict[int, int] = defaultdict(int)
    for times, chance in to_hit_odds(attack.aim(rules), None, rules).items():
        if times:
            for rolled, ways in rolls.items():
                damage[rolled * times] += int(chance * WAYS) * ways
    return damage or rolls


def mean_damage(attack: Attack, sp: int = 0, rules: Rules = DEFAULT) -> Fraction:
    """The HP that one `attack` takes off a vehicle with `sp` on average, under `rules`.

    A miss counts as 0 (R14, written).

    >>> mean_damage(Attack("assault-rifle", 8, range_m=30))  # Half of 5d6's 17.5
    Fraction(35, 4)
    """
    rolls = damage_rolls(attack, rules)
    lost = sum(attack_blow(attack, n, sp, rules).hp_lost * ways for n, ways in rolls.items())
    return hit_chance(attack, rules) * Fraction(lost, sum(rolls.values()))


def at_turn_ends(attack: Attack, by_attack: list[float]) -> list[float]:
    return by_attack[attack.per_turn - 1 :: attack.per_turn]
