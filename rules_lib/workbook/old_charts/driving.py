"""Charts of driving in RED."""

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.designers_bench.vehicle_card import VehicleCard
from rules_lib.workbook.topics.driving.driving import Driving
from rules_lib.workbook.topics.driving.driving_cliff import DrivingCliff
from rules_lib.workbook.topics.driving.getaway import Getaway
from rules_lib.workbook.topics.driving.initiative import Initiative
from rules_lib.workbook.topics.driving.maneuver_odds import ManeuverOdds
from rules_lib.workbook.topics.driving.maneuvers import Maneuvers
from rules_lib.workbook.topics.driving.vehicle_table import VehicleTable


def driving(case: Driving, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(map(tuple, answer.table.rows)), "Still in control", "Turn")


def maneuvers(case: Maneuvers, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    places = list(range(len(table.rows)))
    names = [f"{label}<br>DV {dv}" for _, label, dv, *_ in table.rows]
    return c.figure(
        [
            c.chance_bars(
                "This one alone", [n - 0.2 for n in places], table.column(3), c.SKY, width=0.38
            ),
            c.chance_bars("Clean so far", [n + 0.2 for n in places], table.column(4), width=0.38),
            *c.rolled(sample, [n + 0.2 for n in places], table.column(0)),
        ],
        xaxis=c.name_axis("One maneuver a turn", names + [""] * (3 - len(names))),
        yaxis=c.chance_axis(),
    )


def getaway(case: Getaway, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    tracks = [
        [(action, c.GREEN if action == "Free" else c.ORANGE) for action in table.column(1)],
        [(f"{m:,} m", c.BLUE if m else c.GREY) for m in table.column(2)],
        [(str(hands), c.GREEN if hands == 2 else c.ORANGE) for hands in table.column(3)],
    ]
    traces = [
        c.strip(place, [1] * len(track), [n for n, _ in track], [color for _, color in track])
        | {"width": 0.8, "hoverinfo": "skip"}
        for place, track in enumerate(tracks)
    ]
    turns = table.column(0)
    ticks = {"tickvals": [n - 0.5 for n in turns], "ticktext": turns, "showgrid": False}
    return c.figure(
        traces,
        height=240,
        margin=c.SNUG,
        xaxis=c.axis("Turn", 0, len(turns), **ticks),
        yaxis=c.row_axis("", ["Action ", "Distance ", "Hands free "]),
    )


def initiative(case: Initiative, answer: Answer, sample: c.Sample) -> c.Spec:
    everyone = range(len(case.people))
    names = [c.text(person.name[:14]) for person in case.people]
    colors = [c.SERIES[who % len(c.SERIES)] for who in everyone]
    traces = []
    for place in everyone:
        odds = [float(answer.working.odds[who, place]) for who in everyone]
        traces.append(c.strip(place, odds, names, colors))
        if sample.rolls:
            shares = [sample.share((who, place)) for who in everyone]
            traces.append(c.strip(place, shares, names, colors, thin=True))
    return c.figure(
        traces,
        height=max(280, 90 + 50 * len(names)),
        xaxis=c.axis("Chance of holding that place", 0, 1, tickformat=".0%"),
        yaxis=c.row_axis("Place in the queue", [f"{place + 1} " for place in everyone]),
        annotations=[c.caption(f"The top of the track acts first.{c.thin_bars(sample)}")],
    )


def driving_cliff(case: DrivingCliff, answer: Answer, sample: c.Sample) -> c.Spec:
    rows, ratings = answer.table.rows, answer.table.column(0)
    traces = [
        c.chance_bars(
            name,
            [n for n, must, _ in rows if must == checks],
            [p for _, must, p in rows if must == checks],
            color,
        )
        for name, checks, color in (
            ("Action spent on a check", True, c.ORANGE),
            ("No check", False, c.BLUE),
        )
    ]
    return c.figure(
        traces + c.rolled(sample, ratings, ratings),
        xaxis=c.count_axis("REF + skill", ratings[0], ratings[-1]),
        yaxis=c.chance_axis("Chance to keep control"),
    )


def maneuver_odds(case: ManeuverOdds, answer: Answer, sample: c.Sample) -> c.Spec:
    table, cells = answer.table, list(answer.working.odds)
    ratings = table.column(0)
    traces = [
        c.line(heading, ratings, table.column(n + 1), c.SERIES[n], marker={"symbol": n, "size": 7})
        for n, heading in enumerate(table.headings[1:])
    ]
    return c.figure(
        traces + c.rolled(sample, [rating for _, rating in cells], cells),
        height=370,
        xaxis=c.count_axis("REF + skill", ratings[0], ratings[-1]),
        yaxis=c.chance_axis(),
        shapes=[c.upright(case.rating)],
    )


def _line_up(answer: Answer, chosen: str, columns: tuple[int, ...]) -> c.Spec:
    """Vehicles down the side, and a panel of bars for each of three columns of the table."""
    table = answer.table
    places, written = list(range(len(table.rows))), table.written()
    colors = [c.ORANGE if name == chosen else c.SKY for name in table.column(0)]
    traces, axes = [], {}
    for panel, column in enumerate(columns):
        values = [value or 0 for value in table.column(column)]
        labels, suffix = [row[column] for row in written], str(panel + 1) if panel else ""
        traces.append(c.bars("", places, values, labels, colors, True, xaxis=f"x{suffix}"))
        axes[f"xaxis{suffix}"] = c.axis(
            table.headings[column].replace(" ", "<br>", 1),  # Or they collide on a narrow page.
            0,
            max(1, *values) * 1.4,
            domain=[panel / 3, panel / 3 + 0.31],
            showticklabels=False,
            showgrid=False,
        )
    names = [f"{c.text(name[:28])} " for name in table.column(0)]
    return c.figure(traces, 340, yaxis=c.row_axis("", names), margin=c.SNUG, **axes)


def vehicle_table(case: VehicleTable, answer: Answer, sample: c.Sample) -> c.Spec:
    return _line_up(answer, case.vehicle.name, (2, 4, 5))


def vehicle_card(case: VehicleCard, answer: Answer, sample: c.Sample) -> c.Spec:
    return _line_up(answer, case.vehicle.name, (1, 2, 3))


CHARTS = (
    getaway,
    initiative,
    driving,
    driving_cliff,
    maneuver_odds,
    maneuvers,
    vehicle_table,
    vehicle_card,
)
