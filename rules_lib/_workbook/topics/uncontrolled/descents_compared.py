"""All six descents from the same start."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rules_lib import d100
from rules_lib._common.phrases import as_typed, count, listing
from rules_lib._workbook.answers import Column, DataTable, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import (
    Altitude,
    Current,
    FromVehicle,
    Listed,
    Wind,
    band_cell,
    listed_and_current,
)
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis, band_line, rounds_axis
from rules_lib.d100.narration.descents import HEIGHT_IS_OURS, height_rules
from rules_lib.d100.narration.speed import arrows
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import in_bands
from rules_lib.dice.rule import step

MARKER_STYLES = (
    (c.SKY, "circle"),
    (c.GREEN, "x"),
    (c.BLUE, "triangle-right"),
    (c.PINK, "square"),
    (c.ORANGE, "diamond"),
    (c.RED, "triangle-down"),
)


class DescentsCompared(FromVehicle):
    question = "descents-compared"
    heading = "Six ways down"
    game = "d100"
    example: ClassVar = {"listed_speed": 4, "current": 4}
    dials = ("current", "listed_speed", "wind")

    listed_speed: Listed
    current: Current
    wind: Wind = 0
    altitude_m: Altitude = None

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return listed_and_current(vehicle, said) if vehicle.surface == "air" else {}

    def left_out(self, rules: Rules) -> list[str]:
        return [] if self.altitude_m is None else [left_out.GROUND]

    def work_out(self, rules: Rules) -> Working:
        six = RowsByValue(
            d100.DESCENTS,
            lambda kind: d100.descend(kind, self.listed_speed, self.current, self.wind, rules),
        )
        targets = [descent.target for descent in six.values()]
        faster = sum(target > self.current for target in targets)
        slower = sum(target < self.current for target in targets)
        trends = [
            (faster, "speeds up", "speed up"),
            (slower, "slows down", "slow down"),
            (len(six) - faster - slower, "holds steady", "hold steady"),
        ]
        going = listing(count(*trend) for trend in trends if trend[0])
        going = next((f"all {verb}" for n, _, verb in trends if n == len(six)), going)
        sentence = f"Of the six descents from band {self.current}, {going}."
        columns: list[Column] = ["Descent", ("Target", band_cell), ("Round by round", arrows)]
        rows = [[d100.DESCENTS[kind], d.target, d.bands] for kind, d in six.items()]
        impacts, also = None, [assumed.AIRBORNE]
        if self.altitude_m is not None:
            impacts = [
                d100.impact_round(descent, self.altitude_m, rules) for descent in six.values()
            ]
            columns.append("Down in round (assumed)")
            rows = [[*row, impact] for row, impact in zip(rows, impacts, strict=True)]
            sentence += (
                f" From {as_typed(self.altitude_m)} m, we assume that the first is down in round "
                f"{min(impacts):,} and the last in round {max(impacts):,}."
            )
            also += [*(rule for d in six.values() for rule in height_rules(d)), written.SPEED_BANDS]
        return Working(
            sentence,
            {
                "targets": ("Target Speeds, in the table's order", targets),
                "speeding_up": ("Descents that speed up", faster),
                "impact_rounds": ("Rounds of impact (assumed)", impacts),
            },
            [
                *(descent.reason for descent in six.values()),
                step(
                    f"Each moves {in_bands(rules.descent_step)} toward its target as a round ends.",
                    written.DESCENT,
                ),
            ],
            DataTable(columns, rows),
            lambda _: _chart(six, impacts),
            caveats=[HEIGHT_IS_OURS] if impacts else [],
            also=also,
        )


def _chart(six: RowsByValue[str, d100.Descent], impacts: list[int] | None) -> c.Spec:
    traces = []
    for place, (descent, (color, symbol)) in enumerate(
        zip(six.values(), MARKER_STYLES, strict=True)
    ):
        name, last, down = d100.DESCENTS[descent.kind], 8, ""
        if impacts:
            last, down = min(last, impacts[place]), f", down in round {impacts[place]:,}"
        held = [d100.band_after(descent.bands, n) for n in range(last + 1)]
        traces.append(
            band_line(
                f"{name}: {descent.target}{down}",
                # Set slightly apart, since several often share a band.
                [band + (place - 2.5) * 0.09 for band in held],
                color,
                marker={"symbol": symbol, "size": 8},
                line={"color": color, "width": 2},
                hoverinfo="text",
                hovertext=[f"{name}: band {band}" for band in held],
            )
        )
    return c.figure(traces, height=400, xaxis=rounds_axis(8), yaxis=band_axis())
