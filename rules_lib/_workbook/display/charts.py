"""The pieces that charts are made of.

A chart is a plain plotly figure dict. Building `graph_objects` on every move of a slider would
cost more than working out the answer, so the tests validate the dicts instead.
"""

import html
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from rules_lib._common.phrases import count, percent

Spec = dict[str, Any]

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, SKY, GREEN = "#0072b2", "#56b4e9", "#009e73"
ORANGE, RED, PINK = "#e69f00", "#d55e00", "#cc79a7"
GREY, FAINT = "#999999", "rgba(128,128,128,0.18)"
# The kernel can't see the page's theme. The page swaps these two for its own text and background.
INK, PAPER = "#212121", "#fffffe"
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)
MOST_LABELS = 12
NARROW_MARGINS = {"l": 10, "r": 12, "t": 6, "b": 6}
CHANCE_MARGINS = {"l": 59, "r": 14, "t": 40, "b": 43}
"""Margins that fit an axis of chances. Plotly draws a chart twice if it has to widen them."""


@dataclass
class Sample:
    """The rolls so far: how many, and how often each mark (an outcome that is charted) came up."""

    rolls: int = 0
    counts: Counter[Hashable] = field(default_factory=Counter)
    latest: Sequence[Hashable] = ()

    def add(self, marks: Iterable[Hashable]) -> None:
        self.rolls += 1
        self.latest = tuple(marks)
        self.counts.update(self.latest)

    def share(self, mark: Hashable) -> float:
        return self.counts[mark] / self.rolls


def plotly_js() -> bytes:
    from importlib.resources import files  # The command line seldom needs it.

    return files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()


def hide_labels_under_rolls(spec: Spec, sample: Sample) -> Spec:
    """Hide the bars' labels once there are rolls, whose markers would be drawn over them."""
    if not sample.rolls:
        return spec
    # Copies, since a question may draw the same trace again once the rolls are cleared.
    hidden = {"textposition": "none"}
    traces = [t | hidden if t.get("textposition") == "outside" else t for t in spec["data"]]
    return spec | {"data": traces}


def text(words: str) -> str:
    """Escape a user's words, so that plotly doesn't take them for markup."""
    return html.escape(words, quote=False)


def figure(traces: Iterable[Spec], height: int = 330, **layout: Any) -> Spec:
    base = {
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 34, "b": 10},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "font": {"color": INK, "size": 12},
        "showlegend": True,
        "legend": {
            "orientation": "h",
            "traceorder": "normal",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "hovermode": "closest",
        "barmode": "overlay",
        "dragmode": False,
    }
    if layout.get("yaxis", {}).get("tickformat") == ".0%":
        base["margin"] = CHANCE_MARGINS
    data = list(traces)
    if any(trace.get("constraintext") == "outside" for trace in data):
        # On a phone, a label that is wider than its bar would run into the next one.
        base["uniformtext"] = {"mode": "hide", "minsize": 8}
    return {"data": data, "layout": base | layout}


def axis(title: str, low: float | None = None, high: float | None = None, **more: Any) -> Spec:
    return {
        "title": {"text": title, "standoff": 6},
        "automargin": True,
        # Otherwise plotly measures every label at each redraw, and hides one that is near the edge.
        "ticklabeloverflow": "allow",
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": FAINT,
        **({} if low is None else {"range": [low, high]}),
        **more,
    }


def count_axis(title: str, low: int, high: int, **more: Any) -> Spec:
    """An axis of whole things, which never ticks at a half."""
    ticks = {"dtick": 1} if high - low <= 16 else {"tickformat": ",d"}
    return axis(title, low - 0.6, high + 0.6, **({"showgrid": False} | ticks | more))


def chance_axis(title: str = "Chance", top: float = 1, **more: Any) -> Spec:
    return axis(title, 0, top * 1.1, tickformat=".0%", **more)


def name_axis(title: str, names: Sequence[str], **more: Any) -> Spec:
    """An axis with names at 0, 1, 2…, so that two things of the same name get a place each."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "showgrid": False}
    return axis(title, -0.6, len(names) - 0.4, **(ticks | more))


def row_axis(title: str, names: Sequence[str], **more: Any) -> Spec:
    """Like `name_axis`, reading downward."""
    return name_axis(title, names, range=[len(names) - 0.4, -0.6], ticklabelstandoff=4, **more)


def _along(places: Sequence[Any], values: Sequence[Any], sideways: bool) -> Spec:
    if sideways:
        return {"x": list(values), "y": list(places), "orientation": "h"}
    return {"x": list(places), "y": list(values)}


def bars(
    name: str,
    places: Sequence[Any],
    values: Sequence[Any],
    labels: Sequence[str],
    color: str | list[str] = BLUE,
    sideways: bool = False,
    **more: Any,
) -> Spec:
    return {
        "type": "bar",
        "name": name,
        **_along(places, values, sideways),
        "marker": {"color": color},
        "text": list(labels),
        "textposition": "outside" if len(places) <= MOST_LABELS else "none",
        "textfont": {"color": INK, "size": 11},
        "constraintext": "none" if sideways else "outside",
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": list(labels),
        "width": 0.8,
        "showlegend": bool(name and places),
        **more,
    }


def chance_bars(
    name: str,
    places: Sequence[Any],
    chances: Sequence[Any],
    color: str | list[str] = BLUE,
    **more: Any,
) -> Spec:
    labels = [percent(p) for p in chances]
    short = ["&lt;0.1%" if 0 < p < 0.001 else percent(p).replace("over ", "&gt;") for p in chances]
    values = [float(p) for p in chances]
    return bars(name, places, values, short, color, hovertext=labels, **more)


def line(name: str, x: Sequence[Any], y: Sequence[Any], color: str = BLUE, **more: Any) -> Spec:
    return {
        "type": "scatter",
        "name": name,
        "x": list(x),
        "y": list(y),
        "mode": "lines+markers" if len(x) <= 40 else "lines",
        "line": {"color": color, "width": 3},
        "marker": {"size": 8, "color": color},
        "hoverinfo": "x+y",
        "showlegend": bool(name),
        **more,
    }


def dashed(name: str, x: Sequence[Any], y: Sequence[Any], color: str, **more: Any) -> Spec:
    style = {"color": color, "width": 2, "dash": "dash"}
    return line(name, x, y, color, mode="lines", line=style, **more)


def rolled(
    sample: Sample,
    places: Sequence[Any],
    marks: Sequence[Hashable],
    top: float = 1,
    sideways: bool = False,
    **more: Any,
) -> list[Spec]:
    """Markers for the share of rolls at each mark. A share above `top` is drawn as an arrow."""
    if not sample.rolls:
        return []
    if len(marks) > MOST_LABELS:
        places = [place for place, mark in zip(places, marks, strict=True) if sample.counts[mark]]
        marks = [mark for mark in marks if sample.counts[mark]]
    shares = [sample.share(mark) for mark in marks]
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"Your rolls ({sample.rolls:,})",
            **_along(places, [min(share, top) for share in shares], sideways),
            "marker": {
                "color": INK,
                "size": 9,
                "symbol": ["triangle-up" if share > top else "diamond" for share in shares],
                "line": {"color": PAPER, "width": 1},
            },
            "cliponaxis": False,
            "hoverinfo": "text",
            "hovertext": [f"{sample.counts[m]:,} of {sample.rolls:,} rolls" for m in marks],
            **more,
        }
    ]


def note(words: str, x: float, y: float, **more: Any) -> Spec:
    return {"text": words, "x": x, "y": y, "showarrow": False, **more}


def vertical_line(x: float, **more: Any) -> Spec:
    """A dashed line from the bottom of the plot to the top."""
    style = {"color": INK, "width": 2, "dash": "dash"}
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "y domain"}
    return {"type": "line", **ends, "line": style, **more}


def by_turn(sample: Sample, odds: dict[int, Any], name: str, unit: str, color: str = BLUE) -> Spec:
    """A chance for each of a run of turns, with the rolls over it."""
    turns = list(odds)
    return figure(
        [chance_bars(name, turns, list(odds.values()), color), *rolled(sample, turns, turns)],
        xaxis=count_axis(unit, 1, max(len(turns), 5)),
        yaxis=chance_axis(),
    )


def board(rows: Sequence[tuple[str, Sequence[str], str]]) -> Spec:
    """A checklist: each row is a question, its possible answers, and the one that holds."""
    traces = []
    for place, (_, options, chosen) in enumerate(rows):
        lit = [option == chosen for option in options]
        traces.append(
            bars(
                "",
                [place] * len(options),
                [1 / len(options) - 0.01] * len(options),
                [f"<b>✓ {o}</b>" if on else o for o, on in zip(options, lit, strict=True)],
                [BLUE if on else FAINT for on in lit],
                sideways=True,
                base=[n / len(options) for n in range(len(options))],
                textposition="inside",
                insidetextanchor="middle",
                constraintext="inside",
                textangle=0,
                textfont={"size": 13, "color": ["white" if on else INK for on in lit]},
                hoverinfo="skip",
            )
        )
    return figure(
        traces,
        height=48 * len(rows) + 20,
        margin=NARROW_MARGINS,
        xaxis=axis("", 0, 1, visible=False),
        yaxis=row_axis("", [f"{question} " for question, _, _ in rows]),
    )


def strip(
    place: float,
    shares: Sequence[float],
    names: Sequence[str],
    colors: Sequence[str],
    thin: bool = False,
    **more: Any,
) -> Spec:
    """One bar cut into named shares. A thin one, for the rolls, sits under the thick one."""
    return bars(
        "",
        [place + 0.4 if thin else place] * len(shares),
        shares,
        [
            "" if thin or p < 0.02 + 0.012 * len(name) else name
            for name, p in zip(names, shares, strict=True)
        ],
        sideways=True,
        base=list(accumulate(shares, initial=0))[:-1],
        width=0.18 if thin else 0.56,
        marker={"color": list(colors), "line": {"color": PAPER, "width": 1}},
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"size": 11, "color": [_readable_on(color) for color in colors]},
        hovertext=[f"{name}: {percent(p)}" for name, p in zip(names, shares, strict=True)],
        **more,
    )


def _readable_on(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 118 else "black"


def caption(words: str) -> Spec:
    return note(words, 1, 1, xref="paper", yref="paper", yanchor="bottom")


def thin_bars(sample: Sample) -> str:
    return f" Thin bars: your {count(sample.rolls, 'roll')}." if sample.rolls else ""


def yes_no(question: str, answer: bool) -> tuple[str, Sequence[str], str]:
    return question, ("No", "Yes"), "Yes" if answer else "No"
