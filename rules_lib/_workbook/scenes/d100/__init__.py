"""A d100 scene: bookkeeping around the same rule functions that the labs use."""

from typing import Annotated

from rules_lib._common.fields import Choice
from rules_lib._workbook.scenes.d100 import casting, crew_actions, gm_actions, rounds
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.scenes.question import SET_RULES

ACTIONS = crew_actions.ACTIONS | rounds.ACTIONS | gm_actions.ACTIONS | casting.ACTIONS | SET_RULES


class D100Step(D100Move):
    actions = ACTIONS
    action: Annotated[str, Choice("Action", {name: a.label for name, a in ACTIONS.items()})]
