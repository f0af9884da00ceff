"""A RED scene: bookkeeping around the same rule functions that the labs use."""

from rules_lib.workbook.scenes.red import boarding, crashes, driving, gunfire, turns

ACTIONS = turns.ACTIONS | boarding.ACTIONS | driving.ACTIONS | crashes.ACTIONS | gunfire.ACTIONS
