"""The engine at work on a designer's rule, in slices that can be watched and stopped."""

from collections.abc import Callable, Mapping
from typing import Any

from rules_lib.odds.engine import Engine, Memory
from rules_lib.odds.found import Found
from rules_lib.workbook.asking.job import Job, Progress
from rules_lib.workbook.own.guard import guarded
from rules_lib.workbook.own.patience import Slow, counted, watched
from rules_lib.workbook.own.tally import outcome_of

RARE, NOTICEABLE = 1e-13, 1e-9
RUNAWAY = (
    "its rarest results are so large that its average may have no limit. Cap the largest result"
)


def _sliced(function: Any, engine: Engine, why: str, watch: Any) -> Job[Found]:
    work = engine.odds(why)
    while True:
        with guarded(function, lambda: engine.last.in_words(), watch=watch):
            try:
                share, doing = next(work)
            except StopIteration as end:
                found: Found = end.value
                return found
        yield Progress(share, f"Working out {function.__name__}: {doing}.")


def _runs_away(found: Found) -> bool:
    """Whether what was left out could move an average, as when a prize doubles with every head."""
    sizes = [
        (
            chance,
            chance * max((abs(v) for _, v in outcome if isinstance(v, int | float)), default=0),
        )
        for outcome, chance in found.weights.items()
    ]
    in_the_tail = sum(size for chance, size in sizes if chance < RARE)
    return bool(in_the_tail > NOTICEABLE * max(1, sum(size for _, size in sizes)))


def weighed(function: Callable[..., Any], inputs: Mapping[str, Any], memory: Memory) -> Job[Found]:
    why, watch = "", watched
    while True:
        try:
            engine = Engine(function, inputs, outcome_of, memory, watching="rules")
            found = yield from _sliced(function, engine, why, watch)
        except Slow:
            watch = counted
            continue
        if found.left_out is None or not _runs_away(found):
            return found
        why = RUNAWAY
