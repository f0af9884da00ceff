"""A lab's Markdown tab: the answer as a page for a manuscript."""

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.tabs.reviewing_tab import ReviewingTab
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser


class DocumentTab(ReviewingTab):
    def __init__(self, widgets: Widgets, to_browser: ToBrowser) -> None:
        super().__init__(widgets)
        self._markdown = ""
        self._text, self._sent = widgets.html("vrw-scrolls"), widgets.html()
        buttons = [
            widgets.button(
                "Download", lambda: to_browser.offer(self._sent, ".md", lambda: self._markdown)
            ),
            widgets.button(
                "Copy", lambda: to_browser.offer_copy(self._sent, lambda: self._markdown)
            ),
        ]
        self.found.children = [widgets.box("vrw-bar", buttons), self._sent, self._text]

    def _fill(self, answer: Answer) -> None:
        self._sent.value, self._markdown = "", answer.markdown()
        self._text.value = render("verbatim", self._markdown)
