"""Jobs: long work written as generators, so that a caller can show progress or stop them.

A job yields a `Progress` after each slice of work, and returns its result.
"""

import sys
import time
from collections.abc import Callable, Generator
from typing import Any, NamedTuple, TypeVar

from rules_lib.errors import InputError

Made = TypeVar("Made")
Next = TypeVar("Next")
Report = Callable[[str], None]
QUIET_SECONDS, REPORT_SECONDS = 2, 5


class Progress(NamedTuple):
    share: float
    words: str
    rough: Callable[[], Any] | None = None
    """Gives an early estimate of the result, for a job that only gets more exact as it runs."""

    def so_far(self) -> Any:
        """Return the early estimate, or None. A designer's chart may fail on a small sample."""
        try:
            return self.rough() if self.rough else None
        except InputError:
            return None


Job = Generator[Progress, None, Made]
PROGRESS_LISTENERS: list[Callable[[Progress], None]] = []
"""Callbacks that get the progress of every job that `finish` runs."""


def map_progress(job: Generator[Any, None, Made], convert: Callable[[Any], Progress]) -> Job[Made]:
    """Run `job`, converting each report of its progress, and return its result."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            made: Made = end.value
            return made
        yield convert(progress)


def then(job: Job[Made], make: Callable[[Made], Next]) -> Job[Next]:
    """Return a job that applies `make` to the result of `job`, and to its early estimates."""

    def convert(progress: Progress) -> Progress:
        rough = progress.rough
        return progress._replace(rough=(lambda: make(rough())) if rough else None)

    return make((yield from map_progress(job, convert)))


def print_progress(words: str) -> None:
    print(f"{words} Interrupt to stop.", file=sys.stderr, flush=True)


def finish(job: Job[Made], report: Report = print_progress) -> Made:
    """Run a job to its end and return its result, reporting progress if it takes long."""
    due = time.monotonic() + QUIET_SECONDS
    try:
        while True:
            progress = next(job)
            for listener in PROGRESS_LISTENERS:
                listener(progress)
            if time.monotonic() > due:
                report(progress.words)
                due = time.monotonic() + REPORT_SECONDS
    except StopIteration as end:
        made: Made = end.value
        return made
