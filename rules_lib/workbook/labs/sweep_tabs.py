"""A lab's Sweep tab, and what it shares with Solve: both may take long enough to need stopping."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as w

from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.knobs import Knob, knob_named, usual_knobs, usual_values
from rules_lib.workbook.bench.sweep import Sweep, plain_word
from rules_lib.workbook.labs.bench_tabs import StudyTab, choose_result, offer, offer_results
from rules_lib.workbook.labs.courier import Courier
from rules_lib.workbook.labs.kit import Kit, show_if


def as_text(values: Iterable[Any]) -> str:
    """A vehicle's figures go by its name, since text can't hold them."""
    return ", ".join(v["name"] if isinstance(v, dict) else str(plain_word(v)) for v in values)


class Axis:
    """A menu of knobs, and the values to try for the chosen one."""

    def __init__(
        self,
        tab: "LongTab",
        kit: Kit,
        label: str,
        nothing: str = "",
        usual: Callable[[Knob], str] = usual_values,
        over: str = "Over (1..9, 0..90 by 5, a,b or all)",
    ) -> None:
        """With words for choosing `nothing`, it is optional."""
        self._tab, self._kit, self._nothing, self._usual = tab, kit, nothing, usual
        self.menu = kit.make(w.Dropdown, "vrw-control", description=label)
        self.values = kit.make(w.Text, "vrw-control", description=over, continuous_update=False)
        self._listed: Any = None
        show_if(self.values, not nothing)
        kit.watch(self.menu, self._chosen)
        kit.watch(self.values, self._typed)

    def offer(self, keep: str = "") -> None:
        answer, before = self._tab.answer, self.menu.value
        knobs = {knob.name: knob for knob in usual_knobs(answer)}
        if keep or (before and self._listed is not None):
            knobs.setdefault(keep or before, knob_named(answer, keep or before))
        options = [(knob.label, name) for name, knob in knobs.items()]
        usual = next((name for name in (*answer.asked.dials, *knobs) if name in knobs), None)
        if self._nothing:
            options, usual = [(self._nothing, ""), *options], ""
        with self._kit.quietly():
            offer(self.menu, options, usual)
            if self.menu.value != before:
                self._reset()

    def _reset(self) -> None:
        name, self._listed = self.menu.value, None
        self.values.value = self._usual(knob_named(self._tab.answer, name)) if name else ""
        show_if(self.values, bool(name))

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
        if name:
            self.values.value = values if isinstance(values, str) else as_text(values)
            self._listed = values

    @property
    def vary(self) -> dict[str, Any]:
        given = self.values.value if self._listed is None else self._listed
        return {self.menu.value: given} if self.menu.value else {}


class LongTab(StudyTab):
    def _plan(self) -> Sweep:
        raise NotImplementedError

    def _work(self) -> None:
        self._sweep = self._plan()
        self.slices.run(self._sweep.work(), lambda _: self._stopped())

    def _stopped(self) -> None:
        if self._sweep.cells:
            self._present(self._sweep)
        super()._stopped()


class SweepTab(LongTab):
    shared_as = "The sweep"

    def __init__(self, kit: Kit, courier: Courier) -> None:
        self._courier = courier
        super().__init__(kit)

    def _controls(self) -> list[w.Widget]:
        kit = self._kit
        self.axes = [Axis(self, kit, "Vary"), Axis(self, kit, "And", "Nothing")]
        self.result = self.control(w.Dropdown, "Show")
        self.download = kit.button("Download CSV", self._download)
        self.markdown = kit.button("Markdown", self._markdown, tip="A table for a manuscript")
        self._sent = kit.html()
        first, second = self.axes
        bar = kit.box("vrw-bar", [self.download, self.markdown])
        rows = [first.menu, first.values], [second.menu, second.values], [self.result, bar]
        return [*(kit.box("vrw-grid vrw-thirds", row) for row in rows), self._sent]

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
        self._sent.value = ""
        with self._kit.quietly():
            offer_results(self.result, self._answer)
        for axis in self.axes:
            axis.offer()
        return self.planned(self._answer)

    def planned(self, answer: Answer) -> Sweep:
        """The sweep as it is set up, around a case that may have changed since the tab was open."""
        if self.axes[0].menu.value == self.axes[1].menu.value:
            raise InputError("vary", "names the same thing twice. Give each once.")
        return Sweep(answer, self.axes[0].vary | self.axes[1].vary, self.result.value)

    def _ready(self) -> Sweep:
        if self.slices.running:
            raise InputError("", "The sweep isn't done. Wait, or press Stop to take what it has.")
        if not isinstance(self.study, Sweep):
            raise InputError("", "There is no sweep to download. Mend the one above first.")
        return self.study

    def _markdown(self) -> None:
        self._courier.offer(self._sent, "-sweep.md", lambda: self._ready().markdown())

    def _download(self) -> None:
        # Without the byte order mark, Excel misreads accents.
        self._courier.offer(self._sent, "-sweep.csv", lambda: "\ufeff" + self._ready().csv())
