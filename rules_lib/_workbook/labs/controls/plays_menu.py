"""The choice between exact odds and a sample, in the lab of a designer's rule."""

from collections.abc import Callable

import ipywidgets as w

from rules_lib._workbook.labs.widgets.factory import Widgets, show_if

USUAL_PLAYS = (2_000, 20_000)


class PlaysMenu:
    """The menu is hidden until the odds are sampled or the lab's tools are opened."""

    def __init__(self, widgets: Widgets, changed: Callable[[], None]) -> None:
        self._widgets, self._is_wanted, self._can_sample = widgets, False, True
        self.widget = widgets.make(w.Dropdown, "vrw-control", "vrw-hidden", description="Odds")
        self.put(0)
        widgets.watch(self.widget, changed)

    @property
    def plays(self) -> int:
        return int(self.widget.value)

    def put(self, plays: int) -> None:
        samples = [(f"A sample of {n:,} plays", n) for n in sorted({*USUAL_PLAYS, plays} - {0})]
        with self._widgets.quietly():
            self.widget.options = [("Exact, if they can be", 0), *samples]
            self.widget.value = plays
        if plays:
            self.reveal()

    def reveal(self) -> None:
        self._is_wanted = True
        self.allow(self._can_sample)

    def allow(self, can_sample: bool) -> None:
        """A rule that holds a choice can't be sampled, so its lab has no use for the menu."""
        self._can_sample = can_sample
        show_if(self.widget, bool(self.plays) or (self._is_wanted and can_sample))
