"""Hands files to the browser, so that they reach the reader wherever the server is."""

import re
from collections.abc import Callable

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.labs.plot import Feed
from rules_lib.workbook.showing.charts import Spec
from rules_lib.workbook.showing.html import render

COPIED = "Copied, if your browser allows it. If not, click the text below and copy it."


def file_name(answer: Answer, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", answer.title.lower()).strip("-")[:60]
    return f"{stem or answer.question}{suffix}"


class Courier:
    """Sends its errands through a chart, which already has a line to the page."""

    carrier: Feed
    current: Callable[[], Answer]
    """The lab's answer. Refuses if what is on screen is out of date."""

    def offer(self, outcome: w.HTML, suffix: str, write: Callable[[], str]) -> None:
        """Download a file, or say in `outcome` why not."""
        try:
            name = file_name(self.current(), suffix)
            self.download(name, write())
            outcome.value = render("notice", f"{name} is in your browser's downloads.")
        except InputError as error:
            outcome.value = render("refusal", str(error), False)

    def offer_copy(self, outcome: w.HTML, text: str) -> None:
        try:
            self.current()
            self.copy(text)
            outcome.value = render("notice", COPIED)
        except InputError as error:
            outcome.value = render("refusal", str(error), False)

    def download(self, name: str, text: str) -> None:
        self.carrier.send({"download": name}, [text.encode()])

    def picture(self, name: str, spec: Spec) -> None:
        self.carrier.send({"download": name, "picture": spec})

    def copy(self, text: str) -> None:
        self.carrier.send({"copy": text})


class DocumentTab:
    def __init__(self, kit: Kit, courier: Courier) -> None:
        self._markdown = ""
        self._text, self._sent = kit.html("vrw-scrolls"), kit.html()
        buttons = [
            kit.button(
                "Download", lambda: courier.offer(self._sent, ".md", lambda: self._markdown)
            ),
            kit.button("Copy", lambda: courier.offer_copy(self._sent, self._markdown)),
        ]
        self.widget = kit.box("vrw-stack", [kit.box("vrw-bar", buttons), self._sent, self._text])

    def show(self, answer: Answer) -> None:
        self._sent.value, self._markdown = "", answer.markdown()
        self._text.value = render("verbatim", self._markdown)
