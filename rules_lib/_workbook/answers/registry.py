"""The registry of the rules that `@question` has defined, each in its latest version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rules_lib._workbook.answers.question import Question

CUSTOM_QUESTIONS: dict[str, type[Question]] = {}
RULE_LISTENERS: list[Callable[[type[Question]], None]] = []
"""Callbacks that get each rule as it is defined, so that an open lab can follow it."""


@contextmanager
def temporary_registry() -> Iterator[None]:
    """Forget any rule that is defined inside this block, and tell no lab about it."""
    defined, watchers = dict(CUSTOM_QUESTIONS), list(RULE_LISTENERS)
    RULE_LISTENERS.clear()
    try:
        yield
    finally:
        CUSTOM_QUESTIONS.clear()
        CUSTOM_QUESTIONS.update(defined)
        RULE_LISTENERS[:] = watchers


class RegisteredRule:
    """A registered rule, which `ask` and `book.lab` take in place of a question's name."""

    def __init__(self, model: type[Question]) -> None:
        self.model = CUSTOM_QUESTIONS[model.question] = model
        for watcher in list(RULE_LISTENERS):
            watcher(model)


Named = str | RegisteredRule | type[Question]
"""Any way of saying which question is meant."""
