"""A scene's line, with everyone's place on it and the gaps between them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules_lib.workbook.showing import charts as c


class Piece(NamedTuple):
    name: str
    detail: str
    least_m: float
    most_m: float
    color: str
    symbol: str

    @property
    def middle(self) -> float:
        return (self.least_m + self.most_m) / 2


def line_chart(pieces: Sequence[Piece], gaps: Sequence[str], title: str) -> c.Spec:
    """One lane each, front-runner first, with a labelled gap from each to the next."""
    lanes, middles = list(range(len(pieces))), [piece.middle for piece in pieces]
    low, high = min(p.least_m for p in pieces), max(p.most_m for p in pieces)
    room = max(high - low, 40) * 0.18
    spreads = [piece.most_m - piece.middle for piece in pieces]
    markers = c.line(
        "",
        middles,
        lanes,
        mode="markers",
        marker={
            "color": [p.color for p in pieces],
            "symbol": [p.symbol for p in pieces],
            "size": 18,
        },
        error_x={
            "array": spreads,
            "visible": any(spreads),
            "color": c.GREY,
            "thickness": 4,
            "width": 0,
        },
        hoverinfo="skip",
    )
    links = c.line(
        "",
        middles,
        lanes,
        mode="lines",
        line={"color": c.GREY, "dash": "dot", "width": 1},
        hoverinfo="skip",
    )
    notes = [
        c.note(gap, sum(pair) / 2, lane + 0.5, bgcolor=c.PAPER)
        for lane, (pair, gap) in enumerate(zip(pairwise(middles), gaps, strict=True))
    ]
    return c.figure(
        [links, markers],
        height=max(200, 70 + 52 * len(pieces)),
        margin=c.SNUG,
        xaxis=c.axis(title, low - room, high + room, tickformat=",d"),
        yaxis=c.row_axis(
            "", [f"<b>{c.text(p.name[:20])}</b> <br>{p.detail} " for p in pieces], showgrid=True
        ),
        annotations=notes,
    )
