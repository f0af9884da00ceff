"""A solution's chart: each goal's result and bound, and the values that meet them all."""

from collections.abc import Sequence

from rules_lib._workbook.display import charts as c
from rules_lib._workbook.studies.goals import Goal, meets
from rules_lib._workbook.studies.knobs import Cell, Knob
from rules_lib._workbook.studies.sweep_chart import height, placed, result_axis, series


def solution_chart(knob: Knob, cells: Sequence[Cell], goals: Sequence[Goal]) -> c.Spec:
    first = goals[0]
    places, across = placed(knob, [cell.values[0] for cell in cells])
    alike = all(goal.result == first.result for goal in goals)
    title = first.label if alike else "Chance" if first.is_chance else "Value"
    traces, axes = [], {"yaxis": result_axis(first.result, title)}
    for n, goal in enumerate(goals):
        side: c.Spec = {} if goal.is_chance == first.is_chance else {"yaxis": "y2"}
        if side:
            right = {"overlaying": "y", "side": "right", "showgrid": False}
            axes["yaxis2"] = result_axis(goal.result, goal.label) | right
        name = (goal.case.strip() if alike else goal.label + goal.case) or "Tried"
        line = series(name, places, cells, [knob], goal.key, n % len(c.SERIES))
        color = line["line"]["color"] if goals[1:] else c.RED
        ends = [places[0], places[-1]]
        traces += [c.dashed("" if n else "Goal", ends, [goal.bound] * 2, color) | side]
        traces += [line | side]
    met = {
        place: height(cell, first.key)
        for place, cell in zip(places, cells, strict=True)
        if meets(cell, goals)
    }
    color, name = (c.INK, "Meets them all") if goals[1:] else (c.ORANGE, "Meets it")
    marker = {"color": color, "size": 11, "symbol": "diamond"}
    traces.append(
        c.line(name, [*met], [*met.values()], mode="markers", marker=marker, hoverinfo="skip")
    )
    return c.figure(traces, 330, xaxis=across, **axes)
