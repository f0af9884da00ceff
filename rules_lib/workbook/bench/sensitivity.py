"""Does the ruling matter? How far each assumed ruling's alternatives move one result."""

import textwrap
from operator import itemgetter
from typing import Any, NamedTuple

from rules_lib.basics.dice import SLACK
from rules_lib.basics.fields import Choice, Flag, Number, Whole
from rules_lib.basics.phrases import listing
from rules_lib.basics.rule import Rule
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.job import Job, finish
from rules_lib.workbook.bench.study import Study, label_of, result_named
from rules_lib.workbook.bench.sweep import Sweep
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.showing.data_table import DataTable, writer
from rules_lib.workbook.table import RULINGS


def alternatives(name: str, value: Any) -> list[Any]:
    """Every named value, a count at each end of its slider, and a measure at half and double."""
    field = RULINGS[name]
    if isinstance(field, Flag):
        return [False, True]
    if isinstance(field, Choice):
        return [*field.options, value, *([1, 2, 4, 8] if isinstance(field.other, Number) else [])]
    assert isinstance(field, Number)
    if name == "recovery_per_band":
        return [value, 0, value * 2 or -10, -5]
    if isinstance(field, Whole):
        return [value, *(field.slider or ())]
    return [value, value / 2, min(value * 2, field.high)]


def _wrapped(words: str) -> str:
    return "<br>".join(map(c.text, textwrap.wrap(words, 26)))


class Swing(NamedTuple):
    """How far one ruling moves a result, and which of its values give each end."""

    title: str
    low: Any
    low_with: str
    high: Any
    high_with: str
    can_vanish: bool
    """Under some alternative the result doesn't exist, or the case isn't legal."""

    @property
    def size(self) -> float:
        return float(self.low != self.high if isinstance(self.low, str) else self.high - self.low)

    @property
    def label(self) -> str:
        return f"{self.title} (can leave no answer)" if self.can_vanish else self.title


class Ranking(Study):
    def __init__(self, answer: Answer, result: str | None = None) -> None:
        self.answer, self.result = answer, result_named(answer, result)
        self.label = label_of(answer, self.result)
        self._assumed = [r for r in answer.rules if r.origin == "assumed" and r.id in RULINGS]

    def work(self) -> Job["Ranking"]:
        swings, show = [], writer(self.result)
        for rule in self._assumed:
            if swing := (yield from self._swing(rule)):
                swings.append(swing)
        self.swings = sorted(swings, key=lambda swing: (-swing.can_vanish, -swing.size))
        self.sentence = self._sentence()
        self.table = DataTable(
            ["Ruling", ("Lowest", show), "With", ("Highest", show), "With "],
            [(s.label, s.low, s.low_with, s.high, s.high_with) for s in self.swings],
        )
        return self

    def _swing(self, rule: Rule) -> Job[Swing | None]:
        values = alternatives(rule.id, getattr(self.answer.in_force, rule.id))
        swept = Sweep(self.answer, {rule.id: values}, self.result)
        yield from swept.work()
        cells = swept.cells
        ends = [
            (cell.results[self.result], RULINGS[rule.id].describe(cell.values[0]))
            for cell in cells
            if self.result in cell.results
        ]
        if not ends:
            return None
        low, high = min(ends, key=itemgetter(0)), max(ends, key=itemgetter(0))
        return Swing(rule.title, *low, *high, len(ends) < len(cells))

    def _sentence(self) -> str:
        if not self._assumed:
            return "This answer uses no assumed ruling."
        if not self.swings:
            return f"“{self.label}” has no value here to move."
        idle = [s.title for s in self.swings if s.size <= SLACK and not s.can_vanish]
        if len(idle) == len(self.swings):
            return f"“{self.label}” stands, whichever way any one assumed ruling goes."
        top, show = self.swings[0], writer(self.result)
        words = f"“{self.label}” depends most on “{top.title}”: "
        words += f"from {show(top.low)} to {show(top.high)}"
        words += ", or no answer at all." if top.can_vanish else "."
        return f"{words} No effect: {listing(idle)}." if idle else words

    def chart(self) -> c.Spec:
        swings = [swing for swing in self.swings if not isinstance(swing.low, str)]
        show, now = writer(self.result), self.answer.results.get(self.result)
        lows, highs = [float(s.low) for s in swings], [float(s.high) for s in swings]
        words = [
            f"{show(low)} to {show(high)}" if high != low else "no effect"
            for _, low, _, high, _, _ in swings
        ]
        sizes, ticks = [s.size for s in swings], ".0%" if self.result.startswith("p_") else ""
        bars = c.bars("", range(len(swings)), sizes, words, c.ORANGE, True, base=lows, width=0.6)
        # A phone has no room for figures beside the bars, so they go under the names.
        rows = [f"{_wrapped(s.label)}<br><b>{w}</b>" for s, w in zip(swings, words, strict=True)]
        return c.figure(
            [bars | {"textposition": "none"}],
            120 + 50 * len(swings),
            xaxis=c.axis(
                _wrapped(self.label), min([0, *lows]), max([0, *highs]) * 1.1 or 1, tickformat=ticks
            ),
            yaxis=c.row_axis("", rows),
            shapes=[c.upright(float(now))] if isinstance(now, int | float) else [],
            annotations=[c.caption("Dashed: under the rulings in force.")],
        )


def rank_rulings(answer: Answer, result: str | None = None) -> Ranking:
    """Rank an answer's assumed rulings by how far each one alone can move `result`."""
    return finish(Ranking(answer, result).work())
