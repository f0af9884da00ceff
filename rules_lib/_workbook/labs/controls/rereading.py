"""A button for each typed throw that could be read another way."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import ipywidgets as w

from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib.dice.rule import AmbiguousStep, OtherReading, Step
from rules_lib.dice.throws import Rolled
from rules_lib.dice.typed import as_text


class OtherReadings:
    def __init__(self, widgets: Widgets, play: Callable[[tuple[Rolled, ...]], None]) -> None:
        self._widgets, self._play = widgets, play
        self._rolled: Sequence[Rolled] = ()
        self._readings: list[OtherReading] = []
        self._buttons: list[w.Button] = []
        self.widget = widgets.box("vrw-bar")
        show_if(self.widget, False)

    def show(self, steps: Iterable[Step] = (), rolled: Sequence[Rolled] | None = None) -> None:
        """`rolled` is the dice that gave those steps."""
        self._rolled = rolled or ()
        self._readings = [each.other for each in steps if isinstance(each, AmbiguousStep)]
        for index in range(len(self._buttons), len(self._readings)):
            self._buttons.append(self._widgets.button("", partial(self._reread, index), "vrw-once"))
        for button, (label, place, faces, *_) in zip(self._buttons, self._readings, strict=False):
            button.description = f"{label} (roll {place + 1})" if self._readings[1:] else label
            button.tooltip = f"Play it again as {as_text([faces])}"
        self.widget.children = self._buttons[: len(self._readings)]
        show_if(self.widget, bool(self._readings))

    def enable(self, enabled: bool) -> None:
        for button in self._buttons:
            button.disabled = not enabled

    def _reread(self, index: int) -> None:
        if index < len(self._readings):  # A second click can arrive after its button has gone.
            self._play(self._readings[index].applied(self._rolled))
