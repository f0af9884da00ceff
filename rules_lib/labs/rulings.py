"""The rulings that an answer used, each with a control to change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rules_lib.fields import Field
from rules_lib.labs.controls import Control, single_control
from rules_lib.labs.kit import Kit, show_if
from rules_lib.prose.html import render
from rules_lib.questions.answer import Answer
from rules_lib.rule import Rule
from rules_lib.table import RULINGS


def _labelled(rule: Rule) -> Field:
    return replace(RULINGS[rule.id], label=f"{RULINGS[rule.id].label} ({rule.origin})")


class RulingsPanel:
    def __init__(self, kit: Kit, changed: Callable[[], None]) -> None:
        self._kit, self._changed = kit, changed
        self.chosen: dict[str, Any] = {}
        self.controls: dict[str, Control] = {}
        self._grid = kit.box("vrw-grid")
        label = kit.html(value=render("label", "Rulings in play"))
        self.widget = kit.box("vrw-stack vrw-rulings", [label, self._grid])

    def _entered(self, name: str, value: Any) -> None:
        self.chosen[name] = value
        self._changed()

    def update(self, rulings: dict[str, Any]) -> None:
        self.chosen |= rulings
        for name in rulings.keys() & self.controls.keys():
            self.controls[name].show(rulings[name])

    def show(self, answer: Answer) -> None:
        in_play = [rule for rule in answer.rules if rule.id in RULINGS]
        for rule in in_play:
            if rule.id not in self.controls:
                value, entered = getattr(answer.in_force, rule.id), partial(self._entered, rule.id)
                self.controls[rule.id] = single_control(self._kit, _labelled(rule), value, entered)
        self._grid.children = [self.controls[rule.id].widget for rule in in_play]
        show_if(self.widget, bool(in_play))
