"""Distributions as tables and charts: exactly, at least and at most."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from rules_lib._common.phrases import AtLeast, capital, number, percent
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import DataTable, write
from rules_lib.dice.distribution import Distribution

MODES = {"exactly": "Exactly", "at-least": "At least", "at-most": "At most"}
QUANTILES = {
    "10th percentile": 0.1,
    "lower quartile": 0.25,
    "median": 0.5,
    "upper quartile": 0.75,
    "90th percentile": 0.9,
}
MOST_NUMBERS, MOST_BARS, MOST_ROWS = 3, 300, 12
NEGLIGIBLE_TAIL, GAP, ROW_NAME_WIDTH = 1e-5, 65, 14
Panel = tuple[list[c.Spec], c.Spec, c.Spec, int]
"""One panel of a chart: its traces, its x axis, its y axis and its height."""
Rolled = tuple[Distribution, Mapping[Any, int]]
"""A distribution, and how often each of its values has come up in the reader's rolls."""


def chance_of(odds: Distribution, mode: str) -> Callable[[Any], float]:
    return {"exactly": odds.exactly, "at-least": odds.at_least, "at-most": odds.at_most}[mode]


def in_full(value: Any) -> str:
    return f"{value:,.14g}".replace("-", "−") if isinstance(value, float) else write(value)


def titled(odds: Distribution) -> str:
    return odds.label if odds.applies == 1 else f"{odds.label} (when it applies)"


def summary(odds: Distribution) -> Iterator[tuple[str, float | str, str]]:
    """Each figure's name, its value, and its words. One that is only a bound has only words."""
    for name, figure in (("mean", odds.mean), ("standard deviation", odds.sd)):
        words = write(figure)
        yield name, words if isinstance(figure, AtLeast) else figure, words
    for name, share in QUANTILES.items():
        if (value := odds.quantile(share)) is None:
            yield name, f"over {max(odds):,}", f"over {max(odds):,}"
        else:
            yield name, value, ("about " if odds.plays else "") + write(value)


def summary_table(every: Iterable[Distribution]) -> DataTable:
    numbers = [odds for odds in every if odds.kind == "number" and odds]
    rows = [
        [capital(figures[0][0]), *(words for _, _, words in figures)]
        for figures in zip(*map(summary, numbers), strict=True)
    ]
    return DataTable(["Summary", *map(titled, numbers)], rows)


def odds_table(every: Iterable[Distribution], tails: Sequence[str], view: str = "") -> DataTable:
    """A row for each value, with its chance and a cumulative column for each mode in `tails`.

    Texts that have no order get those columns only if the reader's `view` is a cumulative one.
    """

    def has_tails(odds: Distribution) -> bool:
        return odds.kind != "flag" and (odds.ordered or view in ("at-least", "at-most"))

    every = list(every)
    tails = tails if any(odds and has_tails(odds) for odds in every) else ()

    def rows() -> Iterator[tuple[Any, ...]]:
        for odds in every:
            for value, chance in odds.items():
                sums = (chance_of(odds, t)(value) if has_tails(odds) else None for t in tails)
                yield titled(odds), value, chance, *sums

    chances = [(heading, percent) for heading in ("Chance", *(MODES[tail] for tail in tails))]
    return DataTable(["Result", ("Value", in_full), *chances], rows)


def worth_drawing(odds: Distribution) -> list[Any]:
    """The values to draw, without the long tail of tiny chances that exploding dice have."""
    return [value for value in odds if odds.at_least(value) > NEGLIGIBLE_TAIL]


def bar_width(values: Sequence[float]) -> float:
    closest = min((b - a for a, b in pairwise(values)), default=1)
    return max(closest, (values[-1] - values[0]) / MOST_BARS)


def value_axis(title: str, values: Sequence[float]) -> c.Spec:
    low, high, width = values[0], values[-1], bar_width(values)
    across = c.axis(c.text(title), low - 0.6 * width, high + 0.6 * width, showgrid=False)
    whole = all(isinstance(value, int) for value in values)
    return across | {"dtick": width} if whole and high - low <= 16 else across


def _rolls_in_mode(odds: Distribution, counts: Mapping[Any, int], mode: str) -> c.Sample:
    """The reader's rolls, counted cumulatively if the mode is at least or at most."""
    order = [*odds] if odds.kind == "text" else sorted({*odds, *counts})
    order = order[::-1] if mode == "at-least" else order
    found = [counts.get(value, 0) for value in order]
    found = found if mode == "exactly" else list(accumulate(found))
    return c.Sample(sum(counts.values()), Counter(dict(zip(order, found, strict=True))))


def _number_panel(odds: Distribution, counts: Mapping[Any, int], mode: str) -> Panel:
    values = worth_drawing(odds)
    chances = list(map(chance_of(odds, mode), values))
    lead, top = "" if mode == "exactly" else f"{MODES[mode]} ", max(chances) or 1
    hover = [f"{lead}{number(v, 4)}: {percent(p)}" for v, p in zip(values, chances, strict=True)]
    bars = c.chance_bars("", values, chances, width=0.8 * bar_width(values)) | {"hovertext": hover}
    rolled = c.rolled(_rolls_in_mode(odds, counts, mode), values, values, top * 1.2)
    title = lead.strip() or "Chance"
    up = c.chance_axis(title, min(top * 1.15, 1.05)) | {"tickformat": ".2~p"}
    return [bars, *rolled], value_axis(titled(odds), values), up, 130


def row_name(words: str) -> str:
    """Wrap a row's label into short lines, since the widest label narrows every panel."""
    return "<br>".join(
        f"{c.text(line)} "
        for line in textwrap.wrap(words, ROW_NAME_WIDTH, max_lines=4, placeholder="…")
    )


def _chance_panel(others: Sequence[Rolled], mode: str) -> Panel:
    rows = [
        (n, value) for n, (odds, _) in enumerate(others) for value in odds if value is not False
    ]
    likeliest = sorted(rows, key=lambda row: -others[row[0]][0][row[1]])[:MOST_ROWS]
    names, chances, rolled = list[str](), list[float](), list[c.Spec]()
    for n, (odds, counts) in enumerate(others):
        values = [value for value in odds if (n, value) in likeliest]
        how = "exactly" if odds.kind == "flag" else mode
        lead = "" if how == "exactly" else f"{MODES[how].lower()} "
        places = range(len(names), len(names) + len(values))
        once = {"showlegend": not rolled}
        rolled += [
            t | once for t in c.rolled(_rolls_in_mode(odds, counts, how), places, values, 1, True)
        ]
        chances += map(chance_of(odds, how), values)
        said = [titled(odds) + ("" if odds.kind == "flag" else f": {lead}{v}") for v in values]
        names += map(row_name, said)
    lines = max(name.count("<br>") + 1 for name in names)
    title = "Chance" + (f" (the {MOST_ROWS} likeliest)" if len(rows) > MOST_ROWS else "")
    axis = c.chance_axis(title, 1.08, dtick=0.25)
    if any(odds.plays for odds, _ in others):  # A label with its margin needs more room.
        axis = c.chance_axis(title, max(1.08, 1.8 * max(chances, default=0)), tickvals=[0, 0.5, 1])
    return (
        [c.chance_bars("", range(len(names)), chances, c.ORANGE, sideways=True), *rolled],
        axis,
        c.row_axis("", names),
        10 + 16 * max(2, lines) * len(names),
    )


def odds_chart(every: Iterable[Rolled], mode: str) -> c.Spec:
    """A panel for each number, and one for the other chances."""
    every = [(odds, counts) for odds, counts in every if odds]
    numbers = [each for each in every if each[0].kind == "number"]
    varying = [each for each in numbers if len(each[0]) > 1] or numbers
    panels = [_number_panel(*each, mode) for each in varying[:MOST_NUMBERS]]
    if others := [each for each in every if each[0].kind != "number"]:
        panels.append(_chance_panel(others, mode))
    if not panels:
        return c.board([c.yes_no("Does any result apply?", False)])
    whole = sum(panel[3] + GAP for panel in panels) - GAP
    traces, axes, top = list[c.Spec](), dict[str, Any](), whole
    for n, (drawn, across, up, height) in enumerate(panels, 1):
        x, y = (f"{letter}{n if n > 1 else ''}" for letter in "xy")
        once = {"showlegend": False} if n > 1 else {}
        traces += [trace | {"xaxis": x, "yaxis": y} | once for trace in drawn]
        axes[x.replace("x", "xaxis")] = across | {"anchor": y}
        domain = [(top - height) / whole, top / whole]
        axes[y.replace("y", "yaxis")] = up | {"anchor": x, "domain": domain}
        top -= height + GAP
    return c.figure(traces, max(whole + 90, 180 if not numbers else 300), **axes)
