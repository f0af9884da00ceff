"""Choosing a scene's next step: its buttons, its details, and its odds before the roll."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.labs.controls import Control, Menu, simple_control
from rules_lib.workbook.labs.kit import Kit, show_if
from rules_lib.workbook.scenes import play as scene
from rules_lib.workbook.scenes.question import SceneStep
from rules_lib.workbook.showing.html import render

NAMES = ("target", "other")
# These have a button of their own, since they come round every turn and need no details.
CLOSERS = ("end-turn", "end-round")


class ActionPanel:
    def __init__(
        self, kit: Kit, step_type: type[SceneStep], take: Callable[[SceneStep], None]
    ) -> None:
        self._kit, self._type, self._take = kit, step_type, take
        self._stage: scene.Stage
        self._values = dict(step_type.defaults())
        self.controls: dict[str, Control] = {}
        self.actions = kit.make(w.ToggleButtons, "vrw-actions")
        kit.watch(self.actions, self._chosen)
        self._details = kit.box("vrw-stack")
        self.odds = kit.html()
        self.dice = kit.make(
            w.Text,
            "vrw-control",
            description="Your own dice, if you rolled",
            placeholder="totals, in order",
        )
        self.dice.on_msg(self._entered_dice)
        self.go = kit.button("Do it", self._go, "vrw-primary")
        (self._closer,) = (name for name in CLOSERS if name in step_type.actions)
        self.close = kit.button(
            step_type.actions[self._closer].label,
            lambda: self._try(lambda: step_type.read({"action": self._closer})),
            "vrw-primary",
        )
        self.bar = kit.box("vrw-bar", [self.go, self.close])
        self.widget = kit.box(
            "vrw-stack", [self.actions, self._details, self.odds, self.dice, self.bar]
        )

    def show(self, stage: scene.Stage) -> None:
        self._stage, offered = stage, stage.offered()
        options = tuple((self._type.actions[n].label, n) for n in offered if n not in CLOSERS)
        with self._kit.quietly():
            if options != self.actions.options:
                self.actions.options = options
                self.actions.index = 0
            self.dice.value = ""
        show_if(self.close, self._closer in offered)
        self._chosen()

    def _chosen(self) -> None:
        action = self._type.actions[self.actions.value]
        names = [piece.name for piece in action.names(self._stage)] if action.names else []
        with self._kit.quietly():
            for field in action.needs:
                self._prepare(field, names)
        self._details.children = [self.controls[field].widget for field in action.needs]
        self._suggest()
        self._preview()

    @property
    def _suggested(self) -> Mapping[str, object]:
        return self._type.actions[self.actions.value].suggest(self._stage, self._values["target"])

    def _suggest(self, keep_ticks: bool = False) -> None:
        for field, value in self._suggested.items():
            if keep_ticks and isinstance(value, bool):
                continue
            self._values[field] = value
            with self._kit.quietly():
                self.controls[field].show(value)

    def _prepare(self, field: str, names: list[str]) -> None:
        if field not in self.controls:
            entered, described = partial(self._entered, field), self._type.fields()[field]
            self.controls[field] = (
                Menu(self._kit, described.label, [], None, entered)
                if field in NAMES
                else simple_control(self._kit, described, self._values[field], entered)
            )
        control = self.controls[field]
        if field in NAMES:
            usual = [name for name in names if field == "target" or name != self._values["target"]]
            if self._values[field] not in usual or list(control.widget.options) != names:
                self._values[field] = next(iter(usual), "")
            control.widget.options = names
        control.show(
            self._values[field] if self._values[field] != "" or field not in NAMES else None
        )

    def _entered(self, field: str, value: Any) -> None:
        self._values[field] = value
        if field == "target":
            self._suggest(keep_ticks=True)
        self._preview()

    def _move(self, **more: Any) -> SceneStep:
        name = self.actions.value
        details = {field: self._values[field] for field in self._type.actions[name].needs}
        for field, usual in self._suggested.items():
            if self._type.fields()[field].unset and details[field] == usual:
                del details[field]  # Left alone, the ammunition goes on following the weapon.
        return self._type.read({"action": name, **details, **more})

    def _preview(self) -> None:
        try:
            words, rolls = scene.preview(self._stage, self._type.actions, self._move())
            self.odds.value, legal = render("notice", words), True
        except InputError as error:
            self.odds.value, legal, rolls = render("refusal", str(error), False), False, False
        self.go.disabled, self.go.description = not legal, "Roll it" if rolls else "Do it"
        show_if(self.dice, rolls)
        self._rolls = rolls

    def _entered_dice(self, _: object, message: Any, buffers: object) -> None:
        if message.get("event") == "submit" and not self.go.disabled:
            self._kit.run(self._go)

    def _go(self) -> None:
        typed = self.dice.value.strip() if self._rolls else ""
        self._try(lambda: self._move(dice=typed or None))

    def _try(self, move: Callable[[], SceneStep]) -> None:
        try:
            self._take(move())
            if self.go.disabled:
                # The same action again would be refused, which mustn't look as if this one failed.
                self.odds.value = render("notice", "Done. Pick the next action.")
        except InputError as error:
            self.odds.value = render("refusal", error.problem, False)
