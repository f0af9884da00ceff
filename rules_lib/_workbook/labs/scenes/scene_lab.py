"""A lab with buttons that play a scene in place of sliders.

Until the first step, the form and the rulings are the scene's set-up. After it they show how things
stand, and a change to either is one more step, so that what has been played stays as it was.
"""

import secrets
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer, answer_to
from rules_lib._workbook.answers.case import Case, Path, Said
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.display.html import render
from rules_lib._workbook.display.rule_text import Statements
from rules_lib._workbook.labs.controls.fault import ErrorLabel
from rules_lib._workbook.labs.controls.rereading import OtherReadings
from rules_lib._workbook.labs.scenes.action_panel import ActionPanel
from rules_lib._workbook.labs.scenes.best_move_panel import BestMovePanel, MoveGuide
from rules_lib._workbook.labs.scenes.cast_form import SetUpTab
from rules_lib._workbook.labs.scenes.cast_lab import CastLab, first_answer
from rules_lib._workbook.labs.scenes.conversion import as_pursuit
from rules_lib._workbook.labs.tabs.details import Tab, TextTab
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.scenes import cast
from rules_lib._workbook.scenes.question import SceneQuestion, SceneStep
from rules_lib._workbook.scenes.recasting import EditedCast
from rules_lib._workbook.studies.best_move import can_advise
from rules_lib._workbook.table import differences, settings_of
from rules_lib.dice.throws import Rolled
from rules_lib.errors import InputError

HINTS = (
    "This is how the scene begins.",
    "This is how things stand. A change goes in the log, and applies from now on.",
)


class SceneLab(CastLab):
    unlisted_tabs = ("Compare", "Sweep", "Solve", "What matters most?", "Do rulings matter?")

    def __init__(self, *given: Any, seed: int | None = None, **options: Any) -> None:
        self._seed = secrets.randbits(32) if seed is None else seed
        self._as_played: Mapping[str, object] = {}
        self._ending: tuple[Sequence[SceneStep], str] | None = None
        self._more_faults: list[ErrorLabel] = []
        options["controls"] = ()
        super().__init__(*given, seed=self._seed, **options)
        self.add_class("vrw-scene")

    @property
    def played(self) -> tuple[SceneStep, ...]:
        return self._history.played

    @property
    def _scene(self) -> type[SceneQuestion[Any]]:
        assert issubclass(self._question, SceneQuestion)
        return self._question

    def _inputs(self) -> w.Widget:
        widgets = self._widgets
        widgets.follows_drags = False  # Otherwise one drag would add a dozen lines to the log.
        self.panel = ActionPanel(widgets, self._scene.step_type, self.take)
        self.guide = MoveGuide(widgets, self.panel)
        self.undo_button = widgets.button("Undo", lambda: self.undo(1))
        self.redo_button = widgets.button("Redo", self.redo)
        self.end_button = widgets.button("To the end", self.redo_all, tip="Redo every step")
        self.odds_button = widgets.button(
            "What are the odds?", self._ask_the_odds, "vrw-reveals-below"
        )
        show_if(self.odds_button, self._scene.game == "RED")
        self._no_odds = widgets.html()
        tip = "Go back to the set-up, and roll afresh"
        self.restart_button = widgets.button("Restart", self.restart, tip=tip)
        self.best_button = widgets.button("Best move?", self._rank_moves, "vrw-reveals-advice")
        self._hint, self._advice = widgets.html(), widgets.box("vrw-frame vrw-advice")
        buttons = [self.undo_button, self.redo_button, self.end_button, self.restart_button]
        buttons += [self.best_button, self.odds_button]
        return widgets.box(
            "vrw-stack vrw-wide",
            [self.guide.widget, self.panel.widget, widgets.box("vrw-bar", buttons)],
        )

    def _outputs(self) -> list[w.Widget]:
        self.board = self._widgets.html("vrw-picture")
        show_if(self.plot, False)  # The hidden chart still carries downloads to the page.
        self.rereading = OtherReadings(self._widgets, self._reread)
        return [self.board, self.plot, self._caveats, self.rereading.widget]

    def _beneath(self) -> list[w.Widget]:
        return [
            self._advice,
            self._widgets.box("vrw-frame vrw-below", [self._no_odds, self.lab_slot.widget]),
            self.local_rules.widget,
            self.details.widget,
        ]

    def _unfold(self) -> None:
        """Do nothing, since a scene's tabs are always in view."""

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        widgets, tabs = self._widgets, super()._tabs()
        del tabs["Working"]
        first: dict[str, Callable[[], Tab]] = {
            "Log": lambda: TextTab(widgets, lambda answer: answer.steps.html()),
            "Set-up": lambda: SetUpTab(
                widgets,
                self.form,
                lambda: self.keeper.file,
                widgets.box("vrw-bar", [self.new_button, self._hint]),
            ),
            "Who is where": tabs.pop("Table"),
            "Rulings": lambda: self.rulings,
            "House rules": tabs.pop("House rules"),
            "Rules used": lambda: TextTab(
                widgets, lambda a: Statements(a.rules, a.in_force).html()
            ),
        }
        return first | tabs

    def _without_controls(self, answer: Answer) -> list[tuple[str, str]]:
        return []

    def _draw(self) -> None:
        assert self._shown.scene
        self.board.value = self._shown.scene.board.html()

    @cached_property
    def best_move(self) -> BestMovePanel:
        return BestMovePanel(self._widgets, self.guide, self.take)

    def _rank_moves(self) -> None:
        self._advice.children = [self.best_move.widget]
        self.best_move.ask(self._shown)

    def _ask_the_odds(self) -> None:
        try:
            case = self.current().case
            notes = "" if self._ending else self.told.notes
            odds = first_answer(
                as_pursuit(case.said, case.table), title=self.told.title, notes=notes
            )
        except InputError as error:
            words = in_words(error, self._question, self.form.value)
            self._no_odds.value = render("refusal", f"There are no odds yet. {words}", False)
        else:
            lab = self._open_below(odds, self.keeper.own)
            # Keep bystanders' aims, for when the cast returns to this scene.
            lab.form.update({"people": case.said["people"]})
            lab.hand_back_to(lambda scene: self._take_back(scene, lab.keeper.own))

    def _take_back(self, scene: Answer, own: bool) -> None:
        """Take a cast back from the pursuit's lab. If it has steps, it is still the same game."""
        game = self.keeper.game if scene.case.said["steps"] else None
        self._begin(scene, own)
        self.keeper.game = game

    def _begin(self, answer: Answer, own: bool, undone: Sequence[SceneStep] = ()) -> None:
        self._as_played, self._ending = answer.case.as_played, None
        super()._begin(answer, own, undone)
        self._offer_redo()

    def rewind_to(self, steps: int, ending: str) -> None:
        """Rewind a simulated fight, to step through it. `ending` is shown after its last step."""
        self._ending = self.played, ending
        self.undo(len(self.played) - steps)

    def _opening(self, answer: Answer) -> Said:
        return answer.case.said | {"steps": dict(answer.asked)["steps"]}

    @property
    def _blank(self) -> Mapping[str, Any]:
        return self._scene.blank

    def set(self, **changes: Any) -> None:
        if self.played and "steps" in changes:  # New steps make a new game from the same set-up.
            self._history.start_afresh()
            self.form.show(self._shown.case.said)
        super().set(**changes)

    def _after(self, steps: Sequence[object], limits: Said | None = None) -> Answer:
        """The scene's answer after these steps, played from its set-up."""
        began = self._shown.case
        table = replace(self._widgets.table, rules=began.table.rules)
        said = began.said | (limits or {}) | {"steps": steps}
        return answer_to(Case(self._scene, said, table), seed=self._seed)

    def take(self, move: SceneStep) -> None:
        """Play one more step. If it is refused, nothing changes."""
        answer = self._after((*self.played, move))
        self._history.undone = ()
        self._show(answer)

    def _reread(self, dice: tuple[Rolled, ...]) -> None:
        *before, last = self.played
        self._show(self._after((*before, last.model_copy(update={"dice": dice}))))

    def undo(self, steps: int) -> None:
        self._show(self._after(self._history.take_back(steps)))

    def redo(self, steps: int = 1) -> None:
        if undone := self._history.undone:
            try:
                answer = self._after((*self.played, *undone[:steps]))
            except InputError as error:
                self.panel.refuse(f"That can't be redone, after what has changed. {error.problem}")
            else:
                self._history.undone = undone[steps:]
                self._show(answer)

    def redo_all(self) -> None:
        self.redo(len(self._history.undone))

    def restart(self) -> None:
        self._seed += 1
        # Drop the rulings that only made an old file replay as it was. A new game doesn't need
        # them.
        chosen, old = self.rulings.chosen.items(), self._as_played.items()
        self.rulings.chosen = {name: value for name, value in chosen if (name, value) not in old}
        self._as_played = {}
        with self._history.setting_up():
            self._history.start_afresh(undone=(*self.played, *self._history.undone))
            self.form.show(self._shown.case.said | {"steps": ()})
            self._refresh()

    def _changes(self) -> Iterator[tuple[str, Said]]:
        """The steps that make the scene match the controls, each with its place in the form."""
        now, wanted = self._shown.in_force_now, self.table.rules
        if settings := differences(wanted, now, settings_of(self._scene.game)):
            yield "", {"action": "set-rules", "settings": settings}
        yield from self._scene.edits(self._standing, self.form.value)

    def _rewrite_last_arrival(self, limits: Said) -> Answer | None:
        """If only the row that has just joined was edited, replace its step and add no new one."""
        *before, last = self.played
        if last.action not in ("add-vehicle", "add-person") or not before:
            return None
        earlier = self._after(before).scene
        assert earlier
        without = cast.marked(self._scene.as_it_stands(earlier.stage))
        moves = [move for _, move in self._scene.edits(without, self.form.value)]
        if [move["action"] for move in moves] == [last.action]:
            # Tried as a step of its own, it gets an error beside its control.
            with suppress(InputError):
                return self._after((*before, *moves), limits)
        return None

    def _with_changes(self) -> tuple[Answer, list[InputError]]:
        """The scene with every change that is allowed, and an error for each that isn't."""
        changes, refused = list(self._changes()), list[InputError]()
        limits = {name: self.form.value[name] for name in self._scene.limits}
        only_rows = changes and all(place for place, _ in changes)
        if only_rows and (answer := self._rewrite_last_arrival(limits)):
            return answer, refused
        while True:
            try:
                return self._after((*self.played, *(move for _, move in changes)), limits), refused
            except InputError as error:
                field, index, *rest = (*error.field.split("."), "")
                if field in limits:
                    del limits[field]
                elif field == "steps" and index.isdecimal() and int(index) >= len(self.played):
                    place, _ = changes.pop(int(index) - len(self.played))
                    inside = [] if rest[:1] == ["crew"] else rest[1:]
                    field = ".".join(filter(None, [place, *inside]))
                else:
                    raise
                refused.append(InputError(field, error.problem))

    def _refresh(self, always_checked: Collection[Path] = ()) -> None:
        if self.played:
            answer, refused = self._with_changes()
        else:
            answer, refused = answer_to(self._case(), always_checked, seed=self._seed), []
        if (undone := self._history.undone) and answer.scene:
            standing = self._scene.as_it_stands(answer.scene.stage)
            names = cast.renamed(self._standing, standing)
            self._history.undone = tuple(move.with_names(names) for move in undone)
        self._show(answer, refused)

    def _fill_form(self, said: Said, stage: Any, refused: Sequence[InputError]) -> list[InputError]:
        """Fill the form, leaving refused values as typed. Returns their errors, by place in it."""
        standing, faults = cast.marked(self._scene.as_it_stands(stage)), []
        shown = standing | {name: said[name] for name in self._scene.limits}
        for error in refused:
            shown, place = cast.with_refused_edit(
                shown, self._standing, self.form.value, error.field
            )
            faults.append(InputError(place, error.problem))
        self._standing: Said = standing
        edits = (m for m in self.played if m.actions[m.action].kind == "edit")
        self.form.in_play = (
            EditedCast(said, map(self._scene.said_by, edits)) if self.played else None
        )
        self.form.show(shown if self.played else said)
        return faults

    def _show_faults(self, errors: Sequence[InputError]) -> None:
        while len(self._more_faults) < len(errors) - 1:
            self._more_faults.append(ErrorLabel(self._widgets, self.form))
        faults = [self.fault, *self._more_faults]
        for fault in faults:  # Clear them all first, since clearing one clears its whole row.
            fault.show(None)
        for fault, error in zip(faults, errors, strict=False):
            fault.show(error)
        if errors:
            words = (in_words(error, self._question, self.form.value) for error in errors)
            self.panel.refuse(f"Not changed. {' '.join(words)}")

    def _show(self, answer: Answer, refused: Sequence[InputError] = ()) -> None:
        assert isinstance(answer.asked, SceneQuestion) and answer.scene
        self._history.played, stage = answer.asked.moves, answer.scene.stage
        # The steps have their dice written in, so that a sweep plays the same game as the file.
        said = answer.case.said | {"steps": self.played}
        faults = self._fill_form(said, stage, refused)
        self._rules.set_all(stage.rules)
        self._shown = replace(answer, case=replace(answer.case, said=said))
        # Save before showing, or a quick reload could lose a step that was on screen.
        self._history.keep()
        super()._show(self._shown)
        if self._ending and self._ending[0] == self.played:
            self.sentence.value = render("sentence", self._ending[1])
        self._close_below()
        self._no_odds.value = ""
        self.panel.show(stage)
        self.guide.follow(self._shown)
        self._show_faults(faults)
        self.rereading.show(answer.working.caveats, self.played[-1].dice if self.played else None)
        self._hint.value = render("label", HINTS[bool(self.played)])
        if self._advice.children:
            self.best_move.progress_bar.drop()
            self._advice.children = []
        show_if(self.best_button, can_advise(stage))
        self._offer_redo()

    def _offer_redo(self) -> None:
        undone = len(self._history.undone)
        self.undo_button.disabled, self.redo_button.disabled = not self.played, not undone
        show_if(self.end_button, undone > 1)
        self.redo_button.description = f"Redo ({undone})" if undone > 1 else "Redo"

    def _refuse(self, error: InputError) -> None:
        if self.played:  # The scene itself is sound, so play can go on.
            self._show_faults([error])
        else:
            super()._refuse(error)
            self.panel.go.disabled = self.panel.close.disabled = True
