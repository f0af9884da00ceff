"""What a cell shows, as the page takes it, and the same for ipywidgets' `Output`.

In Jupyter, the page catches what is shown under `with output:`. Here Python does.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr
from typing import Any

from rules_lib._common.printout import cut_short
from rules_lib._workbook.site.mistakes import Mistake
from rules_lib._workbook.site.shell import Area, Bundle, Printed, Shell

WIDGET, FIGURE = "application/vnd.jupyter.widget-view+json", "application/vnd.plotly.v1+json"


def _new_plot() -> Any:
    from rules_lib._workbook.labs.widgets.plot import Plot

    return Plot()


def _drawn(figure: object, plot_for: Callable[[], Any]) -> object:
    from rules_lib._workbook.custom_rules.chart import own_chart

    chart, plot = own_chart(figure), plot_for()
    plot.draw(chart, "Your chart")
    return plot


def output_of(value: Any, plot_for: Callable[[], Any] = _new_plot) -> dict[str, Any]:
    """One output of a cell, for the page. `sum` is a checksum, so that it can skip a repeat."""
    from markupsafe import Markup

    from rules_lib._workbook.display.html import render
    from rules_lib._workbook.display.shown import Shown
    from rules_lib._workbook.site.addresses import with_pages

    if isinstance(value, Bundle) and FIGURE in value:
        value = _drawn({part: value[FIGURE][part] for part in ("data", "layout")}, plot_for)
    elif type(value).__module__.startswith("plotly.graph_objs._figure"):
        value = _drawn(value, plot_for)
    if getattr(value, "_view_name", None) and not isinstance(value, type):
        return {"widget": value.model_id}
    if isinstance(value, Shown):
        html = with_pages(value.html())
    elif isinstance(value, Mistake):
        html = render("refusal", value, False)
    elif isinstance(value, Bundle) and "text/html" in value:
        html = value["text/html"]
    else:
        text = Printed(value.get("text/plain", "")) if isinstance(value, Bundle) else value
        text = text if isinstance(text, Printed) else cut_short(repr(text))
        html = Markup('<pre class="printed">{}</pre>').format(text)
    return {"html": html, "sum": zlib.crc32(html.encode())}


def _widget_in(output: dict[str, Any]) -> str | None:
    return output.get("data", {}).get(WIDGET, {}).get("model_id")  # type: ignore[no-any-return]


class OutputArea(Area):
    """Keeps what is shown in the widget's `outputs`, in a notebook's own format."""

    def __init__(self, widget: Any) -> None:
        super().__init__()
        self._widget = widget

    def __len__(self) -> int:
        return len(self._widget.outputs)

    def _spare_plot(self) -> Any:
        """Reuse a chart that was cleared, so that a slider neither flickers nor leaks widgets."""
        plots = vars(self._widget).setdefault("_plots", [])
        in_use = {*map(_widget_in, self._widget.outputs)}
        if all(plot.model_id in in_use for plot in plots):
            plots.append(_new_plot())
        return next(plot for plot in plots if plot.model_id not in in_use)

    def put(self, value: object) -> None:
        outputs = [*self._widget.outputs]
        if isinstance(value, Printed):
            earlier = outputs.pop()["text"] if outputs and "text" in outputs[-1] else ""
            new: dict[str, Any] = {"output_type": "stream", "name": "stdout"}
            new["text"] = earlier + value
        else:
            shown = output_of(value, self._spare_plot)
            widget = shown.get("widget")
            data = {WIDGET: {"model_id": widget}} if widget else {"text/html": shown["html"]}
            new = {"output_type": "display_data", "data": data, "metadata": {}}
        self._widget.outputs = (*outputs, new)

    def empty(self) -> None:
        self._widget.outputs = ()


def let_outputs_capture(shell: Shell) -> None:
    """Patch the Output class itself, since `interact` makes its own instances of it."""
    from ipywidgets import Output

    entered: list[AbstractContextManager[None]] = []

    @contextmanager
    def capturing(widget: Any) -> Iterator[None]:
        area = OutputArea(widget)
        with widget.hold_sync(), shell.showing_in(area), redirect_stderr(area.printed):
            try:
                yield
            except Exception as error:  # As in Jupyter, it is shown there and goes no further.
                area.add(Mistake(error))

    def enter(widget: Any) -> None:
        entered.append(capturing(widget))
        entered[-1].__enter__()

    Output.__enter__ = enter
    Output.__exit__ = lambda _, *error: entered.pop().__exit__(*error)
    Output.append_display_data = lambda widget, value: OutputArea(widget).add(value)
