"""A draft's numbers band by band, and what looks wrong in them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from rules_lib._common.phrases import percent
from rules_lib._workbook.topics.collisions.workshop.formulas import damage_odds
from rules_lib.d100 import BAND_NAMES


class Verdict(NamedTuple):
    least: int
    mean: Fraction
    most: int
    p_wrecked: Fraction


def wrecks(damage: int, toughness: int) -> bool:
    return damage >= toughness


def verdict(damage: str, toughness: int) -> Verdict:
    odds = damage_odds(damage)
    mean = sum((n * p for n, p in odds.items()), Fraction(0))
    wrecked = sum((p for n, p in odds.items() if wrecks(n, toughness)), Fraction(0))
    return Verdict(min(odds), mean, max(odds), wrecked)


def oddities(by_band: Sequence[Verdict]) -> list[str]:
    still, idle, top = by_band[0], by_band[1], by_band[-1]
    found = []
    if still.most:
        found.append("A crash at no speed at all does damage.")
    if idle.p_wrecked >= Fraction(1, 10):
        found.append(f"An Idle bump wrecks the vehicle {percent(idle.p_wrecked)} of the time.")
    if not top.least:
        found.append("A Subsonic crash can be harmless.")
    elif top.p_wrecked < Fraction(9, 10):
        found.append(
            f"The vehicle survives a Subsonic crash {percent(1 - top.p_wrecked)} of the time."
        )
    if len(set(by_band[1:])) == 1:
        found.append("Speed makes no difference.")
    for band, (slower, faster) in enumerate(pairwise(by_band), 1):
        if faster.mean < slower.mean or faster.p_wrecked < slower.p_wrecked:
            measure = "hurts less on average" if faster.mean < slower.mean else "wrecks less often"
            found.append(
                f"A crash at {BAND_NAMES[band]} {measure} than one at {BAND_NAMES[band - 1]}."
            )
    return found


def lighter_is_safer(light: Sequence[Verdict], heavy: Sequence[Verdict], here: int) -> int | None:
    """Return a band in which the lighter vehicle is wrecked less often: `here`, or the worst."""
    gaps = [b.p_wrecked - a.p_wrecked for a, b in zip(light, heavy, strict=True)]
    band = here if gaps[here] > 0 else gaps.index(max(gaps))
    return band if gaps[band] > 0 else None
