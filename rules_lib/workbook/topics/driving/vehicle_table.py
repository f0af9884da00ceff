"""One vehicle's figures, among all the listed ones."""

from typing import ClassVar

from rules_lib.basics.phrases import count, number
from rules_lib.basics.rule import step
from rules_lib.red import core, written
from rules_lib.red.vehicles import STOCK
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import RedVehicle


class VehicleTable(Question):
    question = "vehicle-table"
    heading = "The vehicle table"
    game = "RED"
    example: ClassVar = {"vehicle": "compact-groundcar"}
    dials = ("vehicle",)
    result_labels: ClassVar = {
        "hp": "HP",
        "seats": "Seats",
        "move": "Combat MOVE",
        "mph": "Top speed (mph)",
        "combat_mph": "Its Combat MOVE, in mph",
    }

    vehicle: RedVehicle

    def work_out(self, rules: Rules) -> Working:
        v = self.vehicle
        combat = v.combat_mph
        top = "isn't given" if v.mph is None else f"is {number(v.mph)} mph"
        skill = f"is {v.skill}" if v.type else "depends on its type, which isn't given"
        return Working(
            f"The {v.name} has {v.hp:,} HP and {count(v.seats, 'seat')}. In a fight it covers "
            f"{v.metres_a_turn:,} m a turn, about {number(combat, 0)} mph. Its top speed {top}.",
            {"hp": v.hp, "seats": v.seats, "move": v.move, "mph": v.mph, "combat_mph": combat},
            [
                step(
                    f"MOVE {v.move} is {v.metres_a_turn:,} m in about 3 seconds.",
                    written.VEHICLES,
                    core.MOVE,
                ),
                step(f"Its skill {skill}.", written.VEHICLE_SKILLS),
            ],
            DataTable(
                ["Vehicle", "Type", "HP", "Seats", "Combat MOVE", "mph"],
                [
                    (o.name, o.type, o.hp, o.seats, o.move, o.mph)
                    for o in dict.fromkeys((*STOCK, v))
                ],
            ),
        )
