"""A lab's Choices tab: what to do at each of a rule's choices, and whether each is a real one."""

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.tabs.reviewing_tab import ReviewingTab
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser


class ChoicesTab(ReviewingTab):
    def __init__(self, widgets: Widgets, to_browser: ToBrowser) -> None:
        super().__init__(widgets)
        self.text, self._sent = widgets.html(), widgets.html()

        def situations() -> None:
            to_browser.offer(self._sent, "-policy.csv", lambda: self._answer.policy.csv())

        def options() -> None:
            to_browser.offer(self._sent, "-choices.csv", lambda: self._answer.choices.csv())

        self._buttons = [
            widgets.button("Every situation as CSV", situations),
            widgets.button("Every option as CSV", options),
        ]
        self._bar = widgets.box("vrw-bar")
        self.found.children = [self.text, self._bar, self._sent]

    def _fill(self, answer: Answer) -> None:
        self._answer, self._sent.value, review = answer, "", answer.review
        self._bar.children = self._buttons if review else []
        self.text.value = (
            review.whole().html() if review else render("notice", "This case has no choice.")
        )
