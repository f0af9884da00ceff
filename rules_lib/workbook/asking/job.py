"""Long work, done in slices so that whoever waits can show progress, or stop it."""

import sys
import time
from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

Made = TypeVar("Made")
Report = Callable[[str], None]
QUIET_SECONDS, REPORT_SECONDS = 2, 5


class Progress(NamedTuple):
    share: float
    words: str


Job = Generator[Progress, None, Made]


def print_progress(words: str) -> None:
    print(f"{words} Interrupt to stop.", file=sys.stderr, flush=True)


def finish(job: Job[Made], report: Report = print_progress) -> Made:
    due = time.monotonic() + QUIET_SECONDS
    try:
        while True:
            words = next(job).words
            if time.monotonic() > due:
                report(words)
                due = time.monotonic() + REPORT_SECONDS
    except StopIteration as end:
        made: Made = end.value
        return made
