"""Pieces that several d100 charts share."""

from rules_lib.d100.speed import BAND_NAMES, BANDS
from rules_lib.workbook.showing import charts as c


def band_axis(title: str = "Speed Band", **more: object) -> c.Spec:
    return c.name_axis(title, [f"{BAND_NAMES[b]} {b} " for b in BANDS], showgrid=True, **more)
