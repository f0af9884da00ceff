"""Charts of sweeps, solutions, comparisons and rankings."""

from typing import Any

from rules_lib.basics.fields import Number
from rules_lib.errors import InputError
from rules_lib.workbook.asking.distribution import MODES
from rules_lib.workbook.bench.compare import Comparison
from rules_lib.workbook.bench.knobs import Knob
from rules_lib.workbook.bench.sensitivity import Ranking
from rules_lib.workbook.bench.solve import Solution
from rules_lib.workbook.bench.study import Study
from rules_lib.workbook.bench.sweep import Cell, Sweep
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.showing.data_table import writer

MOST_LINES = 7


def _result_axis(result: str, label: str) -> c.Spec:
    return c.chance_axis(label) if result.startswith("p_") else c.axis(label, rangemode="tozero")


def _placed(knob: Knob, values: list[Any]) -> tuple[list[Any], c.Spec]:
    """Where each value goes along an axis, and the axis."""
    title = c.text(knob.label)
    if isinstance(knob.field, Number):
        whole = len(values) <= 16 and all(isinstance(value, int) for value in values)
        return values, c.axis(title) | ({"tickvals": values} if whole else {})
    return list(range(len(values))), c.name_axis(
        title, [c.text(knob.describe(v)[:26]) for v in values]
    )


def _height(sweep: Sweep, cell: Cell | None) -> Any:
    value = cell.results.get(sweep.result) if cell else None
    return int(value) if isinstance(value, bool) else value


def _hover(sweep: Sweep, cell: Cell | None) -> str:
    if cell is None:
        return "not worked out"
    place = ", ".join(k.describe(v) for k, v in zip(sweep.knobs, cell.values, strict=True))
    value = cell.results.get(sweep.result)
    return c.text(
        f"{place}: {cell.reason or ('none' if value is None else writer(sweep.result)(value))}"
    )


def _series(
    sweep: Sweep, name: str, places: list[Any], cells: list[Cell | None], index: int
) -> c.Spec:
    heights, hovers = (
        [_height(sweep, cell) for cell in cells],
        [_hover(sweep, cell) for cell in cells],
    )
    style = {
        "hoverinfo": "text",
        "hovertext": hovers,
        "cliponaxis": False,
        "marker": {"symbol": index, "size": 8, "color": c.SERIES[index]},
    }
    trace = c.line(c.text(name), places, heights, c.SERIES[index], **style)
    return trace if isinstance(sweep.knobs[0].field, Number) else trace | {"mode": "markers"}


def _sweep(sweep: Sweep) -> c.Spec:
    if len(sweep.knobs) > 2:
        raise InputError("vary", "a chart shows at most two things varied.")
    by_values = {cell.values: cell for cell in sweep.cells}
    places, across = _placed(sweep.knobs[0], sweep.axes[0])
    seconds = [(value,) for value in sweep.axes[1]] if sweep.axes[1:] else [()]
    grid = [[by_values.get((first, *second)) for first in sweep.axes[0]] for second in seconds]
    if len(grid) <= MOST_LINES or any(
        isinstance(_height(sweep, cell), str) for cell in sweep.cells
    ):
        names = [
            "".join(f"{sweep.knobs[1].name} = {sweep.knobs[1].describe(v)}" for v in s)
            for s in seconds
        ]
        traces = [
            _series(sweep, name, places, row, n % MOST_LINES)
            for n, (name, row) in enumerate(zip(names, grid, strict=True))
        ]
        return c.figure(traces, 350, xaxis=across, yaxis=_result_axis(sweep.result, sweep.label))
    rows, down = _placed(sweep.knobs[1], sweep.axes[1])
    chance = sweep.result.startswith("p_")
    heat = {
        "type": "heatmap",
        "x": places,
        "y": rows,
        "z": [[_height(sweep, cell) for cell in row] for row in grid],
        "text": [[_hover(sweep, cell) for cell in row] for row in grid],
        "hoverinfo": "text",
        "colorscale": "Cividis",
        "colorbar": {"thickness": 12, "tickformat": ".0%" if chance else ""},
        **({"zmin": 0, "zmax": 1} if chance else {}),
    }
    plain = {"showgrid": False}
    return c.figure(
        [heat], 400, xaxis=across | plain, yaxis=down | plain, annotations=[c.caption(sweep.label)]
    )


def _solution(solution: Solution) -> c.Spec:
    cells = solution.cells
    places, across = _placed(solution.knob, [cell.values[0] for cell in cells])
    met = [
        (place, _height(solution, cell))
        for place, cell in zip(places, cells, strict=True)
        if solution.meets(cell)
    ]
    marker = {"color": c.ORANGE, "size": 11, "symbol": "diamond"}
    return c.figure(
        [
            c.dashed("Goal", [places[0], places[-1]], [solution.goal] * 2, c.RED),
            _series(solution, "Tried", places, list(cells), 0),
            c.line(
                "Meets it",
                [x for x, _ in met],
                [y for _, y in met],
                mode="markers",
                marker=marker,
                hoverinfo="skip",
            ),
        ],
        xaxis=across,
        yaxis=_result_axis(solution.result, solution.label),
    )


def _ranking(ranking: Ranking) -> c.Spec:
    table, now = ranking.table, ranking.answer.results.get(ranking.result)
    rows = [
        (title, float(low), float(high))
        for title, low, _, high, _ in table.rows
        if not isinstance(low, str)
    ]
    show = writer(ranking.result)
    spans = c.bars(
        "",
        range(len(rows)),
        [high - low for _, low, high in rows],
        [f"{show(low)} to {show(high)}" if high != low else "no effect" for _, low, high in rows],
        c.ORANGE,
        sideways=True,
        base=[low for _, low, _ in rows],
        width=0.6,
    )
    low, high = min([0, *(row[1] for row in rows)]), max([0, *(row[2] for row in rows)])
    chance = ranking.result.startswith("p_")
    across = c.axis(ranking.label, low, high * 1.35 or 1, tickformat=".0%" if chance else "")
    return c.figure(
        [spans],
        110 + 34 * len(rows),
        xaxis=across,
        yaxis=c.row_axis("", [f"{title} " for title, _, _ in rows]),
        shapes=[c.upright(float(now))] if isinstance(now, int | float) else [],
        annotations=[c.caption("The dashed line is the answer under the rulings in force.")],
    )


def _comparison(comparison: Comparison) -> c.Spec:
    sides = [("Pinned", comparison.pinned, c.GREY, -0.2), ("Now", comparison.answer, c.BLUE, 0.2)]
    traces, spread = [], comparison.answer.working.distribution
    if spread and (old := comparison.pinned.working.distribution):
        for name, answer, color, shift in sides:
            assert answer.working.distribution
            view = answer.working.distribution.beside(spread, old).view(comparison.mode)
            if len(view) > 45 or max(view) - min(view) > 45:
                traces.append(c.line(name, list(view), list(view.values()), color))
            else:
                places = [value + shift for value in view]
                traces.append(
                    c.chance_bars(
                        name, places, list(view.values()), color, width=0.4, textposition="none"
                    )
                )
        values = [round(x) for trace in traces for x in trace["x"]]
        return c.figure(
            traces,
            xaxis=c.count_axis(spread.label, min(values), max(values)),
            yaxis=c.axis(
                f"Chance of {MODES[comparison.mode].lower()} that",
                tickformat=".0%",
                rangemode="tozero",
            ),
        )
    # Results come in different units, so each pair is scaled to the larger of the two.
    now, labels = comparison.answer.results, comparison.answer.labels
    names = [n for n, v in (comparison.pinned.results | now).items() if isinstance(v, int | float)]
    tops = [
        1 if n.startswith("p_") else max(abs(a.results.get(n, 0)) for _, a, *_ in sides) or 1
        for n in names
    ]
    for name, answer, color, shift in sides:
        found = [answer.results.get(n) for n in names]
        lengths = [abs(value or 0) / top for value, top in zip(found, tops, strict=True)]
        words = ["–" if v is None else writer(n)(v) for n, v in zip(names, found, strict=True)]
        traces.append(
            c.bars(
                name,
                [n + shift for n in range(len(names))],
                lengths,
                words,
                color,
                True,
                width=0.38,
            )
        )
    return c.figure(
        traces,
        110 + 50 * len(names),
        xaxis=c.axis("Each pair on its own scale", 0, 1.2, showticklabels=False, showgrid=False),
        yaxis=c.row_axis("", [f"{labels[name]} " for name in names]),
    )


def study_chart(study: Study) -> c.Spec:
    draw: Any = {Sweep: _sweep, Solution: _solution, Ranking: _ranking, Comparison: _comparison}[
        type(study)
    ]
    spec: c.Spec = draw(study)
    return spec
