"""What a scene's lab and a pursuit's lab share: a cast, which is kept as it changes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.answer import (
    Answer,
    ExampleDetails,
    answering,
    until_first_estimate,
)
from rules_lib._workbook.answers.case import Case
from rules_lib._workbook.answers.job import finish
from rules_lib._workbook.labs.question_lab.lab import Lab
from rules_lib._workbook.labs.scenes.cast_form import CastForm
from rules_lib._workbook.labs.scenes.history import History
from rules_lib._workbook.labs.scenes.scene_keeper import SceneKeeper
from rules_lib._workbook.labs.tabs.lab_slot import LabSlot
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.scenes.question import SceneStep
from rules_lib._workbook.table import Table


def first_answer(case: Case, **story: Any) -> Answer:
    """A first answer for a lab to open on. A pursuit's lab then refines it."""
    return finish(until_first_estimate(answering(case, **story)))


class CastLab(Lab):
    form: CastForm
    form_type = CastForm
    noun = "scene"
    """The word for what this lab saves."""
    hand_back: Callable[[Answer], None] | None = None
    """This is called to return a cast to the lab that opened this one."""

    def __init__(self, *given: Any, **options: Any) -> None:
        super().__init__(*given, **options)
        self._history.begin_here()

    def _above(self) -> list[w.Widget]:
        widgets = self._widgets
        self.keeper = SceneKeeper(widgets, self._question.question, self.noun, self._resume)
        self._history = History(self.keeper, lambda: (self._shown, self.told))
        self.new_button = widgets.button(f"New {self.noun}", self.start_new, tip="This one is kept")
        self.lab_slot = LabSlot(widgets, self._open_lab)
        return [self.keeper.widget]

    def _show_all_inputs(self) -> None:
        """Do nothing, since the Set-up tab already has every input."""

    @property
    def _blank(self) -> Mapping[str, Any]:
        raise NotImplementedError

    def start_new(self) -> None:
        case = Case.read(self._question, self._blank, self._widgets.table)
        self._begin(first_answer(case), own=True)

    def open_answer(self, answer: Answer) -> None:
        self._begin(answer, own=False)

    def _resume(self, answer: Answer, undone: Sequence[SceneStep]) -> None:
        self._begin(answer, own=True, undone=undone)

    def _begin(self, answer: Answer, own: bool, undone: Sequence[SceneStep] = ()) -> None:
        self.keeper.own = own
        with self._history.setting_up():
            self._history.start_afresh()
            super().open_answer(answer)
            self._history.undone = tuple(undone)

    def use(self, table: Table) -> None:
        """Follow the table, without saving a cast that nobody has touched."""
        with nullcontext() if self.keeper.file else self._history.setting_up():
            super().use(table)

    def tell(self, told: ExampleDetails) -> None:
        super().tell(told)
        self._history.keep()

    def hand_back_to(self, scene: Callable[[Answer], None]) -> None:
        self.hand_back = scene

    def stop_work(self) -> None:
        """Stop any work in progress, as the lab is now hidden."""

    def _close_below(self) -> None:
        for lab in self.lab_slot.widget.children:
            lab.stop_work()
        self.lab_slot.widget.children = []

    def _open_below(self, answer: Answer, own: bool) -> "CastLab":
        lab = self.lab_slot.open(answer)
        assert isinstance(lab, CastLab)
        lab.keeper.own = own
        lab._history.begin_here()
        show_if(lab.keeper.offer, False)  # The saved scenes are other games altogether.
        return lab
