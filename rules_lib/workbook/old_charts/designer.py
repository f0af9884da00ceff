"""Charts of the side-by-side comparison and of collision drafts."""

from rules_lib.basics.phrases import number
from rules_lib.d100.speed import BAND_NAMES, BANDS, limits
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.collisions.collision_draft import CollisionDraft
from rules_lib.workbook.topics.designers_bench.two_games import TwoGames


def two_games(case: TwoGames, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    places, right = list(range(len(table.rows))), max(520, *table.column(3)) * 1.04
    spans = [(band, *limits(band, answer.in_force)) for band in BANDS[1:]]
    rungs = [(band, low - 1, min(high, right)) for band, low, high in spans if low < right]
    stripe = {
        "type": "rect",
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "fillcolor": c.FAINT,
        "layer": "below",
    }
    names = [f"{c.text(name[:28])} " for name in table.column(0)]
    names = [
        f"<b>{n}</b>" if row[0] == case.vehicle.name else n
        for n, row in zip(names, table.rows, strict=True)
    ]
    return c.figure(
        [
            c.line(
                name,
                table.column(n),
                places,
                mode="markers",
                marker={"color": color, "symbol": symbol, "size": 11},
            )
            for name, n, color, symbol in (
                ("Combat MOVE", 1, c.ORANGE, "square"),
                ("Top speed", 3, c.BLUE, "circle"),
            )
        ],
        height=390,
        xaxis=c.axis("km/h, over the d100 game's bands", 0, right, showgrid=False),
        yaxis=c.row_axis("", names, showgrid=True) | {"range": [len(names) - 0.4, -1.5]},
        shapes=[
            stripe | {"x0": low, "x1": high, "line": {"width": 0}}
            for band, low, high in rungs
            if band % 2
        ],
        annotations=[c.note(f"<b>{band}</b>", (low + high) / 2, -1) for band, low, high in rungs],
    )


def collision_draft(case: CollisionDraft, answer: Answer, sample: c.Sample) -> c.Spec:
    table, here = answer.table, answer.results["closing_band"]
    bands, colors = list(BANDS), [c.ORANGE if band == here else c.SKY for band in BANDS]
    least, mean, most = (table.column(n) for n in (3, 4, 5))
    # Energy runs to thousands of times the toughness, which would flatten every band that matters.
    top = min(max(*most, case.toughness) * 1.1, case.toughness * 4)
    spans = [
        f"{lo:,} to {hi:,}, {number(m, 1)} on average"
        for lo, m, hi in zip(least, mean, most, strict=True)
    ]
    heights = [hi - lo for lo, hi in zip(least, most, strict=True)]
    return c.figure(
        [
            c.bars(
                "Least to most",
                bands,
                heights,
                spans,
                colors,
                base=least,
                textposition="none",
                width=0.5,
            ),
            c.line(
                "Average",
                bands,
                [min(m, top) for m in mean],
                c.BLUE,
                hoverinfo="text",
                hovertext=spans,
                cliponaxis=False,
            )
            | {
                "marker": {
                    "symbol": ["triangle-up" if m > top else "circle" for m in mean],
                    "size": 9,
                }
            },
            c.dashed("Toughness", [-1, 9], [case.toughness] * 2, c.RED),
            c.chance_bars("", bands, table.column(6), colors, yaxis="y2"),
            *c.rolled(sample, [here], [here], yaxis="y2"),
        ],
        height=430,
        xaxis=c.name_axis(
            "Band of the closing speed (draft)",
            [f"{b}<br>{BAND_NAMES[b]}" for b in BANDS],
            anchor="y2",
            tickangle=0,
            tickfont={"size": 10},
        ),
        yaxis=c.axis("Damage", 0, top, domain=[0.42, 1]),
        yaxis2=c.chance_axis("Wrecked", 1.1, domain=[0, 0.35], dtick=0.5),
    )


CHARTS = (two_games, collision_draft)
