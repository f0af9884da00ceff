"""The lab shell, with buttons that play a scene in place of sliders."""

import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer, Story, answer_to
from rules_lib.workbook.asking.case import Case, Path, Said
from rules_lib.workbook.asking.defined import Named
from rules_lib.workbook.files.format_1 import AS_PLAYED
from rules_lib.workbook.labs.action_panel import ActionPanel
from rules_lib.workbook.labs.details import Tab, TextTab
from rules_lib.workbook.labs.form import Form
from rules_lib.workbook.labs.kit import Kit
from rules_lib.workbook.labs.scene_keeper import SceneKeeper
from rules_lib.workbook.labs.share_tab import OpenLab
from rules_lib.workbook.labs.shell import Lab
from rules_lib.workbook.scenes.question import SceneQuestion, SceneStep
from rules_lib.workbook.showing.html import render
from rules_lib.workbook.table import Table
from rules_lib.workbook.topics import question_named


class SetUpTab:
    def __init__(self, kit: Kit, form: Form) -> None:
        form.offer([name for name in form.value if name != "steps"])
        hint = "Steps already played are played again, with the same dice, from the new set-up."
        self.widget = kit.box(
            "vrw-stack vrw-setup", [kit.html(value=render("notice", hint)), form.widget]
        )

    def show(self, answer: Answer) -> None:
        pass


class SceneLab(Lab):
    def __init__(
        self,
        question: Named,
        table: Table,
        open_lab: OpenLab,
        /,
        *,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        self._seed = secrets.randbits(32) if seed is None else seed
        self._undone: list[SceneStep] = []
        self._played: tuple[SceneStep, ...] = ()
        self._untouched: object = None
        self._words = Story.model_construct()
        options["controls"] = ()
        super().__init__(question, table, open_lab, seed=self._seed, **options)
        self.add_class("vrw-scene")
        self._untouched = self._state()

    def _inputs(self) -> w.Widget:
        kit, self._named = self._kit, self.form.value
        self.panel = ActionPanel(kit, self._question_of_scenes.step_type, self.take)
        self.keeper = SceneKeeper(kit, self._question.question, self.take_on)
        self.undo_button = kit.button("Undo", lambda: self.undo(1))
        self.redo_button = kit.button("Redo", self.redo)
        self.restart_button = kit.button(
            "Restart", self.restart, tip="Undo every step, and roll afresh"
        )
        history = kit.box("vrw-bar", [self.undo_button, self.redo_button, self.restart_button])
        return kit.box("vrw-stack vrw-wide", [self.panel.widget, history])

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        tabs = super()._tabs()
        del tabs["Working"], tabs["Solve"]
        return {
            "Who is where": tabs.pop("Table"),
            "Log": lambda: TextTab(self._kit, lambda answer: answer.steps.html()),
            "Set-up": lambda: SetUpTab(self._kit, self.form),
            "Rulings": lambda: self.rulings,
        } | tabs

    def _offer_everything(self) -> None:
        """The set-up has a tab of its own."""

    def take_on(self, answer: Answer) -> None:
        self._named, self._untouched, self._undone = answer.case.said, None, []
        self.keeper.start_afresh()
        super().take_on(answer)
        self._untouched = self._state()

    def _opening(self, answer: Answer) -> Said:
        return answer.case.said | {"steps": dict(answer.asked)["steps"]}

    def _without_controls(self, answer: Answer) -> list[tuple[str, str]]:
        return []

    def _state(self) -> object:
        return self.form.value, dict(self.rulings.chosen), dict(self.house_rules.chosen), self.told

    def _keep(self) -> None:
        """A scene that has only been looked at isn't worth a file."""
        if self.keeper.file or self._untouched not in (None, self._state()):
            with suppress(InputError):  # The Share tab says what is wrong with a title.
                self._words = Story.read({"title": self.told.title, "notes": self.told.notes})
            self.keeper.keep(replace(self.answer, title=self._words.title, notes=self._words.notes))

    def tell(self, told: Story) -> None:
        super().tell(told)
        self._keep()

    def _above(self) -> list[w.Widget]:
        return [self.keeper.widget]

    def _beneath(self) -> list[w.Widget]:
        return [self.details.widget]

    @property
    def _steps(self) -> tuple[SceneStep, ...]:
        return tuple(self.form.value["steps"])

    def _answer(self, said: Said, insisted: Collection[Path] = ()) -> Answer:
        return answer_to(Case(self._question, said, self.table), insisted, seed=self._seed)

    def take(self, move: SceneStep) -> None:
        """Play one more step. If it is refused, nothing changes."""
        self._show(self._answer(self.form.value | {"steps": (*self._steps, move)}))

    def undo(self, steps: int) -> None:
        kept = max(0, len(self._steps) - steps)
        self._undone += reversed(self._steps[kept:])
        self._go_to(self._steps[:kept])

    def restart(self) -> None:
        self._seed += 1
        if AS_PLAYED.items() <= self.rulings.chosen.items():
            # Those only kept an old file's steps true, and a new game has no need of them.
            self.rulings.chosen = {
                k: v for k, v in self.rulings.chosen.items() if k not in AS_PLAYED
            }
        self.keeper.start_afresh()
        self._untouched = None
        self.undo(len(self._steps))
        self._untouched = self._state()

    def _refresh(self, insisted: Collection[Path] = ()) -> None:
        renamed = self._question_of_scenes.follow_rename(self._named, self.form.value)
        with self._kit.quietly():
            if renamed:
                self._played = renamed["steps"]
                self.form.update(renamed)
        self._named = self.form.value
        super()._refresh(insisted)

    @property
    def _question_of_scenes(self) -> type[SceneQuestion[Any]]:
        assert issubclass(self._question, SceneQuestion)
        return self._question

    def redo(self) -> None:
        if self._undone:
            self._go_to((*self._steps, self._undone.pop()))

    def _go_to(self, steps: tuple[SceneStep, ...]) -> None:
        self._played = steps
        self.form.update({"steps": steps})
        self._enable_history()
        self._refresh()

    def _enable_history(self) -> None:
        self.undo_button.disabled = self.restart_button.disabled = not self._steps
        self.redo_button.disabled = not self._undone

    def _show(self, answer: Answer) -> None:
        assert isinstance(answer.asked, SceneQuestion)
        if answer.asked.moves != self._played:
            self._undone, self._played = [], answer.asked.moves
        self.form.update({"steps": self._played})
        # With its dice written in, so that a sweep of it plays the same game as its file.
        super()._show(replace(answer, case=replace(answer.case, said=self.form.value)))
        self._keep()
        self.panel.show(answer.working.stage)
        self.panel.close.disabled = False
        self._enable_history()

    def _refuse(self, message: str) -> None:
        super()._refuse(message)
        self.panel.go.disabled = self.panel.close.disabled = True
        self._enable_history()


def open_lab(question: Named, table: Table, /, **options: Any) -> Lab:
    model = question_named(question)
    shell: type[Lab] = SceneLab if issubclass(model, SceneQuestion) else Lab
    if model.own:
        from rules_lib.workbook.labs.own_lab import OwnLab  # Most chapters never need it.

        shell = OwnLab
    return shell(question, table, open_lab, **options)
