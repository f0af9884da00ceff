"""Before the dice: whether to roll, with which Skill, and whether Handling helps."""

from typing import NamedTuple

SKILL_KINDS = {"Driving": "Core", "Boating": "Expertise", "Piloting": "Expertise"}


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
    return uncertain and consequences
