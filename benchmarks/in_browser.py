"""Labs and chapters in JupyterLab and Chromium, beside one bare FigureWidget."""

import re
import runpy
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from figure import Figure, side_by_side

from rules_lib.questions import QUESTIONS

BROWSER = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "browser.py"))
BARE = """
import ipywidgets as w, plotly.graph_objects as go
figure, slider = go.FigureWidget(go.Bar(y=[1, 2, 3])), w.IntSlider(5)
def update(change):
    with figure.batch_update():
        figure.data[0].y = [change.new, 2, 3]
slider.observe(update, "value")
w.VBox([slider, figure])
"""
# From the key going down to the frame after plotly has drawn.
TIME_NEXT_REPAINT = """chart => { window.repainted = new Promise(done => {
  let pressed;
  addEventListener("keydown", event => (pressed = event.timeStamp), { once: true, capture: true });
  const stop = () => done(performance.now() - pressed);
  chart.once("plotly_afterplot", () => requestAnimationFrame(() => setTimeout(stop)));
  setTimeout(() => done(null), 1500);
}); }"""
CHART = ".js-plotly-plot"


def _write(reader: Any, name: str, source: str) -> None:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, reader.server.folder / name)


def _presses(reader: Any, count: int) -> list[float]:
    """Times for the last slider that changes the chart, moved to and fro."""
    handles = reader.notebook.locator(".noUi-handle:visible:not(.vrw-rulings *)").all()
    return next(filter(None, (_pressed(reader, handle, count) for handle in reversed(handles))), [])


def _pressed(reader: Any, handle: Any, count: int) -> list[float]:
    times: list[float] = []
    for press in range(count + 4):
        reader.notebook.locator(CHART).first.evaluate(TIME_NEXT_REPAINT)
        handle.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(reader.page.evaluate("window.repainted"))
        if press == 2 and not any(times):
            break
        reader.page.wait_for_timeout(60)
    return [milliseconds for milliseconds in times[4:] if milliseconds]


def _rerun(reader: Any, source: str) -> None:
    reader.notebook.locator(".cm-content").first.fill(source)
    reader.run_all()
    reader.page.wait_for_timeout(500)
    reader.notebook.locator(f"{CHART} .main-svg").first.wait_for()


def _key_to_chart(reader: Any) -> Figure:
    _write(reader, "keys.ipynb", "")
    reader.open("keys.ipynb")
    labs, bare = {}, []
    # A scene has no slider that redraws its chart.
    for place, question in enumerate(name for name in QUESTIONS if "scene" not in name):
        _rerun(reader, f"import rules_lib; rules_lib.Workbook().lab({question!r})")
        if times := _presses(reader, 20):
            labs[question] = statistics.median(times)
        if place % 8 == 0:
            _rerun(reader, BARE)
            bare += _presses(reader, 20)
    print("Key to chart, ms:", {name: round(value) for name, value in labs.items()})
    slowest = max(labs, key=lambda name: labs[name])
    return Figure(
        f"Key press to repaint, slowest lab (`{slowest}`)",
        labs[slowest],
        statistics.median(bare),
        2,
    )


def _run_all(browser: Any, server: Any, name: str, charts: int) -> float:
    """In a new browser session, on a new kernel."""
    reader = BROWSER["Reader"](browser, server)
    reader.open(name)
    reader.page.wait_for_timeout(1500)
    began = time.perf_counter()
    reader.run_all()
    drawn = f"document.querySelectorAll('{CHART} .main-svg:first-child').length >= {charts}"
    reader.page.wait_for_function(drawn, polling=25)
    elapsed = (time.perf_counter() - began) * 1000
    reader.close()
    return elapsed


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as home,
        BROWSER["jupyterlab"](Path(home)) as server,
        BROWSER["chromium"]() as browser,
    ):
        reader = BROWSER["Reader"](browser, server)
        _write(reader, "bare.ipynb", BARE)
        yield _key_to_chart(reader)
        reader.close()
        charts = {
            path.name: len(re.findall(r"book\.lab\(|book\.gallery\(|tab=", path.read_text("utf-8")))
            for path in sorted(server.folder.glob("[0-9]*.ipynb"))
        }
        once = {
            name: _run_all(browser, server, name, count) for name, count in charts.items() if count
        }
        print("Run All, ms:", {name: round(value) for name, value in once.items()})
        heaviest = max(once, key=lambda name: once[name])
        times = side_by_side(
            lambda: _run_all(browser, server, heaviest, charts[heaviest]),
            lambda: _run_all(browser, server, "bare.ipynb", 1),
            5,
        )
        yield Figure(
            f"Run All to the last chart, heaviest chapter (`{heaviest[:-6]}`)", *times, 1.5
        )
