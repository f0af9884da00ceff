"""A RED scene: bookkeeping around the same rule functions that the labs use."""

from typing import Annotated

from rules_lib._common.fields import Choice
from rules_lib._workbook.scenes.question import SET_RULES
from rules_lib._workbook.scenes.red import (
    boarding,
    casting,
    crashes,
    driving,
    gm_actions,
    gunfire,
    turns,
)
from rules_lib._workbook.scenes.red.move import RedMove

ACTIONS = turns.ACTIONS | boarding.ACTIONS | driving.ACTIONS | crashes.ACTIONS | gunfire.ACTIONS
ACTIONS |= gm_actions.ACTIONS | casting.ACTIONS | SET_RULES


class RedStep(RedMove):
    actions = ACTIONS
    action: Annotated[str, Choice("Action", {name: a.label for name, a in ACTIONS.items()})]
