"""Which band a real speed is in."""

from fractions import Fraction
from typing import Annotated, ClassVar

from rules_lib.basics.fields import Choice, Number, exact
from rules_lib.basics.phrases import as_typed, number
from rules_lib.basics.rule import step
from rules_lib.basics.units import KMH_PER_MPH
from rules_lib.d100 import assumed, written
from rules_lib.d100.speed import BANDS, band_label, band_of, limits, limits_label
from rules_lib.d100.vehicles import EXAMPLES
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import band_cell


class SpeedBand(Question):
    question = "speed-band"
    heading = "The Speed Band ladder"
    game = "d100"
    example: ClassVar = {"speed": 110}
    dials = ("speed", "unit")
    result_labels: ClassVar = {"band": "Speed Band", "kmh": "km/h", "mph": "mph"}

    speed: Annotated[float, Number("Speed", 0, 100_000, slider=(0, 1200))]
    unit: Annotated[str, Choice("Unit", {"km/h": "km/h", "mph": "mph"})] = "km/h"

    @property
    def kmh(self) -> Fraction:
        return exact(self.speed) * (KMH_PER_MPH if self.unit == "mph" else 1)

    def work_out(self, rules: Rules) -> Working:
        band = band_of(self.kmh, rules)
        mph = self.kmh / KMH_PER_MPH
        given = f"{as_typed(self.speed)} {self.unit}"
        other = f"{number(self.kmh)} km/h" if self.unit == "mph" else f"{number(mph, 1)} mph"
        steps = [step(f"{given} is {other}.", assumed.BETWEEN_BANDS)] if self.unit == "mph" else []
        steps.append(
            step(f"Band {band} covers {limits_label(band, rules)} km/h.", written.SPEED_BANDS)
        )
        if self.kmh < limits(band, rules)[0]:
            gap = f"This speed is between bands {band - 1} and {band}, so it takes the higher."
            steps.append(step(gap, assumed.BETWEEN_BANDS))
        return Working(
            f"{given} ({other}) is {band_label(band)}.",
            {"band": band, "kmh": self.kmh, "mph": mph},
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
                        limits(b, rules)[1] / KMH_PER_MPH,
                        ", ".join(v.name for v in EXAMPLES if v.speed == b) or None,
                    )
                    for b in BANDS
                ],
            ),
            also=[assumed.EXAMPLE_VEHICLES],
        )
