"""An Uncontrolled vehicle on ground or water."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Choice
from rules_lib._common.phrases import count, number
from rules_lib._workbook.answers import DataTable, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import NO_COLLISION_RULE, Current, FromVehicle, band_cell
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis, band_line, rounds_axis
from rules_lib.d100.narration.speed import arrows
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import in_bands
from rules_lib.dice.rule import step

INTERRUPTIONS = {"ground": "Terrain, an obstacle", "water": "A current, an obstacle"}


def _metres(value: float | Fraction) -> str:
    return number(value, 0)


class Coasting(FromVehicle):
    question = "coasting"
    heading = "Coasting to a stop"
    game = "d100"
    example: ClassVar = {"current": 4}
    dials = ("current", "round_seconds")

    current: Current
    surface: Annotated[str, Choice("It is on", {"ground": "Ground", "water": "Water"})] = "ground"

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        if vehicle.surface == "air":
            return {}
        return {"current": vehicle.speed, "surface": vehicle.surface}

    def left_out(self, rules: Rules) -> list[str]:
        return [left_out.HAZARDS] if self.current else []

    def work_out(self, rules: Rules) -> Working:
        bands, metres = d100.coast_to_stop(self.current, rules)
        rounds, (least, most) = len(bands) - 1, metres[-1]
        distance = f"{_metres(least)} to {_metres(most)} m"
        loss = in_bands(rules.coast_loss)
        sooner = f"{INTERRUPTIONS[self.surface]} or damage may turn it or stop it sooner."
        return Working(
            f"It holds its course and stops after {count(rounds, 'round')}: {arrows(bands)}. "
            f"By our assumed clock, it covers {distance}."
            if rounds
            else "It is already stopped, so it isn't Uncontrolled.",
            {
                "bands": ("Band, round by round", bands),
                "rounds": ("Rounds to stop", rounds),
                "least_metres": ("Metres covered, at least (assumed)", least),
                "most_metres": ("Metres covered, at most (assumed)", most),
            },
            [
                step("A vehicle can be Uncontrolled only while it moves.", written.UNCONTROLLED),
                step(f"It loses {loss} as each round ends: {arrows(bands)}.", written.COASTING),
                step(
                    f"Each round is spent in the band that it began in, which makes {distance}.",
                    assumed.STEADY_TRAVEL,
                    assumed.ROUND_SECONDS,
                ),
                step(sooner, written.COASTING),
            ],
            DataTable(
                [
                    "After round",
                    ("Band", band_cell),
                    ("Metres so far, at least", _metres),
                    ("At most", _metres),
                ],
                [(n, band, *metres[n]) for n, band in enumerate(bands)],
            ),
            lambda _: _chart(bands, metres),
            caveats=[NO_COLLISION_RULE],
            also=[written.SPEED_BANDS],
        )


def _chart(bands: list[int], metres: list[d100.Span]) -> c.Spec:
    labels = [f"{_metres(least)}–{_metres(most)} m" for least, most in metres]
    trace = band_line(
        "Current Speed, with the distance so far (assumed)",
        bands,
        mode="lines+markers+text",
        text=["", *labels[1:]],
        textposition="top right",
        textfont={"size": 11},
    )
    return c.figure([trace], xaxis=rounds_axis(8) | {"range": [-0.4, 9.9]}, yaxis=band_axis())
