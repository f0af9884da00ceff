"""The controls for a whole record, and for lists of records."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as w

from rules_lib._common.fields import Choice, Field, Figures, Rows
from rules_lib._common.record import Record
from rules_lib._workbook.answers import case
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.undo import Removal
from rules_lib._workbook.labs.controls.removed_menu import RemovedMenu
from rules_lib._workbook.labs.controls.single import Changed, Control, Revealing, single_control
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.table import Rules


def control_for(widgets: Widgets, field: Field, value: Any, changed: Changed) -> Control:
    if isinstance(field, Figures):
        return Form(widgets, field.model, value, changed)
    if isinstance(field, Choice) and isinstance(field.other, Figures):
        return Revealing(widgets, field, value, changed, control_for)
    return single_control(widgets, field, value, changed)


class Form(Control):
    """Shows the inputs that apply, and remembers the rest. Controls are built when first shown."""

    def __init__(
        self,
        widgets: Widgets,
        model: type[Record],
        values: Any,
        changed: Changed,
        offered: Collection[str] | None = None,
        place: str = "",
    ) -> None:
        """`offered` are the inputs that get a control.

        `place` names the list that this row is in.
        """
        self._widgets, self._model, self._changed = widgets, model, changed
        self.place = model.question if issubclass(model, Question) else place
        self.offered = model.fields() if offered is None else offered
        self.value: case.Said = model.defaults() | dict(values)
        self._rules = widgets.table.rules
        self.controls: dict[str, Control] = {}
        self._on_screen: dict[str, Any] = {}
        self._fault: dict[str, list[w.Widget]] = {}
        self.widget = widgets.box("vrw-stack")
        self._arrange()

    @property
    def applying(self) -> case.Said:
        return case.applying(self._model, self.value, rules=self._rules)

    def follow(self, rules: Rules) -> None:
        """Follow a change of rules, since some inputs apply only under some rules."""
        before, self._rules = self._rules, rules
        if any(
            f.under and f.under(rules) != f.under(before) for f in self._model.fields().values()
        ):
            self._arrange()

    def show(self, value: Any) -> None:
        self.value = self._model.defaults() | dict(value)
        self._arrange()

    def update(self, values: Mapping[str, Any]) -> None:
        for name in self._model.fields():
            if name in values:
                self.value = case.changed(self._model, self.value, [name], values[name])
        self._arrange()

    def remodel(self, model: type[Record], values: Any) -> None:
        """Become the form of another record, with new controls, since its labels may differ."""
        if self.offered is self._model.fields():
            self.offered = model.fields()
        self._model, self.controls, self._fault = model, {}, {}
        self.show(values)

    def offer(self, names: Collection[str]) -> None:
        self.offered = names
        self._arrange()

    def mark(self, path: Sequence[str], fault: w.Widget) -> "Form":
        """Put `fault` under the control that `path` leads to, and return that control's form."""
        control = self.controls.get(path[0]) if path else None
        if isinstance(control, RowList) and path[2:] and path[1].isdecimal():
            for row in control.forms[int(path[1]) :][:1]:
                return row.mark(path[2:], fault)
        self._fault = {name: [fault] for name in path[:1]}
        self._lay_out()
        return self

    def named_by(self, name: str, row: Any) -> tuple[str, ...]:
        """The names of the rows in other lists that mention this row. Only a cast has any."""
        return ()

    def put_back(self, name: str, removal: Removal) -> None:
        rows = list(self.value[name])
        rows.insert(removal.index, removal.row)
        self.update({name: tuple(rows)})
        self._changed(self.value)

    def _control(self, name: str, field: Field, value: Any) -> Control:
        model = self._model

        def entered(new: Any) -> None:
            if self._model is model:  # A control that has been replaced can still report a move.
                self._entered(name, new)

        if isinstance(field, Rows):
            return RowList(self._widgets, field, value, entered, self, name)
        return control_for(self._widgets, field, value, entered)

    def _entered(self, name: str, value: Any) -> None:
        self._on_screen[name], usual = value, self._model.fields()[name].usual
        # An input that is put back to the vehicle's own figure follows the vehicle again.
        is_usual = usual and value == usual(self._model.defaults() | self.applying)
        self.update({name: None if is_usual else value})
        self._changed(self.value)

    def _arrange(self) -> None:
        applying = self.applying
        self.shown = [name for name in applying if name in self.offered]
        for name in self.shown:
            field = self._model.fields()[name]
            value = applying[name] if field.usual else self.value[name]
            if name not in self.controls:
                self.controls[name] = self._control(name, field, value)
            elif value != self._on_screen[name]:
                with self._widgets.quietly():
                    self.controls[name].show(value)
            self._on_screen[name] = value
        self._lay_out()

    def _widgets_for(self, names: Iterable[str]) -> list[w.Widget]:
        """Each input's control, followed by its error message if it has one."""
        return [each for n in names for each in (self.controls[n].widget, *self._fault.get(n, ()))]

    def _lay_out(self) -> None:
        self.widget.children = self._widgets_for(self.shown)


class RowList(Control):
    """A list with Add and Remove buttons. Row widgets are reused, so that they don't pile up."""

    def __init__(
        self, widgets: Widgets, field: Rows, value: Any, changed: Changed, form: Form, name: str
    ) -> None:
        self._widgets, self._field, self._changed = widgets, field, changed
        self._place, self._named_by = f"{form.place}.{name}", partial(form.named_by, name)
        self.removed = RemovedMenu(widgets, field, self._place, partial(form.put_back, name))
        self._items: list[Any] = []
        self._rows: list[tuple[Control, Any]] = []
        self._list = widgets.box("vrw-rows")
        add = widgets.button(f"Add {field.noun}", self._add)
        label = widgets.html(value=render("label", field.label))
        self.widget = widgets.box(
            "vrw-stack vrw-list", [label, self._list, self.removed.widget, add]
        )
        self.show(value)

    @property
    def forms(self) -> list[Form]:
        return [row for row, _ in self._rows[: len(self._items)] if isinstance(row, Form)]

    def _row_control(self, index: int) -> Control:
        item, value, entered = self._field.item, self._items[index], partial(self._entered, index)
        if isinstance(item, Field):
            return single_control(self._widgets, item, value, entered)
        return Form(self._widgets, item, value, entered, place=self._place)

    def _new_row(self, index: int) -> tuple[Control, Any]:
        widgets, control = self._widgets, self._row_control(index)
        drop = partial(self._remove, index)
        remove = widgets.button("✕", drop, "vrw-remove", f"Remove this {self._field.noun}")
        kind = "vrw-row" if isinstance(self._field.item, Field) else "vrw-row vrw-card"
        return control, widgets.box(kind, [control.widget, remove])

    def _entered(self, index: int, value: Any) -> None:
        # An edit can arrive for a row that the kernel has already removed.
        if index < len(self._items):
            self._items[index] = value
            self._changed(tuple(self._items))

    def _add(self) -> None:
        item, new = self._field.item, self._field.start
        if not isinstance(item, Field):
            new = case.said_in(item.read(new, self._widgets.table))
        self._splice(len(self._items), len(self._items), [new])

    def _remove(self, index: int) -> None:
        if index >= len(self._items):
            return
        item, row = self._field.item, self._items[index]
        if isinstance(item, Field):
            words = item.describe(row)
        else:
            row = item.defaults() | dict(row)
            name, first = next(iter(item.fields().items()))
            words = first.describe(row[name])
        label = f"{words[:40].strip() or 'No name'} · {time.strftime('%d %b, %H:%M')}"
        self.removed.add(Removal(label, index, row, self._named_by(row)))
        self._splice(index, index + 1, [])

    def _splice(self, start: int, stop: int, items: list[Any]) -> None:
        self._items[start:stop] = items
        with self._widgets.quietly():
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
