"""What a lab shows must be readable in the 320 px that a phone leaves it."""

import json

from helpers import FEW, click, words_of

from rules_lib import Workbook, ask
from rules_lib._workbook.display.charts import plotly_js
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.topics import QUESTIONS, question_named

MAP = question_named("weak-spot-map").example
CROWDED_LABELS = """async ({ data, layout, width = 320 }) => {
  const chart = document.body.appendChild(document.createElement("div"));
  await Plotly.newPlot(chart, data, { ...layout, width });
  const labels = [...chart.querySelectorAll("text")]
    .map((el) => [el.textContent.trim(), el.getBoundingClientRect()])
    .filter(([words, box]) => words && box.width);
  const touch = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > -1.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 8;
  const crowded = labels.filter(([, box], n) =>
    box.left < -1 || box.right > width + 1 ||
    labels.slice(0, n).some(([, other]) => touch(box, other)));
  chart.remove();
  return crowded.map(([words]) => words);
}"""


def test_no_chart_has_labels_that_touch_or_are_cut_off(browser):
    crowded = {}
    with browser.new_page() as page:
        page.set_content('<!doctype html><body style="margin: 0">')
        page.add_script_tag(content=plotly_js().decode())
        for name in QUESTIONS:
            if not issubclass(model := question_named(name), SceneQuestion):
                chart = ask(name, **model.example | FEW.get(name, {})).chart()
                crowded[name] = page.evaluate(CROWDED_LABELS, json.loads(json.dumps(chart)))
        # JupyterLab's own margins leave less.
        narrow = json.loads(json.dumps(ask("weak-spot-map", **MAP).chart())) | {"width": 245}
        crowded["the map, in JupyterLab"] = page.evaluate(CROWDED_LABELS, narrow)
    assert {name: labels for name, labels in crowded.items() if labels} == {}


def test_a_long_roll_folds_its_opening_and_shows_its_end():
    lab = Workbook().lab("shooting", base=0, range_m=400, turns=20, seed=1)
    click(lab, "Roll ×1")
    opening, end = map(words_of, lab.roller.steps.value.split("</details>"))
    assert "Turn 1:" in opening
    assert "Turn 20:" in end
