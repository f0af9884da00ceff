"""All six descents from the same start."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rules_lib.basics.fields import Whole, exact
from rules_lib.basics.phrases import as_typed, count
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.height import height_rules, impact_round
from rules_lib.d100.uncontrolled import DESCENTS, descend
from rules_lib.d100.vehicles import Vehicle
from rules_lib.workbook.asking.question import Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import (
    Altitude,
    Current,
    FromVehicle,
    Listed,
    arrows,
    band_cell,
    listed_and_current,
)
from rules_lib.workbook.topics.uncontrolled.descent import HEIGHT_IS_OURS


class DescentsCompared(FromVehicle):
    question = "descents-compared"
    heading = "Six ways down"
    game = "d100"
    example: ClassVar = {"listed_speed": 4, "current": 4}
    dials = ("current", "listed_speed", "wind")
    result_labels: ClassVar = {
        "targets": "Target Speeds, in the table's order",
        "speeding_up": "Descents that speed up",
        "impact_rounds": "Rounds of impact (assumed)",
    }

    listed_speed: Listed
    current: Current
    wind: Annotated[int, Whole("Wind (bands)", slider=(-2, 7))] = 0
    altitude_m: Altitude = None

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return listed_and_current(vehicle, said) if vehicle.surface == "air" else {}

    def work_out(self, rules: Rules) -> Working:
        six = [descend(k, self.listed_speed, self.current, self.wind, rules) for k in DESCENTS]
        faster = sum(descent.target > self.current for descent in six)
        slower = sum(descent.target < self.current for descent in six)
        sentence = (
            f"From band {self.current}, {count(faster, 'descent speeds', 'descents speed')} up, "
            f"{count(slower, 'slows', 'slow')} down and "
            f"{count(len(six) - faster - slower, 'holds', 'hold')} steady."
        )
        rows = [[DESCENTS[d.kind], d.target, d.bands] for d in six]
        impacts = None
        if self.altitude_m is not None:
            impacts = [impact_round(descent, exact(self.altitude_m), rules) for descent in six]
            rows = [[*row, impact] for row, impact in zip(rows, impacts, strict=True)]
            sentence += (
                f" From {as_typed(self.altitude_m)} m, we assume that the first is down in round "
                f"{min(impacts):,} and the last in round {max(impacts):,}."
            )
        heights = [rule for d in six for rule in height_rules(d)] + [written.SPEED_BANDS]
        return Working(
            sentence,
            {"targets": [d.target for d in six], "speeding_up": faster, "impact_rounds": impacts},
            [
                *(descent.reason for descent in six),
                step("Each moves one band toward its target as a round ends.", written.DESCENT),
            ],
            DataTable(
                [
                    "Descent",
                    ("Target", band_cell),
                    ("Round by round", arrows),
                    *(["Down in round (assumed)"] if impacts else []),
                ],
                rows,
            ),
            caveats=[HEIGHT_IS_OURS] if impacts else [],
            also=[assumed.AIRBORNE, *heights * bool(impacts)],
        )
