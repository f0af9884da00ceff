"""Before the dice: whether to roll, with which Skill, and whether Handling helps."""

from typing import NamedTuple

from rules_lib.basics.arguments import flag, one_of
from rules_lib.basics.fields import Flag
from rules_lib.d100.vehicles import TYPES

SKILL_KINDS = {"Driving": "Core", "Boating": "Expertise", "Piloting": "Expertise"}
INVOLVES_CONTROL = Flag("The Test is about control")


class Task(NamedTuple):
    label: str
    involves_control: bool


TASKS = {
    "steering": Task("Steering", True),
    "maneuvering": Task("Maneuvering", True),
    "balance": Task("Keeping balance", True),
    "control": Task("Keeping control", True),
    "navigation": Task("Navigating", False),
    "repairs": Task("Making repairs", False),
    "mounted-weapon": Task("Firing a mounted weapon", False),
}


def needs_test(uncertain: bool, consequences: bool) -> bool:
    """Roll only if control is in doubt and failing would cost something (D1, written)."""
    return all([flag("uncertain", uncertain), flag("consequences", consequences)])


def operating_skill(vehicle_type: str) -> str:
    """The Skill that operates one of the TYPES, such as "walker" (D2, written)."""
    return TYPES[one_of("vehicle_type", vehicle_type, TYPES)].skill


def handling_applies(task: str) -> bool:
    """Whether a Test of one of the TASKS gets the Handling die: only control does (D6, written)."""
    return TASKS[one_of("task", task, TASKS)].involves_control
