"""The switch between a lab's ways of showing its odds."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.display.by_round import BY_ROUND
from rules_lib._workbook.display.distributions import MODES
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if

VIEWS = [(words, mode) for mode, words in MODES.items()]


class ViewSwitch:
    def __init__(self, widgets: Widgets, redraw: Callable[[], None]) -> None:
        self._widgets, self._applies = widgets, False
        self.widget = widgets.make(w.ToggleButtons, "vrw-actions", "vrw-views")
        widgets.watch(self.widget, redraw)

    @property
    def mode(self) -> str | None:
        """The chosen view, or None for the question's own chart."""
        return self.widget.value or None if self._applies else None

    def show(self, answer: Answer) -> None:
        has_values = any(odds.kind != "flag" for odds in answer.distributions.values())
        rounds = [("By round", BY_ROUND)] if answer.working.tracked else []
        self._applies = has_values or bool(rounds)
        show_if(self.widget, self._applies)
        if self._applies:
            overview, views = [("Overview", "")], VIEWS if has_values else []
            if answer.working.chart:
                options = [*overview, *rounds, *views]
            else:
                options = [*rounds, *(views or overview)]
            with self._widgets.quietly():
                offer(self.widget, options, options[0][1])
