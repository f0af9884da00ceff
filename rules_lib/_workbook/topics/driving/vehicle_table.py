"""One vehicle's figures, among all the listed ones."""

from typing import ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.phrases import count, number
from rules_lib._workbook.answers import Question, RowsByValue, Working
from rules_lib._workbook.inputs.red import RedVehicle
from rules_lib._workbook.topics.red_line_up import Panel, among_the_stock, line_up
from rules_lib.dice.rule import step
from rules_lib.red.statements import core, written


class Row(NamedTuple):
    type: str | None
    hp: int
    seats: int
    move: int
    mph: float | None


class VehicleTable(Question):
    question = "vehicle-table"
    heading = "The vehicle table"
    game = "RED"
    example: ClassVar = {"vehicle": "compact-groundcar"}
    dials = ("vehicle",)

    vehicle: RedVehicle

    def work_out(self, rules: red.Rules) -> Working:
        v = self.vehicle
        combat = v.combat_mph
        rows = RowsByValue(among_the_stock(v), lambda o: Row(o.type, o.hp, o.seats, o.move, o.mph))
        top = "isn't given" if v.mph is None else f"is {number(v.mph)} mph"
        skill = f"is {v.skill}" if v.type else "depends on its type, which isn't given"
        return Working(
            f"The {v.name} has {v.hp:,} HP and {count(v.seats, 'seat')}. In a fight it covers "
            f"{v.metres_a_turn:,} m a turn, about {number(combat, 0)} mph. Its top speed {top}.",
            {
                "hp": ("HP", v.hp),
                "seats": ("Seats", v.seats),
                "move": ("Combat MOVE", v.move),
                "mph": ("Top speed (mph)", v.mph),
                "combat_mph": ("Its Combat MOVE, in mph", combat),
            },
            [
                step(
                    f"MOVE {v.move} is {v.metres_a_turn:,} m in about 3 seconds.",
                    written.VEHICLES,
                    core.MOVE,
                ),
                step(f"Its skill {skill}.", written.VEHICLE_SKILLS),
            ],
            rows.table(["Vehicle", "Type", "HP", "Seats", "Combat MOVE", "mph"], lambda o: o.name),
            lambda _: line_up(
                v,
                Panel("HP", [row.hp for row in rows.values()]),
                Panel("Combat MOVE", [row.move for row in rows.values()]),
                Panel("mph", [row.mph for row in rows.values()]),
            ),
        )
