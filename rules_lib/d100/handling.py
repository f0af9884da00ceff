"""The Vehicle Test and the Handling Bonus Die."""

from collections.abc import Sequence

from rules_lib._common.arguments import whole
from rules_lib.d100.outcomes import TestOutcome
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.dice.throws import Dice, Faces, Throw
from rules_lib.dice.typed import MissingRoll, Rolls, as_dice

D100 = Throw(1, 100)
HANDLINGS = range(1, 6)


def target_number(agility: int, instinct: int, skill: int, modifier: int = 0) -> int:
    """A Vehicle Test is normally `agility` + `instinct` + `skill` (D4, written).

    With the GM's `modifier`, their sum is the Target, which has no cap (assumed: `d100_success`).

    >>> target_number(agility=20, instinct=15, skill=20, modifier=-10)
    45
    """
    attributes = whole("agility", agility) + whole("instinct", instinct)
    return attributes + whole("skill", skill) + whole("modifier", modifier)


def handling_die(handling: int, rules: Rules = DEFAULT) -> Throw:
    """A `handling` of 1 to 5 gives a Bonus Die, d4 to d12 unless `rules` differs (D5, written).

    >>> print(handling_die(3))
    1d8
    """
    handling = whole("handling", handling, 1, HANDLINGS[-1])
    return Throw(1, rules.handling_dice[handling - 1])


def is_under(target: int, roll: int, rules: Rules) -> bool:
    return roll < target if rules.d100_success == "under" else roll <= target


def succeeds(target: int, roll: int, rules: Rules = DEFAULT) -> bool:
    """Whether a d100's `roll` is at or under the `target`.

    `rules` can change that (assumed: `d100_success`, `always_succeeds_to`, `always_fails_from`).

    >>> succeeds(55, roll=55), succeeds(55, roll=56)
    (True, False)
    """
    target, roll = whole("target", target), whole("roll", roll, 1, D100.sides)
    if roll <= rules.always_succeeds_to:
        return True
    return roll < rules.always_fails_from and is_under(target, roll, rules)


def _base_hits(target: int, roll: int, rules: Rules) -> int:
    if rules.hits == "margin":
        return 1 + max(0, target - roll) // rules.hits_per
    return max(1, roll // 10) if rules.hits == "tens-digit" else 1


def _doubles_hits(roll: int, rules: Rules) -> int:
    return rules.doubles_hits if roll % 11 == 0 or roll == 100 else 0


def _face_hits(face: int, rules: Rules) -> int:
    face = whole("faces", face, 1, max(rules.handling_dice))
    if isinstance(rules.bonus_hits, tuple):
        return rules.bonus_hits[face - 1]
    if rules.bonus_hits == "per-four":
        return face // 4
    return face // 2 if rules.bonus_hits == "half" else int(face >= 4)


def bonus_hits(faces: Sequence[int], rules: Rules) -> int:
    """What the Handling die adds to a success (assumed: `bonus_hits`)."""
    return sum(_face_hits(face, rules) for face in faces)


def resolve_test(
    target: int, roll: int, faces: Sequence[int] = (), rules: Rules = DEFAULT
) -> TestOutcome:
    """Read a Test from its `target`, the d100's `roll` and the Handling die's `faces`.

    The d100 alone decides success, and the die adds Hits to a success only (D4, D5, written).
    `rules` says how Hits are counted (assumed: `hits`, `doubles_hits`, `bonus_hits`).

    >>> print(resolve_test(55, roll=56, faces=[12]))
    56 against a Target of 55: a failure.
    """
    if not succeeds(target, roll, rules):
        return TestOutcome(target, roll, tuple(faces), success=False)
    hits = _base_hits(target, roll, rules)
    doubles = _doubles_hits(roll, rules)
    bonus = bonus_hits(faces, rules)
    return TestOutcome(target, roll, tuple(faces), True, hits, doubles, bonus)


def roll_handling(die: Throw, success: bool, purpose: str, rules: Rules, dice: Dice) -> Faces:
    """A top face may roll again, unless the Test has failed (assumed: `bonus_rerolls`)."""
    faces: Faces = (dice.roll(die, purpose),)
    while success and faces[-1] == die.sides and len(faces) <= rules.bonus_rerolls:
        faces += (dice.roll(die, f"{purpose}, rolled again"),)
    return faces


def roll_test(
    target: int, handling: int | None = None, *, dice: Rolls, rules: Rules = DEFAULT
) -> TestOutcome:
    """Roll a Vehicle Test: the d100, then the Handling die (D4, D5, written).

    Args:
        target: The number to roll at or under, from `target_number`.
        handling: 1 to 5. Leave it out of a Test that isn't about control (D6, written).
        dice: What you rolled, in that order, or `SeededDice`.
        rules: The table's rulings and house rules.

    >>> print(roll_test(55, handling=4, dice=[32, 9]))
    32 against a Target of 55: a success with 5 Hits, 2 from the Handling die.
    """
    dice, target = as_dice(dice), whole("target", target)
    die = None if handling is None else handling_die(handling, rules)
    roll = dice.roll(D100, "the Test")
    success = succeeds(target, roll, rules)
    try:
        faces = roll_handling(die, success, "the Handling die", rules, dice) if die else ()
    except MissingRoll:
        if success:
            raise
        faces = ()  # It can't matter now, so nobody need type it.
    return resolve_test(target, roll, faces, rules)
