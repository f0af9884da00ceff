"""A check: a base plus a d10, which rolls again on a 10 or a 1, against a DV."""

from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.phrases import added, number
from rules_lib.dice.throws import Dice, Throw
from rules_lib.dice.typed import Rolls, as_dice
from rules_lib.red.rules import DEFAULT, Rules

D10 = Throw(1, 10)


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


# These are made once, since a simulation rolls many thousands of checks.
_PLAIN = {face: CheckDie(face) for face in range(1, 11)}


class Check(NamedTuple):
    """A check that has been rolled. It prints as its arithmetic."""

    base: int
    die: CheckDie
    dv: int
    passed: bool

    @property
    def total(self) -> int:
        return self.base + self.die.total

    def __repr__(self) -> str:
        natural = f" (a natural {self.die.face} rolls again)" if self.die.extra else ""
        tie = "a tie, which is a " if self.total == self.dv else ""
        total = f"{added(self.base, *self.die.terms)} = {number(self.total)}{natural}"
        verdict = "success" if self.passed else "failure"
        return f"{total} against DV {number(self.dv)}: {tie}{verdict}"


def roll_check_die(purpose: str, rules: Rules, dice: Dice) -> CheckDie:
    """A 10 adds a second d10, and a 1 subtracts one. Neither chains (core: `criticals`)."""
    face = dice.roll(D10, purpose)
    if face not in (1, 10) or not rules.criticals:
        return _PLAIN[face]
    second = dice.roll(D10, f"the extra die after a {face}")
    return CheckDie(face, second if face == 10 else -second)


def resolve_check(base: int, die: CheckDie, dv: int, rules: Rules) -> Check:
    """The total must beat the DV (core: `ties`)."""
    total = base + die.face + die.extra
    return Check(base, die, dv, total >= dv if rules.ties == "meet" else total > dv)


def roll_check(
    base: int, dv: int, *, dice: Rolls, purpose: str = "the check", rules: Rules = DEFAULT
) -> Check:
    """Roll a check, in which a 10 or a 1 rolls again (core: `ties`, `criticals`).

    Args:
        base: All that is added to the d10: STAT, skill and modifiers.
        dv: The Difficulty Value, which the total must beat.
        dice: What you rolled, in order, or `SeededDice`.
        purpose: What to call the roll in the message, if a die is missing or impossible.
        rules: The table's rulings and house rules.

    >>> roll_check(4, 17, dice=[10, 6])
    4 + 10 + 6 = 20 (a natural 10 rolls again) against DV 17: success
    """
    check_whole(base=base, dv=dv)
    return resolve_check(base, roll_check_die(purpose, rules, as_dice(dice)), dv, rules)
