"""A saved picture's words can be read, whatever the chart puts around itself."""

from rules_lib import ask, sweep
from rules_lib._workbook.display.charts import plotly_js
from rules_lib._workbook.labs.tabs.picture import picture

OVERLAPS = """async (spec) => {
  await Plotly.newPlot(document.body, spec);
  const texts = [...document.querySelectorAll(".main-svg text")];
  const small = texts.find((text) => text.textContent.includes("House rules"));
  const a = small.getBoundingClientRect();
  return texts.filter((text) => {
    const b = text.getBoundingClientRect();
    const apart = b.top >= a.bottom || b.bottom <= a.top || b.left >= a.right || b.right <= a.left;
    return text !== small && !apart;
  }).map((text) => text.textContent);
}"""


def test_the_small_print_is_clear_of_long_labels(browser):
    wall = {"target": "cover", "target_hp": 25}
    answer = ask("ram", vehicle="roadbike", **wall, house_rules={"ram_dice": 8})
    swept = sweep(answer, {"vehicle": "all"})
    spec = picture(answer, swept.sentence, swept.chart(), swept.provenance)
    with browser.new_page() as page:
        page.add_script_tag(content=plotly_js().decode())
        assert page.evaluate(OVERLAPS, spec) == []
