"""A d100 scene: bookkeeping around the same rule functions that the labs use."""

from rules_lib.workbook.scenes.d100 import crew_actions, gm_actions, rounds

ACTIONS = crew_actions.ACTIONS | rounds.ACTIONS | gm_actions.ACTIONS
