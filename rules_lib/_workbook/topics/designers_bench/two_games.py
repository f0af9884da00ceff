"""RED's vehicles on the d100 game's ladder. A comparison, not a conversion rule."""

from fractions import Fraction
from typing import ClassVar, NamedTuple

from rules_lib._common.phrases import number
from rules_lib._workbook.answers import Question, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import band_cell
from rules_lib._workbook.inputs.red import RedVehicle
from rules_lib._workbook.table import Rules
from rules_lib.d100 import BANDS, kmh_from_mph, limits
from rules_lib.d100.speed import band_or_top
from rules_lib.d100.statements import assumed
from rules_lib.d100.statements.written import SPEED_BANDS
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import Step, step
from rules_lib.red.statements import core
from rules_lib.red.statements import written as red
from rules_lib.red.tables.vehicles import STOCK, Vehicle


class Speeds(NamedTuple):
    combat_kmh: Fraction
    combat_band: int
    top_kmh: Fraction
    top_band: int


def _speeds(vehicle: Vehicle, rules: Rules) -> Speeds:
    if vehicle.mph is None:
        raise vehicle.lacks("mph", "placing a top speed on the ladder")
    combat, top = kmh_from_mph(vehicle.combat_mph), kmh_from_mph(vehicle.mph)
    return Speeds(combat, band_or_top(combat, rules), top, band_or_top(top, rules))


class TwoGames(Question):
    question = "two-games"
    heading = "A comparison, not a conversion rule"
    game = "d100 beside RED"
    example: ClassVar = {"vehicle": "superbike"}
    dials = ("vehicle",)

    vehicle: RedVehicle

    def work_out(self, rules: Rules) -> Working:
        rows = RowsByValue((*STOCK, self.vehicle), lambda vehicle: _speeds(vehicle, rules))
        combat, combat_band, top, top_band = rows[self.vehicle]
        beyond = " That is past the top of the ladder." if top > rules.band_limits[-1] else ""
        kmh = [(f"{what} km/h", lambda value: number(value, 0)) for what in ("Combat", "Top")]
        return Working(
            f"In a fight, the {self.vehicle.name} does {number(combat, 0)} km/h, which would be "
            f"{band_label(combat_band)}. Flat out it does {number(top, 0)}, which would be "
            f"{band_label(top_band)}.{beyond}",
            {
                "top_band": ("Band of its top speed", top_band),
                "combat_band": ("Band of its Combat MOVE", combat_band),
            },
            [
                step(
                    "RED gives a top speed in mph, and a MOVE for fights.", red.VEHICLES, core.MOVE
                ),
                step(
                    "Each is turned into km/h and looked up on the d100 ladder.",
                    SPEED_BANDS,
                    assumed.BETWEEN_BANDS,
                ),
            ],
            rows.table(
                ["RED vehicle", kmh[0], ("Its band", band_cell), kmh[1], ("Top band", band_cell)],
                lambda vehicle: vehicle.name,
            ),
            lambda _: self._chart(rows, rules),
            caveats=[Step("Neither game says that its speeds mean anything in the other.", ())],
        )

    def _chart(self, rows: RowsByValue[Vehicle, Speeds], rules: Rules) -> c.Spec:
        def dots(name: str, speeds: list[float], color: str, symbol: str) -> c.Spec:
            marker = {"color": color, "symbol": symbol, "size": 11}
            return c.line(name, speeds, range(len(rows)), mode="markers", marker=marker)

        combat = [float(row.combat_kmh) for row in rows.values()]
        top = [float(row.top_kmh) for row in rows.values()]
        right = max(520, *top) * 1.04
        spans = [(band, *limits(band, rules)) for band in BANDS[1:]]
        rungs = [(band, low - 1, min(high, right)) for band, low, high in spans if low < right]
        stripe = {"type": "rect", "y0": 0, "y1": 1, "yref": "paper", "line": {"width": 0}}
        shade = {"fillcolor": c.FAINT, "layer": "below"}
        names = []
        for vehicle in rows:
            name = f"{c.text(vehicle.name[:28])} "
            names.append(f"<b>{name}</b>" if vehicle.name == self.vehicle.name else name)
        return c.figure(
            [
                dots("Combat MOVE", combat, c.ORANGE, "square"),
                dots("Top speed", top, c.BLUE, "circle"),
            ],
            height=390,
            xaxis=c.axis("km/h, and d100 bands", 0, right, showgrid=False),
            yaxis=c.row_axis("", names, showgrid=True) | {"range": [len(names) - 0.4, -2.2]},
            shapes=[stripe | shade | {"x0": low, "x1": high} for b, low, high in rungs if b % 2],
            # On two lines, since the slowest bands are narrower than their numbers on a phone.
            annotations=[
                c.note(f"<b>{b}</b>", (low + high) / 2, -1 - 0.7 * (b % 2))
                for b, low, high in rungs
            ],
        )
