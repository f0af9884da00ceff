"""Trying to regain control before the ground arrives."""

from collections.abc import Iterable, Sequence

from rules_lib._common.arguments import whole
from rules_lib.d100.handling import D100, succeeds
from rules_lib.d100.outcomes import Attempt
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import band_after
from rules_lib.d100.tables.bands import a_band
from rules_lib.dice.typed import Rolls, as_dice


def recovery_target(test_target: int, band: int, rules: Rules = DEFAULT) -> int:
    """The Target for regaining control in a `band`, since speed makes it harder (D18, written).

    `test_target` already has the GM's other modifiers. `rules` takes 5 off it for each band
    (assumed: `recovery_per_band`).

    >>> recovery_target(45, band=4)
    25
    """
    return whole("test_target", test_target) + rules.recovery_per_band * a_band("band", band)


def attempt_rounds(first: int, attempts: int, impact: int) -> range:
    """The rounds in which someone may try to regain control, at one try a round (assumed).

    There are up to `attempts` tries from round `first`, and the round of `impact` is the last.

    >>> list(attempt_rounds(first=2, attempts=5, impact=4))
    [2, 3, 4]
    """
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

    They roll `dice` at the start of each of the `rounds`, until a try succeeds (assumed). `bands`
    is the descent, round by round. `rules` lowers `test_target` for each band of speed (assumed:
    `recovery_per_band`).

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
