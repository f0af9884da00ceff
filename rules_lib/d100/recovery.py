"""Trying to regain control before the ground arrives."""

from collections.abc import Iterable, Sequence

from rules_lib._common.arguments import whole
from rules_lib.d100.handling import D100, succeeds
from rules_lib.d100.outcomes import Attempt
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import band_after
from rules_lib.d100.tables.bands import a_band
from rules_lib.dice.throws import Rolls, as_dice


def recovery_target(test_target: int, band: int, rules: Rules = DEFAULT) -> int:
    """Speed makes control harder to regain (D18, written; assumed: `recovery_per_band`)."""
    return whole("test_target", test_target) + rules.recovery_per_band * a_band("band", band)


def attempt_rounds(first: int, attempts: int, impact: int) -> range:
    """One try a round, and the round of `impact` is the last chance (assumed)."""
    first = whole("first", first, 1)
    attempts, impact = whole("attempts", attempts, 0), whole("impact", impact, 0)
    return range(first, min(first + attempts, impact + 1))


def band_entering(bands: Sequence[int], round_number: int) -> int:
    """A try comes at the start of a round, before that round's change of band (assumed)."""
    return band_after(bands, whole("rounds", round_number, 1) - 1)


def regain_control(
    test_target: int,
    bands: Sequence[int],
    rounds: Iterable[int],
    *,
    dice: Rolls,
    rules: Rules = DEFAULT,
) -> list[Attempt]:
    """Whoever reaches the controls may try a Test to regain control (D18, written).

    `bands` is the descent, round by round. There is a try at the start of each of the `rounds`,
    until one succeeds (assumed). Speed changes its Target (assumed: `recovery_per_band`).

    >>> [each.success for each in regain_control(45, [4, 3], rounds=[1, 2], dice=[62, 18])]
    [False, True]
    """
    dice, attempts = as_dice(dice), []
    for number in rounds:
        band = band_entering(bands, number)
        target = recovery_target(test_target, band, rules)
        roll = dice.roll(D100, f"the try in round {number}")
        success = succeeds(target, roll, rules)
        attempts.append(Attempt(number, band, target, roll, success))
        if success:
            break
    return attempts


def keeps_descending(uncontrolled: bool, lift_intact: bool) -> bool:
    """Control ends a descent, unless the craft has no lift to fly on (assumed)."""
    return uncontrolled or not lift_intact
