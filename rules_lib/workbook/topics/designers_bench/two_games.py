"""RED's vehicles on the d100 game's ladder. A comparison, not a conversion rule."""

from fractions import Fraction
from typing import ClassVar

from rules_lib.basics.fields import exact
from rules_lib.basics.phrases import number
from rules_lib.basics.rule import Step, step
from rules_lib.basics.units import KMH_PER_MPH
from rules_lib.d100 import assumed
from rules_lib.d100 import written as d100
from rules_lib.d100.speed import band_label, band_or_top
from rules_lib.red import core
from rules_lib.red import written as red
from rules_lib.red.vehicles import STOCK, Vehicle
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import band_cell
from rules_lib.workbook.topics.red_inputs import RedVehicle


def _placed(mph: Fraction, rules: Rules) -> tuple[Fraction, int]:
    kmh = mph * KMH_PER_MPH
    return kmh, band_or_top(kmh, rules)


def _row(vehicle: Vehicle, rules: Rules) -> tuple[str, Fraction, int, Fraction, int]:
    if vehicle.mph is None:
        raise vehicle.lacks("mph", "placing a top speed on the ladder")
    return vehicle.name, *_placed(vehicle.combat_mph, rules), *_placed(exact(vehicle.mph), rules)


class TwoGames(Question):
    question = "two-games"
    heading = "A comparison, not a conversion rule"
    game = "d100 beside RED"
    example: ClassVar = {"vehicle": "superbike"}
    dials = ("vehicle",)
    result_labels: ClassVar = {
        "top_band": "Band of its top speed",
        "combat_band": "Band of its Combat MOVE",
    }

    vehicle: RedVehicle

    def work_out(self, rules: Rules) -> Working:
        name, combat, combat_band, top, top_band = _row(self.vehicle, rules)
        beyond = " That is past the top of the ladder." if top > rules.band_limits[-1] else ""
        kmh = [(f"{what} km/h", lambda value: number(value, 0)) for what in ("Combat", "Top")]
        return Working(
            f"In a fight, the {name} does {number(combat, 0)} km/h, which would be "
            f"{band_label(combat_band)}. Flat out it does {number(top, 0)}, which would be "
            f"{band_label(top_band)}.{beyond}",
            {"top_band": top_band, "combat_band": combat_band},
            [
                step(
                    "RED gives a top speed in mph, and a MOVE for fights.", red.VEHICLES, core.MOVE
                ),
                step(
                    "Each is turned into km/h and looked up on the d100 ladder.",
                    d100.SPEED_BANDS,
                    assumed.BETWEEN_BANDS,
                ),
            ],
            DataTable(
                ["RED vehicle", kmh[0], ("Its band", band_cell), kmh[1], ("Top band", band_cell)],
                [_row(v, rules) for v in dict.fromkeys((*STOCK, self.vehicle))],
            ),
            caveats=[Step("Neither game says that its speeds mean anything in the other.", ())],
        )
