"""The picture of a designer's rule: a panel for each number, and one for its chances."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rules_lib.basics.phrases import capital, listing, number, percent
from rules_lib.errors import InputError
from rules_lib.workbook.host import ON_SITE
from rules_lib.workbook.own.tally import Spread
from rules_lib.workbook.showing import charts as c

MOST_NUMBERS, MOST_BARS, MOST_ROWS = 3, 300, 12
ON_THE_SITE = ("bar", "box", "contour", "heatmap", "histogram", "pie", "scatter", "violin")
UNSEEN_TAIL, GAP = 1e-5, 65
Panel = tuple[list[c.Spec], c.Spec, c.Spec, int]
"""Its traces, the axis across, the axis up, and its height."""


def _number_panel(spread: Spread, sample: c.Sample) -> Panel:
    odds = spread.chances
    # Exploding dice have a tail far longer than anything that can be seen.
    tails = zip(odds, spread.at_least(), strict=True)
    values = [value for value, tail in tails if tail > UNSEEN_TAIL]
    chances, top = [odds[v] for v in values], max(odds.values())
    low, high = values[0], values[-1]
    width = max(min((b - a for a, b in pairwise(values)), default=1), (high - low) / MOST_BARS)
    hover = [f"{number(v, 4)}: {percent(odds[v])}" for v in values]
    bars = c.chance_bars("", values, chances, width=0.8 * width) | {"hovertext": hover}
    title = c.text(capital(spread.words))
    across = c.axis(title, low - 0.6 * width, high + 0.6 * width, showgrid=False)
    if all(isinstance(value, int) for value in values) and high - low <= 16:
        across["dtick"] = width
    rolled = c.rolled(sample, values, [(spread.name, value) for value in values], top * 1.2)
    up = c.chance_axis(top=top * 1.15) | {"tickformat": ".2~p"}
    return [bars, *rolled], across, up, 130


def _chance_panel(spreads: Sequence[Spread], sample: c.Sample) -> Panel:
    rows = [
        (s.words if s.kind == "flag" else f"{s.words}: {value}", (s.name, value), chance)
        for s in spreads
        for value, chance in s.chances.items()
        if value is not False
    ]
    likeliest = sorted(rows, key=lambda row: -row[2])[:MOST_ROWS]
    names, marks, chances = zip(*(row for row in rows if row in likeliest), strict=True)
    places = range(len(names))
    title = "Chance" + (f" (the {MOST_ROWS} likeliest)" if len(rows) > MOST_ROWS else "")
    return (
        [
            c.chance_bars("", places, chances, c.ORANGE, sideways=True),
            *c.rolled(sample, places, marks, sideways=True),
        ],
        c.chance_axis(title, 1.08, dtick=0.25),
        c.row_axis("", [f"{c.text(capital(name[:32]))} " for name in names]),
        10 + 30 * len(names),
    )


def usual_chart(spreads: Sequence[Spread], sample: c.Sample) -> c.Spec:
    numbers = [spread for spread in spreads if spread.kind == "number"]
    varying = [spread for spread in numbers if len(spread.weights) > 1] or numbers
    panels = [_number_panel(spread, sample) for spread in varying[:MOST_NUMBERS]]
    if others := [spread for spread in spreads if spread.kind != "number"]:
        panels.append(_chance_panel(others, sample))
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


def own_chart(drawn: Any) -> c.Spec:
    """A designer's plotly figure, on the workbook's own paper."""
    from plotly.graph_objects import Figure  # Most rules never need it.

    spec = json.loads(Figure(drawn).to_json())
    for trace in spec["data"]:
        if ON_SITE and trace["type"] not in ON_THE_SITE:
            problem = f"is a {trace['type']}, and the site draws only {listing(ON_THE_SITE)}."
            raise InputError("chart", problem)
    layout = {key: value for key, value in spec["layout"].items() if key != "template"}
    for name in ("xaxis", "yaxis"):
        layout[name] = c.axis("") | layout.get(name, {})
    base = c.figure(spec["data"], colorway=list(c.SERIES), barmode="group", showlegend=None)
    base["layout"] |= layout
    return base
