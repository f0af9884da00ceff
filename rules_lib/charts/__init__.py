"""An answer in, a plotly figure out."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from rules_lib.charts import (
    designer,
    driving,
    handling,
    ramming,
    scenes,
    shooting,
    speed,
    terrain,
    uncontrolled,
)
from rules_lib.charts.parts import Sample, Spec
from rules_lib.questions.answer import Answer

# Each is named after its question, and takes the case, its answer and the rolls so far.
CHARTS: dict[str, Callable[[Any, Answer, Sample], Spec]] = {
    draw.__name__.replace("_", "-"): draw
    for module in (
        handling,
        speed,
        terrain,
        uncontrolled,
        driving,
        ramming,
        shooting,
        scenes,
        designer,
    )
    for draw in module.CHARTS
}


def chart(answer: Answer, sample: Sample | None = None) -> Spec:
    sample = sample or Sample()
    spec = CHARTS[answer.question](answer.case, answer, sample)
    for trace in spec["data"]:
        # The rolls land where the bars' labels are. Hovering and the table still give them.
        if sample.rolls and trace.get("textposition") == "outside":
            trace["textposition"] = "none"
    return spec


def plotly_js() -> bytes:
    return files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()
