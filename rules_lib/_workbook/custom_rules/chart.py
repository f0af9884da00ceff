"""A chart that a designer draws for their own rule."""

import json
from typing import Any

from rules_lib._common.phrases import listing
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.host import ON_SITE
from rules_lib.errors import InputError

ON_THE_SITE = ("bar", "box", "contour", "heatmap", "histogram", "pie", "scatter", "violin")


def own_chart(drawn: Any) -> c.Spec:
    """Return a designer's plotly figure as a chart with the workbook's colours and axes."""
    from plotly.graph_objects import Figure  # Most rules never need it.

    spec = json.loads(Figure(drawn).to_json())
    for trace in spec["data"]:
        if ON_SITE and trace["type"] not in ON_THE_SITE:
            problem = f"is a {trace['type']}, and the site draws only {listing(ON_THE_SITE)}."
            raise InputError("chart", problem)
    layout = {key: value for key, value in spec["layout"].items() if key != "template"}
    for name in ("xaxis", "yaxis"):
        layout[name] = c.axis("") | layout.get(name, {})
    base = c.figure(spec["data"], colorway=list(c.SERIES), barmode="group", showlegend=None)
    base["layout"] |= layout
    return base
