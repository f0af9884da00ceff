"""Is this vehicle Uncontrolled?"""

from typing import Annotated, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Choice, Flag
from rules_lib._workbook.answers import DataTable, Question, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import Current
from rules_lib._workbook.table import Rules
from rules_lib.d100.narration.descents import HOVER_MOVES
from rules_lib.d100.statements import written
from rules_lib.dice.rule import step


class Uncontrolled(Question):
    question = "uncontrolled"
    heading = "Is it Uncontrolled?"
    game = "d100"
    example: ClassVar = {"current": 3, "operator": "cannot-act"}
    dials = ("operator", "current", "airborne")

    current: Current
    airborne: Annotated[bool, Flag("It is in the air")] = False
    operator: Annotated[str, Choice("The operator", d100.OPERATOR_STATES)]

    def work_out(self, rules: Rules) -> Working:
        lost = d100.is_uncontrolled(self.current, self.operator, self.airborne)
        operated = d100.in_control(self.operator)
        if lost:
            sentence = (
                f"It is Uncontrolled, and begins to {'descend' if self.airborne else 'coast'}."
            )
        elif operated:
            sentence = "It isn't Uncontrolled: someone is operating it."
        else:
            sentence = "It isn't Uncontrolled: it isn't moving."
        steps = [step(sentence, written.UNCONTROLLED)]
        if self.airborne and not self.current:
            steps.insert(0, HOVER_MOVES)
        checklist = [
            c.yes_no("Moving?", d100.is_moving(self.current, self.airborne)),
            c.yes_no("Nobody in control?", not operated),
            c.yes_no("<b>So, Uncontrolled?</b>", lost),
        ]
        return Working(
            sentence,
            {"uncontrolled": ("Uncontrolled", lost)},
            steps,
            DataTable(
                ["The operator", "Uncontrolled"],
                [
                    (label, d100.is_uncontrolled(self.current, state, self.airborne))
                    for state, label in d100.OPERATOR_STATES.items()
                ],
            ),
            lambda _: c.board(checklist),
        )
