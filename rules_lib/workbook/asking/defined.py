"""The designers' own questions that this Python has been given, each in its latest version."""

from collections.abc import Callable

from rules_lib.workbook.asking.question import Question

DEFINED: dict[str, type[Question]] = {}
WATCHERS: list[Callable[[type[Question]], None]] = []


class Defined:
    """What a designer holds in place of a question's name."""

    def __init__(self, model: type[Question]) -> None:
        self.model = DEFINED[model.question] = model
        for watcher in list(WATCHERS):
            watcher(model)


Named = str | Defined | type[Question]
"""Any way of saying which question is meant."""
