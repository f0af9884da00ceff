"""Trying to regain control before the ground arrives."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from rules_lib.d100.handling import success_chance
from rules_lib.d100.rules import Rules
from rules_lib.d100.speed import band_after


def recovery_target(test_target: int, band: int, rules: Rules) -> int:
    return test_target + rules.recovery_per_band * band


def attempt_rounds(first: int, attempts: int, impact: int) -> range:
    return range(first, min(first + attempts, impact + 1))


def band_entering(bands: list[int], round_number: int) -> int:
    """A try comes at the start of a round, before that round's change of band."""
    return band_after(bands, round_number - 1)


def recovery_chance(
    test_target: int, bands: list[int], rounds: Iterable[int], rules: Rules
) -> Fraction:
    tries = Counter(band_entering(bands, n) for n in rounds)
    all_fail = math.prod(
        (1 - success_chance(recovery_target(test_target, band, rules), rules)) ** times
        for band, times in tries.items()
    )
    return 1 - Fraction(all_fail)
