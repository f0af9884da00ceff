"""Rolling a lab's case, with the workbook's dice or the reader's own."""

from collections.abc import Callable, Sequence

import ipywidgets as w

from rules_lib._common.fields import MOST_ITEMS
from rules_lib._common.phrases import capital, count, percent
from rules_lib._workbook.answers.answer import Answer, ExampleDetails
from rules_lib._workbook.display.charts import Sample
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.rereading import OtherReadings
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib.dice.replay import example_for
from rules_lib.dice.rolling import SeededDice
from rules_lib.dice.throws import RecordedDice, Rolled
from rules_lib.dice.typed import as_text, not_dice
from rules_lib.errors import InputError


class Roller:
    def __init__(self, widgets: Widgets, seed: int | None, redraw: Callable[[], None]) -> None:
        self._widgets, self._redraw = widgets, redraw
        self._dice = SeededDice(seed)
        self._answer: Answer
        self.sample, self.unfinished = Sample(), False
        self.last_dice: tuple[Rolled, ...] | None = None
        """The dice of the roll whose steps are showing, to be saved with the case."""
        self.buttons = [
            widgets.button("Roll ×1", lambda: self.roll(1), "vrw-primary"),
            widgets.button("Roll ×100", lambda: self.roll(100), "vrw-primary"),
            widgets.button("Clear", self._clear),
        ]
        self.typed = widgets.make(
            w.Text,
            "vrw-dice",
            description="Or your own dice",
            continuous_update=False,
        )
        widgets.watch(self.typed, self._replay)
        self.steps = widgets.html("vrw-roll")
        self.rereading = OtherReadings(widgets, self._type)
        bar = widgets.box("vrw-bar", [*self.buttons, self.typed])
        self.widget = widgets.box("vrw-stack", [bar, self.steps, self.rereading.widget])

    def show(self, answer: Answer) -> None:
        """Forget the earlier rolls, which were of another case, and replay any typed dice."""
        self._answer, self.sample = answer, Sample()
        show_if(self.widget, bool(answer.working.odds))
        self._example = example_for(answer.play)
        hint = f"Such as {self._example}" if self._example else "Each roll in order"
        self.typed.placeholder = f"{hint}, then Enter"
        self._replay()

    def enable(self, enabled: bool) -> None:
        for widget in (*self.buttons, self.typed):
            widget.disabled = not enabled
        self.rereading.enable(enabled)

    def roll(self, times: int) -> None:
        for _ in range(times):
            dice = RecordedDice(self._dice)
            last = self._answer.play(dice)
            self.sample.add(last.marks)
        self.last_dice = tuple(dice.rolled) if 0 < len(dice.rolled) <= MOST_ITEMS else None
        self._forget_typed()
        self.unfinished = False
        self.rereading.show()
        self.steps.value = render("roll", self._tally(), "The last one:", last)
        self._redraw()

    def _tally(self) -> str:
        rolls, working = self.sample.rolls, self._answer.working
        said = [f"{count(rolls, 'roll')} so far."]
        for words, marks in working.counted.items():
            came = sum(self.sample.counts[mark] for mark in marks)
            first, *rest = [working.odds.get(mark, 0) for mark in marks] or [0]
            odds = percent(sum(rest, first))  # A lone estimate keeps its margin.
            said.append(f"{words}: {came:,} of {rolls:,} (the odds are {odds}).")
        return " ".join(said)

    def put(self, answer: Answer) -> None:
        """Show a scenario's own roll, as typed dice."""
        dice = RecordedDice(SeededDice(answer.seed))
        if answer.roll and answer.dice is None:
            answer.play(dice)
        with self._widgets.quietly():
            self._type(answer.dice or dice.rolled)

    def _type(self, rolled: Sequence[Rolled]) -> None:
        self.typed.value = as_text(rolled)

    def _forget_typed(self) -> None:
        with self._widgets.quietly():
            self.typed.value = ""

    def _clear(self) -> None:
        self._forget_typed()
        self.show(self._answer)
        self._redraw()

    def _replay(self) -> None:
        self.last_dice, self.unfinished = None, False
        self.rereading.show()
        if not (self.typed.value.strip() and self._answer.working.odds):
            self.steps.value = ""
            return
        try:
            rolled = ExampleDetails.read({"dice": self.typed.value}).dice or ()
        except InputError:
            self.steps.value = render("refusal", not_dice(self._example.strip(" …") or "7"), False)
            return
        try:
            steps, missing = self._answer.replay_so_far(rolled)
            self.last_dice, self.unfinished = None if missing else rolled, bool(missing)
            wanted = f"To go on, add {missing.wanted}." if missing else ""
            self.steps.value = render("roll", wanted, "With your dice:", steps)
            self.rereading.show(steps, rolled)
        except InputError as error:
            self.steps.value = render("refusal", capital(error.problem), False)
