"""Speed Bands, and moving between them."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction

from rules_lib.basics.phrases import number
from rules_lib.basics.units import KMH_PER_MPH, KMH_PER_MPS
from rules_lib.d100.rules import Rules
from rules_lib.errors import InputError

BAND_NAMES = (
    "Stopped",
    "Idle",
    "Very Slow",
    "Slow",
    "Medium",
    "High",
    "Fast",
    "Very Fast",
    "Subsonic",
)
BANDS = range(len(BAND_NAMES))


def band_label(band: int) -> str:
    return f"band {band} ({BAND_NAMES[band]})"


def limits(band: int, rules: Rules) -> tuple[int, int]:
    """The band's lowest and highest km/h, as the table lists them."""
    tops = (-1, 0, *rules.band_limits)
    return tops[band] + 1, tops[band + 1]


def limits_label(band: int, rules: Rules) -> str:
    low, high = limits(band, rules)
    return f"{low:,}–{high:,}" if band else "0"


def band_of(kmh: Fraction, rules: Rules) -> int:
    top = rules.band_limits[-1]
    if kmh > top:
        raise InputError(
            "speed",
            f"that is off the table. The Speed Bands end at {top:,} km/h "
            f"(about {number(top / KMH_PER_MPH, 1)} mph), so give that or less.",
        )
    return bisect_left((0, *rules.band_limits), kmh)


def band_or_top(kmh: Fraction, rules: Rules) -> int:
    """Like `band_of`, with anything off the table counted as the top band."""
    return band_of(min(kmh, Fraction(rules.band_limits[-1])), rules)


def metres_per_second(band: int, rules: Rules) -> Fraction:
    return Fraction(sum(limits(band, rules)), 2) / KMH_PER_MPS


def metres_covered(band: int, seconds: Fraction, rules: Rules) -> tuple[Fraction, Fraction]:
    low, high = limits(band, rules)
    return low / KMH_PER_MPS * seconds, high / KMH_PER_MPS * seconds


def travel_minutes(km: Fraction, band: int, rules: Rules) -> tuple[Fraction, Fraction]:
    """The quickest and the slowest that the trip can be."""
    low, high = limits(band, rules)
    return km * 60 / high, km * 60 / low


def braking(acceleration: int, rules: Rules) -> int:
    return rules.braking if isinstance(rules.braking, int) else acceleration


def change_speed(current: int, goal: int, listed: int, acceleration: int, rules: Rules) -> int:
    """The band after one round of making for `goal`."""
    goal = min(goal, listed)
    if goal >= current:
        return min(goal, current + acceleration)
    return max(goal, current - braking(acceleration, rules))


def until_settled(current: int, one_round: Callable[[int], int]) -> list[int]:
    """The Current Speed, then the band after each round, for as long as it changes."""
    bands = [current]
    while (band := one_round(bands[-1])) != bands[-1]:
        bands.append(band)
    return bands


def speed_run(current: int, goal: int, listed: int, acceleration: int, rules: Rules) -> list[int]:
    return until_settled(current, lambda b: change_speed(b, goal, listed, acceleration, rules))


def band_after(bands: list[int], rounds: int) -> int:
    return bands[min(rounds, len(bands) - 1)]
