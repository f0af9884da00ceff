"""A control for each kind of single input."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import ipywidgets as w

from rules_lib._common.fields import Choice, Field, Flag, Mention, Number, Whole
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.labs.widgets.factory import Widgets

Changed = Callable[[Any], None]


class Control:
    """Shows a value, and reports each new one that the reader gives it."""

    widget: w.Widget

    def show(self, value: Any) -> None:
        raise NotImplementedError


class Plain(Control):
    """One widget that holds the value as it is, or as text."""

    def __init__(self, widgets: Widgets, field: Field, value: Any, changed: Changed) -> None:
        self._field = field
        options = {"description": field.label, "value": self._held(value)}
        if isinstance(field, Flag):
            self.widget = widgets.make(w.Checkbox, "vrw-check", indent=False, **options)
        else:
            self.widget = widgets.make(w.Text, "vrw-control", continuous_update=False, **options)
        widgets.watch(self.widget, lambda: changed(self.widget.value))

    def _held(self, value: Any) -> Any:
        if isinstance(self._field, Flag):
            return bool(value)
        return self._field.describe(value) if isinstance(value, tuple) else value

    def show(self, value: Any) -> None:
        self.widget.value = self._held(value)


class Slider(Control):
    """A slider over the usual range, and a box that takes any number.

    The box holds the value. The browser snaps a slider to its nearest step and reports that as a
    move, so the slider only ever holds a step, and only a move to another step counts.
    """

    def __init__(self, widgets: Widgets, field: Number, value: float, changed: Changed) -> None:
        self._widgets, self._field, self._changed = widgets, field, changed
        self._low, self._high = field.slider or (field.low, field.high)
        self._position = self._nearest_step(value)
        self.slider = widgets.make(
            w.IntSlider if isinstance(field, Whole) else w.FloatSlider,
            description=field.label,
            value=self._position,
            min=self._low,
            max=self._high,
            step=field.step,
            readout=False,
            continuous_update=widgets.follows_drags,
        )
        self.box = widgets.make(w.FloatText, description=field.label, value=value, step=field.step)
        self.widget = widgets.box("vrw-number", [self.slider, self.box])
        widgets.watch(self.slider, self._slid)
        widgets.watch(self.box, self._typed)

    def _nearest_step(self, value: float) -> float:
        steps = round((max(self._low, min(self._high, value)) - self._low) / self._field.step)
        return round(self._low + steps * self._field.step, 9)

    def _slid(self) -> None:
        position = self._nearest_step(self.slider.value)
        if position != self._position:
            self._position = position
            with self._widgets.quietly():
                self.box.value = position
            self._changed(position)

    def _typed(self) -> None:
        value = self.box.value
        self.show(value)
        self._changed(int(value) if value.is_integer() else value)

    def show(self, value: float) -> None:
        self._position = self._nearest_step(value)
        with self._widgets.quietly():
            self.slider.value, self.box.value = self._position, value


class Menu(Control):
    def __init__(
        self,
        widgets: Widgets,
        label: str,
        options: list[tuple[str, Any]],
        value: Any,
        changed: Changed,
    ) -> None:
        self.widget = widgets.make(
            w.Dropdown, "vrw-control", description=label, options=options, value=value
        )
        widgets.watch(self.widget, lambda: changed(self.widget.value))

    def show(self, value: Any) -> None:
        self.widget.value = value


class NameMenu(Menu):
    """A menu of the people or vehicles in a scene. The scene's form supplies the names."""

    def __init__(self, widgets: Widgets, field: Mention, value: str, changed: Changed) -> None:
        self._blank = [(field.nobody, "")] if field.nobody else []
        self._names: Sequence[str] = ()
        super().__init__(widgets, field.label, self._options(value), value, changed)

    def _options(self, value: str) -> list[tuple[str, str]]:
        options = [*self._blank, *((name, name) for name in dict.fromkeys(self._names) if name)]
        listed = value in (name for _, name in options)
        return options if listed else [*options, (value or "Choose one", value)]

    def offer(self, names: Sequence[str], value: str) -> None:
        self._names = names
        self.show(value)

    def show(self, value: str) -> None:
        if (options := tuple(self._options(value))) != self.widget.options:
            self.widget.options = options
        self.widget.value = value


class VehicleMenu(Menu):
    """A menu of the table's vehicles, and of the one in use even if the table doesn't have it."""

    def __init__(self, widgets: Widgets, field: VehicleInput, value: Any, changed: Changed) -> None:
        self._widgets, self._field = widgets, field
        super().__init__(widgets, field.label, self._options(value), value, changed)
        widgets.on_table.append(lambda: widgets.run(lambda: self._follow_table(changed)))

    def _follow_table(self, changed: Changed) -> None:
        """If the table has replaced the chosen vehicle with one of the same name, choose that."""
        old = self.widget.value
        new = (
            self._field.choices(self._widgets.table).get(old.id, old)
            if old in self._listed
            else old
        )
        self._offer(new)
        if new != old:
            changed(new)

    def _options(self, value: Any) -> list[tuple[str, Any]]:
        listed = list(self._field.choices(self._widgets.table).values())
        # A saved file has no notes, and its vehicle is still the one in the list.
        bare = value.without_notes()
        listed = [value if vehicle.without_notes() == bare else vehicle for vehicle in listed]
        extra = [(f"{value.name} (not in your list)", value)] if value not in listed else []
        self._listed = listed
        return [(vehicle.name, vehicle) for vehicle in listed] + extra

    def _offer(self, value: Any) -> None:
        self.widget.options = self._options(value)
        self.widget.value = value

    def show(self, value: Any) -> None:
        if value != self.widget.value:
            self._offer(value)


class Revealing(Control):
    """A switch or menu that, in one position, reveals a second control."""

    def __init__(
        self,
        widgets: Widgets,
        field: Field,
        value: Any,
        changed: Changed,
        build: Callable[[Widgets, Field, Any, Changed], Control] | None = None,
    ) -> None:
        self._changed = changed
        inner: Field
        if isinstance(field, Choice) and field.other and not field.switch:
            inner, self._closed = field.other, list(field.options)
            self._open: Any = f"{inner.label}…"
            options = [*menu_options(field), (self._open, self._open)]
            self._gate: Control = Menu(
                widgets, field.label, options, self._position(value), self._moved
            )
        else:
            inner, self._closed, self._open = field, [None], True
            self._gate = Plain(widgets, Flag(field.switch), self._position(value), self._moved)
        self._value = inner.start if value in self._closed else value
        self._build: Callable[[], Control]
        self._build = lambda: (build or simple_control)(widgets, inner, self._value, self._entered)
        self.widget = widgets.box("vrw-stack", [self._gate.widget])
        self._reveal(value not in self._closed)

    @cached_property
    def _inner(self) -> Control:
        return self._build()

    def _reveal(self, opened: bool) -> None:
        self.widget.children = [self._gate.widget, *([self._inner.widget] if opened else [])]

    def _position(self, value: Any) -> Any:
        if value not in self._closed:
            return self._open
        return False if value is None else value

    def _moved(self, position: Any) -> None:
        opened = position == self._open
        self._reveal(opened)
        self._changed(self._value if opened else None if position is False else position)

    def _entered(self, value: Any) -> None:
        self._value = value
        self._changed(value)

    def show(self, value: Any) -> None:
        self._gate.show(self._position(value))
        self._reveal(value not in self._closed)
        if value not in self._closed:
            self._value = value
            self._inner.show(value)


def menu_options(field: Choice) -> list[tuple[str, Any]]:
    return [(label, option) for option, label in field.options.items()]


def simple_control(widgets: Widgets, field: Field, value: Any, changed: Changed) -> Control:
    if isinstance(field, Number):
        return Slider(widgets, field, value, changed)
    if isinstance(field, Choice):
        return Menu(widgets, field.label, menu_options(field), value, changed)
    if isinstance(field, VehicleInput):
        return VehicleMenu(widgets, field, value, changed)
    if isinstance(field, Mention):
        return NameMenu(widgets, field, value, changed)
    return Plain(widgets, field, value, changed)


def _never_or_a_roll(field: Whole) -> Choice:
    """A menu for a number that can be "never", since a slider could only show its code."""
    low, high = field.slider or (field.low, field.high)
    rolls = (low + (low == field.never), high - (high == field.never))
    return Choice(
        field.label, {field.never: "never"}, replace(field, label="a roll of", slider=rolls)
    )


def single_control(widgets: Widgets, field: Field, value: Any, changed: Changed) -> Control:
    if isinstance(field, Whole) and field.never is not None:
        field = _never_or_a_roll(field)
    reveals = field.switch or (isinstance(field, Choice) and field.other)
    return (Revealing if reveals else simple_control)(widgets, field, value, changed)


def offer(menu: w.Dropdown, options: Sequence[tuple[str, Any]], usual: Any) -> None:
    """Change a menu's options, keeping its value if it is still among them."""
    if tuple(options) != menu.options:
        kept = (
            menu.value if menu.options and menu.value in [value for _, value in options] else usual
        )
        menu.options = tuple(options)
        menu.value = kept
