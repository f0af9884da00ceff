"""What a RED scene's Best move button finds, and following one of its moves step by step."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from rules_lib._common.phrases import capital, percent
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.scenes.action_panel import ActionPanel
from rules_lib._workbook.labs.tabs.study_tab import StudyTab
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.scenes.question import SceneQuestion, SceneStep
from rules_lib._workbook.scenes.red import RedStep
from rules_lib._workbook.scenes.red.options import Legs, Option
from rules_lib._workbook.scenes.red.stage import TURN_ACTIONS
from rules_lib._workbook.studies.best_move import BestMove
from rules_lib._workbook.studies.study import Study
from rules_lib.errors import InputError

BUTTONS = 4


def _steps_of(answer: Answer) -> tuple[SceneStep, ...]:
    assert isinstance(answer.asked, SceneQuestion)
    return answer.asked.moves


class MoveGuide:
    """Sets up each step of a chosen move in the action panel, once the last has been played."""

    def __init__(self, widgets: Widgets, panel: ActionPanel) -> None:
        self._panel, self.widget = panel, widgets.html()
        self._move: Option | None = None
        self._before: tuple[SceneStep, ...] = ()

    def begin(self, move: Option, answer: Answer) -> None:
        self._move, self._before = move, _steps_of(answer)
        self.follow(answer)
        # On a phone, the panel can be a screen away.
        (self._panel.go if move.legs else self._panel.close).focus()

    def _legs_left(self, move: Option, steps: tuple[SceneStep, ...]) -> Legs | None:
        """The parts of the move that are still to be played, or None if play went another way."""
        before, since = steps[: len(self._before)], steps[len(self._before) :]
        if before != self._before or (since and move.label == _label_of(since[0])):
            return None
        legs = list(move.legs)
        for step in (step for step in since if step.action in TURN_ACTIONS):
            kinds = [(leg.step.action, leg.step.target) for leg in legs]
            if (step.action, step.target) not in kinds:
                return None
            del legs[: kinds.index((step.action, step.target)) + 1]
        return tuple(legs)

    def _set_up_next(self, move: Option, legs: Legs) -> str:
        skipped = ""
        for number, leg in enumerate(legs, len(move.legs) - len(legs) + 1):
            try:
                self._panel.prepare(leg.step)
            except InputError:
                skipped += f"It is no longer possible to {leg.words}. "
            else:
                which = f"Step {number} of {len(move.legs)} is set up: {leg.words}."
                return skipped + which if move.legs[1:] else "It is set up below."
        self._panel.choose_nothing()
        return f"{skipped}Now end the turn." if move.legs else ""

    def follow(self, answer: Answer) -> None:
        assert answer.scene
        steps, move = _steps_of(answer), self._move
        legs = self._legs_left(move, steps) if move else None
        if not move or legs is None:
            self._move, self.widget.value = None, ""
            return
        waits = steps != self._before and "end-turn" not in answer.scene.stage.offered()
        words = "It goes on once this is settled." if waits else self._set_up_next(move, legs)
        self.widget.value = render("prompt", f"{capital(move.label)}.", words)


def _label_of(step: SceneStep) -> str:
    """The label of a step that answers a prompt, and so is a whole move. Otherwise empty."""
    return "" if step.action in TURN_ACTIONS else step.actions[step.action].label


class BestMovePanel(StudyTab):
    study: BestMove | None

    def __init__(
        self, widgets: Widgets, guide: MoveGuide, take: Callable[[SceneStep], None]
    ) -> None:
        super().__init__(widgets)
        self._guide, self._take = guide, take
        self.buttons = [
            widgets.button("", partial(self._choose_row, row), "vrw-move") for row in range(BUTTONS)
        ]
        self.others = widgets.make(w.Dropdown, "vrw-control", description="Set up another move")
        widgets.watch(self.others, lambda: self.choose(self.others.value))
        self.change_sides = widgets.button("", self._join_quarry, "vrw-move")
        self._every = widgets.box("vrw-stack", [self._plot_frame, self.others, self._table])
        self.more = widgets.toggle(
            "The chart, and every move", lambda: show_if(self._every, self.more.value)
        )
        show_if(self._every, False)
        self._assumed = widgets.html()
        self.found.children = [
            self.sentence,
            widgets.html(value=render("label", "Choose a move to set it up. Nothing is rolled.")),
            *self.buttons,
            self._assumed,
            self.change_sides,
            self._remarks,
            self.more,
            self._every,
        ]
        # The progress bar goes last, so that the buttons don't jump when it disappears.
        self.widget.children = [self.message, self.found, self.progress_bar.widget]

    def _controls(self) -> list[w.Widget]:
        return []

    def ask(self, answer: Answer) -> None:
        self._answer = answer
        show_if(self.found, False)
        self.refresh()

    def _work(self) -> None:
        self.progress_bar.run(BestMove(self._answer).work(), self._present, self._present)

    def _present(self, study: Study) -> None:
        assert isinstance(study, BestMove) and self._answer.scene
        super()._present(study)
        self._show_busy(False)
        self.sentence.value = render("sentence", study.verdict)
        rows = [f"{label}: {percent(chance)}" for label, chance in study.chances.items()]
        for place, button in enumerate(self.buttons):
            show_if(button, place < len(rows))
            button.description = button.tooltip = rows[place] if place < len(rows) else ""
        with self._widgets.quietly():
            offer(self.others, [("", ""), *zip(rows, study.chances, strict=True)], "")
        self._assumed.value = render("notice", study.how_sure) + render(
            "notice", " ".join(study.assumptions)
        )
        self.change_sides.description = f"Put {study.chooser_without_side} on the quarry's side"
        can_change = "change-person" in self._answer.scene.stage.offered()
        show_if(self.change_sides, bool(study.chooser_without_side) and can_change)

    def _choose_row(self, row: int) -> None:
        if self.study:
            self.choose(list(self.study.moves)[row])

    def choose(self, label: str) -> None:
        if self.study and label:
            self.progress_bar.drop()
            self._guide.begin(self.study.moves[label], self._answer)

    def _join_quarry(self) -> None:
        if self.study:
            change = {"target": self.study.chooser_without_side, "person": {"side": "quarry"}}
            self._take(RedStep.read({"action": "change-person", **change}))
