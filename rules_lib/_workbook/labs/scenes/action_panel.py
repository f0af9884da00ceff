"""Choosing a scene's next step: its buttons, its details, and its odds before the roll."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as w

from rules_lib._common.phrases import capital
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.single import Control, Menu, simple_control
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.scenes import play as scene
from rules_lib._workbook.scenes.question import SceneStep
from rules_lib.errors import InputError

NAMES = ("target", "other")
# These have a button of their own, since they come round every turn and need no details.
CLOSERS = ("end-turn", "end-round")
Values = dict[str, Any]


class ActionPanel:
    def __init__(
        self, widgets: Widgets, step_type: type[SceneStep], take: Callable[[SceneStep], None]
    ) -> None:
        self._widgets, self._type, self._take = widgets, step_type, take
        self._stage: scene.Stage
        self._legal: dict[str, Values] = {}
        self._values: Values = {}
        self.controls: dict[str, Control] = {}
        self.actions = widgets.make(w.ToggleButtons, "vrw-actions")
        widgets.watch(self.actions, self._chosen)
        self.gm = widgets.toggle("The GM steps in", self._offer)
        self._details = widgets.box("vrw-stack")
        self.odds, self.barred = widgets.html(), widgets.html()
        self.dice = widgets.make(
            w.Text,
            "vrw-control",
            description="Your own dice, if you rolled",
            placeholder="totals or faces, in order",
        )
        self.dice.on_msg(self._entered_dice)
        # page.js drops the second half of a double click on these.
        self.go = widgets.button("Do it", self._go, "vrw-primary vrw-once")
        (self._closer,) = (name for name in CLOSERS if name in step_type.actions)
        self.close = widgets.button(
            step_type.actions[self._closer].label, self._close, "vrw-primary vrw-once"
        )
        bar = widgets.box("vrw-bar", [self.go, self.close, self.gm])
        self.widget = widgets.box(
            "vrw-stack", [self.actions, self._details, self.odds, self.dice, bar, self.barred]
        )

    def show(self, stage: scene.Stage) -> None:
        """Offer the next step's actions. Typed dice stay in their box until a step uses them."""
        self._stage = stage
        with self._widgets.quietly():
            self.gm.value = False
        show_if(self.close, self._closer in stage.offered())
        show_if(self.gm, "set-gap" in stage.offered())
        self.close.disabled = False
        self._offer()

    def prepare(self, move: SceneStep) -> None:
        """Choose a step's action and fill in its details. Nothing is played."""
        scene.rehearse(self._stage, self._type.actions, move)
        action = self._type.actions[move.action]
        self.gm.value = action.kind == "gm"
        given = {n: v for n, v in move if n in action.needs and v is not None}
        with self._widgets.quietly():
            self.actions.value = move.action if move.action in self._legal else None
        self._values = self._suggested(move.action, move.target) | given
        self._fill()

    def choose_nothing(self) -> None:
        self.actions.value = None

    def refuse(self, words: str) -> None:
        self.odds.value = render("refusal", capital(words), False)

    def _names(self, name: str) -> list[str]:
        names = self._type.actions[name].names
        return [piece.name for piece in names(self._stage)] if names else []

    def _suggested(self, name: str, target: str) -> Values:
        other = next((each for each in self._names(name) if each != target), "")
        suggested = self._type.actions[name].suggest(self._stage, target)
        return self._type.defaults() | {"target": target, "other": other, **suggested}

    def _opening(self, name: str) -> Values:
        """The details for an action's first legal target. If it has none, raise the first error."""
        refusals = []
        for target in self._names(name) or [""]:
            try:
                values = self._suggested(name, target)
                scene.rehearse(self._stage, self._type.actions, self._move(name, values))
                return values
            except InputError as error:
                refusals.append(error)
        raise refusals[0]

    def _offer(self) -> None:
        actions, kind = self._type.actions, "gm" if self.gm.value else "play"
        self._legal, reasons = {}, []
        for name in self._stage.offered():
            if actions[name].kind == kind and name not in CLOSERS:
                try:
                    self._legal[name] = self._opening(name)
                except InputError as error:
                    reasons.append((actions[name].label, capital(error.problem)))
        self.barred.value = render("barred", reasons)
        with self._widgets.quietly():
            self.actions.options = [(actions[name].label, name) for name in self._legal]
            usual = [name for name in self._legal if not actions[name].rare]
            self.actions.value = usual[0] if usual else None
        self._chosen()

    def _chosen(self) -> None:
        name = self.actions.value
        self._values = dict(self._legal.get(name, {}))
        self._fill()

    def _fill(self) -> None:
        name = self.actions.value
        needs = self._type.actions[name].needs if name else ()
        with self._widgets.quietly():
            for field in needs:
                control = self._control(field)
                if field in NAMES and list(control.widget.options) != self._names(name):
                    control.widget.options = self._names(name)
                control.show(self._values[field])
        self._details.children = [self.controls[field].widget for field in needs]
        self._preview()

    def _control(self, field: str) -> Control:
        if field not in self.controls:
            entered, described = partial(self._entered, field), self._type.fields()[field]
            self.controls[field] = (
                Menu(self._widgets, described.label, [], None, entered)
                if field in NAMES
                else simple_control(self._widgets, described, self._values[field], entered)
            )
        return self.controls[field]

    def _entered(self, field: str, value: Any) -> None:
        self._values[field] = value
        if field != "target":
            return self._preview()
        action = self._type.actions[self.actions.value]
        with suppress(InputError):
            suggested = action.suggest(self._stage, value).items()
            self._values |= {name: v for name, v in suggested if not isinstance(v, bool)}
        return self._fill()

    def _move(self, name: str, values: Values, **more: Any) -> SceneStep:
        action = self._type.actions[name]
        details = {field: values[field] for field in action.needs}
        for field, usual in action.suggest(self._stage, values["target"]).items():
            if self._type.fields()[field].unset and details[field] == usual:
                # Unless it was changed, the ammunition goes on following the weapon.
                del details[field]
        return self._type.read({"action": name, **details, **more})

    def _preview(self) -> None:
        name, legal, self._rolls = self.actions.value, False, False
        self.odds.value = ""
        try:
            if name:
                move, odds = self._move(name, self._values), self._type.actions[name].odds
                logged = scene.rehearse(self._stage, self._type.actions, move)
                chances = odds(self._stage, move) if odds else ""
                self.odds.value = render("preview", chances or logged or "", chances or not logged)
                legal, self._rolls = True, logged is None
        except InputError as error:
            self.refuse(error.problem)
        self.go.disabled, self.go.description = not legal, "Roll it" if self._rolls else "Do it"
        show_if(self.dice, self._rolls or bool(self.dice.value.strip()))

    def _entered_dice(self, _: object, message: Any, buffers: object) -> None:
        if message.get("event") == "submit" and self.dice.value.strip() and not self.go.disabled:
            self._widgets.run(self._go)

    def _go(self) -> None:
        if name := self.actions.value:
            self._try(name, self._rolls, lambda dice: self._move(name, self._values, dice=dice))

    def _close(self) -> None:
        self._try(self._closer, False, lambda _: self._type.read({"action": self._closer}))

    def _try(self, name: str, rolls: bool, move: Callable[[str | None], SceneStep]) -> None:
        typed = self.dice.value
        if typed.strip() and not rolls:
            label = self._type.actions[name].label
            show_if(self.dice, True)
            return self.refuse(
                f"You typed dice, and {label} rolls none. Use them with Roll it, or clear them."
            )
        self.dice.value = ""
        try:
            self._take(move(typed.strip() or None))
        except InputError as error:
            self.dice.value = typed
            self.refuse(error.problem)
