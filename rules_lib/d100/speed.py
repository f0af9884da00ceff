"""Speed Bands, and moving between them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction

from rules_lib._common.arguments import amount, whole
from rules_lib._common.fields import exact
from rules_lib._common.phrases import number
from rules_lib._common.units import KMH_PER_MPH, KMH_PER_MPS
from rules_lib.d100.outcomes import Span
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.tables.bands import BANDS, a_band
from rules_lib.errors import InputError


def limits(band: int, rules: Rules = DEFAULT) -> tuple[int, int]:
    """The band's lowest and highest km/h, as the table lists them (D7, written)."""
    band, tops = a_band("band", band), (-1, 0, *rules.band_limits)
    return tops[band] + 1, tops[band + 1]


def kmh_from_mph(mph: float | Fraction) -> Fraction:
    """Convert exactly, with no rounding (assumed)."""
    return amount("mph", mph) * KMH_PER_MPH


def band_of(kmh: float | Fraction, rules: Rules = DEFAULT) -> int:
    """The Speed Band of a speed (D7, written). Between two bands, it is the higher (assumed).

    >>> band_of(100), band_of(100.5)
    (3, 4)
    """
    kmh = amount("kmh", kmh)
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


def middle_kmh(band: int, rules: Rules) -> Fraction:
    """Where one speed must stand for a band, it is the middle one (assumed)."""
    return Fraction(sum(limits(band, rules)), 2)


def metres_per_second(band: int, rules: Rules) -> Fraction:
    return middle_kmh(band, rules) / KMH_PER_MPS


def metres_in_round(band: int, rules: Rules = DEFAULT) -> Span:
    """The ground covered by a round in one band (assumed: `round_seconds`)."""
    low, high = limits(band, rules)
    metres_per_kmh = exact(rules.round_seconds) / KMH_PER_MPS
    return Span(low * metres_per_kmh, high * metres_per_kmh)


def travel_minutes(km: float | Fraction, band: int, rules: Rules = DEFAULT) -> Span:
    """A trip's time at the top of a band, and at the bottom (assumed)."""
    km = amount("km", km)
    low, high = limits(whole("band", band, 1, BANDS[-1]), rules)
    return Span(km * 60 / high, km * 60 / low)


def braking(acceleration: int, rules: Rules = DEFAULT) -> int:
    """The most bands that a vehicle sheds in a round (assumed: `braking`)."""
    acceleration = whole("acceleration", acceleration, 1)
    return rules.braking if isinstance(rules.braking, int) else acceleration


def change_speed(
    current: int, goal: int, listed: int, acceleration: int, rules: Rules = DEFAULT
) -> int:
    """The band after one round of making for `goal`.

    The listed Speed is the cap, and Acceleration limits the bands gained (D8, written).
    The text doesn't say how quickly a vehicle slows (assumed: `braking`).

    >>> change_speed(current=1, goal=6, listed=5, acceleration=2)
    3
    """
    current, acceleration = a_band("current", current), whole("acceleration", acceleration, 1)
    goal = min(a_band("goal", goal), a_band("listed", listed))
    if goal >= current:
        return min(goal, current + acceleration)
    return max(goal, current - braking(acceleration, rules))


def until_settled(current: int, one_round: Callable[[int], int]) -> list[int]:
    """The Current Speed, then the band after each round, for as long as it changes."""
    bands = [a_band("current", current)]
    while (band := one_round(bands[-1])) != bands[-1]:
        bands.append(band)
    return bands


def speed_run(
    current: int, goal: int, listed: int, acceleration: int, rules: Rules = DEFAULT
) -> list[int]:
    """The Current Speed, then each round's `change_speed` until it settles (D8, written).

    >>> speed_run(current=0, goal=6, listed=5, acceleration=2)
    [0, 2, 4, 5]
    """
    return until_settled(current, lambda b: change_speed(b, goal, listed, acceleration, rules))


def band_after(bands: Sequence[int], rounds: int) -> int:
    """The band after some rounds of a run or descent. The last one holds (D8, D17, written)."""
    if len(bands) == 0:
        raise InputError("bands", "is empty. Give at least the Current Speed.")
    return bands[min(whole("rounds", rounds, 0), len(bands) - 1)]
