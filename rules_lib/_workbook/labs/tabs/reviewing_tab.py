"""A tab that may have to wait, with a progress bar, for the review of a rule's choices."""

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.progress_bar import ProgressBar


class ReviewingTab:
    def __init__(self, widgets: Widgets) -> None:
        self._wanted: Answer
        self.found = widgets.box("vrw-stack")
        self.progress_bar = ProgressBar(widgets, self._show_busy, self._stopped)
        self.go_on = widgets.button("Go on", lambda: self.show(self._wanted))
        show_if(self.go_on, False)
        self.widget = widgets.box("vrw-stack", [self.progress_bar.widget, self.go_on, self.found])

    def _show_busy(self, busy: bool) -> None:
        """Hide the contents while busy, since they are about another case."""
        show_if(self.found, not busy)

    def _stopped(self) -> None:
        show_if(self.found, False)
        show_if(self.go_on, True)

    def _fill(self, answer: Answer) -> None:
        raise NotImplementedError

    def show(self, answer: Answer) -> None:
        self._wanted = answer
        show_if(self.go_on, False)
        self.progress_bar.drop()
        if answer.review:
            self.progress_bar.run(answer.review.working(), lambda _: self._fill(answer))
        else:
            self._fill(answer)
