"""What the tabs that compare, sweep, solve and rank share."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.plot import Plot
from rules_lib._workbook.labs.widgets.progress_bar import ProgressBar
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser
from rules_lib._workbook.studies.study import Study, label_of, result_named, single_results
from rules_lib.errors import InputError

MOST_ROWS = 300


def offer_results(menu: w.Dropdown, answer: Answer, keep: str = "") -> None:
    names, keep = single_results(answer), keep or menu.value or ""
    if answer.working.may_have(keep):
        names.append(keep)
    options = [(label_of(answer, name), name) for name in dict.fromkeys(names)]
    offer(menu, options, result_named(answer, None))


def choose_result(menu: w.Dropdown, answer: Answer, name: str | None) -> None:
    offer_results(menu, answer, result_named(answer, name))
    menu.value = result_named(answer, name)


class StudyTab:
    """Controls, then a sentence, a chart and a table. It follows the lab's case."""

    def __init__(self, widgets: Widgets) -> None:
        self._widgets = widgets
        self._answer: Answer
        self.study: Study | None = None
        self.message, self.sentence = widgets.html(), widgets.html()
        self._table = widgets.html("vrw-scrolls")
        self.plot = widgets.make(Plot, "vrw-study-plot")
        self._plot_frame = widgets.box("vrw-stack", [self.plot])
        self._remarks = widgets.html()
        found = [self.sentence, self._remarks, self._plot_frame, self._table]
        self.found = widgets.box("vrw-stack", found)
        self.progress_bar = ProgressBar(widgets, self._show_busy, self._stopped)
        parts = [*self._controls(), self.progress_bar.widget, self.message, self.found]
        self.widget = widgets.box("vrw-stack vrw-study", parts)

    @property
    def answer(self) -> Answer:
        return self._answer

    def _show_busy(self, busy: bool) -> None:
        (self.found.add_class if busy else self.found.remove_class)("vrw-faded")

    def _stopped(self) -> None:
        if not self.study:
            self.message.value = render("notice", "Stopped before there was anything to show.")
            show_if(self.found, False)

    def _controls(self) -> list[w.Widget]:
        raise NotImplementedError

    def _work(self) -> None:
        raise NotImplementedError

    def _configure(self, **settings: Any) -> None:
        raise NotImplementedError

    def control(self, kind: Any, label: str, **options: Any) -> Any:
        control = self._widgets.make(kind, "vrw-control", description=label, **options)
        self._widgets.watch(control, self.refresh)
        return control

    def configure(self, answer: Answer | None = None, /, **settings: Any) -> None:
        self._answer = answer or self._answer
        with self._widgets.quietly():
            self._configure(**settings)
        self.refresh()

    def show(self, answer: Answer) -> None:
        if answer is not getattr(self, "_answer", None):
            self._answer = answer
            self.refresh()

    def refresh(self) -> None:
        """Work out the study again. A bad setting is reported in this tab, and not in the lab."""
        self.study = None
        self.progress_bar.drop()
        try:
            self._work()
        except InputError as error:
            case = self._answer.case
            self.message.value = render("refusal", in_words(error, case.question, case.said), False)
            show_if(self.found, False)

    def _present(self, study: Study) -> None:
        self.study = study
        self.plot.draw(study.chart(), study.sentence)
        heading = render("whose", study) if study.provenance.sides else ""
        self.sentence.value = heading + render("sentence", study.sentence)
        self._remarks.value = "".join(render("notice", text) for text in study.provenance.remarks)
        self._table.value = study.labelled.head(MOST_ROWS)
        self.message.value = ""
        show_if(self.found, True)


class SharedTab(StudyTab):
    """A study that can be downloaded here, and sent from the Share tab."""

    noun: str

    def __init__(self, widgets: Widgets, to_browser: ToBrowser) -> None:
        self._to_browser, self._sent = to_browser, widgets.html()
        # Without the byte order mark, Excel misreads accents.
        self.download = widgets.button(
            "Download CSV", lambda: self._offer("csv", lambda study: "\ufeff" + study.csv())
        )
        self.markdown = widgets.button(
            "Markdown",
            lambda: self._offer("md", lambda study: study.markdown()),
            tip="A table for a manuscript",
        )
        self._downloads = widgets.box("vrw-bar", [self.download, self.markdown])
        super().__init__(widgets)

    def planned(self, answer: Answer) -> Study:
        """The study as it is set up, around a case that may have changed since the tab was open."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._sent.value = ""
        super().refresh()

    def _ready(self) -> Study:
        noun = self.noun
        if self.progress_bar.running:
            raise InputError("", f"The {noun} isn't done. Wait, or press Stop to take what it has.")
        if not self.study:
            raise InputError("", f"There is no {noun} to download. Mend the one above first.")
        return self.study

    def _offer(self, kind: str, write: Callable[[Study], str]) -> None:
        self._to_browser.offer(self._sent, f"-{self.noun}.{kind}", lambda: write(self._ready()))
