"""Numbers and lists as they are written in a sentence."""

import math
from collections.abc import Iterable
from fractions import Fraction

Z_95 = 1.96
Limits = tuple[float, float]
UNLIMITED = (-math.inf, math.inf)


class Estimate(float):
    """A figure from a sample. It is written with its 95% margin, wherever it appears."""

    margin: float
    limits: Limits
    """The least and the most that the true figure could be."""

    def __new__(cls, value: float, margin: float = 0, limits: Limits = UNLIMITED) -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.margin, estimate.limits = margin, limits
        return estimate

    @classmethod
    def of_chance(cls, p: float, plays: int) -> "Estimate":
        """A chance with Wilson's score interval, which has a margin even if it never came up."""
        z2_per_play = Z_95**2 / plays
        half = math.sqrt(z2_per_play * p * (1 - p) + z2_per_play**2 / 4) / (1 + z2_per_play)
        return cls(p, half + abs((p + z2_per_play / 2) / (1 + z2_per_play) - p), (0, 1))

    @classmethod
    def of_mean(cls, mean: float, variance: float, reach: float, plays: int) -> "Estimate":
        """A mean with its margin. `reach` is how far from the mean the farthest play was.

        As Wilson's interval does, this allows for a few more plays like that one. If the plays all
        agree, nothing shows how far off a rarer one might be, and the margin is infinite.
        """
        usual = Z_95 * math.sqrt(variance / max(plays - 1, 1))
        return cls(mean, usual + Z_95**2 * reach / plays if reach else math.inf)

    def written(self, scale: int = 1, unit: str = "") -> str:
        """The figure rounded to suit its margin, and as a range if ± would pass a limit."""
        value, margin = self * scale, self.margin * scale
        if not 0 < margin < math.inf:
            return f"{number(value)}{unit} ± ?"
        places = -math.floor(math.log10(margin / 2.5))
        grain = 10.0**-places
        value, margin = round(value / grain) * grain, math.ceil(margin / grain - 1e-9) * grain
        least, most = (limit * scale for limit in self.limits)
        low, high = max(value - margin, least), min(value + margin, most)
        said = [number(figure, max(places, 0)) + unit for figure in (value, margin, low, high)]
        if high - low > 2 * margin - grain / 1000:
            return f"{said[0]} ± {said[1]}"
        return f"{said[0]} ({said[2]} to {said[3]})"


class AtLeast(float):
    """A figure that would be higher if more turns were worked out."""

    def __repr__(self) -> str:
        return f"at least {float(self)}"


def percent(chance: float | Fraction) -> str:
    """A chance, never rounded to "0%" or "100%" unless it is impossible or certain."""
    if isinstance(chance, Estimate):
        return chance.written(100, "%")
    if 0.001 < (near := float(chance)) < 0.999:  # Comparing fractions is slow, and sweeps add up.
        return f"{number(near * 100, 1)}%"
    if 0 < chance < 1e-6:
        return "under 0.0001%"
    if 0.9995 <= chance < 1:
        return "over 99.9%"
    if 0 < chance < 0.001:
        return f"{float(chance) * 100:.2g}%"
    return f"{number(chance * 100, 1)}%"


def number(value: float | Fraction, places: int = 2) -> str:
    """A number rounded as at school, with halves going up, and no trailing zeros."""
    if type(value) is int:
        return f"{value:,}" if value >= 0 else f"−{-value:,}"
    if isinstance(value, Estimate):
        return value.written()
    if isinstance(value, AtLeast):
        return f"at least {number(float(value), places)}"
    # The nudge keeps float noise from deciding which way an exact half goes.
    rounded = math.floor(abs(value) * 10**places + 0.5 + 1e-9) / 10**places
    text = f"{rounded:,.{places}f}"
    text = text.rstrip("0").rstrip(".") if places else text
    return f"−{text}" if value < 0 and rounded else text


def as_typed(value: float) -> str:
    """An input with all of its digits, since 20.001 km/h is not in the band that 20 is."""
    return f"{value:,.15g}".replace("-", "−", value < 0)


def signed(value: int) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def added(*terms: int) -> str:
    """A sum written out, such as "6 + 4 − 2"."""
    first, *rest = terms
    return number(first) + "".join(f" {'−' if t < 0 else '+'} {number(abs(t))}" for t in rest)


def count(amount: float | Fraction, noun: str, plural: str = "") -> str:
    shown = number(amount)
    return f"{shown} {noun if shown == '1' else plural or noun + 's'}"


def listing(items: Iterable[object], last: str = "and") -> str:
    *rest, final = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def duration(minutes: float | Fraction) -> str:
    seconds = round(minutes * 60)
    if seconds < 90:
        return f"{number(minutes * 60, 1)} s"
    if seconds < 3600:
        return f"{number(minutes, 1)} min"
    hours, rest = divmod(round(minutes), 60)
    return f"{hours:,} h {rest} min" if rest else f"{hours:,} h"


def ordinal(place: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{'th' if place // 10 % 10 == 1 else ending}"
