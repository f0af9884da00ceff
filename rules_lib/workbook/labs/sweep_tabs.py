"""A lab's tabs for sweeping and solving, which may take long enough to need stopping."""

import asyncio
import time
from collections.abc import Iterator, Mapping
from typing import Any

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.knobs import knob_named, usual_knobs, usual_values
from rules_lib.workbook.bench.solve import Solution
from rules_lib.workbook.bench.study import result_named
from rules_lib.workbook.bench.sweep import Sweep
from rules_lib.workbook.labs.bench_tabs import StudyTab, offer
from rules_lib.workbook.labs.courier import Courier, file_name
from rules_lib.workbook.labs.kit import Kit, show_if
from rules_lib.workbook.showing.html import render

SLICE_SECONDS = 0.15


class Axis:
    """A menu of knobs, and the values to try for the chosen one."""

    def __init__(self, tab: "LongTab", kit: Kit, label: str, optional: bool = False) -> None:
        self._tab, self._kit, self._optional = tab, kit, optional
        self.menu = kit.make(w.Dropdown, "vrw-control", description=label)
        self.values = kit.make(
            w.Text,
            "vrw-control",
            description="Over (1..9, 0..90 by 5, a,b or all)",
            continuous_update=False,
        )
        self._listed: Any = None
        kit.watch(self.menu, self._chosen)
        kit.watch(self.values, self._typed)

    def offer(self, keep: str = "") -> None:
        answer, before = self._tab.answer, self.menu.value
        knobs = {knob.name: knob for knob in usual_knobs(answer)}
        if keep or self._listed is not None:
            knobs.setdefault(keep or before, knob_named(answer, keep or before))
        options = ([("Nothing", "")] if self._optional else []) + [
            (k.label, n) for n, k in knobs.items()
        ]
        usual = (
            ""
            if self._optional
            else next((n for n in (*answer.asked.dials, *knobs) if n in knobs), None)
        )
        with self._kit.quietly():
            offer(self.menu, options, usual)
            if self.menu.value != before:
                self._reset()

    def _reset(self) -> None:
        name, self._listed = self.menu.value, None
        self.values.value = usual_values(knob_named(self._tab.answer, name)) if name else ""
        self.values.disabled = not name

    def _chosen(self) -> None:
        with self._kit.quietly():
            self._reset()
        self._tab.refresh()

    def _typed(self) -> None:
        self._listed = None
        self._tab.refresh()

    def put(self, name: str, values: Any) -> None:
        name = name and knob_named(self._tab.answer, name).name
        self.offer(keep=name)
        self.menu.value = name
        self._reset()
        if name and values != "all":
            # A saved sweep may list a vehicle's figures, which text can't hold.
            names = (v["name"] if isinstance(v, dict) else str(v).lower() for v in values)
            self.values.value = values if isinstance(values, str) else ", ".join(names)
            self._listed = values

    @property
    def vary(self) -> dict[str, Any]:
        given = self.values.value if self._listed is None else self._listed
        return {self.menu.value: given} if self.menu.value else {}


class LongTab(StudyTab):
    """Works in slices, between which the kernel can hear the Stop button."""

    @property
    def answer(self) -> Answer:
        return self._answer

    def _progress_bar(self) -> w.Widget:
        kit = self._kit
        self._running: Sweep | None = None
        self.progress = kit.make(w.IntProgress, "vrw-progress")
        self.estimate = kit.html()
        self.stop = kit.button("Stop", self._finish)
        self._busy = kit.box("vrw-bar vrw-hidden", [self.progress, self.estimate, self.stop])
        kit.on_close.append(self._abandon)
        return self._busy

    def _abandon(self) -> None:
        self._running = self.study = None

    def _show_busy(self, busy: bool) -> None:
        show_if(self._busy, busy)
        (self.found.add_class if busy else self.found.remove_class)("vrw-faded")

    def _plan(self) -> Sweep:
        raise NotImplementedError

    def _work(self) -> None:
        self._abandon()
        self._show_busy(False)
        sweep = self._running = self._plan()
        self._advance(sweep, sweep.work())

    def _advance(self, sweep: Sweep, cells: Iterator[int]) -> None:
        if sweep is not self._running:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # Outside a kernel there is nobody to press Stop.
            loop = None
        pause = time.monotonic() + SLICE_SECONDS
        for done in cells:
            if loop and time.monotonic() > pause:
                self.progress.max, self.progress.value = sweep.size, done
                self.estimate.value = render("label", sweep.progress)
                self._show_busy(True)
                loop.call_later(0.01, self._kit.run, lambda: self._advance(sweep, cells))
                return
        self._finish()

    def _finish(self) -> None:
        sweep, self._running = self._running, None
        self._show_busy(False)
        if sweep:
            self._present(sweep)


class SweepTab(LongTab):
    shared_as = "The sweep"

    def __init__(self, kit: Kit, courier: Courier) -> None:
        self._courier = courier
        super().__init__(kit)

    def _controls(self) -> list[w.Widget]:
        kit = self._kit
        self.axes = [Axis(self, kit, "Vary"), Axis(self, kit, "And", optional=True)]
        self.result = self._control(w.Dropdown, "Show")
        self.download = kit.button("Download CSV", self._download)
        first, second = self.axes
        grid = [
            first.menu,
            first.values,
            self.result,
            second.menu,
            second.values,
            kit.box("vrw-bar", [self.download]),
        ]
        return [kit.box("vrw-grid vrw-thirds", grid), self._progress_bar()]

    def _configure(
        self, vary: Mapping[str, Any] | None = None, result: str | None = None, **more: Any
    ) -> None:
        if not vary or len(vary) > len(self.axes):
            raise InputError(
                "vary", "a lab sweeps one or two things. The sweep command takes more."
            )
        for axis, (name, values) in zip(self.axes, [*vary.items(), ("", "")], strict=False):
            axis.put(name, values)
        self.result.value = result_named(self._answer, result)

    def _plan(self) -> Sweep:
        self._offer_results(self.result)
        for axis in self.axes:
            axis.offer()
        return self.planned(self._answer)

    def planned(self, answer: Answer) -> Sweep:
        """The sweep as it is set up, around a case that may have changed since the tab was open."""
        if self.axes[0].menu.value == self.axes[1].menu.value:
            raise InputError("vary", "names the same thing twice. Give each once.")
        return Sweep(answer, self.axes[0].vary | self.axes[1].vary, self.result.value)

    def _show_busy(self, busy: bool) -> None:
        super()._show_busy(busy)
        self.download.disabled = busy

    def _download(self) -> None:
        if isinstance(self.study, Sweep):
            # Without the byte order mark, Excel misreads accents.
            self._courier.download(
                file_name(self._answer, "-sweep.csv"), "\ufeff" + self.study.csv()
            )


class SolveTab(LongTab):
    def _controls(self) -> list[w.Widget]:
        self.axis = Axis(self, self._kit, "Find")
        self.result = self._control(w.Dropdown, "So that")
        self.relation = self._control(
            w.Dropdown, "Is", options=[("at least", True), ("at most", False)]
        )
        self.goal = self._control(w.FloatText, "Goal (in %, for a chance)", value=50)
        grid = [
            self.axis.menu,
            self.axis.values,
            self._kit.box(""),
            self.result,
            self.relation,
            self.goal,
        ]
        return [self._kit.box("vrw-grid vrw-thirds", grid), self._progress_bar()]

    @property
    def _scale(self) -> int:
        return 100 if self.result.value.startswith("p_") else 1

    def _configure(
        self,
        find: str = "",
        result: str | None = None,
        at_least: float | None = None,
        at_most: float = 0,
        among: Any = "all",
        **more: Any,
    ) -> None:
        self.axis.put(find, among)
        self.result.value, self.relation.value = (
            result_named(self._answer, result),
            at_least is not None,
        )
        self.goal.value = round((at_most if at_least is None else at_least) * self._scale, 9)

    def _plan(self) -> Sweep:
        self._offer_results(self.result)
        self.axis.offer()
        if not self.axis.vary:
            raise InputError("", "This case has nothing to solve for.")
        if self._scale > 1 and not 0 <= self.goal.value <= self._scale:
            raise InputError("goal", "is a chance. Give a percentage from 0 to 100.")
        ((name, among),) = self.axis.vary.items()
        return Solution(
            self._answer,
            name,
            among,
            self.result.value,
            self.goal.value / self._scale,
            self.relation.value,
        )
