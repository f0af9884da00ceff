"""The Vehicle Test and the Handling Bonus Die."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules_lib.d100 import assumed, written
from rules_lib.d100.rules import Rules
from rules_lib.dice import Dice, MissingRoll, Throw, chance, totals, weigh
from rules_lib.phrases import count, number
from rules_lib.rule import Step, step

D100 = Throw(1, 100)


class TestOutcome(NamedTuple):
    target: int
    roll: int
    face: int | None
    """What the Handling die showed, if it applied."""
    success: bool
    base_hits: int
    bonus_hits: int

    @property
    def hits(self) -> int:
        return self.base_hits + self.bonus_hits

    def steps(self) -> list[Step]:
        verdict = "a success" if self.success else "a failure"
        rolled = f"The d100 shows {self.roll} against a Target of {number(self.target)}: {verdict}."
        steps = [step(rolled, assumed.SUCCESS)]
        if self.success:
            steps.append(step(f"That roll is worth {count(self.base_hits, 'Hit')}.", assumed.HITS))
        if self.face is not None and self.success:
            bonus = f"The Handling die shows {self.face}: {count(self.bonus_hits, 'Bonus Hit')}."
            steps.append(step(bonus, written.HANDLING_DIE, assumed.BONUS_HITS))
        elif self.face is not None:
            wasted = f"The Handling die shows {self.face}, but it adds nothing to a failure."
            steps.append(step(wasted, written.HANDLING_DIE))
        ending = (
            f"The Test succeeds with {count(self.hits, 'Hit')}."
            if self.success
            else "No Hits. The consequence set for this Test happens."
        )
        return [*steps, step(ending, written.VEHICLE_TEST)]


def handling_die(handling: int, rules: Rules) -> Throw:
    return Throw(1, rules.handling_dice[handling - 1])


def succeeds(target: int, roll: int, rules: Rules) -> bool:
    return roll < target if rules.d100_success == "under" else roll <= target


def _base_hits(target: int, roll: int, rules: Rules) -> int:
    if rules.hits == "margin":
        return 1 + (target - roll) // 10
    return max(1, roll // 10) if rules.hits == "tens-digit" else 1


def _bonus_hits(face: int, rules: Rules) -> int:
    if isinstance(rules.bonus_hits, tuple):
        return rules.bonus_hits[face - 1]
    if rules.bonus_hits == "per-four":
        return face // 4
    return face // 2 if rules.bonus_hits == "half" else int(face >= 4)


def resolve_test(target: int, roll: int, face: int | None, rules: Rules) -> TestOutcome:
    if not succeeds(target, roll, rules):
        return TestOutcome(target, roll, face, False, 0, 0)
    bonus = 0 if face is None else _bonus_hits(face, rules)
    return TestOutcome(target, roll, face, True, _base_hits(target, roll, rules), bonus)


def roll_test(target: int, die: Throw | None, rules: Rules, dice: Dice) -> TestOutcome:
    roll = dice.roll(D100, "the Test")
    try:
        face = dice.roll(die, "the Handling die") if die else None
    except MissingRoll:
        if succeeds(target, roll, rules):
            raise
        face = None  # It can't matter now, so nobody need type it.
    return resolve_test(target, roll, face, rules)


@lru_cache(maxsize=1024)
def success_chance(target: int, rules: Rules) -> Fraction:
    return chance(lambda roll: succeeds(target, roll, rules), totals(D100))


@lru_cache(maxsize=1024)
def hits_odds(target: int, die: Throw | None, rules: Rules) -> dict[int, Fraction]:
    """The chance of each number of Hits. Every success has at least one, so 0 is a failure."""
    odds = weigh(
        lambda roll, face: resolve_test(target, roll, face, rules).hits,
        totals(D100),
        totals(die) if die else {None: 1},
    )
    return dict(sorted(odds.items()))


def mean_hits(target: int, die: Throw | None, rules: Rules) -> Fraction:
    return sum((hits * p for hits, p in hits_odds(target, die, rules).items()), Fraction(0))
