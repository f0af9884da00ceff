"""Running the engine on a designer's rule, in slices that show progress and can be stopped."""

import math
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from importlib import import_module
from time import monotonic
from typing import Any
from weakref import WeakSet

from rules_lib._engine.engine import Engine, RuleCache
from rules_lib._engine.findings import Findings
from rules_lib._workbook.answers.job import Job, Progress
from rules_lib._workbook.answers.too_large import Size, TooLargeCases
from rules_lib._workbook.custom_rules.guard import guarded
from rules_lib._workbook.custom_rules.line_limit import RestartCounted, counted, timed
from rules_lib._workbook.custom_rules.tally import outcome_of
from rules_lib._workbook.host import BAKING, ON_SITE
from rules_lib.errors import InputError

RARE, NOTICEABLE = 1e-13, 1e-9
RUNAWAY = (
    "its rarest results are so large that its average may have no limit. Cap the largest result"
)
QUICK_SECONDS, ROUGH_SECONDS = 0.25, 0.15
"""A rough figure is offered after QUICK_SECONDS, and may take ROUGH_SECONDS to sample."""
BRIEF_WORK = 10_000_000
"""A case that looks too large still gets this much work, which costs far less than its sample."""
_UNFINISHED: WeakSet[Any] = WeakSet()
"""Rules whose last computation was slow and was abandoned. They get a rough figure at once."""


class _OutOfTime(BaseException):
    """Ends a rough sample. It is not an Exception, so that it isn't taken for the rule's own."""


class _Attempt:
    """One run of the engine, with a rough figure on offer once it has proved slow."""

    def __init__(self, function: Any, inputs: Mapping[str, Any], memory: RuleCache) -> None:
        self._function, self._inputs = function, inputs
        self._deadline, self._offers_rough = math.inf, not BAKING
        self._engine = Engine(function, inputs, self._read, memory, watching="rules")

    @property
    def size(self) -> Size:
        return Size(self._engine.size, self._inputs)

    def _read(self, returned: Any) -> Hashable:
        if monotonic() > self._deadline:
            raise _OutOfTime
        return outcome_of(returned)

    def _rough(self) -> Findings:
        """A quick sample. If that fails, as it does at a choice, it isn't offered again.

        The real computation reports any fault in the rule.
        """
        self._offers_rough, self._deadline = False, monotonic() + ROUGH_SECONDS
        try:
            with guarded(self._function, watch=timed):
                with suppress(_OutOfTime):
                    self._engine.rough()
                found = self._engine.rough()  # It keeps the plays that there was time for.
        except (_OutOfTime, RestartCounted):
            raise InputError(self._function.__name__, "is too slow for a rough figure.") from None
        finally:
            self._deadline = math.inf
        self._offers_rough = True
        return found

    def odds(
        self, why: str, plays: int, too_large: TooLargeCases, watch: Any
    ) -> Job[Findings | None]:
        """The odds, or None if the case is like one that has already proved too large."""
        engine, began = self._engine, monotonic()
        work = engine.odds(why, plays)
        while True:
            with guarded(self._function, lambda: engine.last.in_words(), watch=watch):
                try:
                    share, doing = next(work)
                except StopIteration as end:
                    _UNFINISHED.discard(self._function)
                    found: Findings = end.value
                    return found
            is_trying = not (why or plays) and engine.work_done > BRIEF_WORK
            if is_trying and engine.can_be_rough and too_large.why(self.size):
                return None
            # A browser takes seconds to load numpy, which is the first step of merging.
            loads = ON_SITE and doing.startswith("merging") and "numpy" not in sys.modules
            if loads or monotonic() > began + QUICK_SECONDS:
                _UNFINISHED.add(self._function)
            is_slow = self._function in _UNFINISHED
            rough = self._rough if is_slow and self._offers_rough else None
            yield Progress(share, f"Working out {self._function.__name__}: {doing}.", rough)
            if doing.startswith("merging"):
                # Loaded here, unwatched, since numpy can't be loaded again if that is interrupted.
                import_module("rules_lib._engine.merging")


def _runs_away(found: Findings) -> bool:
    """Whether what was left out could move an average, as when a prize doubles with every head.

    The largest results that together have a chance of RARE stand for those that were left out.
    """
    sizes = [
        (max((abs(v) for _, v in outcome if isinstance(v, int | float)), default=0), chance)
        for outcome, chance in found.weights.items()
    ]
    room, in_the_tail = RARE, 0.0
    for size, chance in sorted((pair for pair in sizes if pair[1] < RARE), reverse=True):
        in_the_tail += size * min(chance, room)
        if (room := room - chance) <= 0:
            break
    return bool(in_the_tail > NOTICEABLE * max(1, sum(size * chance for size, chance in sizes)))


def computed(
    function: Callable[..., Any],
    inputs: Mapping[str, Any],
    memory: RuleCache,
    plays: int,
    too_large: TooLargeCases,
) -> Job[Findings]:
    """The rule's odds, or a sample of `plays`. A case that can't be exact goes in `too_large`."""
    why, watch = "", timed
    while True:
        try:
            attempt = _Attempt(function, inputs, memory)
            found = yield from attempt.odds(why, plays, too_large, watch)
        except RestartCounted:
            watch = counted
            continue
        if found is None:
            why = too_large.why(attempt.size)
        elif found.left_out is not None and _runs_away(found):
            why = RUNAWAY
        else:
            if found.why_sampled and not why:
                too_large.cases.append((attempt.size, found.why_sampled))
            return found
