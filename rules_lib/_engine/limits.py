"""How much the engine will do, and the ways in which it stops short.

Limits count work, so a rule gets the same answer on any machine. The clock only says when to pause.
"""

from collections.abc import Generator
from time import monotonic
from typing import Any, TypeVar

from rules_lib.dice.rolling import Endless

MOST_WORK, MOST_KEPT, MOST_STATES, MOST_PATHS = 400_000_000, 1_500_000, 2_000_000, 500_000
"""Following one move costs a unit of work, and running an operation in Python about 300."""
NEGLIGIBLE, MOST_LEFT_OUT = 1e-16, 1e-12
"""A loop with no fixed end is left at the first. An answer isn't exact past the second."""
SLICE_SECONDS = 0.03

Made = TypeVar("Made")
Task = Generator[Any, Any, Made]
"""Work that yields None where it may be paused. It yields another task to have that run first."""
Script = tuple[Any, ...]
"""Each total or pool that a play rolled, and the places of what it picked, drew or chose."""


class InvalidRule(Exception):
    """The rule ran, but not as a rule must."""


class Stop(BaseException):
    """Not an Exception, so that the rule's own `except` doesn't swallow it."""


class TooMany(Stop):
    """There is too much to work out."""

    def __init__(self, why: str = "") -> None:
        self.why = why
        """Where, and what would help."""


class Unsure(Stop):
    """States that look equal might not be, so this function's paths must be played."""


class Recompile(Stop):
    """The rule did something that the compiler didn't foresee, and which it now knows."""


class Changed(Stop):
    """The rule changed something outside itself that was taken to be constant."""


class Fault(Stop):
    """The rule itself failed, after the dice in `script`."""

    def __init__(self, error: BaseException, script: Script = ()) -> None:
        self.error, self.script = error, script


class Work:
    def __init__(self) -> None:
        self.done, self.most = 0, MOST_WORK
        self._pause = monotonic() + SLICE_SECONDS

    def has_room_for(self, units: int) -> bool:
        return self.done + units <= self.most

    def spend(self, units: int = 0) -> bool:
        """Gives whether it is time to pause."""
        self.done += units
        if self.done > self.most:
            raise TooMany
        return monotonic() > self._pause

    def resume(self) -> None:
        self._pause = monotonic() + SLICE_SECONDS


def driven(task: Task[Made]) -> Task[Made]:
    """Runs the tasks that it yields from one place, so a deep recursion doesn't fill the stack."""
    stack: list[Task[Any]] = [task]
    made: Any = None
    error: BaseException | None = None
    while stack:
        try:
            inner = stack[-1].throw(error) if error else stack[-1].send(made)
        except StopIteration as end:
            made, error = end.value, None
            stack.pop()
        except (Exception, Endless, Stop) as raised:
            stack.pop()
            if not stack:
                raise
            error = raised
        else:
            made = error = None
            if inner is None:
                yield None
            else:
                stack.append(inner)
    return made  # type: ignore[no-any-return]


def finished(task: Task[Made]) -> Made:
    """With no pauses."""
    task = driven(task)
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
