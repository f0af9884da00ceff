"""Charts of the Speed Bands."""

import math
from collections.abc import Sequence

from rules_lib.basics.phrases import duration, number
from rules_lib.d100.speed import BANDS, limits, limits_label
from rules_lib.d100.vehicles import EXAMPLES
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_charts import band_axis
from rules_lib.workbook.topics.speed_bands.accelerate import Accelerate
from rules_lib.workbook.topics.speed_bands.drag_race import DragRace
from rules_lib.workbook.topics.speed_bands.speed_band import SpeedBand
from rules_lib.workbook.topics.speed_bands.travel_time import TravelTime

TIME_TICKS = {
    1 / 60: "1 s",
    1 / 6: "10 s",
    1: "1 min",
    10: "10 min",
    60: "1 h",
    600: "10 h",
    6000: "100 h",
}


def ladder(rules: Rules, lit: int | None, riders: Sequence[tuple[str, int]]) -> c.Spec:
    """Each band as a rung over its km/h, with the names of the vehicles on it beside it."""
    spans = [limits(band, rules) for band in BANDS]
    top = rules.band_limits[-1]
    notes = []
    for band, (low, high) in enumerate(spans):
        names = [c.text(name) for name, rung in riders if rung == band]
        label = limits_label(band, rules) + (f" · <i>{', '.join(names)}</i>" if names else "")
        left = low > top * 0.4
        side = {"xanchor": "right", "xshift": -4} if left else {"xanchor": "left", "xshift": 6}
        notes.append(c.note(label, low if left else high, band, font={"size": 11}, **side))
    rungs = c.bars(
        "",
        list(BANDS),
        [max(high - low + 1, top / 400) for low, high in spans],
        [f"{limits_label(band, rules)} km/h" for band in BANDS],
        [c.ORANGE if band == lit else c.SKY for band in BANDS],
        sideways=True,
        base=[max(low - 1, 0) for low, _ in spans],
        textposition="none",
    )
    return c.figure(
        [rungs],
        height=360,
        xaxis=c.axis("km/h", -top / 100, top * 1.01, tickformat=",d"),
        yaxis=band_axis() | {"showgrid": False},
        annotations=notes,
    )


def speed_band(case: SpeedBand, answer: Answer, sample: c.Sample) -> c.Spec:
    band, kmh = answer.results["band"], answer.results["kmh"]
    spec = ladder(answer.in_force, band, [(v.name, v.speed) for v in EXAMPLES])
    marker = {"size": 11, "color": c.INK, "symbol": "diamond"}
    name = f"{number(kmh)} km/h"
    spec["data"].append(c.line(name, [kmh], [band], mode="markers", marker=marker))
    return spec


def band_line(name: str, bands: Sequence[float], color: str = c.BLUE, **more: object) -> c.Spec:
    return c.line(name, range(len(bands)), bands, color, **more)


def rounds_axis(last: int, **more: object) -> c.Spec:
    return c.count_axis("After round (0 is the start)", 0, last, **more)


def accelerate(case: Accelerate, answer: Answer, sample: c.Sample) -> c.Spec:
    cap = c.dashed("Listed Speed", [-1, 9], [case.listed_speed] * 2, c.RED)
    return c.figure(
        [band_line("Current Speed", answer.results["bands"]), cap],
        xaxis=rounds_axis(8),
        yaxis=band_axis(),
    )


def drag_race(case: DragRace, answer: Answer, sample: c.Sample) -> c.Spec:
    traces = []
    for vehicle, run, color, marker in (
        (case.first, "first_bands", c.BLUE, {"symbol": "circle", "size": 13}),
        (case.second, "second_bands", c.ORANGE, {"symbol": "square", "size": 7}),
    ):
        bands = answer.results[run]
        name = f"{c.text(vehicle.name)}: Speed {vehicle.speed}, Acceleration {vehicle.acceleration}"
        held = bands + bands[-1:] * (9 - len(bands))
        traces.append(band_line(name, held, color, marker=marker))
    return c.figure(traces, height=350, xaxis=rounds_axis(8), yaxis=band_axis())


def travel_time(case: TravelTime, answer: Answer, sample: c.Sample) -> c.Spec:
    rows = answer.table.rows
    spans = c.bars(
        "",
        [band for band, *_ in rows],
        [math.log10(most / least) for *_, least, most in rows],
        [f"{duration(least)} to {duration(most)}" for *_, least, most in rows],
        [c.ORANGE if band == case.band else c.SKY for band, *_ in rows],
        sideways=True,
        base=[math.log10(least) for *_, least, _ in rows],
        textposition="none",
    )
    notes = [
        c.note(label, math.log10(least if band == 1 else most), band, font={"size": 11})
        | ({"xanchor": "right", "xshift": -4} if band == 1 else {"xanchor": "left", "xshift": 4})
        for (band, _, least, most), label in zip(rows, spans["text"], strict=True)
    ]
    ticks = {"tickvals": [math.log10(t) for t in TIME_TICKS], "ticktext": list(TIME_TICKS.values())}
    low, high = min(-0.5, math.log10(rows[-1][2]) - 0.1), max(4, math.log10(rows[0][3]) + 0.1)
    return c.figure(
        [spans],
        xaxis=c.axis("Time for the trip (log scale)", low, high, **ticks),
        yaxis=band_axis() | {"range": [0.4, 8.6], "showgrid": False},
        annotations=notes,
    )


CHARTS = (speed_band, accelerate, drag_race, travel_time)
