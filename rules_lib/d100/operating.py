"""Before the dice: whether to roll, with which Skill, and whether Handling helps."""

from rules_lib._common.arguments import flag, one_of
from rules_lib.d100.tables.tasks import TASKS
from rules_lib.d100.tables.vehicles import TYPES


def needs_test(uncertain: bool, consequences: bool) -> bool:
    """Roll only if control is in doubt and failing would cost something (D1, written).

    >>> needs_test(uncertain=True, consequences=False)
    False
    """
    return all([flag("uncertain", uncertain), flag("consequences", consequences)])


def operating_skill(vehicle_type: str) -> str:
    """The Skill that operates one of the TYPES, such as "walker" (D2, written).

    >>> operating_skill("walker")
    'Piloting'
    """
    return TYPES[one_of("vehicle_type", vehicle_type, TYPES)].skill


def handling_applies(task: str) -> bool:
    """Whether a Test of one of the TASKS gets the Handling die: only control does (D6, written)."""
    return TASKS[one_of("task", task, TASKS)].involves_control


def handling_in_test(handling: int, involves_control: bool) -> int | None:
    """A vehicle lends its Handling to a Test of control, and to no other (D6, written)."""
    return handling if involves_control else None
