"""Is there a Test, with which Skill, and does the Handling die apply?"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Choice, Flag
from rules_lib._workbook.answers import DataTable, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import FromVehicle
from rules_lib._workbook.table import Rules
from rules_lib.d100.statements import written
from rules_lib.d100.tables.vehicles import TYPE
from rules_lib.dice.rule import step

CONTROLS = {
    "familiar": "Familiar",
    "related": "New, but like ones you know",
    "specialized": "Highly specialized, untrained",
}
GM_CALLS = {
    "related": "The GM decides whether you may try these controls, and usually sets a penalty.",
    "specialized": (
        "The GM may rule that you can't run this vehicle effectively without its Expertise Skill."
    ),
}


class TestNeeded(FromVehicle):
    question = "test-needed"
    heading = "Do I roll, and with what?"
    game = "d100"
    example: ClassVar = {"vehicle_type": "truck", "uncertain": True, "consequences": True}
    dials = ("vehicle_type", "task", "uncertain")

    vehicle_type: Annotated[str, TYPE]
    task: Annotated[
        str, Choice("What you are doing", {k: t.label for k, t in d100.TASKS.items()})
    ] = "steering"
    uncertain: Annotated[bool, Flag("A hazard puts it in doubt")]
    consequences: Annotated[bool, Flag("Failing would cost something")]
    controls: Annotated[str, Choice("The controls are", CONTROLS)] = "familiar"

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        return {"vehicle_type": vehicle.type}

    def work_out(self, rules: Rules) -> Working:
        kind, task = d100.TYPES[self.vehicle_type], d100.TASKS[self.task]
        needed = d100.needs_test(self.uncertain, self.consequences)
        skill, helped = d100.operating_skill(self.vehicle_type), d100.handling_applies(self.task)
        handling = needed and helped
        if handling:
            sentence = f"Roll, normally Agility + Instinct + {skill}, with the Handling die."
        elif needed:
            sentence = (
                f"Roll without the Handling die: {task.label.lower()} isn't controlling the "
                "vehicle. The GM picks the Attributes and Skill."
            )
        elif self.uncertain:
            sentence = "No roll. It may go badly, but nothing is at stake."
        else:
            sentence = "No roll. Nothing puts the outcome in doubt."
        both = "There is both doubt and a cost" if needed else "It takes both doubt and a cost"
        die = "is" if helped else "normally isn't"
        call = GM_CALLS.get(self.controls)
        checklist = [
            c.yes_no("In doubt?", self.uncertain),
            c.yes_no("A cost to failing?", self.consequences),
            c.yes_no("<b>So, a Test?</b>", needed),
            ("<b>Operating Skill</b>", list(d100.SKILL_KINDS), skill),
            c.yes_no("<b>Handling die?</b>", handling),
        ]
        return Working(
            sentence + (" First, ask the GM about the controls." if call else ""),
            {
                "needs_test": ("A Test is needed", needed),
                "skill": ("Operating Skill", skill),
                "handling_applies": ("The Handling die is rolled", handling),
                "gm_decides": ("The GM must allow it", bool(call)),
            },
            [
                step(f"{both}, so there is {'a' if needed else 'no'} Test.", written.TEST_NEEDED),
                step(
                    f"{kind.label}: operated with {skill} ({d100.SKILL_KINDS[skill]} Skill).",
                    written.OPERATING_SKILL,
                ),
                step(f"{task.label} {die} helped by Handling.", written.HANDLING_APPLIES),
            ],
            DataTable(
                ["Vehicle type", "Skill", "Kind of Skill"],
                [(t.label, t.skill, d100.SKILL_KINDS[t.skill]) for t in d100.TYPES.values()],
            ),
            lambda _: c.board(checklist),
            caveats=[step(call, written.UNFAMILIAR_CONTROLS)] if call else [],
            also=[written.VEHICLE_TEST],
        )
