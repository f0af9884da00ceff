"""Charts of Uncontrolled vehicles."""

from rules_lib.basics.phrases import number
from rules_lib.d100.speed import band_after
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.old_charts.speed import band_line, rounds_axis
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.d100_charts import band_axis
from rules_lib.workbook.topics.uncontrolled.coasting import Coasting
from rules_lib.workbook.topics.uncontrolled.descent import Descent
from rules_lib.workbook.topics.uncontrolled.descents_compared import DescentsCompared
from rules_lib.workbook.topics.uncontrolled.uncontrolled import Uncontrolled

SIX = (
    (c.SKY, "circle"),
    (c.GREEN, "x"),
    (c.BLUE, "triangle-right"),
    (c.PINK, "square"),
    (c.ORANGE, "diamond"),
    (c.RED, "triangle-down"),
)
EARTH = "rgba(140,100,50,0.55)"


def uncontrolled(case: Uncontrolled, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.board(
        [
            c.yes_no("Moving?", case.current > 0 or case.airborne),
            c.yes_no("Nobody in control?", case.operator != "in-control"),
            c.yes_no("<b>So, Uncontrolled?</b>", answer.results["uncontrolled"]),
        ]
    )


def coasting(case: Coasting, answer: Answer, sample: c.Sample) -> c.Spec:
    labels = [f"{number(low, 0)}–{number(high, 0)} m" for *_, low, high in answer.table.rows]
    trace = band_line(
        "Current Speed, with the distance so far (assumed)",
        answer.results["bands"],
        mode="lines+markers+text",
        text=["", *labels[1:]],
        textposition="top right",
        textfont={"size": 11},
    )
    return c.figure([trace], xaxis=rounds_axis(8) | {"range": [-0.4, 9.9]}, yaxis=band_axis())


def _height_panel(spec: c.Spec, answer: Answer, altitude: float) -> None:
    table, impact = answer.table, answer.results["impact_round"]
    rounds, where = table.column(0), {"yaxis": "y2"}
    fill = {"fill": "tozeroy", "fillcolor": "rgba(86,180,233,0.15)"}
    spec["data"].append(c.line("Height", rounds, table.column(2), c.GREEN, **where, **fill))
    if len(table.headings) > 3:
        heights = table.column(3)
        end = heights.index(0) + 1 if 0 in heights else len(heights)
        spec["data"].append(
            c.dashed(table.headings[3], rounds[:end], heights[:end], c.RED, **where)
        )
    ground = {"x0": 0, "x1": 1, "xref": "paper", "y0": -altitude * 0.14, "y1": 0, "yref": "y2"}
    spec["layout"] |= {
        "yaxis2": c.axis(
            "Height in m (assumed)", -altitude * 0.14, altitude * 1.06, tickformat=",~f"
        ),
        "shapes": [
            {"type": "rect", **ground, "fillcolor": EARTH, "line": {"width": 0}, "layer": "below"}
        ],
        "annotations": [
            c.note(
                f"The ground, reached in round {impact:,}",
                0.5,
                -altitude * 0.07,
                xref="paper",
                yref="y2",
            )
        ],
    }
    spec["layout"]["xaxis"]["anchor"] = "y2"


def _recovery_panel(spec: c.Spec, answer: Answer, sample: c.Sample) -> None:
    odds = answer.working.odds
    where: c.Spec = {"xaxis": "x3", "yaxis": "y3"}
    places = list(range(len(odds)))
    spec["data"].append(c.chance_bars("", places, list(odds.values()), c.ORANGE, **where))
    spec["data"] += c.rolled(sample, places, list(odds), **where)
    title = "Control regained by the try in round" if odds else "No try comes in time"
    names = [f"{n:,}" for n in odds] + [""] * (5 - len(odds))
    spec["layout"] |= {
        "xaxis3": c.name_axis(title, names, anchor="y3"),
        "yaxis3": c.chance_axis(anchor="x3", top=1.1, dtick=0.5),
    }


def descent(case: Descent, answer: Answer, sample: c.Sample) -> c.Spec:
    results = answer.results
    end = results.get("impact_round", 8)
    last = max(end, 8)
    rounds = answer.table.column(0) if case.altitude_m else list(range(last + 1))
    bands = [band_after(results["bands"], n) for n in rounds]
    spec = c.figure(
        [
            c.dashed("Target Speed", [-1, last + 1], [results["target"]] * 2, c.GREY),
            c.line("Current Speed", rounds, bands),
        ],
        xaxis=rounds_axis(last),
        yaxis=band_axis("Band (written)"),
    )
    domains = [(0.0, 1.0)]
    if case.altitude_m:
        _height_panel(spec, answer, case.altitude_m)
        spec["layout"]["height"], domains = 440, [(0.56, 1), (0, 0.52)]
    if "p_recovered" in results:
        _recovery_panel(spec, answer, sample)
        spec["layout"]["height"], domains = 560, [(0.7, 1), (0.34, 0.67), (0, 0.22)]
    for name, domain in zip(("yaxis", "yaxis2", "yaxis3"), domains, strict=False):
        spec["layout"][name]["domain"] = list(domain)
    return spec


def descents_compared(case: DescentsCompared, answer: Answer, sample: c.Sample) -> c.Spec:
    traces = []
    for place, (row, (color, symbol)) in enumerate(zip(answer.table.rows, SIX, strict=True)):
        name, target, bands, *impact = row
        held = [band_after(bands, n) for n in range(min([8, *impact]) + 1)]
        traces.append(
            band_line(
                f"{name}: {target}" + "".join(f", down in round {n:,}" for n in impact),
                # Set slightly apart, since several often share a band.
                [band + (place - 2.5) * 0.09 for band in held],
                color,
                marker={"symbol": symbol, "size": 8},
                line={"color": color, "width": 2},
                hoverinfo="text",
                hovertext=[f"{name}: band {band}" for band in held],
            )
        )
    return c.figure(traces, height=400, xaxis=rounds_axis(8), yaxis=band_axis())


CHARTS = (uncontrolled, coasting, descent, descents_compared)
