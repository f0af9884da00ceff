"""`rank_rulings`: how far the alternatives to each assumed ruling move one result."""

import textwrap
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from rules_lib._common.fields import Choice, Flag, Number, Whole
from rules_lib._common.phrases import listing
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.job import Job, finish
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import DataTable, writer
from rules_lib._workbook.studies.study import Study, label_of, result_named
from rules_lib._workbook.studies.sweep import Sweep
from rules_lib._workbook.table import RULINGS
from rules_lib.dice.chances import TOLERANCE
from rules_lib.dice.rule import Rule


def alternatives(name: str, value: Any) -> list[Any]:
    """Return the values to try for a ruling, as `rank_rulings` describes them."""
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


def wrapped(words: str) -> str:
    return "<br>".join(map(c.text, textwrap.wrap(words, 26)))


class Swing(NamedTuple):
    """How far one ruling or input moves a result, and which of its values give each end."""

    title: str
    low: Any
    low_with: str
    high: Any
    high_with: str
    can_vanish: bool
    """Whether some alternative leaves no such result, or makes the case illegal."""
    kind: str = ""

    @classmethod
    def between(cls, title: str, ends: Sequence[tuple[Any, str]]) -> "Swing | None":
        """Make a swing from the result, or None, at each value tried, with that value in words."""
        if not (found := [end for end in ends if end[0] is not None]):
            return None
        low, high = min(found, key=itemgetter(0)), max(found, key=itemgetter(0))
        return cls(title, *low, *high, len(found) < len(ends))

    @property
    def size(self) -> float:
        return float(self.low != self.high if isinstance(self.low, str) else self.high - self.low)

    @property
    def label(self) -> str:
        return f"{self.title} (can leave no answer)" if self.can_vanish else self.title


class Ranking(Study):
    """A one-at-a-time sensitivity analysis of one result, drawn as a tornado chart."""

    caption = "Dashed: under the rulings in force."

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
        describe = RULINGS[rule.id].describe
        ends = [(cell.results.get(self.result), describe(*cell.values)) for cell in swept.cells]
        return Swing.between(rule.title, ends)

    def _sentence(self) -> str:
        if not self._assumed:
            return "This answer uses no assumed ruling."
        if not self.swings:
            return f"“{self.label}” has no value here to move."
        idle = [s.title for s in self.swings if s.size <= TOLERANCE and not s.can_vanish]
        if len(idle) == len(self.swings):
            return f"“{self.label}” stands, whichever way any one assumed ruling goes."
        top, show = self.swings[0], writer(self.result)
        words = f"“{self.label}” depends most on “{top.title}”: "
        words += f"from {show(top.low)} to {show(top.high)}"
        words += ", or no answer at all." if top.can_vanish else "."
        return f"{words} No effect: {listing(idle)}." if idle else words

    @property
    def charted(self) -> list[Swing]:
        return [swing for swing in self.swings if not isinstance(swing.low, str)]

    def _span(self, swing: Swing) -> str:
        show = writer(self.result)
        return f"{show(swing.low)} to {show(swing.high)}" if swing.size else "no effect"

    def _row_name(self, swing: Swing) -> str:
        return wrapped(swing.label)

    def _bars(self, name: str, rows: Mapping[int, Swing], color: str) -> c.Spec:
        swings = rows.values()
        sizes, lows = [s.size for s in swings], [float(s.low) for s in swings]
        words = [self._span(swing) for swing in swings]
        bars = c.bars(name, [*rows], sizes, words, color, True, base=lows, width=0.6)
        return bars | {"textposition": "none"}

    def _traces(self, swings: Sequence[Swing]) -> list[c.Spec]:
        return [self._bars("", dict(enumerate(swings)), c.ORANGE)]

    def chart(self) -> c.Spec:
        swings, now = self.charted, self.answer.results.get(self.result)
        lows, highs = [float(s.low) for s in swings], [float(s.high) for s in swings]
        ticks = ".0%" if self.result.startswith("p_") else ""
        # A phone has no room for figures beside the bars, so they go under the names.
        rows = [f"{self._row_name(swing)}<br><b>{self._span(swing)}</b>" for swing in swings]
        return c.figure(
            self._traces(swings),
            120 + len(rows) * max([50, *(16 * row.count("<br>") + 20 for row in rows)]),
            xaxis=c.axis(
                wrapped(self.label), min([0, *lows]), max([0, *highs]) * 1.1 or 1, tickformat=ticks
            ),
            yaxis=c.row_axis("", rows),
            shapes=[c.vertical_line(float(now))] if isinstance(now, int | float) else [],
            annotations=[c.caption(self.caption)],
        )


def rank_rulings(answer: Answer, result: str | None = None) -> Ranking:
    """Rank an answer's assumed rulings by how far each one alone can move a result.

    It tries every named value of a ruling, a count at each end of its slider, a length or a share
    at half and at double, and the recovery modifier at 0, −5 and double. Rulings that matter only
    together aren't ranked, and nor are the fixed conventions.

    Args:
        answer: The case to start from, as `ask` gives it.
        result: The result to watch. It defaults to the answer's first chance.

    Returns:
        A `Ranking`, which displays itself, and has `sentence`, `table`, `frame()`, `figure()`,
        `markdown()` and `csv()`.

    >>> from rules_lib import ask
    >>> rank_rulings(ask("coasting", current=4), "most_metres").table.rows[0][0]
    'Seconds in a round'
    """
    return finish(Ranking(answer, result).work())
