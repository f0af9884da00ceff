"""A chart of RED vehicles side by side."""

from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import NamedTuple

from rules_lib import red
from rules_lib._common.phrases import number
from rules_lib._workbook.display import charts as c


class Panel(NamedTuple):
    heading: str
    values: Sequence[float | None]
    write: Callable[[float], str] = number


def among_the_stock(vehicle: red.Vehicle) -> tuple[red.Vehicle, ...]:
    return red.STOCK if vehicle.is_stock else (*red.STOCK, vehicle)


def line_up(chosen: red.Vehicle, *panels: Panel) -> c.Spec:
    """The vehicles down the side, and three panels of bars."""
    names = [vehicle.name for vehicle in among_the_stock(chosen)]
    colors = [c.ORANGE if name == chosen.name else c.SKY for name in names]
    traces, axes = [], {}
    for n, panel in enumerate(panels):
        values, suffix = [value or 0 for value in panel.values], str(n + 1) if n else ""
        labels = ["–" if value is None else panel.write(value) for value in panel.values]
        places = range(len(names))
        traces.append(c.bars("", places, values, labels, colors, True, xaxis=f"x{suffix}"))
        axes[f"xaxis{suffix}"] = c.axis(
            panel.heading.replace(" ", "<br>"),  # On one line, headings collide on a phone.
            0,
            max(1, *values) * 1.9,
            domain=[n / 3, n / 3 + 0.31],
            showticklabels=False,
            showgrid=False,
        )
    lines = [wrap(name[:28], 18, break_on_hyphens=False) for name in names]
    rows = c.row_axis("", ["<br>".join(map(c.text, each)) for each in lines])
    return c.figure(traces, 380, yaxis=rows, margin=c.NARROW_MARGINS, **axes)
