"""The menu that fills in a lab's inputs from a d100 vehicle."""

from collections.abc import Callable
from typing import Any

from rules_lib._workbook.inputs.d100 import FromVehicle
from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.controls.single import Menu
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib.d100.tables.vehicles import Vehicle


class FromVehicleMenu(Menu):
    def __init__(
        self, widgets: Widgets, question: type[FromVehicle], form: Form, fill: Callable[..., None]
    ) -> None:
        self._widgets, self._question, self._form = widgets, question, form
        super().__init__(
            widgets,
            "Fill in from a vehicle",
            [],
            None,
            lambda vehicle: fill(**self._figures(vehicle)),
        )
        widgets.on_table.append(self._offer)
        self._offer()

    def _figures(self, vehicle: Vehicle) -> dict[str, Any]:
        return self._question.filled_from(vehicle, self._form.value)

    def _offer(self) -> None:
        vehicles = [v for v in self._widgets.table.vehicles if isinstance(v, Vehicle)]
        with self._widgets.quietly():
            self.widget.options = [(v.name, v) for v in vehicles if self._figures(v)]
            self.widget.value = None
        show_if(self.widget, bool(self.widget.options))

    def follow(self) -> None:
        """Stop naming a vehicle once the inputs are no longer its own."""
        figures = self._figures(self.widget.value) if self.widget.value else {}
        if any(self._form.value[name] != figure for name, figure in figures.items()):
            with self._widgets.quietly():
                self.widget.value = None
