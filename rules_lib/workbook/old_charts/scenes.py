"""A scene's line, with everyone's place on it and the gaps between them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules_lib.basics.phrases import number
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.scenes.d100 import stage as d100
from rules_lib.workbook.scenes.red import stage as red
from rules_lib.workbook.scenes.red.turns import on_the_line
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.at_the_table.d100_scene import D100Scene
from rules_lib.workbook.topics.at_the_table.red_scene import RedScene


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


def _line(pieces: Sequence[Piece], gaps: Sequence[str], title: str) -> c.Spec:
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


def red_scene(case: RedScene, answer: Answer, sample: c.Sample) -> c.Spec:
    stage: red.Stage = answer.working.stage
    actor = stage.actor if stage.queue else None
    acting = actor and (actor.ride or actor)
    pieces = []
    for thing in on_the_line(stage):
        if isinstance(thing, red.Ride):
            symbol = "x" if thing.wrecked else "triangle-right" if thing.moving else "square"
        else:
            symbol = "circle"
        color = c.ORANGE if thing is acting else c.GREY if thing.hp < 1 else c.BLUE
        detail = f"{number(thing.hp)} HP, SP {thing.sp}"
        pieces.append(Piece(thing.name, detail, thing.position, thing.position, color, symbol))
    pieces.sort(key=lambda piece: -piece.middle)
    gaps = [f"{number(ahead.middle - behind.middle)} m" for ahead, behind in pairwise(pieces)]
    return _line(pieces, gaps, "Metres along the line (orange is acting)")


def d100_scene(case: D100Scene, answer: Answer, sample: c.Sample) -> c.Spec:
    stage: d100.Stage = answer.working.stage
    crafts = sorted(stage.crafts, key=lambda craft: -craft.least_m - craft.most_m)
    pieces = [
        Piece(
            craft.name,
            f"band {craft.band}" + (f", {number(craft.height, 0)} m up" if craft.airborne else ""),
            float(craft.least_m),
            float(craft.most_m),
            c.RED if craft.uncontrolled or craft.crashed else c.BLUE,
            "x"
            if craft.crashed
            else "triangle-down"
            if craft.descent
            else "triangle-right"
            if craft.band
            else "square",
        )
        for craft in crafts
    ]
    gaps = [d100.gap_words(behind, ahead) for ahead, behind in pairwise(crafts)]
    return _line(pieces, gaps, "Metres along the line (assumed)")


CHARTS = (red_scene, d100_scene)
