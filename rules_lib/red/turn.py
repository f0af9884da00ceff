"""A turn: one Action, and one Move Action."""

from dataclasses import dataclass


@dataclass
class Turn:
    """What someone has used of their turn. `Turn()` is a fresh one.

    A method that spends an action returns whether that was allowed. If not, it spends nothing.
    """

    acted: bool = False
    walked: int = 0
    """Metres on foot. A vehicle's own count is kept for the round, whoever drives it."""
    move_over: bool = False
    checked: bool = False
    """The turn's driving check has been made, or a maneuver in its place."""
    started: bool = False
    """They started an engine or took the wheel in this turn."""
    rammed: bool = False

    def spend_action(self) -> bool:
        """Spend the turn's one Action (core).

        >>> turn = Turn()
        >>> turn.spend_action(), turn.spend_action()
        (True, False)
        """
        if self.acted:
            return False
        self.acted = True
        return True

    def make_check(self) -> bool:
        """Spend the Action on an ordinary driving check (R5, written).

        >>> turn = Turn()
        >>> turn.make_check(), turn.spend_action()
        (True, False)
        """
        if not self.spend_action():
            return False
        self.checked = True
        return True

    def can_still_check(self) -> bool:
        """Whether a driver who must make a check still has the Action for it (R5, written).

        >>> Turn().can_still_check(), Turn(acted=True).can_still_check()
        (True, False)
        """
        return not (self.acted or self.move_over)

    def has_whole_move(self, driven_m: int = 0) -> bool:
        """Whether the Move Action is untouched, when the vehicle has gone `driven_m` metres (core).

        >>> Turn().has_whole_move(), Turn().has_whole_move(driven_m=10)
        (True, False)
        """
        return not (driven_m or self.walked or self.move_over or self.rammed)

    def maneuver(self, driven_m: int = 0) -> bool:
        """Spend the Action and the whole Move Action on a maneuver (R7, written).

        That rules one out if `driven_m`, the metres driven so far, is above 0. A maneuver's check
        takes the place of the ordinary one (assumed).

        >>> turn = Turn()
        >>> turn.maneuver(), turn.spend_action(), turn.movement_left(40)
        (True, False, 0)
        """
        if not (self.has_whole_move(driven_m) and self.make_check()):
            return False
        self.move_over = True
        return True

    def can_ram(self) -> bool:
        """A ram on purpose takes only movement, and there is one a turn (assumed).

        >>> Turn(acted=True).can_ram(), Turn(rammed=True).can_ram()
        (True, False)
        """
        return not self.rammed

    def movement_left(self, metres: int, gone: int = 0) -> int:
        """What remains of a Move Action of `metres`, of which some have `gone` (core).

        >>> Turn().movement_left(40, gone=15)
        25
        """
        return 0 if self.move_over else max(0, metres - gone)
