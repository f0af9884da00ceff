"""A lab's Sweep tab, and what it shares with Solve: both may take long enough to need stopping."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import ipywidgets as w

from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.vehicle_input import VehicleInput, vehicles_in
from rules_lib._workbook.display.data_table import plain_word
from rules_lib._workbook.labs.controls.single import offer
from rules_lib._workbook.labs.tabs.study_tab import (
    MOST_ROWS,
    SharedTab,
    choose_result,
    offer_results,
)
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser
from rules_lib._workbook.studies.knobs import (
    Knob,
    check_distinct,
    knob_named,
    read_values,
    usual_knobs,
    usual_values,
)
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib.errors import InputError


def _as_text(value: Any) -> str:
    """A value as text. A vehicle is given by name, since the box can't hold its figures."""
    if isinstance(value, NamedVehicle | Mapping):
        return str(dict(value)["name"])
    return str(plain_word(value))


class Axis:
    """A menu of knobs, and the values to try for the chosen one."""

    def __init__(
        self,
        tab: "SweepingTab",
        widgets: Widgets,
        label: str,
        nothing: str = "",
        usual: Callable[[Knob], Any] = usual_values,
        over: str = "Over (1..9, 0..90 by 5, a,b or all)",
    ) -> None:
        """If `nothing` is given, the axis is optional, and that is the label for leaving it out."""
        self._tab, self._widgets, self._nothing, self._usual = tab, widgets, nothing, usual
        self.menu = widgets.make(w.Dropdown, "vrw-control", description=label)
        self.values = widgets.make(w.Text, "vrw-control", description=over, continuous_update=False)
        self._given: dict[str, Any] = {}
        """The values that were typed or opened for each knob, kept while another is chosen."""
        self._opened: list[str] = []
        """The knobs that a file or a program chose, which may not be among the usual ones."""
        self._values: Any = ""
        show_if(self.values, not nothing)
        widgets.watch(self.menu, self._chosen)
        widgets.watch(self.values, self._typed)

    def offer(self) -> None:
        answer, before = self._tab.answer, self.menu.value
        knobs = {knob.name: knob for knob in usual_knobs(answer)}
        for name in self._opened:
            with suppress(InputError):  # The case may no longer have the row that it was part of.
                knobs.setdefault(name, knob_named(answer, name))
        options = [(knob.label, name) for name, knob in knobs.items()]
        usual = next((name for name in (*answer.asked.dials, *knobs) if name in knobs), None)
        if self._nothing:
            options, usual = [(self._nothing, ""), *options], ""
        with self._widgets.quietly():
            offer(self.menu, options, usual)
            if self.menu.value != before:
                self._reset()

    def _reset(self) -> None:
        name = self.menu.value
        usual = self._usual(knob_named(self._tab.answer, name)) if name else ""
        values = self._values = self._given.get(name, usual)
        self.values.value = values if isinstance(values, str) else ", ".join(map(_as_text, values))
        show_if(self.values, bool(name))

    def _chosen(self) -> None:
        with self._widgets.quietly():
            self._reset()
        self._tab.refresh()

    def _typed(self) -> None:
        self._values = self._given[self.menu.value] = self.values.value
        self._tab.refresh()

    def put(self, name: str, values: Any) -> None:
        if name := name and knob_named(self._tab.answer, name).name:
            self._opened.append(name)
            self._given[name] = values
            self._tab.carried.extend(vehicles_in(values))
        self.offer()
        self.menu.value = name
        self._reset()

    def vary(self, answer: Answer) -> dict[str, Any]:
        """The knob's name and its values, in the form that a sweep takes."""
        if not (name := self.menu.value):
            return {}
        knob = knob_named(answer, name)
        carried = [*vehicles_in(self._usual(knob)), *self._tab.carried]
        if carried and isinstance(knob.field, VehicleInput):
            return {name: read_values(knob, self._values, answer, carried)}
        return {name: self._values}


class SweepingTab(SharedTab):
    def __init__(
        self, widgets: Widgets, to_browser: ToBrowser, carried: list[NamedVehicle]
    ) -> None:
        """`carried` are the vehicles that came with their figures, as a link's do.

        Their names refer to those vehicles in all of a lab's tabs, whatever the reader's table has.
        """
        self.carried = carried
        super().__init__(widgets, to_browser)

    def _plan(self) -> Sweep:
        raise NotImplementedError

    def _work(self) -> None:
        self._sweep = self._plan()
        self._drawn, self._draw_at = 0, 0.0
        self.progress_bar.run(
            self._sweep.work(), lambda _: self._stopped(), self._show_so_far, may_be_quick=True
        )

    def _show_so_far(self, sweep: Sweep) -> None:
        """Draw the cells so far. The sentence waits, since it depends on all of them."""
        if len(sweep.cells) == self._drawn or (began := time.monotonic()) < self._draw_at:
            return
        self.plot.draw(sweep.chart(), sweep.progress)
        self._table.value = sweep.labelled.head(MOST_ROWS)
        self.sentence.value = self._remarks.value = self.message.value = ""
        self._show_busy(False)
        show_if(self.found, True)
        # A large sweep is slow to draw, so drawing is held to a tenth of the time.
        self._drawn, self._draw_at = len(sweep.cells), began + 10 * (time.monotonic() - began)

    def _stopped(self) -> None:
        if self._sweep.cells:
            self._present(self._sweep)
        super()._stopped()


class SweepTab(SweepingTab):
    noun = "sweep"

    def _controls(self) -> list[w.Widget]:
        widgets = self._widgets
        self.axes = [Axis(self, widgets, "Vary"), Axis(self, widgets, "And", "Nothing")]
        self.result = self.control(w.Dropdown, "Show")
        first, second = self.axes
        rows = (
            [first.menu, first.values],
            [second.menu, second.values],
            [self.result, self._downloads],
        )
        return [*(widgets.box("vrw-grid vrw-thirds", row) for row in rows), self._sent]

    def _configure(
        self, vary: Mapping[str, Any] | None = None, result: str | None = None, **more: Any
    ) -> None:
        if not vary or len(vary) > len(self.axes):
            raise InputError(
                "vary", "a lab sweeps one or two things. The sweep command takes more."
            )
        for axis, (name, values) in zip(self.axes, [*vary.items(), ("", "")], strict=False):
            axis.put(name, values)
        choose_result(self.result, self._answer, result)

    def _plan(self) -> Sweep:
        with self._widgets.quietly():
            offer_results(self.result, self._answer)
        for axis in self.axes:
            axis.offer()
        return self.planned(self._answer)

    def planned(self, answer: Answer) -> Sweep:
        check_distinct([axis.menu.value for axis in self.axes])
        first, second = (axis.vary(answer) for axis in self.axes)
        return Sweep(answer, first | second, self.result.value)
