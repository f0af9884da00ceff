"""The chart widget. plot.js says why it isn't plotly's own FigureWidget."""

import json
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from rules_lib.charts import plotly_js
from rules_lib.charts.parts import Spec
from rules_lib.labs.styles import INSTALL_STYLES


class Plot(anywidget.AnyWidget):
    _esm = INSTALL_STYLES + files(__package__).joinpath("plot.js").read_text("utf-8")

    figure = traitlets.Unicode().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.on_msg(self._send_plotly)

    def _send_plotly(self, _: object, message: Any, buffers: object) -> None:
        if message == {"want": "plotly"}:
            self.send({"plotly": True}, [plotly_js()])

    def draw(self, spec: Spec, label: str) -> None:
        with self.hold_sync():
            self.figure = json.dumps(spec, separators=(",", ":"), allow_nan=False)
            self.label = label
