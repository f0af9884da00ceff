"""The lab of a simulated pursuit. It shows a rough figure at once, and refines it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w

from rules_lib._common.names import fold
from rules_lib._common.phrases import listing
from rules_lib._workbook.answers.answer import Answer, answering
from rules_lib._workbook.answers.case import Case, Path
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.answers.working import PursuitWorking
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.single import Control, offer, single_control
from rules_lib._workbook.labs.scenes.cast_form import PursuitForm, SetUpTab
from rules_lib._workbook.labs.scenes.cast_lab import CastLab, first_answer
from rules_lib._workbook.labs.scenes.conversion import as_pursuit, as_scene, without_play
from rules_lib._workbook.labs.scenes.scene_lab import SceneLab
from rules_lib._workbook.labs.tabs.details import Tab
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.labs.widgets.progress_bar import ProgressBar
from rules_lib._workbook.scenes.cast import LISTS
from rules_lib._workbook.studies.knobs import knob_named
from rules_lib._workbook.table import differences, settings_of, split_settings
from rules_lib._workbook.topics.at_the_table.red_scene import RedScene
from rules_lib.errors import InputError

REVEALING = "vrw-primary vrw-reveals-below"


class EncounterLab(CastLab):
    form_type = PursuitForm
    noun = "cast"

    def __init__(self, *given: Any, controls: Sequence[str] | None = None, **options: Any) -> None:
        """`controls` may be paths, such as people.0.skill. The Set-up tab has everything."""
        self._paths = controls
        self._playing = False
        """Whether the scene below is being played, so that a change up here mustn't close it."""
        self.dials: dict[tuple[Path, str], Control] = {}
        super().__init__(*given, controls=(), **options)
        for name in controls or ():
            if name not in LISTS:
                knob_named(self._shown, name)
        if {*LISTS} & {*(controls or ())}:
            self.open_tab("Set-up")

    def _inputs(self) -> w.Widget:
        widgets = self._widgets
        self._dials = widgets.box("vrw-stack")
        self.set_up = widgets.button("Change the cast", lambda: self.open_tab("Set-up"))
        tip = "Drop what has been played, and keep the changes to the cast and the rules"
        self.from_set_up = widgets.button("From its set-up", self._drop_steps, tip=tip)
        # Play it stands next to its scene: the one above that asked, or else a new one below.
        tip = "Open this cast as a scene"
        self._play_above = widgets.button("Play it", self._play, "vrw-primary", tip)
        self._play_below = widgets.button("Play it", self._play, REVEALING, tip)
        show_if(self._play_above, False)
        bar = widgets.box("vrw-bar", [self.set_up, self.from_set_up, self._play_above])
        return widgets.box("vrw-stack vrw-wide", [self._dials, bar])

    def _outputs(self) -> list[w.Widget]:
        widgets = self._widgets
        self.progress_bar = ProgressBar(widgets, lambda _: None, lambda: self._show(self._shown))
        self.ending = widgets.make(w.Dropdown, "vrw-dice", description="A fight where")
        self.number = widgets.make(w.IntText, "vrw-count", description="No.", value=1)
        widgets.watch(self.ending, self._pick_fight)
        self.step_through = widgets.button("Step through it", self._open_fight, REVEALING)
        self._no_fight = widgets.html()
        bar = widgets.box(
            "vrw-bar", [self.ending, self.number, self.step_through, self._play_below]
        )
        return [
            self.views.widget,
            self.plot,
            self.progress_bar.widget,
            self._caveats,
            bar,
            self._no_fight,
        ]

    def _beneath(self) -> list[w.Widget]:
        return [
            *super()._beneath(),
            self._widgets.box("vrw-frame vrw-below", [self.lab_slot.widget]),
        ]

    def _tabs(self) -> dict[str, Callable[[], Tab]]:
        def set_up() -> Tab:
            bar = self._widgets.box("vrw-bar", [self.new_button])
            return SetUpTab(self._widgets, self.form, lambda: self.keeper.file, bar)

        return {"Set-up": set_up} | super()._tabs()

    def stop_work(self) -> None:
        self.progress_bar.drop()

    def hand_back_to(self, scene: Callable[[Answer], None]) -> None:
        super().hand_back_to(scene)
        show_if(self._play_above, True)
        show_if(self._play_below, False)

    @property
    def _blank(self) -> Mapping[str, Any]:
        return RedScene.blank

    def _case(self) -> Case:
        return as_pursuit(self.form.value, self.table)

    @property
    def _under_way(self) -> bool:
        return bool(self.form.value["steps"])

    def _drop_steps(self) -> None:
        said, rules = without_play(self._shown.case)
        rulings, numbers = split_settings(differences(rules, self.table.rules, settings_of("RED")))
        with self._history.setting_up():
            self._history.start_afresh()
            self.form.show(self.form.value | {name: said[name] for name in (*LISTS, "steps")})
            self.set(rulings=rulings, house_rules=numbers)
        if self.stale:  # The bad input can be corrected only in the Set-up tab.
            self.open_tab("Set-up")
            self.details.show(self._shown)

    @property
    def answer(self) -> Answer:
        """The final answer. Reading this waits for the last fight to be simulated."""
        self.progress_bar.finish()
        return self._shown

    def _refresh(self, always_checked: Collection[Path] = ()) -> None:
        self.progress_bar.drop()
        self._no_fight.value = ""
        if not self._playing:
            self._close_below()
        self.progress_bar.run(
            answering(self._case(), always_checked), self._show, self._show_summary
        )
        self._history.keep()

    def _turn(self, path: Path, value: Any) -> None:
        self.form.show(replace(self._case(), said=self.form.value).changed({path: value}).said)
        self._refresh()

    def _show_summary(self, answer: Answer) -> None:
        super()._show_summary(answer)
        shown = []
        for name in self._paths or self._question.dials:
            with suppress(InputError), self._widgets.quietly():  # The input's row may be gone.
                knob = knob_named(answer, name)
                if self._under_way and knob.path[0] in LISTS:
                    continue
                if (key := (knob.path, knob.label)) not in self.dials:
                    field = replace(knob.field, label=knob.label)
                    turn = partial(self._turn, knob.path)
                    self.dials[key] = single_control(self._widgets, field, knob.value, turn)
                self.dials[key].show(knob.value)
                shown.append(self.dials[key].widget)
        self._dials.children = shown
        show_if(self.set_up, not self._under_way)
        show_if(self.from_set_up, self._under_way)
        with self._widgets.quietly():
            endings = [(words.lower(), words) for words in self._first_fights]
            offer(self.ending, endings, endings[0][1])
        self._pick_fight()

    def _without_controls(self, answer: Answer) -> list[tuple[str, str]]:
        """Name only who is in which vehicle. The Set-up tab has the rest."""
        if self._under_way:
            return [("The cast", "as it stands in the scene, where it can be changed")]
        vehicles, people = (getattr(answer.asked, key) for key in LISTS)
        crews = [[p.name for p in people if fold(p.aboard) == fold(v.name)] for v in vehicles]
        return [
            (v.name, f"{v.vehicle.name}, with {listing(crew) or 'nobody'}")
            for v, crew in zip(vehicles, crews, strict=True)
        ]

    @property
    def _first_fights(self) -> Mapping[str, int]:
        assert isinstance(self._shown.working, PursuitWorking)
        return self._shown.working.fights

    def _pick_fight(self) -> None:
        self.number.value = self._first_fights.get(self.ending.value, 1)

    def _opened_below(self, words: str) -> None:
        self.basis.value = self.more.value = False  # With those open, the scene could be far below.
        self._no_fight.value = render("notice", f"It is open below. {words}")

    def _play(self) -> None:
        case = as_scene(self.form.value, self.table)
        scene = first_answer(case, title=self.told.title, notes=self.told.notes)
        if self.hand_back:
            return self.hand_back(scene)
        self._open_below(scene, self.keeper.own)
        self._playing = True
        return self._opened_below("Changes up here won't reach it until you press Play it again.")

    def _open_fight(self) -> None:
        try:
            fight = self.current().fight(self.number.value)
        except InputError as error:
            self._no_fight.value = render("refusal", in_words(error), False)
        else:
            scene = self._open_below(fight, own=False)
            assert isinstance(scene, SceneLab)
            scene.rewind_to(len(self.form.value["steps"]), fight.notes)
            self._playing = False
            self._opened_below("Redo plays each step, and To the end plays them all.")
