"""The rulings or written numbers that an answer used, each with a control to change it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import ipywidgets as w

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.single import Changed, Control, Plain, single_control
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.table import NUMBERS, RULINGS, Rules, settings_of
from rules_lib.red.formulas import EXAMPLE, NAMES, RamFormula

CORE_NOTE = "Changing a core rule makes a house rule."
FORMULA_HINTS = {
    "ram_dealt": [("It takes the place of “d6 in a ram”. For example", EXAMPLE), *NAMES.items()],
    "ram_taken": [("Left blank", "the same as the damage to what is hit")],
}


class FormulaBox(Control):
    """A text box for a formula. One that is refused stays in it, with the reason beneath."""

    def __init__(
        self,
        widgets: Widgets,
        field: RamFormula,
        value: str,
        changed: Changed,
        hint: Sequence[tuple[str, str]],
    ) -> None:
        self._field, self._changed = field, changed
        self._text = Plain(widgets, field, value, self._entered)
        self.box, self.fault = self._text.widget, widgets.html("vrw-fault")
        beneath = widgets.html(value=render("fixed", hint))
        self.widget = widgets.box("vrw-stack vrw-formula", [self.box, self.fault, beneath])

    def _entered(self, value: str) -> None:
        try:
            self._field.read(value)
            self.fault.value = ""
        except ValueError as error:
            self.fault.value = render("refusal", str(error), False)
        self._changed(value)

    def show(self, value: str) -> None:
        self._text.show(value)
        self.fault.value = ""


class SettingsPanel:
    def __init__(self, widgets: Widgets, title: str, css: str, changed: Callable[[], None]) -> None:
        self._widgets, self._changed = widgets, changed
        self.chosen: dict[str, Any] = {}
        """The settings that were given in this panel. The rest come from the table."""
        self.by_hand: set[str] = set()
        """The settings that the reader changed, as against those that the lab opened with."""
        self.controls: dict[str, Control] = {}
        self._title, self._css = title, css

    @cached_property
    def _grid(self) -> w.Box:
        return self._widgets.box("vrw-grid")

    @cached_property
    def _heading(self) -> w.HTML:
        return self._widgets.html()

    @cached_property
    def widget(self) -> w.Box:
        """Built on first use, as most panels are never opened and each widget slows Run All."""
        return self._widgets.box(f"vrw-stack {self._css}", [self._heading, self._grid])

    def _entered(self, name: str, value: Any) -> None:
        self.chosen[name] = value
        # The two formulas are one rule, so the table isn't offered either without the other.
        self.by_hand.update(FORMULA_HINTS if name in FORMULA_HINTS else [name])
        self._changed()

    def _control(self, name: str, value: Any) -> Control:
        field, entered = RULINGS.get(name) or NUMBERS[name], partial(self._entered, name)
        if isinstance(field, RamFormula):
            return FormulaBox(self._widgets, field, value, entered, FORMULA_HINTS[name])
        origin = f" ({CATALOGUE[name].origin})" if name in RULINGS else ""
        labelled = replace(field, label=field.label + origin)
        return single_control(self._widgets, labelled, value, entered)

    def offer(self, names: Iterable[str], rules: Rules) -> None:
        """Show a control for each of the named settings, and no others."""
        shown, names = [], dict.fromkeys(names)
        has_core = any(name in RULINGS and CATALOGUE[name].origin == "core" for name in names)
        title = f"{self._title.rstrip('.')}. {CORE_NOTE}" if has_core else self._title
        self._heading.value = render("label", title)
        for name in names:
            value = getattr(rules, name)
            if name not in self.controls:
                self.controls[name] = self._control(name, value)
            elif name not in self.chosen:
                with self._widgets.quietly():
                    self.controls[name].show(value)
            shown.append(self.controls[name].widget)
        self._grid.children = shown

    def update(self, values: Mapping[str, Any]) -> None:
        self.chosen |= values
        for name in values.keys() & self.controls.keys():
            self.controls[name].show(values[name])


class RulingsPanel(SettingsPanel):
    def __init__(self, widgets: Widgets, changed: Callable[[], None]) -> None:
        super().__init__(widgets, "Rulings in play", "vrw-rulings", changed)

    def show(self, answer: Answer) -> None:
        names = list(answer.rulings)
        if answer.scene:  # A scene's next step may use any of its game's rulings.
            names = [name for name in settings_of(answer.asked.game) if name in RULINGS]
        self.offer(names, answer.in_force_now)
        show_if(self.widget, bool(names))


class HouseRulesPanel(SettingsPanel):
    def __init__(self, widgets: Widgets, changed: Callable[[], None]) -> None:
        title = "The written numbers behind this answer, if any."
        super().__init__(widgets, title, "vrw-house", changed)

    def show(self, answer: Answer) -> None:
        self.offer((name for rule in answer.rules for name in rule.numbers), answer.in_force_now)
