"""The chart of a sweep: lines for a few values, and a heat map for many."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from rules_lib._common.fields import Number, Whole
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.data_table import writer
from rules_lib._workbook.studies.knobs import Cell, Knob
from rules_lib.errors import InputError

MOST_LINES = 7


def result_axis(result: str, label: str) -> c.Spec:
    label = c.text(label)
    return c.chance_axis(label) if result.startswith("p_") else c.axis(label, rangemode="tozero")


def placed(knob: Knob, values: list[Any]) -> tuple[list[Any], c.Spec]:
    """Return the position of each value along an axis, and that axis."""
    title = c.text(knob.label)
    if isinstance(knob.field, Number):
        whole = len(values) <= 16 and all(isinstance(value, int) for value in values)
        even = len({b - a for a, b in pairwise(values)}) <= 1
        ticks: c.Spec = {"tickvals": values} if whole and even else {}
        if ticks and isinstance(knob.field, Whole) and knob.field.never in values:
            ticks["ticktext"] = [knob.describe(value) for value in values]
        return values, c.axis(title) | ticks
    return list(range(len(values))), c.name_axis(
        title, [c.text(knob.describe(v)[:26]) for v in values]
    )


def height(cell: Cell | None, result: str) -> Any:
    value = cell.results.get(result) if cell else None
    return int(value) if isinstance(value, bool) else value


def _hover(cell: Cell | None, knobs: Sequence[Knob], result: str) -> str:
    if cell is None:
        return "not worked out"
    place = ", ".join(k.describe(v) for k, v in zip(knobs, cell.values, strict=True))
    value = cell.results.get(result)
    return c.text(f"{place}: {cell.why or ('none' if value is None else writer(result)(value))}")


def series(
    name: str,
    places: list[Any],
    cells: Sequence[Cell | None],
    knobs: Sequence[Knob],
    result: str,
    index: int,
) -> c.Spec:
    color = c.SERIES[index]
    trace = c.line(c.text(name), places, [height(cell, result) for cell in cells], color) | {
        "hoverinfo": "text",
        "hovertext": [_hover(cell, knobs, result) for cell in cells],
        "cliponaxis": False,
        "marker": {"symbol": index, "size": 8, "color": color},
    }
    return trace if isinstance(knobs[0].field, Number) else trace | {"mode": "markers"}


def sweep_chart(
    knobs: Sequence[Knob], axes: Sequence[list[Any]], cells: Sequence[Cell], result: str, label: str
) -> c.Spec:
    if len(knobs) > 2:
        raise InputError("vary", "a chart shows at most two things varied.")
    by_values = {cell.values: cell for cell in cells}
    places, across = placed(knobs[0], axes[0])
    seconds = [(value,) for value in axes[1]] if axes[1:] else [()]
    grid = [[by_values.get((first, *second)) for first in axes[0]] for second in seconds]
    if len(grid) <= MOST_LINES or any(isinstance(height(cell, result), str) for cell in cells):
        names = ["".join(knobs[1].at(v) for v in s) for s in seconds]
        traces = [
            series(name, places, row, knobs, result, n % MOST_LINES)
            for n, (name, row) in enumerate(zip(names, grid, strict=True))
        ]
        return c.figure(traces, 350, xaxis=across, yaxis=result_axis(result, label))
    rows, down = placed(knobs[1], axes[1])
    chance = result.startswith("p_")
    heat = {
        "type": "heatmap",
        "x": places,
        "y": rows,
        "z": [[height(cell, result) for cell in row] for row in grid],
        "text": [[_hover(cell, knobs, result) for cell in row] for row in grid],
        "hoverinfo": "text",
        "colorscale": "Cividis",
        "colorbar": {"thickness": 12, "tickformat": ".0%" if chance else ""},
        **({"zmin": 0, "zmax": 1} if chance else {}),
    }
    plain = {"showgrid": False}
    return c.figure(
        [heat],
        400,
        xaxis=across | plain,
        yaxis=down | plain,
        annotations=[c.caption(c.text(label))],
    )
