"""Hands files to the browser, so that they reach the reader wherever the server is."""

import re

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.labs.plot import Feed
from rules_lib.workbook.showing.charts import Spec
from rules_lib.workbook.showing.html import render


def file_name(answer: Answer, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", answer.title.lower()).strip("-")[:60]
    return f"{stem or answer.question}{suffix}"


class Courier:
    """Sends its errands through a chart, which already has a line to the page."""

    carrier: Feed

    def download(self, name: str, text: str) -> None:
        self.carrier.send({"download": name}, [text.encode()])

    def picture(self, name: str, spec: Spec) -> None:
        self.carrier.send({"download": name, "picture": spec})

    def copy(self, text: str) -> None:
        self.carrier.send({"copy": text})


class DocumentTab:
    def __init__(self, kit: Kit, courier: Courier) -> None:
        self._name = self._markdown = ""
        self._text = kit.html("vrw-scrolls")
        buttons = [
            kit.button("Download", lambda: courier.download(self._name, self._markdown)),
            kit.button("Copy", lambda: courier.copy(self._markdown)),
        ]
        self.widget = kit.box("vrw-stack", [kit.box("vrw-bar", buttons), self._text])

    def show(self, answer: Answer) -> None:
        self._name, self._markdown = file_name(answer, ".md"), answer.markdown()
        self._text.value = render("verbatim", self._markdown)
