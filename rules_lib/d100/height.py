"""Height in a descent. None of this is in the d100 text: it is all assumed."""

from bisect import bisect_left
from fractions import Fraction

from rules_lib._common.arguments import amount, whole
from rules_lib._common.fields import exact
from rules_lib.d100.outcomes import Descent
from rules_lib.d100.rules import DEFAULT, Rules
from rules_lib.d100.speed import metres_per_second
from rules_lib.errors import InputError

GRAVITY = Fraction("9.8")
MOST_ROUNDS = 100_000


def height_lost(descent: Descent, rounds: int, rules: Rules = DEFAULT) -> Fraction:
    """The metres dropped in the first `rounds` rounds of a `descent` (assumed).

    A fall speeds up under gravity as far as its target band. An airship sinks steadily. A glide or
    autorotation sinks at a share of the speed with which it starts each round. `rules` has those
    rates, and the length of a round.

    >>> from rules_lib.d100 import descend
    >>> float(height_lost(descend("drift", listed=2, current=1), rounds=2))  # 12 s at 3 m/s
    36.0
    """
    rounds = whole("rounds", rounds, 0)
    round_seconds = exact(rules.round_seconds)
    seconds = rounds * round_seconds
    if descent.is_fall:
        top = metres_per_second(descent.target, rules)
        speeding_up = min(seconds, top / GRAVITY)
        return GRAVITY * speeding_up**2 / 2 + top * (seconds - speeding_up)
    if descent.kind == "drift":
        return exact(rules.sink_buoyant_mps) * seconds
    share = exact(rules.sink_glide if descent.kind == "glide" else rules.sink_autorotation)
    settling = descent.bands[:rounds]
    speeds = sum(metres_per_second(max(band, 1), rules) for band in settling)
    speeds += (rounds - len(settling)) * metres_per_second(descent.target, rules)
    return share * speeds * round_seconds


def drop_in_round(descent: Descent, round_number: int, rules: Rules) -> Fraction:
    return height_lost(descent, round_number, rules) - height_lost(descent, round_number - 1, rules)


def height_after(
    descent: Descent, altitude_m: float | Fraction, rounds: int, rules: Rules = DEFAULT
) -> Fraction:
    """The metres left after some `rounds` of a `descent` that began at `altitude_m` (assumed).

    The drop is `height_lost` under `rules`, and the height is never less than 0.

    >>> from rules_lib.d100 import descend
    >>> float(height_after(descend("drift", listed=2, current=1), altitude_m=40, rounds=2))
    4.0
    """
    return max(Fraction(0), amount("altitude_m", altitude_m) - height_lost(descent, rounds, rules))


def impact_round(descent: Descent, altitude_m: float | Fraction, rules: Rules = DEFAULT) -> int:
    """The round in which a `descent` from `altitude_m` reaches 0 m, under `rules` (assumed).

    >>> from rules_lib.d100 import descend
    >>> impact_round(descend("drift", listed=2, current=1), altitude_m=40)  # 18 m a round
    3
    """
    altitude, rounds = amount("altitude_m", altitude_m), range(MOST_ROUNDS + 1)
    impact = bisect_left(rounds, altitude, key=lambda n: height_lost(descent, n, rules))
    if impact > MOST_ROUNDS:
        raise InputError(
            "altitude_m",
            f"this descent would last more than {MOST_ROUNDS:,} rounds, which is the limit. "
            "Give less altitude, a faster sink or a longer round.",
        )
    return impact
