"""Before the dice: whether to roll, with which Skill, and whether Handling helps."""

from rules_lib._common.arguments import flag, one_of
from rules_lib.d100.tables.tasks import TASKS
from rules_lib.d100.tables.vehicles import TYPES


def needs_test(uncertain: bool, consequences: bool) -> bool:
    """Roll only if control is `uncertain` and a failure would have `consequences` (D1, written).

    >>> needs_test(uncertain=True, consequences=False)
    False
    """
    return all([flag("uncertain", uncertain), flag("consequences", consequences)])


def operating_skill(vehicle_type: str) -> str:
    """The Skill that operates a `vehicle_type`, which is one of the TYPES (D2, written).

    >>> operating_skill("walker")
    'Piloting'
    """
    return TYPES[one_of("vehicle_type", vehicle_type, TYPES)].skill


def handling_applies(task: str) -> bool:
    """Whether a `task`, one of the TASKS, is about control and gets the Handling die (D6, written).

    >>> handling_applies("steering"), handling_applies("repairs")
    (True, False)
    """
    return TASKS[one_of("task", task, TASKS)].involves_control


def handling_in_test(handling: int, involves_control: bool) -> int | None:
    """A vehicle lends its Handling to a Test of control, and to no other (D6, written)."""
    return handling if involves_control else None
