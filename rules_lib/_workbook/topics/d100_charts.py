"""Pieces that several d100 charts share."""

from collections.abc import Sequence

from rules_lib._workbook.display import charts as c
from rules_lib.d100 import BAND_NAMES, BANDS


def band_axis(title: str = "Speed Band") -> c.Spec:
    return c.name_axis(title, [f"{BAND_NAMES[b]} {b} " for b in BANDS], showgrid=True)


def band_line(name: str, bands: Sequence[float], color: str = c.BLUE, **more: object) -> c.Spec:
    return c.line(name, range(len(bands)), bands, color, **more)


def rounds_axis(last: int) -> c.Spec:
    return c.count_axis("After round (0 is the start)", 0, last)
