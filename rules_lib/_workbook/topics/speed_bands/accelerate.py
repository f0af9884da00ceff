"""How many rounds a change of speed takes."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Whole
from rules_lib._common.phrases import count
from rules_lib._workbook.answers import DataTable, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import (
    Current,
    FromVehicle,
    Listed,
    band_cell,
    listed_and_current,
)
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis, band_line, rounds_axis
from rules_lib.d100.narration.speed import arrows, limits_label, speed_steps
from rules_lib.d100.statements import written
from rules_lib.d100.tables.bands import band_label


class Accelerate(FromVehicle):
    question = "accelerate"
    heading = "Changing speed"
    game = "d100"
    always_left_out = (left_out.CHASE_RULES, left_out.HAZARDS)
    example: ClassVar = {"current": 0, "goal": 6, "listed_speed": 5, "acceleration": 2}
    dials = ("goal", "acceleration", "current")

    current: Current
    goal: Annotated[int, Whole("Band you want", 0, 8)]
    listed_speed: Listed
    acceleration: Annotated[int, Whole("Acceleration", 1, slider=(1, 8))]

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return listed_and_current(vehicle, said) | {"acceleration": vehicle.acceleration}

    def work_out(self, rules: Rules) -> Working:
        bands = d100.speed_run(self.current, self.goal, self.listed_speed, self.acceleration, rules)
        rounds, end = len(bands) - 1, band_label(bands[-1])
        sentence = (
            f"It takes {count(rounds, 'round')} to reach {end}: {arrows(bands)}."
            if rounds
            else f"The vehicle stays at {end}."
        )
        if self.goal > self.listed_speed:
            sentence += f" That is its listed Speed, so band {self.goal} is out of reach."
        return Working(
            sentence,
            {"bands": ("Band, round by round", bands), "rounds": ("Rounds", rounds)},
            speed_steps("The vehicle", bands, self.listed_speed, self.acceleration, rules),
            DataTable(
                ["After round", ("Band", band_cell), "km/h"],
                [(n, band, limits_label(band, rules)) for n, band in enumerate(bands)],
            ),
            lambda _: self._chart(bands),
            also=[written.SPEED_BANDS, written.ACCELERATION],
        )

    def _chart(self, bands: list[int]) -> c.Spec:
        cap = c.dashed("Listed Speed", [-1, 9], [self.listed_speed] * 2, c.RED)
        traces = [band_line("Current Speed", bands), cap]
        return c.figure(traces, xaxis=rounds_axis(8), yaxis=band_axis())
