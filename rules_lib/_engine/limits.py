"""How much work the engine will do, and the exceptions that make it stop or start again.

Limits count work and not time, so a rule gets the same answer on any machine. The clock only says
when to pause.
"""

from collections.abc import Generator
from time import monotonic
from typing import Any, TypeVar

from rules_lib.dice.rolling import Endless

MOST_WORK, MOST_KEPT, MOST_STATES, MOST_PATHS = 400_000_000, 1_500_000, 2_000_000, 500_000
"""Following one move costs a unit of work, and running an operation in Python about 300."""
NEGLIGIBLE, MOST_LEFT_OUT = 1e-16, 1e-12
"""An endless loop is cut short once its chance is NEGLIGIBLE. An answer is exact only if all such
cuts come to less than MOST_LEFT_OUT.
"""
SLICE_SECONDS = 0.03

Result = TypeVar("Result")
Task = Generator[Any, Any, Result]
"""A generator that yields None where it may be paused, or another task to have that run first."""
Script = tuple[Any, ...]
"""One play's dice, in order: each total or pool, and the index of each pick, draw or choice.
"""


class InvalidRule(Exception):
    """The rule ran without an error, but broke a requirement, such as using only its own dice."""


class Abort(BaseException):
    """Ends one attempt at the odds. Not an Exception, so the rule's `except` can't swallow it."""


class LimitExceeded(Abort):
    """The computation has passed one of the limits above, or is forecast to."""

    def __init__(self, why: str = "") -> None:
        self.why = why
        """Where in the rule that happened, and what would help."""


class CannotMerge(Abort):
    """Equal states can't be trusted to behave alike, so the rule's paths must be enumerated."""


class Recompile(Abort):
    """The compiler has added something to its Profile, and must start again to make use of it."""


class OutsideChanged(Abort):
    """The rule changed something outside itself that was taken to be constant."""


class RuleFailed(Abort):
    """The rule itself raised an error, after the dice in `script`."""

    def __init__(self, error: BaseException, script: Script = ()) -> None:
        self.error, self.script = error, script


class Work:
    """Counts the work done against its limit, and says when to pause for the user."""

    def __init__(self) -> None:
        self.done, self.most = 0, MOST_WORK
        self._pause = monotonic() + SLICE_SECONDS

    def has_room_for(self, units: int) -> bool:
        return self.done + units <= self.most

    def spend(self, units: int = 0) -> bool:
        """Adds to the work done, and gives whether it is time to pause."""
        self.done += units
        if self.done > self.most:
            raise LimitExceeded
        return monotonic() > self._pause

    def resume(self) -> None:
        self._pause = monotonic() + SLICE_SECONDS


def trampoline(task: Task[Result]) -> Task[Result]:
    """Runs a task and each one that it yields from one loop, so deep recursion can't fill the
    stack.
    """
    stack: list[Task[Any]] = [task]
    made: Any = None
    error: BaseException | None = None
    while stack:
        try:
            inner = stack[-1].throw(error) if error else stack[-1].send(made)
        except StopIteration as end:
            made, error = end.value, None
            stack.pop()
        except (Exception, Endless, Abort) as raised:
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


def run_to_end(task: Task[Result]) -> Result:
    """Runs a task to its end, with no pauses."""
    task = trampoline(task)
    while True:
        try:
            next(task)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
