"""Is this vehicle Uncontrolled?"""

from typing import Annotated, ClassVar

from rules_lib.basics.fields import Choice, Flag
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.uncontrolled import OPERATOR_STATES, is_uncontrolled
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import Current


class Uncontrolled(Question):
    question = "uncontrolled"
    heading = "Is it Uncontrolled?"
    game = "d100"
    example: ClassVar = {"current": 3, "operator": "cannot-act"}
    dials = ("operator", "current", "airborne")
    result_labels: ClassVar = {"uncontrolled": "Uncontrolled"}

    current: Current
    airborne: Annotated[bool, Flag("It is in the air")] = False
    operator: Annotated[str, Choice("The operator", OPERATOR_STATES)]

    def work_out(self, rules: Rules) -> Working:
        lost = is_uncontrolled(self.current, self.airborne, self.operator)
        if lost:
            sentence = "It is Uncontrolled, and begins to " + (
                "descend." if self.airborne else "coast."
            )
        elif self.operator == "in-control":
            sentence = "It isn't Uncontrolled: someone is operating it."
        else:
            sentence = "It isn't Uncontrolled: it isn't moving."
        hover = [step("A hover counts as moving.", assumed.AIRBORNE)]
        return Working(
            sentence,
            {"uncontrolled": lost},
            [*hover * (self.airborne and not self.current), step(sentence, written.UNCONTROLLED)],
            DataTable(
                ["The operator", "Uncontrolled"],
                [
                    (label, is_uncontrolled(self.current, self.airborne, state))
                    for state, label in OPERATOR_STATES.items()
                ],
            ),
        )
