"""The operating Skills, and what a Test might be for."""

from typing import NamedTuple

from rules_lib._common.fields import Flag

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
