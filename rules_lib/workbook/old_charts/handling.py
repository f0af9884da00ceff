"""Charts of the Vehicle Test."""

from rules_lib.basics.phrases import number
from rules_lib.d100.handling import handling_die, hits_odds
from rules_lib.d100.operating import SKILL_KINDS
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.handling.handling_compared import HANDLINGS, HandlingCompared
from rules_lib.workbook.topics.handling.test_needed import TestNeeded
from rules_lib.workbook.topics.handling.vehicle_test import VehicleTest

SHADES = ("#c6e2f3", "#9ecae9", "#6fb0dc", "#3f93cb", "#1476b4", "#0a5c96", "#084475", "#3b2a73")


def test_needed(case: TestNeeded, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.board(
        [
            c.yes_no("In doubt?", case.uncertain),
            c.yes_no("A cost to failing?", case.consequences),
            c.yes_no("<b>So, a Test?</b>", answer.results["needs_test"]),
            ("<b>Operating Skill</b>", list(SKILL_KINDS), answer.results["skill"]),
            c.yes_no("<b>Handling die?</b>", answer.results["handling_applies"]),
        ]
    )


def vehicle_test(case: VehicleTest, answer: Answer, sample: c.Sample) -> c.Spec:
    odds = answer.working.odds
    hits = [n for n in odds if n]
    traces = [
        c.chance_bars("Failure", [0], [odds.get(0, 0)], c.GREY),
        c.chance_bars("Success", hits, [odds[n] for n in hits]),
    ]
    if case.involves_control and hits:
        plain = hits_odds(case.target, None, answer.in_force)
        places = list(range(1, max(plain) + 2))
        style = {"color": c.ORANGE, "width": 2, "shape": "hv"}
        edges, heights = [n - 0.5 for n in places], [float(plain.get(n, 0)) for n in places]
        traces.append(
            c.line("Without the die", edges, heights, mode="lines", line=style, hoverinfo="skip")
        )
    top = 0.6 if max(odds.values()) <= 0.6 else 1
    return c.figure(
        traces + c.rolled(sample, list(odds), list(odds), top),
        xaxis=c.count_axis("Hits", min(0, *odds), max(10, *odds)),
        yaxis=c.chance_axis(top=top),
    )


def handling_compared(case: HandlingCompared, answer: Answer, sample: c.Sample) -> c.Spec:
    traces, names = [], []
    for place, handling in enumerate(HANDLINGS):
        odds = {n: float(p) for (h, n), p in answer.working.odds.items() if h == handling}
        hits = [str(n or "Failure") for n in odds]
        shades = [SHADES[min(n, len(SHADES)) - 1] if n else c.GREY for n in odds]
        traces.append(c.strip(place, list(odds.values()), hits, shades))
        if sample.rolls:
            shares = [sample.share((handling, n)) for n in odds]
            traces.append(c.strip(place, shares, hits, shades, thin=True))
        mean = number(answer.results["mean_hits_by_handling"][place])
        die = handling_die(handling, answer.in_force)
        names.append(f"<b>Handling {handling}</b> (d{die.sides}) <br>{mean} Hits ")
    return c.figure(
        traces,
        height=350,
        xaxis=c.axis("Share of all Tests", 0, 1, tickformat=".0%"),
        yaxis=c.row_axis("", names),
        shapes=[c.upright(1 - answer.results["p_success"])],
        annotations=[
            c.caption(f"Numbers are Hits. Success starts at the line.{c.thin_bars(sample)}")
        ],
    )


CHARTS = (test_needed, vehicle_test, handling_compared)
