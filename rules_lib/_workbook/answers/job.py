"""Long work, done in slices so that whoever waits can show progress, or stop it."""

import sys
import time
from collections.abc import Callable, Generator
from functools import partial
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
    """Gives the result so far, for a job that only gets more exact."""

    def so_far(self) -> Any:
        """None if there is no such result. A designer's chart may fail on a small sample."""
        try:
            return self.rough() if self.rough else None
        except InputError:
            return None


Job = Generator[Progress, None, Made]
ONLOOKERS: list[Callable[[Progress], None]] = []
"""Told of each slice of a job that code is waiting for."""


def then(job: Job[Made], make: Callable[[Made], Next]) -> Job[Next]:
    """A job whose result, rough or final, is made into something else."""
    try:
        while True:
            share, words, rough = next(job)
            yield Progress(share, words, rough and partial(lambda so_far: make(so_far()), rough))
    except StopIteration as end:
        made = end.value
    return make(made)


def print_progress(words: str) -> None:
    print(f"{words} Interrupt to stop.", file=sys.stderr, flush=True)


def finish(job: Job[Made], report: Report = print_progress) -> Made:
    due = time.monotonic() + QUIET_SECONDS
    try:
        while True:
            progress = next(job)
            for onlooker in ONLOOKERS:
                onlooker(progress)
            if time.monotonic() > due:
                report(progress.words)
                due = time.monotonic() + REPORT_SECONDS
    except StopIteration as end:
        made: Made = end.value
        return made
