"""Hands files to the browser, so that they reach the reader wherever the server is."""

import re
from collections.abc import Callable

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.display.charts import Spec
from rules_lib._workbook.display.html import render
from rules_lib._workbook.host import SANDBOXED
from rules_lib._workbook.labs.widgets.plot import Feed
from rules_lib.errors import InputError

DOWNLOADED = "{} is in your browser's downloads."
COPIED = "Copied, if your browser allows it. If not, click the text below and copy it."
if SANDBOXED:
    DOWNLOADED = "Press Download in the panel that has opened, to take {}."
    COPIED = "Press Copy in the panel that has opened."


def file_name(answer: Answer, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", answer.title.lower()).strip("-")[:60]
    return f"{stem or answer.question}{suffix}"


class ToBrowser:
    """Sends files and text through a chart's feed, which is already connected to the page.

    Each method that sends returns a sentence to show the reader.
    """

    carrier: Feed
    current: Callable[[], Answer]
    """Returns the lab's answer, or raises InputError if that is out of date."""

    def _attempt(self, outcome: w.HTML, send: Callable[[Answer], str]) -> None:
        """Send something, and show the confirmation or the error in `outcome`."""
        try:
            outcome.value = render("notice", send(self.current()))
        except InputError as error:
            outcome.value = render("refusal", str(error), False)

    def offer(self, outcome: w.HTML, suffix: str, write: Callable[[], str]) -> None:
        self._attempt(outcome, lambda answer: self.download(file_name(answer, suffix), write()))

    def offer_copy(self, outcome: w.HTML, write: Callable[[], str]) -> None:
        self._attempt(outcome, lambda _: self.copy(write()))

    def download(self, name: str, text: str) -> str:
        self.carrier.send({"download": name}, [text.encode()])
        return DOWNLOADED.format(name)

    def picture(self, name: str, spec: Spec) -> str:
        self.carrier.send({"download": name, "picture": spec})
        return DOWNLOADED.format(name)

    def link(self, case: str) -> str:
        """Ask the page outside the sandbox, which has the code, to make a link to this case."""
        self.carrier.send({"link": case})
        return COPIED

    def copy(self, text: str) -> str:
        self.carrier.send({"copy": text})
        return COPIED
