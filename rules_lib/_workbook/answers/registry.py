"""The designers' own questions that this Python has been given, each in its latest version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rules_lib._workbook.answers.question import Question

DEFINED: dict[str, type[Question]] = {}
WATCHERS: list[Callable[[type[Question]], None]] = []


@contextmanager
def on_trial() -> Iterator[None]:
    """A rule that is defined in here replaces none, and no lab hears of it."""
    defined, watchers = dict(DEFINED), list(WATCHERS)
    WATCHERS.clear()
    try:
        yield
    finally:
        DEFINED.clear()
        DEFINED.update(defined)
        WATCHERS[:] = watchers


class Defined:
    """What a designer holds in place of a question's name."""

    def __init__(self, model: type[Question]) -> None:
        self.model = DEFINED[model.question] = model
        for watcher in list(WATCHERS):
            watcher(model)


Named = str | Defined | type[Question]
"""Any way of saying which question is meant."""
