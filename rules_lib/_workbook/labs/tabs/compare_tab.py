"""A lab's Compare tab."""

from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer, answering
from rules_lib._workbook.answers.job import Job, finish
from rules_lib._workbook.display.distributions import MODES
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.tabs.study_tab import SharedTab
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.studies.compare import Comparison, comparable
from rules_lib._workbook.studies.knobs import answer_with_changes

_TABS: "WeakKeyDictionary[CompareTab, Answer | None]" = WeakKeyDictionary()
"""Every lab's Compare tab, and the case pinned in it, which the other tabs offer."""
PIN_TIP = "Another lab that shares a result with this one can then compare with it too"


class CompareTab(SharedTab):
    noun = "comparison"

    def _controls(self) -> list[w.Widget]:
        widgets = self._widgets
        self.pinned: Answer | None = None
        self._refining: Job[Answer] | None = None
        self.pin = widgets.button("Pin this case", self._pin, "vrw-primary", PIN_TIP)
        self.elsewhere = widgets.make(w.Dropdown, "vrw-control", description="Pinned elsewhere")
        self._offered: list[Answer] = []
        widgets.watch(self.elsewhere, self._take_offered)
        _TABS[self] = None
        widgets.on_close.append(self._leave)
        self.mode = widgets.make(
            w.ToggleButtons, "vrw-actions", options=[(b, a) for a, b in MODES.items()]
        )
        widgets.watch(self.mode, self.refresh)
        self._menu = widgets.box("vrw-grid vrw-hidden", [self.elsewhere])
        bar = widgets.box("vrw-bar", [self.pin, self.mode, self._downloads])
        return [bar, self._menu, self._sent]

    def _leave(self) -> None:
        _TABS.pop(self, None)

    def _pin(self) -> None:
        whole = self._to_browser.current() if self._answer.is_rough else self._answer
        _TABS[self] = self.pinned = whole
        self._refining = None
        self.refresh()
        for tab in list(_TABS):
            if hasattr(tab, "_answer"):
                tab._offer_pins()

    def _offer_pins(self) -> None:
        pins = [pin for tab, pin in _TABS.items() if pin and tab is not self]
        self._offered = [pin for pin in pins if comparable(pin, self._answer)]
        names = [f"[{p.game}] {p.title or p.asked.heading}. {p.sentence}" for p in self._offered]
        in_use = next((n for n, pin in enumerate(self._offered) if pin is self.pinned), -1)
        with self._widgets.quietly():
            offer(
                self.elsewhere, [("Choose a case…", -1), *((s, n) for n, s in enumerate(names))], -1
            )
            self.elsewhere.value = in_use
        show_if(self._menu, bool(self._offered))

    def _take_offered(self) -> None:
        chosen = self._offered[self.elsewhere.value] if self.elsewhere.value >= 0 else None
        self.configure(pinned=chosen, mode=self.mode.value)

    def _configure(self, pinned: Any = None, mode: str = "exactly", **more: Any) -> None:
        """`pinned` is an answer that shares a result, or a dict of changes to this lab's case."""
        if isinstance(pinned, dict):
            pinned = answer_with_changes(self._answer, pinned)
        self.pinned, self.mode.value = pinned, mode
        is_rough = isinstance(pinned, Answer) and pinned.is_rough
        self._refining = answering(pinned.case) if is_rough else None

    def _work(self) -> None:
        self._offer_pins()
        self._compare(self.pinned or self._answer)
        # The job continues where it was, however often the lab's case changes.
        if self._refining:
            self.progress_bar.run(self._refining, self._refined, self._compare)

    def _refined(self, pinned: Answer) -> None:
        self._refining = None
        self._compare(pinned)

    def _compare(self, pinned: Answer) -> None:
        self.pinned = pinned
        comparison = Comparison(pinned, self._answer, self.mode.value)
        show_if(self.mode, comparison.overlaid is not None)
        self._present(comparison)

    def planned(self, answer: Answer) -> Comparison:
        """The comparison to share. This waits until the pinned case's answer is final."""
        if self._refining:
            self._refined(finish(self._refining))
            self.progress_bar.drop()
        return Comparison(self.pinned or answer, answer, self.mode.value)
