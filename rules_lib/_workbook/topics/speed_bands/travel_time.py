"""How long a trip takes in one band."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, NamedTuple

from rules_lib._common.fields import Number, Whole
from rules_lib._common.phrases import as_typed, duration
from rules_lib._workbook.answers import RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import FromVehicle, band_cell
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis
from rules_lib.d100 import BANDS, Vehicle, limits, travel_minutes
from rules_lib.d100.narration.speed import limits_label
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import step

TICKS = {
    1 / 60: "1 s",
    1 / 6: "10 s",
    1: "1 min",
    10: "10 min",
    60: "1 h",
    600: "10 h",
    6000: "100 h",
}


class Trip(NamedTuple):
    kmh: str
    least: Fraction
    most: Fraction


class TravelTime(FromVehicle):
    question = "travel-time"
    heading = "Travel time"
    game = "d100"
    always_left_out = (left_out.HAZARDS,)
    example: ClassVar = {"distance_km": 40, "band": 3}
    dials = ("band", "distance_km")

    distance_km: Annotated[float, Number("Distance (km)", 0.01, 100_000, slider=(1, 500))]
    band: Annotated[int, Whole("Speed Band", 1, 8)]

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return {"band": vehicle.speed} if vehicle.speed else {}

    def work_out(self, rules: Rules) -> Working:
        km, distance = self.distance_km, f"{as_typed(self.distance_km)} km"
        trips = RowsByValue(
            BANDS[1:], lambda b: Trip(limits_label(b, rules), *travel_minutes(km, b, rules))
        )
        _, least, most = trips[self.band]
        low, high = limits(self.band, rules)
        return Working(
            f"{distance} in {band_label(self.band)} takes between {duration(least)} and "
            f"{duration(most)}.",
            {
                "least_minutes": ("Minutes, at best", least),
                "most_minutes": ("Minutes, at worst", most),
            },
            [
                step(f"Band {self.band} runs from {low:,} to {high:,} km/h.", written.SPEED_BANDS),
                step(
                    f"{distance} takes {duration(least)} at the top of it and {duration(most)} at "
                    "the bottom.",
                    assumed.STEADY_TRAVEL,
                ),
            ],
            trips.table(
                [("Band", band_cell), "km/h", ("At best", duration), ("At worst", duration)]
            ),
            lambda _: self._chart(trips),
        )

    def _chart(self, trips: RowsByValue[int, Trip]) -> c.Spec:
        labels = [
            f"{duration(float(t.least))} to {duration(float(t.most))}" for t in trips.values()
        ]
        starts = [math.log10(trip.least) for trip in trips.values()]
        ends = [math.log10(trip.most) for trip in trips.values()]
        spans = c.bars(
            "",
            list(trips),
            [math.log10(trip.most / trip.least) for trip in trips.values()],
            labels,
            [c.ORANGE if band == self.band else c.SKY for band in trips],
            sideways=True,
            base=starts,
            textposition="none",
        )
        notes = [
            c.note(label, start, band, font={"size": 11}, xanchor="right", xshift=-4)
            if band == 1
            else c.note(label, end, band, font={"size": 11}, xanchor="left", xshift=4)
            for band, label, start, end in zip(trips, labels, starts, ends, strict=True)
        ]
        ticks = {"tickvals": [math.log10(t) for t in TICKS], "ticktext": list(TICKS.values())}
        low, high = min(-0.5, starts[-1] - 0.1), max(4, ends[0] + 0.1)
        return c.figure(
            [spans],
            xaxis=c.axis("Time for the trip (log scale)", low, high, **ticks),
            yaxis=band_axis() | {"range": [0.4, 8.6], "showgrid": False},
            annotations=notes,
        )
