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
    """The lowest and highest km/h of a `band`, 0 to 8, in the table of `rules` (D7, written).

    >>> limits(3)
    (51, 100)
    """
    band, tops = a_band("band", band), (-1, 0, *rules.band_limits)
    return tops[band] + 1, tops[band + 1]


def kmh_from_mph(mph: float | Fraction) -> Fraction:
    """Convert a speed in `mph` to km/h exactly, with no rounding (assumed).

    >>> float(kmh_from_mph(100))
    160.9344
    """
    return amount("mph", mph) * KMH_PER_MPH


def band_of(kmh: float | Fraction, rules: Rules = DEFAULT) -> int:
    """The Speed Band that a speed in `kmh` falls in, by the table of `rules` (D7, written).

    A speed between two bands is in the higher one (assumed).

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
    """The least and most metres covered by a round in one `band`.

    The length of a round comes from `rules` (assumed: `round_seconds`).

    >>> print(metres_in_round(3))  # 6 seconds at 51 to 100 km/h
    85 to 166.7
    """
    low, high = limits(band, rules)
    metres_per_kmh = exact(rules.round_seconds) / KMH_PER_MPS
    return Span(low * metres_per_kmh, high * metres_per_kmh)


def travel_minutes(km: float | Fraction, band: int, rules: Rules = DEFAULT) -> Span:
    """The minutes that a trip of `km` takes at the top of a `band`, and at its bottom (assumed).

    The band is 1 to 8, and its km/h come from `rules`.

    >>> print(travel_minutes(100, band=3))
    60 to 117.6
    """
    km = amount("km", km)
    low, high = limits(whole("band", band, 1, BANDS[-1]), rules)
    return Span(km * 60 / high, km * 60 / low)


def braking(acceleration: int, rules: Rules = DEFAULT) -> int:
    """The most bands that a vehicle sheds in a round (assumed: `braking`).

    That is its `acceleration`, unless `rules` sets a number.

    >>> braking(acceleration=2)
    2
    """
    acceleration = whole("acceleration", acceleration, 1)
    return rules.braking if isinstance(rules.braking, int) else acceleration


def change_speed(
    current: int, goal: int, listed: int, acceleration: int, rules: Rules = DEFAULT
) -> int:
    """The band after one round of going from the `current` band toward the `goal` band.

    The `listed` Speed is the cap, and `acceleration` limits the bands gained (D8, written). The
    text doesn't say how quickly a vehicle slows, so `rules` does (assumed: `braking`).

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
    """The `current` band, then the band after each round of making for `goal` (D8, written).

    Each round is a `change_speed` with this `listed` Speed, `acceleration` and `rules`. The list
    ends when the band stops changing.

    >>> speed_run(current=0, goal=6, listed=5, acceleration=2)
    [0, 2, 4, 5]
    """
    return until_settled(current, lambda b: change_speed(b, goal, listed, acceleration, rules))


def band_after(bands: Sequence[int], rounds: int) -> int:
    """The band after some `rounds`, from the `bands` of a `speed_run` or a descent.

    Past the end of the list, the vehicle stays in the last band (D8, D17, written).

    >>> band_after([0, 2, 4, 5], rounds=1), band_after([0, 2, 4, 5], rounds=9)
    (2, 5)
    """
    if len(bands) == 0:
        raise InputError("bands", "is empty. Give at least the Current Speed.")
    return bands[min(whole("rounds", rounds, 0), len(bands) - 1)]
