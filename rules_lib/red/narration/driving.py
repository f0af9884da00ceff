"""A run of driving checks, in words."""

from collections.abc import Sequence

from rules_lib.dice.rule import Step, step
from rules_lib.red.checks import Check
from rules_lib.red.driving import MANEUVERS, loses_control
from rules_lib.red.narration.checks import check_step
from rules_lib.red.statements import written

CONTROL_LOST = step(
    "Control is lost. The GM moves the vehicle this turn, and hitting anything is a ram.",
    written.LOSING_CONTROL,
)


def run_steps(turns: Sequence[str | None], checks: Sequence[Check | None]) -> list[Step]:
    steps = []
    for turn, (maneuver, check) in enumerate(zip(turns, checks, strict=False), 1):
        if check and maneuver:
            steps.append(check_step(check, MANEUVERS[maneuver].label, written.MANEUVERS))
        elif check:
            steps.append(check_step(check, f"Turn {turn}", written.ORDINARY_DRIVING))
    return [*steps, CONTROL_LOST] if checks and loses_control(checks[-1]) else steps
