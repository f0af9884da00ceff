"""A chart with its title, answer, inputs and rulings drawn in, to stand alone as an image."""

import textwrap

from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.small_print import Provenance, fixed_inputs, notice, small_print
from rules_lib._workbook.display import charts as c

WIDTH, LINE, SMALL_LINE = 900, 19, 15


def _wrapped(words: str, width: int) -> list[str]:
    return [c.text(line) for line in textwrap.wrap(words, width)]


def picture(
    answer: Answer, sentence: str, spec: c.Spec, provenance: Provenance | None = None
) -> c.Spec:
    provenance = provenance or Provenance().add(answer)
    fixed = "" if answer.scene else fixed_inputs(answer, provenance)
    title = _wrapped(f"[{provenance.game(answer)}] {provenance.title(answer)}", 90)
    above = [*(f"<b>{line}</b>" for line in title), *_wrapped(sentence, 110)]
    notes = [fixed, *small_print(answer, provenance), notice(answer, provenance)]
    small = [line for words in notes for line in _wrapped(words, 140)]
    # The text goes above the chart, since only the browser knows how far down its labels reach.
    top = 70 + LINE * len(above) + SMALL_LINE * len(small)
    layout = spec["layout"]
    height = layout["height"] + top
    return spec | {
        "layout": layout
        | {
            "width": WIDTH,
            "height": height,
            "margin": layout["margin"] | {"t": top, "b": 20},
            "title": {
                "text": "<br>".join(above),
                "subtitle": {"text": "<br>".join(small), "font": {"size": 11}},
                "font": {"size": 15},
                "xref": "container",
                "yref": "container",
                "x": 0.02,
                "y": 1 - 28 / height,
                "xanchor": "left",
                "yanchor": "top",
            },
        }
    }
