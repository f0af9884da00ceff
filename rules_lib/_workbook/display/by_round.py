"""What a rule tracks, as a chart and a table over the rounds."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from rules_lib._common.phrases import count, percent
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import Column, DataTable
from rules_lib._workbook.display.distributions import QUANTILES, in_full, row_name
from rules_lib.dice.distribution import Distribution

BY_ROUND = "by-round"
ROUNDS = ""
"""The name under which a `Sample` counts a play's rounds. It is blank, as no result's name is."""
MOST_PANELS, MOST_POINTS, MOST_PLAYS, NEGLIGIBLE_SHARE = 5, 80, 20, 0.005
PANEL, LAST_PANEL, GAP = 130, 70, 22
SPREADS = (
    ("Middle 80%", 0.1, "rgba(86,180,233,0.25)"),
    ("Middle 50%", 0.25, "rgba(0,114,178,0.3)"),
)
Tracks = Mapping[str, Sequence[Distribution]]
ByNumber = Mapping[int, Distribution]
"""A tracked value's odds by round, for the rounds that are drawn and that have the value."""
Heights = Sequence[Mapping[int, float]]
"""Where each rolled play is drawn in each round. The latest is the last."""


def as_text(value: Any) -> str:
    """Write a tracked value that is text in some rounds and may be a number in others."""
    return value if isinstance(value, str) else in_full(value)


def rounds_table(tracks: Tracks) -> DataTable:
    """A row for each number in each round, and for each value of a text or a switch."""
    kinds = {rounds[0].kind for rounds in tracks.values()}
    numbers: list[Column] = []
    if "number" in kinds:
        numbers = ["Mean", *((name.capitalize(), in_full) for name in QUANTILES)]
    others: list[Column] = ["Value", ("Chance", percent)] if kinds - {"number"} else []

    def rows() -> Iterator[list[Any]]:
        for rounds in tracks.values():
            for now, odds in enumerate(rounds, 1):
                lead = [odds.label, now, odds.applies]
                if odds and odds.kind == "number":
                    figures = [odds.mean, *map(odds.quantile, QUANTILES.values())]
                    yield [*lead, *figures, *[None] * len(others)]
                    continue
                for value, chance in odds.items():
                    if value is not False:
                        yield [*lead, *[None] * len(numbers), value, chance]

    return DataTable(["Tracked", "Round", ("Still going", percent), *numbers, *others], rows)


def _plays(sample: c.Sample) -> list[tuple[list[dict[str, Any]], int]]:
    """Each different play's rounds, and how often it came up. The latest is the last."""
    counts: Mapping[Any, int] = sample.counts
    marks = sorted((m for m in counts if m[0] == ROUNDS), key=lambda mark: mark in sample.latest)
    return [([dict(each) for each in mark[1]], counts[mark]) for mark in marks]


def _rolled_paths(heights: Heights) -> list[c.Spec]:
    def path(name: str, plays: Heights, **more: Any) -> c.Spec:
        # Plotly leaves a gap at None, which keeps one play's line apart from the next.
        points = [point for play in plays for point in (*play.items(), (None, None))]
        return c.line(name, [x for x, _ in points], [y for _, y in points], c.INK, **more)

    thin = {"mode": "lines", "line": {"color": c.INK, "width": 1}, "opacity": 0.3}
    bold = {
        "mode": "lines+markers",
        "line": {"color": c.INK, "width": 2},
        "marker": {"color": c.INK, "size": 8, "symbol": "diamond"},
    }
    earlier = [path("Earlier rolls", heights[:-1], hoverinfo="skip", **thin)] if heights[1:] else []
    return [*earlier, path("Your last roll", heights[-1:], **bold)] if heights else []


def _quantile_bands(rounds: ByNumber, played: Heights) -> list[c.Spec]:
    places, traces = list(rounds), []
    for name, tail, color in SPREADS:
        low, high = ([odds.quantile(q) for odds in rounds.values()] for q in (tail, 1 - tail))
        sizes = [top - bottom for bottom, top in zip(low, high, strict=True)]
        words = [f"{name}: {in_full(a)} to {in_full(b)}" for a, b in zip(low, high, strict=True)]
        traces.append(c.bars(name, places, sizes, words, color, base=low, textposition="none"))
    middle = [odds.quantile(0.5) for odds in rounds.values()]
    words = [f"Round {now}: median {in_full(m)}" for now, m in zip(places, middle, strict=True)]
    median = c.line("Median", places, middle, hoverinfo="text", hovertext=words)
    return [*traces, median, *_rolled_paths(played)]


def _stacked_chances(
    rounds: ByNumber, played: Sequence[Mapping[int, Any]], used: int
) -> list[c.Spec]:
    """Stacked bars for a text or a switch. `used` is how many colours earlier panels took."""
    if not rounds:
        return []
    first = next(iter(rounds.values()))
    is_flag = first.kind == "flag"
    values = [True, False] if is_flag else list(first)
    if len(values) > len(c.SERIES):
        commonest = sorted(values, key=lambda v: -sum(o[v] * o.applies for o in rounds.values()))
        kept = commonest[: len(c.SERIES) - 1]
        groups = [[v] for v in values if v in kept] + [[v for v in values if v not in kept]]
    else:
        groups = [[value] for value in values]
    chances = {
        now: [sum((odds[v] for v in group[1:]), odds[group[0]]) for group in groups]
        for now, odds in rounds.items()
    }
    bases = {now: list(accumulate(each, initial=0.0)) for now, each in chances.items()}
    traces = []
    for n, group in enumerate(groups):
        name = c.text(f"{first.label}: {'any other' if group[1:] else in_full(group[0])}")
        shares = [each[n] for each in chances.values()]
        color = c.FAINT if group == [False] else c.SERIES[(used + n) % len(c.SERIES)]
        words = [f"{name}, {percent(p)}" for p in shares]
        more: c.Spec = {"base": [each[n] for each in bases.values()], "textposition": "none"}
        traces.append(c.bars(name, list(rounds), list(map(float, shares)), words, color, **more))
    place = {value: n for n, group in enumerate(groups) for value in group}
    heights = [
        {
            now: bases[now][at] + chances[now][at] / 2
            for now, value in play.items()
            if now in rounds and (at := place.get(value if is_flag else as_text(value))) is not None
        }
        for play in played
    ]
    return [*traces, *(trace | {"hoverinfo": "skip"} for trace in _rolled_paths(heights))]


def _still_going(tracks: Tracks, places: Sequence[int], sample: c.Sample) -> list[c.Spec]:
    """The share of plays that reach each round: one set of bars, or a line for each name."""
    shares = {
        name: [rounds[now - 1].applies if now <= len(rounds) else 0.0 for now in places]
        for name, rounds in tracks.items()
    }
    first = next(iter(shares))
    if any(math.dist(each, shares[first]) > 1e-9 for each in shares.values()):
        return [
            c.dashed(c.text(f"Has {name}"), places, list(map(float, each)), color)
            for (name, each), color in zip(shares.items(), c.SERIES, strict=False)
        ]
    going = Counter[Any]()
    for play, times in _plays(sample):
        going.update({n: times for n, each in enumerate(play, 1) if each.get(first) is not None})
    bars = c.chance_bars("", places, shares[first], c.GREY, textposition="none")
    return [bars, *c.rolled(c.Sample(sample.rolls, going), places, places, showlegend=False)]


def rounds_chart(tracks: Tracks, sample: c.Sample) -> c.Spec:
    """A panel for each name, over one for the share of plays that get as far as each round."""
    tracks = {name: tracks[name] for name in list(tracks)[:MOST_PANELS]}
    every = [(now, odds) for rounds in tracks.values() for now, odds in enumerate(rounds, 1)]
    plays = [play for play, _ in _plays(sample)[-MOST_PLAYS:]]
    # A loop with no last round has a long tail of tiny chances, which isn't drawn.
    least = NEGLIGIBLE_SHARE * max(odds.applies for _, odds in every)
    last = max([now for now, odds in every if odds.applies >= least] + list(map(len, plays)))
    step = math.ceil(last / MOST_POINTS)
    places = range(1, last + 1, step)
    panels, colors = [], 0
    for name, rounds in tracks.items():
        drawn = {now: odds for now, odds in zip(places, rounds[::step], strict=False) if odds}
        played = [
            {now: each[name] for now, each in enumerate(play, 1) if each.get(name) is not None}
            for play in plays
        ]
        title = row_name(rounds[0].label)
        if rounds[0].kind == "number":
            panels.append((_quantile_bands(drawn, played), c.axis(title), PANEL))
        else:
            panels.append((_stacked_chances(drawn, played, colors), c.chance_axis(title), PANEL))
            colors += sum(trace["type"] == "bar" for trace in panels[-1][0])
    going = c.chance_axis("Still going", dtick=0.5)
    panels.append((_still_going(tracks, places, sample), going, LAST_PANEL))

    top = whole = sum(height + GAP for _, _, height in panels) - GAP
    traces, axes, named = list[c.Spec](), dict[str, Any](), set[str]()
    for n, (panel, up, height) in enumerate(panels, 1):
        y = f"y{n if n > 1 else ''}"
        axes[y.replace("y", "yaxis")] = up | {"domain": [(top - height) / whole, top / whole]}
        top -= height + GAP
        for trace in panel:
            once = {"showlegend": False} if trace["name"] in named else {}
            wide = {"width": 0.8 * step} if trace["type"] == "bar" else {}
            traces.append(trace | {"yaxis": y} | once | wide)
            named.add(trace["name"])
    sampled = next((round(odds.plays / odds.applies) for _, odds in every if odds.plays), 0)
    title = f"Round (from a sample of {count(sampled, 'play')})" if sampled else "Round"
    return c.figure(traces, whole + 110, xaxis=c.count_axis(title, 1, last, anchor=y), **axes)
