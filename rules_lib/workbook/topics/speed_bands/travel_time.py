"""How long a trip takes in one band."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rules_lib.basics.fields import Number, Whole, exact
from rules_lib.basics.phrases import as_typed, duration
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.speed import BANDS, band_label, limits, limits_label, travel_minutes
from rules_lib.d100.vehicles import Vehicle
from rules_lib.workbook.asking.question import Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import FromVehicle, band_cell


class TravelTime(FromVehicle):
    question = "travel-time"
    heading = "Travel time"
    game = "d100"
    example: ClassVar = {"distance_km": 40, "band": 3}
    dials = ("band", "distance_km")
    result_labels: ClassVar = {
        "least_minutes": "Minutes, at best",
        "most_minutes": "Minutes, at worst",
    }

    distance_km: Annotated[float, Number("Distance (km)", 0.01, 100_000, slider=(1, 500))]
    band: Annotated[int, Whole("Speed Band", 1, 8)]

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return {"band": vehicle.speed} if vehicle.speed else {}

    def work_out(self, rules: Rules) -> Working:
        km, distance = exact(self.distance_km), f"{as_typed(self.distance_km)} km"
        least, most = travel_minutes(km, self.band, rules)
        low, high = limits(self.band, rules)
        return Working(
            f"{distance} in {band_label(self.band)} takes between {duration(least)} and "
            f"{duration(most)}.",
            {"least_minutes": least, "most_minutes": most},
            [
                step(f"Band {self.band} runs from {low:,} to {high:,} km/h.", written.SPEED_BANDS),
                step(
                    f"{distance} takes {duration(least)} at the top of it and {duration(most)} at "
                    "the bottom.",
                    assumed.STEADY_TRAVEL,
                ),
            ],
            DataTable(
                [("Band", band_cell), "km/h", ("At best", duration), ("At worst", duration)],
                [(b, limits_label(b, rules), *travel_minutes(km, b, rules)) for b in BANDS[1:]],
            ),
        )
