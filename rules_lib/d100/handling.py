"""The Vehicle Test and the Handling Bonus Die."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules_lib.basics.dice import Dice, MissingRoll, Throw, chance, totals, weigh
from rules_lib.basics.phrases import count, listing, number
from rules_lib.basics.rule import Rule, Step, step
from rules_lib.d100 import assumed, written
from rules_lib.d100.rules import Rules

D100 = Throw(1, 100)
SUCCESS_RULES = (assumed.SUCCESS, assumed.ALWAYS_SUCCEEDS, assumed.ALWAYS_FAILS)
BONUS_RULES = (assumed.BONUS_HITS, assumed.BONUS_REROLLS)
Faces = tuple[int, ...]
"""What the Handling die showed, each time that it was rolled."""


def hits_rules(rules: Rules) -> list[Rule]:
    margin = [assumed.HITS_PER] if rules.hits == "margin" else []
    return [assumed.HITS, *margin, assumed.DOUBLES]


class TestOutcome(NamedTuple):
    target: int
    roll: int
    faces: Faces
    success: bool
    base_hits: int = 0
    doubles_hits: int = 0
    bonus_hits: int = 0

    @property
    def hits(self) -> int:
        return self.base_hits + self.doubles_hits + self.bonus_hits

    @property
    def shown(self) -> str:
        return listing(self.faces, "then")

    def steps(self, rules: Rules) -> list[Step]:
        steps = [verdict_step("The d100 shows", self.target, self.roll, rules)]
        if not self.success:
            wasted = f"The Handling die shows {self.shown}, but it adds nothing to a failure."
            steps += [step(wasted, written.HANDLING_DIE)] if self.faces else []
            ending = "No Hits. The consequence set for this Test happens."
            return [*steps, step(ending, written.VEHICLE_TEST)]
        steps.append(step(f"That roll is worth {count(self.base_hits, 'Hit')}.", assumed.HITS))
        if self.doubles_hits:
            steps.append(step(f"Doubles add {count(self.doubles_hits, 'Hit')}.", assumed.DOUBLES))
        if self.faces:
            bonus = f"The Handling die shows {self.shown}: {count(self.bonus_hits, 'Bonus Hit')}."
            cited = BONUS_RULES if self.faces[1:] else [assumed.BONUS_HITS]
            steps.append(step(bonus, written.HANDLING_DIE, *cited))
        ending = f"The Test succeeds with {count(self.hits, 'Hit')}."
        return [*steps, step(ending, written.VEHICLE_TEST)]


def handling_die(handling: int, rules: Rules) -> Throw:
    return Throw(1, rules.handling_dice[handling - 1])


def _under(target: int, roll: int, rules: Rules) -> bool:
    return roll < target if rules.d100_success == "under" else roll <= target


def succeeds(target: int, roll: int, rules: Rules) -> bool:
    if roll <= rules.always_succeeds_to:
        return True
    return roll < rules.always_fails_from and _under(target, roll, rules)


def verdict_step(opening: str, target: int, roll: int, rules: Rules) -> Step:
    success = succeeds(target, roll, rules)
    text = f"{opening} {roll} against a Target of {number(target)}: "
    text += "a success" if success else "a failure"
    if success == _under(target, roll, rules):
        return step(f"{text}.", assumed.SUCCESS)
    rule = assumed.ALWAYS_SUCCEEDS if success else assumed.ALWAYS_FAILS
    return step(f"{text}, as that roll always is.", rule)


def _base_hits(target: int, roll: int, rules: Rules) -> int:
    if rules.hits == "margin":
        return 1 + max(0, target - roll) // rules.hits_per
    return max(1, roll // 10) if rules.hits == "tens-digit" else 1


def _bonus_hits(face: int, rules: Rules) -> int:
    if isinstance(rules.bonus_hits, tuple):
        return rules.bonus_hits[face - 1]
    if rules.bonus_hits == "per-four":
        return face // 4
    return face // 2 if rules.bonus_hits == "half" else int(face >= 4)


def resolve_test(target: int, roll: int, faces: Faces, rules: Rules) -> TestOutcome:
    if not succeeds(target, roll, rules):
        return TestOutcome(target, roll, faces, False)
    doubles = rules.doubles_hits if roll % 11 == 0 or roll == 100 else 0
    bonus = sum(_bonus_hits(face, rules) for face in faces)
    return TestOutcome(target, roll, faces, True, _base_hits(target, roll, rules), doubles, bonus)


def _rolls_again(faces: Faces, die: Throw, rules: Rules) -> bool:
    return faces[-1] == die.sides and len(faces) <= rules.bonus_rerolls


def roll_handling(die: Throw, success: bool, purpose: str, rules: Rules, dice: Dice) -> Faces:
    """On a failure nothing that it shows can matter, so it isn't rolled again."""
    faces: Faces = (dice.roll(die, purpose),)
    while success and _rolls_again(faces, die, rules):
        faces += (dice.roll(die, f"{purpose}, rolled again"),)
    return faces


def _handling_rolls(die: Throw, rules: Rules, so_far: Faces = ()) -> Mapping[Faces, int]:
    """In how many ways each run of faces comes up."""
    if so_far and not _rolls_again(so_far, die, rules):
        return {so_far: die.sides ** (rules.bonus_rerolls + 1 - len(so_far))}
    return {
        faces: ways
        for face in totals(die)
        for faces, ways in _handling_rolls(die, rules, (*so_far, face)).items()
    }


def roll_test(target: int, die: Throw | None, rules: Rules, dice: Dice) -> TestOutcome:
    roll = dice.roll(D100, "the Test")
    success = succeeds(target, roll, rules)
    try:
        faces = roll_handling(die, success, "the Handling die", rules, dice) if die else ()
    except MissingRoll:
        if success:
            raise
        faces = ()  # It can't matter now, so nobody need type it.
    return resolve_test(target, roll, faces, rules)


@lru_cache(maxsize=1024)
def success_chance(target: int, rules: Rules) -> Fraction:
    return chance(lambda roll: succeeds(target, roll, rules), totals(D100))


@lru_cache(maxsize=1024)
def hits_odds(target: int, die: Throw | None, rules: Rules) -> dict[int, Fraction]:
    """The chance of each number of Hits. Every success has at least one, so 0 is a failure."""
    odds = weigh(
        lambda roll, faces: resolve_test(target, roll, faces, rules).hits,
        totals(D100),
        _handling_rolls(die, rules) if die else {(): 1},
    )
    return dict(sorted(odds.items()))


def mean_hits(target: int, die: Throw | None, rules: Rules) -> Fraction:
    return sum((hits * p for hits, p in hits_odds(target, die, rules).items()), Fraction(0))
