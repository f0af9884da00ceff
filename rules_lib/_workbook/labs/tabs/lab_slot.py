"""Opening a scenario: a box for its file or text, and a slot for its lab."""

from collections.abc import Callable
from typing import Protocol

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import Job
from rules_lib._workbook.answers.registry import Named
from rules_lib._workbook.book import Book
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.scenario import opening
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.labs.widgets.progress_bar import ProgressBar
from rules_lib._workbook.labs.widgets.upload import uploader
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError


class OpenableLab(Protocol):
    """What a LabSlot needs of a lab."""

    def join(self, book: Book) -> None: ...
    def open_answer(self, answer: Answer) -> None: ...
    def hold_rules(self) -> None: ...
    def dispose(self) -> None: ...


OpenLab = Callable[[Named, Table], OpenableLab]
"""Makes the right kind of lab for a question."""


class Opener:
    """Takes a scenario from a file or from pasted text."""

    def __init__(self, widgets: Widgets, take: Callable[[Answer], object]) -> None:
        self._take, self.message = take, widgets.html()
        self.progress_bar = ProgressBar(widgets, lambda _: None, self._stopped)

        def read(raw: bytes, name: str) -> None:
            self.load(opening(raw, name))

        self.upload = uploader(widgets, "Open a file", ".toml,.html,.txt", read)
        self.pasted = widgets.make(
            w.Textarea, "vrw-paste", rows=1, placeholder="or paste its text, or a link"
        )
        self.open = widgets.button(
            "Open pasted", lambda: read(self.pasted.value.encode(errors="replace"), "pasted text")
        )
        bar = widgets.box("vrw-bar", [self.upload, self.pasted, self.open])
        self.widget = widgets.box("vrw-stack", [bar, self.progress_bar.widget, self.message])

    def load(self, job: Job[Answer]) -> None:
        """Open the job's answer. A slow job shows a progress bar, and can be stopped."""

        def taking() -> Job[None]:
            try:
                self._take((yield from job))
            except InputError as error:
                self.message.value = render("refusal", str(error), False)

        self.message.value = ""
        self.progress_bar.run(taking(), lambda _: None)

    def _stopped(self) -> None:
        self.message.value = render("notice", "Stopped before it had opened.")


class LabSlot:
    """Shows the lab of whichever question a scenario asks. Each question's lab is built once."""

    def __init__(self, widgets: Widgets, open_lab: OpenLab) -> None:
        self._widgets, self._open_lab, self.widget = widgets, open_lab, widgets.box("vrw-frame")
        self._labs: dict[Named, OpenableLab] = {}

    def open(self, answer: Answer) -> OpenableLab:
        model = answer.case.question
        if model not in self._labs:
            self._labs[model] = self._open_lab(model, self._widgets.table)
            self._widgets.on_close.append(self._labs[model].dispose)
            if self._widgets.book:
                self._labs[model].join(self._widgets.book)
        lab = self._labs[model]
        lab.open_answer(answer)
        lab.hold_rules()
        self.widget.children = [lab]
        return lab
