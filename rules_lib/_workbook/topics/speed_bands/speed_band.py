"""Which band a real speed is in."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, NamedTuple

from rules_lib import d100
from rules_lib._common.fields import Choice, Number, exact
from rules_lib._common.phrases import as_typed, number
from rules_lib._common.units import KMH_PER_MPH
from rules_lib._workbook.answers import DataTable, Question, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import band_cell
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis
from rules_lib.d100.narration.speed import limits_label
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import step


def _band_edges(beside: Mapping[str, Any], rules: d100.Rules) -> list[float]:
    tops = [top // (KMH_PER_MPH if beside["unit"] == "mph" else 1) for top in rules.band_limits]
    return [*tops, *(top + 1 for top in tops[:-1])]


class SpeedBand(Question):
    question = "speed-band"
    heading = "The Speed Band ladder"
    game = "d100"
    example: ClassVar = {"speed": 110}
    dials = ("speed", "unit")

    speed: Annotated[float, Number("Speed", 0, 100_000, slider=(0, 1200), landmarks=_band_edges)]
    unit: Annotated[str, Choice("Unit", {"km/h": "km/h", "mph": "mph"})] = "km/h"

    @property
    def kmh(self) -> Fraction:
        return d100.kmh_from_mph(self.speed) if self.unit == "mph" else exact(self.speed)

    def work_out(self, rules: Rules) -> Working:
        band = d100.band_of(self.kmh, rules)
        mph = self.kmh / KMH_PER_MPH
        given = f"{as_typed(self.speed)} {self.unit}"
        other = f"{number(self.kmh)} km/h" if self.unit == "mph" else f"{number(mph, 1)} mph"
        steps = [step(f"{given} is {other}.", assumed.BETWEEN_BANDS)] if self.unit == "mph" else []
        steps.append(
            step(f"Band {band} covers {limits_label(band, rules)} km/h.", written.SPEED_BANDS)
        )
        if self.kmh < d100.limits(band, rules)[0]:
            gap = f"This speed is between bands {band - 1} and {band}, so it takes the higher."
            steps.append(step(gap, assumed.BETWEEN_BANDS))
        return Working(
            f"{given} ({other}) is {band_label(band)}.",
            {"band": ("Speed Band", band), "kmh": ("km/h", self.kmh), "mph": ("mph", mph)},
            steps,
            DataTable(
                [
                    ("Band", band_cell),
                    "km/h",
                    ("Top in mph", lambda top: number(top, 1)),
                    "Our examples with this listed Speed",
                ],
                [
                    (
                        b,
                        limits_label(b, rules),
                        d100.limits(b, rules)[1] / KMH_PER_MPH,
                        ", ".join(v.name for v in d100.EXAMPLES if v.speed == b) or None,
                    )
                    for b in d100.BANDS
                ],
            ),
            lambda _: _ladder(float(self.speed), self.unit, band, rules),
            also=[assumed.EXAMPLE_VEHICLES],
        )


class Rung(NamedTuple):
    """One band of the ladder, in the unit that was chosen."""

    low: float
    high: float
    base: float
    """Where the band below it ends."""
    label: str


def _rung(band: int, unit: str, rules: Rules) -> Rung:
    low, high = d100.limits(band, rules)
    base = max(low - 1, 0)
    if unit == "km/h":
        return Rung(low, high, base, limits_label(band, rules))
    above, top = base / KMH_PER_MPH, high / KMH_PER_MPH
    label = f"{number(above, 1)}–{number(top, 1)}" if band else "0"
    return Rung(float(above), float(top), float(above), label)


def _ladder(speed: float, unit: str, lit: int, rules: Rules) -> c.Spec:
    """Each band as a rung over its speeds, with the names of the vehicles on it beside it."""
    rungs = [_rung(band, unit, rules) for band in d100.BANDS]
    top = rungs[-1].high
    notes = []
    for band, rung in enumerate(rungs):
        names = [c.text(v.name) for v in d100.EXAMPLES if v.speed == band]
        label = rung.label + (f"<br><i>{', '.join(names)}</i>" if names else "")
        left = rung.low > top * 0.4
        end, shift = ("right", -4) if left else ("left", 6)
        side = {"xanchor": end, "align": end, "xshift": shift, "font": {"size": 10}}
        notes.append(c.note(label, rung.low if left else rung.high, band, **side))
    bars = c.bars(
        "",
        list(d100.BANDS),
        [max(rung.high - rung.base, top / 400) for rung in rungs],
        [f"{rung.label} {unit}" for rung in rungs],
        [c.ORANGE if band == lit else c.SKY for band in d100.BANDS],
        sideways=True,
        base=[rung.base for rung in rungs],
        textposition="none",
    )
    marker = {"size": 11, "color": c.INK, "symbol": "diamond"}
    return c.figure(
        [bars, c.line(f"{number(speed)} {unit}", [speed], [lit], mode="markers", marker=marker)],
        height=360,
        xaxis=c.axis(unit, -top / 100, top * 1.01, tickformat=",d"),
        yaxis=band_axis("") | {"showgrid": False},
        annotations=notes,
    )
