"""A check: a base, plus a d10 that can soar or plunge, against a DV."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rules_lib.basics.dice import Dice, Throw, chance, totals
from rules_lib.basics.phrases import added, number
from rules_lib.basics.rule import Rule, Step, step
from rules_lib.red import core
from rules_lib.red.rules import Rules

D10 = Throw(1, 10)
CHECK_RULES = (core.TIES, core.CRITICALS)


class CheckDie(NamedTuple):
    face: int
    extra: int = 0
    """The second d10, negative after a natural 1."""

    @property
    def terms(self) -> tuple[int, ...]:
        return (self.face, self.extra) if self.extra else (self.face,)

    @property
    def total(self) -> int:
        return self.face + self.extra


def _rolls_again(face: int, rules: Rules) -> bool:
    return rules.criticals and face in (1, D10.sides)


def check_die(face: int, second: int, rules: Rules) -> CheckDie:
    if not _rolls_again(face, rules):
        return CheckDie(face)
    return CheckDie(face, -second if face == 1 else second)


def roll_check_die(purpose: str, rules: Rules, dice: Dice) -> CheckDie:
    face = dice.roll(D10, purpose)
    second = dice.roll(D10, f"the extra die after a {face}") if _rolls_again(face, rules) else 0
    return check_die(face, second, rules)


@lru_cache(maxsize=64)
def check_dice(rules: Rules) -> Mapping[CheckDie, int]:
    """In how many ways out of 100 each roll comes up."""
    return Counter(check_die(a, b, rules) for a, b in product(totals(D10), repeat=2))


class Check(NamedTuple):
    base: int
    die: CheckDie
    dv: int
    passed: bool

    @property
    def total(self) -> int:
        return self.base + self.die.total

    def step(self, what: str, rule: Rule) -> Step:
        cited = [rule]
        verdict = "success" if self.passed else "failure"
        natural = ""
        if self.die.extra:
            natural = f" (a natural {self.die.face} rolls again)"
            cited.append(core.CRITICALS)
        if self.total == self.dv:
            verdict = f"a tie, which is a {verdict}"
            cited.append(core.TIES)
        total = f"{added(self.base, *self.die.terms)} = {number(self.total)}{natural}"
        return step(f"{what}: {total} against DV {number(self.dv)}: {verdict}.", *cited)


def resolve_check(base: int, die: CheckDie, dv: int, rules: Rules) -> Check:
    total = base + die.total
    return Check(base, die, dv, total >= dv if rules.ties == "meet" else total > dv)


def roll_check(base: int, dv: int, purpose: str, rules: Rules, dice: Dice) -> Check:
    return resolve_check(base, roll_check_die(purpose, rules, dice), dv, rules)


@lru_cache(maxsize=4096)
def check_chance(base: int, dv: int, rules: Rules) -> Fraction:
    return chance(lambda die: resolve_check(base, die, dv, rules).passed, check_dice(rules))
