"""The registry of the rules that `@question` has defined, each in its latest version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rules_lib._workbook.answers.question import Question

DEFINED: dict[str, type[Question]] = {}
WATCHERS: list[Callable[[type[Question]], None]] = []
"""Callbacks that get each rule as it is defined, so that an open lab can follow it."""


@contextmanager
def on_trial() -> Iterator[None]:
    """Forget any rule that is defined inside this block, and tell no lab about it."""
    defined, watchers = dict(DEFINED), list(WATCHERS)
    WATCHERS.clear()
    try:
        yield
    finally:
        DEFINED.clear()
        DEFINED.update(defined)
        WATCHERS[:] = watchers


class Defined:
    """A registered rule, which `ask` and `book.lab` take in place of a question's name."""

    def __init__(self, model: type[Question]) -> None:
        self.model = DEFINED[model.question] = model
        for watcher in list(WATCHERS):
            watcher(model)


Named = str | Defined | type[Question]
"""Any way of saying which question is meant."""
