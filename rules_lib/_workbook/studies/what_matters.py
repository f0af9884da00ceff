"""`what_matters`: how far one step of each input, and of each ruling, moves one result."""

from collections.abc import Sequence
from typing import Any

from rules_lib._common.fields import Choice, Flag, Number, exact
from rules_lib._common.phrases import count, listing
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import Job, Progress, finish
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import DataTable, writer
from rules_lib._workbook.studies.knobs import Knob, usual_knobs
from rules_lib._workbook.studies.sensitivity import Ranking, Swing, alternatives, wrapped
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib.dice.chances import TOLERANCE

COLORS = {"Input": c.BLUE, "Assumed ruling": c.ORANGE}
MOST_BARS, MOST_NAMED, LONGEST_VALUES = 12, 6, 24


def _neighbours(value: Any, options: Sequence[Any]) -> list[Any]:
    """Return the options just before and just after `value` in a menu."""
    if value not in options:
        return list(options[:1])
    place = options.index(value)
    return [*options[:place][-1:], *options[place + 1 : place + 2]]


def _up_and_down(value: float, field: Number) -> list[float]:
    """Return one step each way, within the slider: a designer's rule may mean nothing beyond it."""
    low, high = field.slider or (field.low, field.high)
    if not low <= value <= high:
        low, high = field.low, field.high
    steps = (float(exact(value) + sign * exact(field.step)) for sign in (-1, 1))
    return [step for step in steps if low <= step <= high]


def one_step(knob: Knob, answer: Answer) -> list[Any]:
    """Return the values that are one move of a knob's control away."""
    field, value = knob.field, knob.value
    if isinstance(field, Flag):
        return [not value]
    if isinstance(field, Number):
        return [] if value is None else _up_and_down(value, field)
    if isinstance(field, VehicleInput):
        vehicles = field.choices(answer.case.table)
        return [vehicles[name] for name in _neighbours(getattr(value, "id", None), [*vehicles])]
    assert isinstance(field, Choice)
    if knob.path[0] not in answer.asked.fields():  # No reading of a rule is nearer than another.
        return [other for other in alternatives(knob.name, value) if other != value]
    if isinstance(field.other, Number) and value is not None and value not in field.options:
        return _up_and_down(value, field.other)
    return _neighbours(value, [*field.options])


class WhatMatters(Ranking):
    caption = "Dashed: this case."

    def work(self) -> Job[Ranking]:
        answer, show = self.answer, writer(self.result)
        titles, inputs = {r.id: r.title for r in self._assumed}, answer.asked.fields()
        knobs = [k for k in usual_knobs(answer) if k.path[0] in inputs or k.name in titles]
        swings: list[Swing] = []
        for n, knob in enumerate(knobs):
            title, kind = knob.label, "Input"
            if knob.path[0] not in inputs:
                title, kind = titles[knob.name], "Assumed ruling"
            ends: list[tuple[Any, str]] = []
            for _ in self._try_steps(knob, ends):
                yield Progress(n / len(knobs), f"Trying {n + 1} of {len(knobs)}: {title}.")
            if swing := Swing.between(title, ends):
                swings.append(swing._replace(kind=kind))
        self.swings = sorted(swings, key=lambda swing: (-swing.size, -swing.can_vanish))
        self.sentence = self._sentence()
        self.table = DataTable(
            ["What changes", "Kind", ("Lowest", show), "With", ("Highest", show), "With "],
            [(s.label, s.kind, s.low, s.low_with, s.high, s.high_with) for s in self.swings],
        )
        return self

    def _try_steps(self, knob: Knob, ends: list[tuple[Any, str]]) -> Job[None]:
        """Add to `ends` the result at each value that is legal, and that value in words."""
        answer, values = self.answer, one_step(knob, self.answer)
        if not values:
            return
        if answer.is_rough or self.result not in answer.results:
            values.insert(0, knob.value)
        else:
            ends.append((answer.results[self.result], knob.describe(knob.value)))
        swept = Sweep(answer, {knob.name: values}, self.result)
        yield from swept.work()
        legal = [cell for cell in swept.cells if not cell.reason]
        ends += [(cell.results.get(self.result), knob.describe(*cell.values)) for cell in legal]
        if len(ends) < 2:
            ends.clear()

    def _sentence(self) -> str:
        if not self.swings:
            return f"“{self.label}” has no value here, or no input or assumed ruling to move it."
        idle = [s.title for s in self.swings if s.size <= TOLERANCE and not s.can_vanish]
        if len(idle) == len(self.swings):
            seen = "" if self.answer.exact else " in these samples"
            return f"One step of any input or assumed ruling leaves “{self.label}” as it is{seen}."
        top, show = self.swings[0], writer(self.result)
        if top.size <= TOLERANCE:
            return f"One step of “{top.title}” can leave “{self.label}” with no value."
        words = f"One step of “{top.title}” moves “{self.label}” most: "
        words += f"from {show(top.low)} ({top.low_with}) to {show(top.high)} ({top.high_with})."
        if not self.answer.exact:
            return f"{words} These are samples, so a bar within its margins may be luck."
        named = listing(idle) if len(idle) <= MOST_NAMED else count(len(idle), "other")
        return f"{words} No effect: {named}." if idle else words

    @property
    def charted(self) -> list[Swing]:
        """The swings that move the result most. The table has them all."""
        numbers = super().charted
        return ([swing for swing in numbers if swing.size > TOLERANCE] or numbers)[:MOST_BARS]

    def _row_name(self, swing: Swing) -> str:
        values = f"{swing.low_with}\u00a0→\u00a0{swing.high_with}"  # These stay on one line.
        fits = swing.size > TOLERANCE and len(values) <= LONGEST_VALUES
        return wrapped(f"{swing.label} ({values})" if fits else swing.label)

    def _traces(self, swings: Sequence[Swing]) -> list[c.Spec]:
        """Draw a trace for each kind, so that the legend says which bars are rulings."""
        places = {kind: [n for n, s in enumerate(swings) if s.kind == kind] for kind in COLORS}
        return [
            self._bars(kind, {n: swings[n] for n in places[kind]}, color)
            for kind, color in COLORS.items()
        ]


def what_matters(answer: Answer, result: str | None = None) -> Ranking:
    """Rank an answer's inputs and assumed rulings by how far one step of each moves a result.

    A step is one notch of a slider up and down, the flip of a switch, or the entries before and
    after in a menu. A ruling with named readings tries them all. A step that isn't legal is
    skipped.

    Args:
        answer: The case to start from, as `ask` gives it.
        result: The result to watch. It defaults to the answer's first chance.

    Returns:
        A `Ranking`, as from `rank_rulings`. Its chart has the twelve longest bars, and its table
        has every row.

    >>> from rules_lib import ask
    >>> ram = ask("ram", vehicle="roadbike", target="cover", target_hp=20)
    >>> what_matters(ram).table.rows[1][0]
    "Target's HP"
    """
    return finish(WhatMatters(answer, result).work())
