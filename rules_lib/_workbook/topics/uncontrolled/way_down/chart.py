"""A descent's chart: its bands, then its height, then the tries at regaining control."""

from rules_lib import d100
from rules_lib._workbook.answers.working import Odds
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.topics.d100_charts import band_axis, rounds_axis
from rules_lib._workbook.topics.uncontrolled.way_down.heights import Heights

EARTH = "rgba(140,100,50,0.55)"


def descent_chart(
    descent: d100.Descent, heights: Heights | None, odds: Odds | None, sample: c.Sample
) -> c.Spec:
    rounds = heights.rounds if heights else list(range(9))
    last = max(rounds[-1], 8)
    spec = c.figure(
        [
            c.dashed("Target Speed", [-1, last + 1], [descent.target] * 2, c.GREY),
            c.line("Current Speed", rounds, [d100.band_after(descent.bands, n) for n in rounds]),
        ],
        xaxis=rounds_axis(last),
        yaxis=band_axis("Band (written)"),
    )
    domains = [(0.0, 1.0)]
    if heights:
        _add_height_panel(spec, heights)
        spec["layout"]["height"], domains = 440, [(0.56, 1), (0, 0.52)]
    if odds is not None:
        _add_recovery_panel(spec, odds, sample)
        spec["layout"]["height"], domains = 560, [(0.7, 1), (0.34, 0.67), (0, 0.22)]
    for name, domain in zip(("yaxis", "yaxis2", "yaxis3"), domains, strict=False):
        spec["layout"][name]["domain"] = list(domain)
    return spec


def _add_height_panel(spec: c.Spec, heights: Heights) -> None:
    rounds, metres, falling, without_lift_heading = heights
    fill = {"fill": "tozeroy", "fillcolor": "rgba(86,180,233,0.15)"}
    spec["data"].append(c.line("Height", rounds, metres, c.GREEN, yaxis="y2", **fill))
    if falling:
        end = falling.index(0) + 1 if 0 in falling else len(falling)
        fall = c.dashed(without_lift_heading, rounds[:end], falling[:end], c.RED, yaxis="y2")
        spec["data"].append(fall)
    depth, top = -metres[0] * 0.14, metres[0] * 1.06
    ground = {"x0": 0, "x1": 1, "xref": "paper", "y0": depth, "y1": 0, "yref": "y2"}
    paint = {"fillcolor": EARTH, "line": {"width": 0}, "layer": "below"}
    reached = f"The ground, reached in round {rounds[-1]:,}"
    spec["layout"] |= {
        "yaxis2": c.axis("Height in m (assumed)", depth, top, tickformat=",~f"),
        "shapes": [{"type": "rect", **ground, **paint}],
        "annotations": [c.note(reached, 0.5, depth / 2, xref="paper", yref="y2")],
    }
    spec["layout"]["xaxis"]["anchor"] = "y2"


def _add_recovery_panel(spec: c.Spec, odds: Odds, sample: c.Sample) -> None:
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
