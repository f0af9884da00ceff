"""Two cases of one question, or two of a designer's rules, and the difference between them."""

import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from rules_lib.basics.names import find
from rules_lib.basics.phrases import UNLIMITED, Estimate, listing, number
from rules_lib.errors import InputError
from rules_lib.odds.distribution import Distribution
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.asking.small_print import Grounds
from rules_lib.workbook.bench.study import Study, beside, result_named
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.showing.data_table import DataTable, writer
from rules_lib.workbook.showing.distributions import (
    MODES,
    bar_width,
    chance_of,
    summary,
    titled,
    value_axis,
    worth_drawing,
)
from rules_lib.workbook.table import NUMBERS

SIDES, COLORS, SHIFTS = ("Pinned", "Now"), (c.GREY, c.BLUE), (-0.2, 0.2)
LONGEST_NAME, MOST_BARS = 40, 45
UNMOVED = ("same", "none seen")
Figure = tuple[float | str, str]
"""Its value, and its words."""


class Row(NamedTuple):
    label: str
    pinned: str | None
    now: str | None
    difference: str


def _moved(before: Any, after: Any) -> float | None:
    """By how much, if both are numbers."""
    if not all(isinstance(v, int | float) and not isinstance(v, bool) for v in (before, after)):
        return None
    margin = math.hypot(*(getattr(value, "margin", 0) for value in (before, after)))
    return Estimate(after - before, margin) if margin else after - before


def _difference(name: str, before: Any, after: Any) -> str:
    if before == after:
        return "none seen" if hasattr(before, "margin") or hasattr(after, "margin") else "same"
    if (moved := _moved(before, after)) is None:
        return "changed"
    chance, rose = name.startswith("p_"), moved > 0
    scale, places = (100, 1) if chance else (1, 2)
    margin = getattr(moved, "margin", 0)
    limits = (-100, 100) if chance else UNLIMITED
    moved = Estimate(moved * scale, margin * scale, limits) if margin else moved * scale
    change = number(moved, places)
    if change == "0":
        return "slightly up" if rose else "slightly down"
    return (
        ("+" if rose and not change.startswith("0 ") else "")
        + change
        + (" points" if chance else "")
    )


def _changes(pinned: Answer, now: Answer) -> Iterator[str]:
    before, after = (
        {name: (label, words) for name, label, words in a.asked.described()} for a in (pinned, now)
    )
    if pinned.version != now.version:
        yield "the rule itself"
    for name, (label, _) in (before | after).items():
        old, new = (side.get(name, ("", "not set"))[1] for side in (before, after))
        if old != new:
            yield f"{label} ({old} → {new})" if len(old + new) < 60 else label
    for name in {**pinned.rulings, **now.rulings, **pinned.house_rules, **now.house_rules}:
        field = now.in_force.fields()[name]
        old, new = (field.describe(getattr(a.in_force, name)) for a in (pinned, now))
        if old != new:
            house = name in NUMBERS or CATALOGUE[name].origin == "core"
            yield f"{field.label} ({old} → {new}{', a house rule' if house else ''})"


def _never(name: str, *sides: Answer) -> bool:
    """Whether it is a chance of something that can't happen, such as a wall's dodging."""
    return name.startswith("p_") and all(side.results.get(name) == 0 for side in sides)


def _names(pinned: Answer, now: Answer) -> tuple[str, str]:
    """Two different rules go by their own."""
    if pinned.question == now.question:
        return SIDES
    old, new = (side.title or side.asked.heading for side in (pinned, now))
    fits = old != new and max(len(old), len(new)) <= LONGEST_NAME
    return (old, new) if fits else (pinned.question, now.question)


def _overlaid(pinned: Answer, now: Answer) -> tuple[Distribution, Distribution] | None:
    """The first number that both have, or else the only one that each has."""
    old, new = (
        {name: odds for name, odds in side.distributions.items() if odds.kind == "number" and odds}
        for side in (pinned, now)
    )
    pairs = [(old[name], new[name]) for name in new if name in old]
    if not pairs and len(old) == len(new) == 1 and pinned.question != now.question:
        pairs = [(*old.values(), *new.values())]  # type: ignore[list-item]
    varying = (pair for pair in pairs if max(map(len, pair)) > 1 or not now.is_designers)
    return next(varying, None)


class Comparison(Study):
    def __init__(self, pinned: Answer, now: Answer, mode: str = "exactly") -> None:
        both_own = pinned.is_designers and now.is_designers
        if pinned.case.question is not now.case.question and not both_own:
            raise InputError(
                "pinned", f"is a case of {pinned.question}. Give one of {now.question}."
            )
        pinned = beside(pinned, now)
        now = beside(now, pinned)
        labels, headline = now.labels | pinned.labels | now.labels, result_named(now, None)
        self._labels = {
            name: label
            for name, label in labels.items()
            if name == headline or not _never(name, pinned, now)
        }
        self.names = _names(pinned, now)
        self.grounds = Grounds(sided=True).add(pinned, self.names[0]).add(now, self.names[1])
        self.pinned, self.answer, self.mode = pinned, now, find(mode, MODES, "mode", "mode")
        before, after = (
            {name: words for _, name, words in a.written_results()} for a in (pinned, now)
        )
        rows = [
            Row(
                label,
                before.get(name),
                after.get(name),
                _difference(name, pinned.results.get(name), now.results.get(name)),
            )
            for name, label in labels.items()
            if name in before or name in after
        ]
        self.overlaid = _overlaid(pinned, now)
        summaries = [
            Row(name, old[1], new[1], _difference("", old[0], new[0]))
            for name, old, new in self._summaries()
        ]
        for n, row in enumerate(summaries):
            if str(row.pinned).startswith("about") or str(row.now).startswith("about"):
                same = row.difference in UNMOVED
                summaries[n] = row._replace(
                    difference="none seen" if same else f"about {row.difference}"
                )
        self.sentence = (
            self._changed(rows) if self.names == SIDES else self._set_against(rows + summaries)
        )
        self.table = DataTable(["Result", *SIDES, "Difference"], rows + summaries)
        self._unshown = set(labels.values()) - set(self._labels.values())

    def _changed(self, rows: list[Row]) -> str:
        if not (changes := listing(_changes(self.pinned, self.answer))):
            return "This is the pinned case. Change something."
        # A number that moves says more than a list that does.
        changed = (row for row in rows if row.difference not in UNMOVED)
        if moved := min(changed, key=lambda row: row.difference == "changed", default=None):
            effect = f"{moved.pinned or '–'} → {moved.now or '–'} ({moved.difference})"
            return f"Changed: {changes}. {moved.label}: {effect}."
        exact = self.pinned.exact and self.answer.exact
        return f"Changed: {changes}. No result moves{'' if exact else ' in these samples'}."

    def _set_against(self, rows: list[Row]) -> str:
        old, new = self.names
        if not (shared := [row for row in rows if row.pinned and row.now]):
            return f"“{old}” and “{new}” have no result of the same name."
        row = next((row for row in shared if row.difference not in UNMOVED), shared[0])
        return (
            f"{row.label}: {row.pinned} for “{old}”, and {row.now} for “{new}” ({row.difference})."
        )

    @property
    def heading(self) -> str:
        return super().heading if self.names == SIDES else " against ".join(self.names)

    @property
    def labelled(self) -> DataTable:
        rows = [row for row in self.table.rows if row[0] not in self._unshown]
        return DataTable(["Result", *self.names, "Difference"], rows)

    def _printed(self) -> DataTable:
        return self.labelled

    def _figures(self) -> Iterator[tuple[str, Any, Any]]:
        for name in self._labels:
            old, new = (side.results.get(name) for side in (self.pinned, self.answer))
            if isinstance(old, list) or isinstance(new, list):
                for n, pair in enumerate(zip_longest(old or (), new or ())):
                    yield f"{name}.{n}", *pair
            elif (old, new) != (None, None):
                yield name, old, new
        for name, before, after in self._summaries():
            yield name, before[0], after[0]

    @property
    def _overlaid_label(self) -> str:
        return " or ".join(dict.fromkeys(map(titled, self.overlaid or ())))

    def _summaries(self) -> Iterator[tuple[str, Figure, Figure]]:
        for old, new in zip(*map(summary, self.overlaid or ()), strict=True):
            yield f"{self._overlaid_label}: {new[0]}", old[1:], new[1:]

    def _unrounded(self) -> DataTable:
        rows = [(name, old, new, _moved(old, new)) for name, old, new in self._figures()]
        return DataTable(["result", "pinned", "now", "difference"], rows)

    def chart(self) -> c.Spec:
        return self._distributions(self.overlaid) if self.overlaid else self._results()

    def _distributions(self, both: tuple[Distribution, Distribution]) -> c.Spec:
        every = sorted({v for odds in both for v in (worth_drawing(odds) if self.whose else odds)})
        traces, width = [], bar_width(every)
        for name, color, shift, odds in zip(self.names, COLORS, SHIFTS, both, strict=True):
            end = max(odds) if odds.later else math.inf  # Nothing is known past its last turn.
            values = [value for value in every if value <= end]
            chances = list(map(chance_of(odds, self.mode), values))
            places, name = [value + shift * width for value in values], c.text(name)
            traces.append(
                c.line(name, values, chances, color)
                if every[-1] - every[0] > MOST_BARS * width
                else c.chance_bars(
                    name, places, chances, color, width=0.4 * width, textposition="none"
                )
            )
        chance = f"Chance of {MODES[self.mode].lower()} that"
        return c.figure(
            traces,
            xaxis=value_axis(self._overlaid_label, every),
            yaxis=c.axis(chance, tickformat=".0%", rangemode="tozero"),
        )

    def _results(self) -> c.Spec:
        """Results come in different units, so each pair is scaled to the larger of the two."""
        old, new, traces = self.pinned.results, self.answer.results, []
        tops = {
            name: 1 if name.startswith("p_") else max(abs(old.get(name, 0)), abs(new.get(name, 0)))
            for name, value in (old | new).items()
            if isinstance(value, int | float) and name in self._labels
        }
        for side, color, shift, found in zip(self.names, COLORS, SHIFTS, (old, new), strict=True):
            lengths = [abs(found.get(name, 0)) / (top or 1) for name, top in tops.items()]
            words = [writer(name)(found[name]) if name in found else "–" for name in tops]
            places = [n + shift for n in range(len(tops))]
            traces.append(c.bars(c.text(side), places, lengths, words, color, True, width=0.38))
        return c.figure(
            traces,
            110 + 50 * len(tops),
            xaxis=c.axis(
                "Each pair on its own scale", 0, 1.2, showticklabels=False, showgrid=False
            ),
            yaxis=c.row_axis("", [f"{c.text(self._labels[name])} " for name in tops]),
        )


def compare(pinned: Answer, now: Answer, mode: str = "exactly") -> Comparison:
    """`mode` is how the chart shows distributions: exactly, at-least or at-most."""
    return Comparison(pinned, now, mode)
