"""A RED scene: bookkeeping around the same rule functions that the labs use."""

from rules_lib.red.scene import boarding, crashes, driving, gunfire, turns

ACTIONS = turns.ACTIONS | boarding.ACTIONS | driving.ACTIONS | crashes.ACTIONS | gunfire.ACTIONS
