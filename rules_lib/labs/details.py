"""The tabs under a lab. Only the open one is kept up to date."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib.labs.kit import Kit
from rules_lib.prose.parts import Statements
from rules_lib.questions.answer import Answer

PAGES: dict[str, Callable[[Answer], str]] = {
    "Table": lambda answer: answer.table.html(),
    "Working": lambda answer: answer.steps.html(),
    "Rules used": lambda answer: Statements(answer.rules, answer.in_force).html(),
}


class Details:
    def __init__(self, kit: Kit) -> None:
        self._answer: Answer
        pages = [kit.html("vrw-page") for _ in PAGES]
        self.widget = kit.make(w.Tab, "vrw-tabs", children=pages, titles=list(PAGES))
        kit.watch(self.widget, lambda: self.show(self._answer), "selected_index")

    def show(self, answer: Answer) -> None:
        self._answer = answer
        index = self.widget.selected_index
        self.widget.children[index].value = PAGES[self.widget.titles[index]](answer)
