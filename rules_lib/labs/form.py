"""The controls for a whole record, and for lists of records."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from rules_lib.fields import Field, Rows
from rules_lib.labs.controls import Changed, Control, single_control
from rules_lib.labs.kit import Kit
from rules_lib.prose.html import render
from rules_lib.questions.vehicle_input import VehicleInput
from rules_lib.record import Record


def control_for(kit: Kit, field: Field, value: Any, changed: Changed) -> Control:
    if isinstance(field, Rows):
        return RowList(kit, field, value, changed)
    return single_control(kit, field, value, changed)


class Form(Control):
    """Shows the inputs that apply, and reports only those. A control is built when first shown."""

    def __init__(
        self,
        kit: Kit,
        model: type[Record],
        values: Any,
        changed: Changed,
        offered: Collection[str] | None = None,
    ) -> None:
        self._kit, self._model, self._changed = kit, model, changed
        self.offered = model.fields() if offered is None else offered
        self._values = model.defaults() | self._parsed(values)
        self._insisted: Collection[str] = ()
        self.controls: dict[str, Control] = {}
        self.widget = kit.box("vrw-stack")
        self._arrange()

    def _parsed(self, values: Any) -> dict[str, Any]:
        """A vehicle may be given by name. Anything else is left for the question to judge."""
        fields, parsed = self._model.fields(), dict(values)
        vehicles = {n: v for n, v in parsed.items() if isinstance(fields[n], VehicleInput)}
        return parsed | self._model.read_some(vehicles, self._kit.table)

    @property
    def value(self) -> dict[str, Any]:
        applying: dict[str, Any] = {}
        known = dict(self._model.defaults())
        for name, field in self._model.fields().items():
            if field.when is None or name in self._insisted or field.when(known):
                applying[name] = known[name] = self._values[name]
        return applying

    def show(self, value: Any) -> None:
        self.update(self._model.defaults() | self._parsed(value))

    def update(self, values: Mapping[str, Any]) -> None:
        """Take new values. One that doesn't apply is kept in view, never silently dropped."""
        values = self._following(values) | dict(values)
        self._values |= values
        self._insisted = ()
        applying, defaults = self.value, self._model.defaults()
        self._insisted = [n for n, v in values.items() if n not in applying and v != defaults[n]]
        for name in values.keys() & self.controls.keys():
            self.controls[name].show(values[name])
        self._arrange()

    def _following(self, new: Mapping[str, Any]) -> dict[str, Any]:
        """The inputs that change with a new vehicle, such as its own SP."""
        return {
            name: getattr(new[lead], name)
            for name, field in self._model.fields().items()
            if (lead := field.follows) in new
            and getattr(new[lead], name, None) != getattr(self._values[lead], name, None)
        }

    def offer(self, names: Collection[str]) -> None:
        self.offered = names
        self._arrange()

    def _entered(self, name: str, value: Any) -> None:
        with self._kit.quietly():
            for follower, figure in self._following({name: value}).items():
                self._values[follower] = figure
                if follower in self.controls:
                    self.controls[follower].show(figure)
        self._values[name] = value
        self._arrange()
        self._changed(self.value)

    def _arrange(self) -> None:
        shown = [name for name in self.value if name in self.offered or name in self._insisted]
        for name in shown:
            if name not in self.controls:
                field, entered = self._model.fields()[name], partial(self._entered, name)
                self.controls[name] = control_for(self._kit, field, self._values[name], entered)
        self.widget.children = [self.controls[name].widget for name in shown]


class RowList(Control):
    """A list with Add and Remove buttons. Rows are kept for reuse, so none ever pile up."""

    def __init__(self, kit: Kit, field: Rows, value: Any, changed: Changed) -> None:
        self._kit, self._field, self._changed = kit, field, changed
        self._items: list[Any] = []
        self._rows: list[tuple[Control, Any]] = []
        self._list = kit.box("vrw-rows")
        add = kit.button(f"Add {field.noun}", self._add)
        label = kit.html(value=render("label", field.label))
        self.widget = kit.box("vrw-stack vrw-list", [label, self._list, add])
        self.show(value)

    def _new_row(self, index: int) -> tuple[Control, Any]:
        kit, item, value = self._kit, self._field.item, self._items[index]
        entered = partial(self._entered, index)
        control = (
            single_control(kit, item, value, entered)
            if isinstance(item, Field)
            else Form(kit, item, value, entered)
        )
        drop = partial(self._splice, index, index + 1, [])
        remove = kit.button("✕", drop, "vrw-remove", f"Remove this {self._field.noun}")
        kind = "vrw-row" if isinstance(item, Field) else "vrw-row vrw-card"
        return control, kit.box(kind, [control.widget, remove])

    def _entered(self, index: int, value: Any) -> None:
        # A quick hand can reach a row that the kernel has already removed.
        if index < len(self._items):
            self._items[index] = value
            self._changed(tuple(self._items))

    def _add(self) -> None:
        self._splice(len(self._items), len(self._items), [self._field.start])

    def _splice(self, start: int, stop: int, items: list[Any]) -> None:
        self._items[start:stop] = items
        with self._kit.quietly():
            self.show(self._items)
        self._changed(tuple(self._items))

    def show(self, value: Any) -> None:
        self._items = list(value)
        for index, item in enumerate(self._items):
            if index < len(self._rows):
                self._rows[index][0].show(item)
            else:
                self._rows.append(self._new_row(index))
        self._list.children = [row for _, row in self._rows[: len(self._items)]]
