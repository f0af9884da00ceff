"""The odds of a ram."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rules_lib._common.phrases import percent
from rules_lib.red.odds.checks import check_chance
from rules_lib.red.ramming import (
    WHIPLASH_DAMAGE,
    Ram,
    damage_dealt,
    damage_taken,
    drives_on,
    resolve_crash,
    rolls_twice,
)
from rules_lib.red.rules import DEFAULT, Rules


class RamOdds(NamedTuple):
    dodged: Fraction
    target_down: Fraction
    wrecked: Fraction
    keeps_going: Fraction
    damage: dict[int, Fraction]
    """The chance that the target is hit for each amount, lowest first."""

    def __repr__(self) -> str:
        dodged = f"Dodged: {percent(self.dodged)}. " if self.dodged else ""
        return dodged + self.outcomes()

    def outcomes(self) -> str:
        return (
            f"Target at 0 HP: {percent(self.target_down)}. Rammer wrecked: "
            f"{percent(self.wrecked)}. Keeps going: {percent(self.keeps_going)}."
        )


def most_ram_damage(ram: Ram, rules: Rules) -> int:
    """The most that its dice can do to anything: the top roll, and Whiplash."""
    return max(damage_dealt(ram, rules).ways) + WHIPLASH_DAMAGE


def _damage_rolls(ram: Ram, rules: Rules) -> dict[tuple[int, int], int]:
    """In how many ways each pair that `roll_damage` gives comes up. A test checks that they agree.

    The odds depend on the rammer's own roll only through whether it wrecks the rammer. So one roll
    that does and one that doesn't stand for all, and a large formula doesn't make a million pairs.
    """
    dealt = damage_dealt(ram, rules).ways
    if not rolls_twice(ram.plow_first, rules):
        return {(roll, roll): ways for roll, ways in dealt.items()}
    firsts: dict[bool, int] = {}
    taken = Counter[int]()
    for roll, ways in damage_taken(ram, rules).ways.items():
        taken[firsts.setdefault(resolve_crash(ram, 0, roll, rules).wrecked, roll)] += ways
    return {(a, b): m * n for a, m in dealt.items() for b, n in taken.items()}


def ram_odds(ram: Ram, rules: Rules = DEFAULT) -> RamOdds:
    """The exact chance of each way that a `ram` can end, under `rules` (R9 to R12, written).

    >>> ram_odds(Ram("cover", target_hp=25, hp=50))
    Target at 0 HP: 20.6%. Rammer wrecked: 0%. Keeps going: 20.6%.
    """
    # Playing the whole ram would roll the damage again after each of the ways to fail a dodge.
    dodged = Fraction(0)
    if ram.dodge_base is not None:
        dodged = check_chance(ram.dodge_base, rules.dodge_dv, rules)
    damage = Counter[int]()
    down = wrecked = going = 0
    for rolls, ways in _damage_rolls(ram, rules).items():
        crash = resolve_crash(ram, *rolls, rules)
        damage[crash.target_damage] += ways
        down += ways * crash.target_down
        wrecked += ways * crash.wrecked
        going += ways * crash.keeps_going
    one_way = (1 - dodged) / damage.total()
    return RamOdds(
        dodged,
        one_way * down,
        one_way * wrecked,
        one_way * going + dodged * drives_on(None),
        {dealt: one_way * ways for dealt, ways in sorted(damage.items()) if one_way},
    )
