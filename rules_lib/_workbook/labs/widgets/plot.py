"""The chart widget. plot.js says why it isn't plotly's own FigureWidget."""

import json
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets as w
import traitlets

from rules_lib._workbook.display.charts import Spec, plotly_js
from rules_lib._workbook.labs.widgets.styles import PAGE_SCRIPT


class Feed(w.Widget):  # type: ignore[misc]
    """All that passes between the kernel and one chart.

    anywidget gives its code two seconds to load. On a page that is busy for longer, it drops every
    later message to that widget, and the chart would stay on an old answer. A plain widget doesn't.
    """

    figure = traitlets.Unicode().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._send_plotly)

    def _send_plotly(self, _: object, message: Any, buffers: object) -> None:
        if message == {"want": "plotly"}:
            self.send({"plotly": True}, [plotly_js()])


class Plot(anywidget.AnyWidget):
    """A chart. Its own traits never change once it is made: Feed says why."""

    _esm = PAGE_SCRIPT + files(__package__).joinpath("plot.js").read_text("utf-8")

    feed_id = traitlets.Unicode().tag(sync=True)
    _plotly_offered = False

    def __init__(self, **options: Any) -> None:
        self.feed = Feed()
        super().__init__(feed_id=self.feed.model_id, **options)
        # Send plotly.js unasked, as a request from the page would wait behind the rest of Run All.
        # anywidget holds the message until plot.js is listening. If it is dropped, the page asks.
        if not Plot._plotly_offered:
            Plot._plotly_offered = True
            self.send({"plotly": True}, [plotly_js()])

    def close(self) -> None:
        super().close()
        self.feed.close()

    def draw(self, spec: Spec, label: str) -> None:
        with self.feed.hold_sync():
            self.feed.figure = json.dumps(spec, separators=(",", ":"), allow_nan=False)
            self.feed.label = label
