"""One step of a d100 scene."""

from typing import Annotated, Any

from rules_lib._common.fields import Changes, Choice, Rows, Text, Whole
from rules_lib._workbook.scenes.d100.sheets import MOST_PEOPLE, CrewMember, SceneCraft, Weather
from rules_lib._workbook.scenes.question import SceneStep
from rules_lib.d100.tables.positions import POSITION
from rules_lib.d100.tables.tasks import INVOLVES_CONTROL

COSTS = {"nothing": "Nothing", "movement": "Movement", "action": "An action", "test": "A Test"}
STAKES = {"control": "Control is lost", "other": "Something else, told by the GM"}


class D100Move(SceneStep):
    band: Annotated[int, Whole("To band", 0, 8)] = 0
    position: Annotated[str, POSITION] = "operator"
    cost: Annotated[str, Choice("GM: what does it cost?", COSTS)] = "action"
    name: Annotated[str, Text("Condition", blank=True)] = ""
    problem: Annotated[str, Text("Its problem", blank=True)] = ""
    modifier: Annotated[int, Whole("GM's modifier", slider=(-50, 20), step=5)] = 0
    involves_control: Annotated[bool, INVOLVES_CONTROL] = True
    stake: Annotated[str, Choice("GM: on a failure", STAKES)] = "control"
    vehicle: Annotated[dict[str, Any] | None, Changes("A vehicle's figures", SceneCraft)] = None
    person: Annotated[dict[str, Any] | None, Changes("A person's figures", CrewMember)] = None
    crew: Annotated[
        tuple[CrewMember, ...], Rows("Who comes in it", CrewMember, "person", MOST_PEOPLE)
    ] = ()
    weather: Annotated[dict[str, Any] | None, Changes("Conditions and wind", Weather)] = None
