"""Charts of conditions."""

from rules_lib.basics.phrases import signed
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.terrain_and_crew.conditions import Conditions
from rules_lib.workbook.topics.terrain_and_crew.crew import Crew
from rules_lib.workbook.topics.terrain_and_crew.same_ground import SameGround


def conditions(case: Conditions, answer: Answer, sample: c.Sample) -> c.Spec:
    rows, total = answer.table.rows, answer.results["modifier"]
    places = list(range(len(rows)))
    given, counted = answer.table.column(2), answer.table.column(3)
    names = [
        f"{c.text(name[:24])} <br><i>{c.text(problem[:24])}</i> " for name, problem, *_ in rows
    ]
    low, high = min(-60, total, *given, *counted), max(0, total, *given)
    notes = [
        c.note(f"<b>{signed(now)}</b>: {c.text(why[:32])}", high, place, xanchor="left", xshift=6)
        for place, (*_, now, why) in enumerate(rows)
    ]
    ending = signed(total) if answer.results["passable"] else "No way through"
    notes.append(c.note(f"<b>{ending}</b>", high, len(rows), xanchor="left", xshift=6))
    quiet: c.Spec = {"sideways": True, "textposition": "none"}
    return c.figure(
        [
            c.bars("Set by the GM", places, given, [signed(n) for n in given], c.GREY, **quiet),
            c.bars("Counts", places, counted, [signed(n) for n in counted], width=0.45, **quiet),
            c.bars("", [len(rows)], [total], [signed(total)], c.ORANGE, **quiet),
        ],
        height=max(300, 90 + 40 * len(rows)),
        margin={"l": 10, "r": 190, "t": 34, "b": 10},
        xaxis=c.axis("Modifier to the Test", low - 2, high),
        yaxis=c.row_axis("", [*names, "<b>Total</b> "]),
        annotations=notes,
    )


def same_ground(case: SameGround, answer: Answer, sample: c.Sample) -> c.Spec:
    table, places = answer.table, [0, 1, 2]
    return c.figure(
        [
            c.chance_bars("The Test succeeds", places, table.column(2), width=0.6),
            *c.rolled(sample, places, table.column(0)),
        ],
        xaxis=c.name_axis("Vehicle, and its modifier", [f"{n}<br>{m}" for n, m, _ in table.rows]),
        yaxis=c.chance_axis(),
    )


SEATS = {
    "Counts as Crew": (c.BLUE, "square"),
    "Doesn't count": (c.GREY, "circle"),
    "Required, but empty": (c.RED, "square-open"),
}


def crew(case: Crew, answer: Answer, sample: c.Sample) -> c.Spec:
    """The vehicle from the side: people inside the hull, and those in the open on top of it."""
    counts, spare, empty = SEATS
    seats = [
        (counts if counted else spare, f"<b>{c.text(p.name[:14])}</b><br>{p.position}", p.exposed)
        for p, counted in zip(case.people, case.manning.counted, strict=True)
    ] + [(empty, f"<b>nobody</b><br>{role}", False) for role in case.manning.empty]
    traces = [
        c.line(
            kind,
            [n for n, seat in enumerate(seats) if seat[0] == kind],
            [2.1 if exposed else 0.85 for seat_kind, _, exposed in seats if seat_kind == kind],
            mode="markers+text",
            marker={
                "color": color,
                "symbol": symbol,
                "size": 26,
                "line": {"width": 3, "color": color},
            },
            text=[label for seat_kind, label, _ in seats if seat_kind == kind],
            textposition="bottom center",
            hoverinfo="text",
        )
        for kind, (color, symbol) in SEATS.items()
    ]
    right = max(len(seats), 4) - 0.4
    hull = f"M -0.6,0 L {right},0 L {right + 0.5},0.6 L {right},1.3 L -0.6,1.3 Z"
    return c.figure(
        traces,
        height=300,
        xaxis=c.axis("", -0.8, right + 0.7, visible=False),
        yaxis=c.axis(
            "", -0.1, 2.5, tickvals=[0.7, 2], ticktext=["Inside ", "In the open "], showgrid=False
        ),
        shapes=[
            {
                "type": "path",
                "path": hull,
                "fillcolor": c.FAINT,
                "line": {"color": c.GREY, "width": 3},
                "layer": "below",
            }
        ],
    )


CHARTS = (conditions, same_ground, crew)
