"""Does the ruling matter? How far each assumed ruling's alternatives move one result."""

from typing import Any, NamedTuple

from rules_lib.basics.dice import SLACK
from rules_lib.basics.fields import Choice, Flag, Number, Whole
from rules_lib.basics.phrases import listing
from rules_lib.basics.rule import Rule
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.bench.study import Study, result_named
from rules_lib.workbook.bench.sweep import Cell, sweep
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


class Swing(NamedTuple):
    rule: Rule
    low: Cell
    high: Cell
    size: float
    can_vanish: bool
    """Under some alternative the result doesn't exist, or the case isn't legal."""


class Ranking(Study):
    def __init__(self, answer: Answer, result: str | None = None) -> None:
        self.answer, self.result = answer, result_named(answer, result)
        self.label, show = answer.labels[self.result], writer(self.result)
        assumed = [r for r in answer.rules if r.origin == "assumed" and r.id in RULINGS]
        swings = filter(None, map(self._swing, assumed))
        self.swings = sorted(swings, key=lambda swing: (-swing.can_vanish, -swing.size))
        moving = [s for s in self.swings if s.size > SLACK or s.can_vanish]
        idle = [s.rule.title for s in self.swings if s not in moving]
        if not self.swings:
            self.sentence = (
                f"“{self.label}” has no value here to move."
                if assumed
                else "This answer uses no assumed ruling."
            )
        elif not moving:
            self.sentence = f"“{self.label}” stands, whichever way any one assumed ruling goes."
        else:
            top = moving[0]
            low, high = (show(cell.results[self.result]) for cell in (top.low, top.high))
            self.sentence = (
                f"“{self.label}” depends most on “{top.rule.title}”: from {low} to {high}"
                + (", or no answer at all" if top.can_vanish else "")
                + "."
                + (f" No effect: {listing(idle)}." if idle else "")
            )
        self.table = DataTable(
            ["Ruling", ("Lowest", show), "With", ("Highest", show), "With "],
            [
                (
                    s.rule.title + (" (can leave no answer)" if s.can_vanish else ""),
                    *(
                        x
                        for c in (s.low, s.high)
                        for x in (c.results[self.result], RULINGS[s.rule.id].describe(c.values[0]))
                    ),
                )
                for s in self.swings
            ],
        )

    def _swing(self, rule: Rule) -> Swing | None:
        values = alternatives(rule.id, getattr(self.answer.in_force, rule.id))
        cells = sweep(self.answer, {rule.id: values}, self.result).cells
        filled = [cell for cell in cells if self.result in cell.results]
        if not filled:
            return None
        low, high = (pick(filled, key=lambda c: c.results[self.result]) for pick in (min, max))
        least, most = low.results[self.result], high.results[self.result]
        size = float(least != most) if isinstance(least, str) else most - least
        return Swing(rule, low, high, size, len(filled) < len(cells))


def rank_rulings(answer: Answer, result: str | None = None) -> Ranking:
    """Rank an answer's assumed rulings by how far each one alone can move `result`."""
    return Ranking(answer, result)
