"""An Uncontrolled vehicle on ground or water."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Annotated, Any, ClassVar

from rules_lib.basics.fields import Choice, exact
from rules_lib.basics.phrases import count, number
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.speed import metres_covered, until_settled
from rules_lib.d100.uncontrolled import coast
from rules_lib.d100.vehicles import Vehicle
from rules_lib.workbook.asking.question import Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import (
    NO_COLLISION_RULE,
    Current,
    FromVehicle,
    arrows,
    band_cell,
)

INTERRUPTIONS = {"ground": "Terrain, an obstacle", "water": "A current, an obstacle"}


def _metres(value: float) -> str:
    return number(value, 0)


class Coasting(FromVehicle):
    question = "coasting"
    heading = "Coasting to a stop"
    game = "d100"
    example: ClassVar = {"current": 4}
    dials = ("current", "round_seconds")
    result_labels: ClassVar = {
        "bands": "Band, round by round",
        "rounds": "Rounds to stop",
        "least_metres": "Metres covered, at least (assumed)",
        "most_metres": "Metres covered, at most (assumed)",
    }

    current: Current
    surface: Annotated[str, Choice("It is on", {"ground": "Ground", "water": "Water"})] = "ground"

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return (
            {}
            if vehicle.surface == "air"
            else {"current": vehicle.speed, "surface": vehicle.surface}
        )

    def work_out(self, rules: Rules) -> Working:
        bands = until_settled(self.current, coast)
        rounds = len(bands) - 1
        legs = [metres_covered(band, exact(rules.round_seconds), rules) for band in bands[:-1]]
        least = list(accumulate((low for low, _ in legs), initial=0))
        most = list(accumulate((high for _, high in legs), initial=0))
        distance = f"{_metres(float(least[-1]))} to {_metres(float(most[-1]))} m"
        return Working(
            f"It holds its course and stops after {count(rounds, 'round')}: {arrows(bands)}. "
            f"By our assumed clock, it covers {distance}."
            if rounds
            else "It is already stopped, so it isn't Uncontrolled.",
            {"bands": bands, "rounds": rounds, "least_metres": least[-1], "most_metres": most[-1]},
            [
                step("A vehicle can be Uncontrolled only while it moves.", written.UNCONTROLLED),
                step(f"It loses a band as each round ends: {arrows(bands)}.", written.COASTING),
                step(
                    f"Each round is spent in the band that it began in, which makes {distance}.",
                    assumed.STEADY_TRAVEL,
                    assumed.ROUND_SECONDS,
                ),
            ],
            DataTable(
                [
                    "After round",
                    ("Band", band_cell),
                    ("Metres so far, at least", _metres),
                    ("At most", _metres),
                ],
                zip(range(rounds + 1), bands, least, most, strict=True),
            ),
            caveats=[
                step(
                    f"{INTERRUPTIONS[self.surface]} or damage may turn it or stop it sooner.",
                    written.COASTING,
                ),
                NO_COLLISION_RULE,
            ],
            also=[written.SPEED_BANDS],
        )
