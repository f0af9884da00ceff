"""Getting in, starting, and hands on the wheel."""

import math
from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.names import find
from rules_lib.red.driving import needs_check
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.tables.vehicles import metres_a_turn
from rules_lib.red.tables.weapons import AnyWeapon, weapon_named

HANDS = 2
REACH_M = 2
CHORES = {"outside": ("get in", "start"), "aboard": ("start",), "running": ()}
"""What a driver must do before driving off, from each start. Each takes an Action."""


def in_reach(metres: float) -> bool:
    """Boarding and melee need a gap of 2 m or less (assumed)."""
    return metres <= REACH_M


def free_hands(jacked_in: bool = False) -> int:
    """A driver's free hands: one, or both if `jacked_in` with Interface Plugs (R2, R4, written).

    >>> free_hands(), free_hands(jacked_in=True)
    (1, 2)
    """
    return HANDS if jacked_in else HANDS - 1


def steers_by_hand(jacked_in: bool) -> bool:
    """Whether letting go loses control at the start of the next turn (R4, written)."""
    return free_hands(jacked_in) < HANDS


def lets_go(weapon: AnyWeapon, jacked_in: bool = False, rules: Rules = DEFAULT) -> bool:
    """Whether a driver must let go of the wheel to use a `weapon`, such as one of the WEAPONS.

    A two-handed one means letting go, unless they are `jacked_in` or `rules` turns that off (core:
    `two_hands`).

    >>> lets_go("shotgun"), lets_go("shotgun", jacked_in=True)
    (True, False)
    """
    return weapon_named(weapon).hands > free_hands(jacked_in) and rules.two_hands


def drives_as_it_starts(ref: int, skill: int, rules: Rules = DEFAULT) -> bool:
    """Whether a driver can move in the turn of starting the engine (assumed: `drive_on_start`).

    They can if `rules` allows it, and their `ref` + `skill` is high enough to need no check.

    >>> drives_as_it_starts(ref=7, skill=5), drives_as_it_starts(ref=6, skill=3)
    (True, False)
    """
    return rules.drive_on_start and not needs_check(ref, skill, rules)


class Getaway(NamedTuple):
    """How a vehicle gets under way. Turns count from 1."""

    chores: tuple[str, ...]
    first_moving_turn: int
    metres_a_turn: int

    def metres_by(self, turn: int) -> int:
        return max(0, turn - self.first_moving_turn + 1) * self.metres_a_turn

    def turn_to_reach(self, metres: int) -> int:
        check_whole(1, metres=metres)
        return self.first_moving_turn - 1 + math.ceil(metres / self.metres_a_turn)


def plan_getaway(
    move: int, ref: int, skill: int, start: str = "outside", rules: Rules = DEFAULT
) -> Getaway:
    """How soon a vehicle moves. Getting in and starting are an Action each (R1, R2, written).

    The driver begins at `start`: "outside", "aboard" or "running". They then have the vehicle's
    `move` (R3). Their `ref` and `skill`, with `rules`, decide `drives_as_it_starts`.

    >>> plan_getaway(move=20, ref=7, skill=5)
    Getaway(chores=('get in', 'start'), first_moving_turn=2, metres_a_turn=40)
    """
    check_whole(1, move=move)
    chores = CHORES[find(start, CHORES, "start", "start")]
    at_once = "start" in chores and drives_as_it_starts(ref, skill, rules)
    return Getaway(chores, len(chores) if at_once else len(chores) + 1, metres_a_turn(move))
