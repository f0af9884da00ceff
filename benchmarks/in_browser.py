"""Labs and chapters in JupyterLab and Chromium, beside one bare FigureWidget."""

import re
import runpy
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from figure import Figure, side_by_side

BROWSER = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "browser.py"))
BARE = """
import ipywidgets as w, plotly.graph_objects as go
figures, slider = [go.FigureWidget(go.Bar(y=[1, 2, 3])) for _ in range({charts})], w.IntSlider(5)
def update(change):
    for figure in figures:
        with figure.batch_update():
            figure.data[0].y = [change.new, 2, 3]
slider.observe(update, "value")
w.VBox([slider, *figures])
"""
# For each of a lab's charts, from the key going down to the frame after it has been drawn. A long
# sweep fades its chart until it is done. A pursuit's odds count from their first rough figure.
TIME_NEXT_REPAINT = """lab => { window.repainted = new Promise(done => {
  const charts = [...lab.querySelectorAll(".js-plotly-plot")];
  const elapsed = charts.map(() => null);
  let pressed, timer = setTimeout(finish, 1000);
  const note = n => (elapsed[n] = (n ? null : elapsed[n]) ?? performance.now() - pressed);
  const listeners = charts.map((_, n) => () => {
    requestAnimationFrame(() => setTimeout(note, 0, n));
    clearTimeout(timer);
    timer = setTimeout(finish, 300);
  });
  function finish() {
    if (lab.querySelector(".vrw-faded")) return (timer = setTimeout(finish, 300));
    charts.forEach((chart, n) => chart.removeListener("plotly_afterplot", listeners[n]));
    done(elapsed);
  }
  addEventListener("keydown", event => (pressed = event.timeStamp), { once: true, capture: true });
  charts.forEach((chart, n) => chart.on("plotly_afterplot", listeners[n]));
}); }"""
CHART = ".js-plotly-plot"
# In a notebook's JSON. A scene draws a board and House rules is a form, so neither is a chart.
DRAWS_A_CHART = re.compile(r'"book\.(?:lab\((?!\\"\w+-scene)|gallery\()|tab=(?!\{\\"House)')
HANDLE = ".noUi-handle:visible"


class Chapter(NamedTuple):
    file: str
    charts: int


class Slider(NamedTuple):
    chapter: Chapter
    lab: int
    place: int
    chart: int
    """0 for the lab's own chart, and 1 for that of a study open beneath it."""

    def __str__(self) -> str:
        return f"`{self.chapter.file[:-6]}`, lab {self.lab + 1}, slider {self.place + 1}"


BARE_CHAPTERS = [Chapter(f"bare{charts}.ipynb", charts) for charts in (1, 2)]


@contextmanager
def opened(browser: Any, server: Any, chapter: Chapter) -> Iterator[Any]:
    """In a new browser session, on a new kernel."""
    with closing(BROWSER["Reader"](browser, server)) as reader:
        reader.open(chapter.file)
        reader.page.wait_for_timeout(1500)
        yield reader


def draw_all(reader: Any, chapter: Chapter) -> float:
    began = time.perf_counter()
    reader.run_all()
    drawn = f"document.querySelectorAll('{CHART} .main-svg:first-child').length"
    reader.page.wait_for_function(f"{drawn} >= {chapter.charts}", polling=25)
    return (time.perf_counter() - began) * 1000


def walk(lab: Any, place: int, count: int) -> dict[int, float]:
    """Walk a slider towards its far end, so that each value is new, and then put it back.

    Gives the median time for each chart that moved.
    """
    handle = lab.locator(HANDLE).nth(place)
    handle.scroll_into_view_if_needed()
    handle.focus()
    lab.page.wait_for_timeout(300)

    def value(which: str) -> float:
        return float(handle.get_attribute(f"aria-value{which}"))

    out, back, end = "ArrowRight", "ArrowLeft", value("max")
    if end - value("now") < value("now") - value("min"):
        out, back, end = back, out, value("min")
    presses: list[list[float | None]] = []
    while len(presses) < count and value("now") != end:
        lab.evaluate(TIME_NEXT_REPAINT)
        lab.page.keyboard.press(out)
        presses.append(lab.page.evaluate("window.repainted"))
    for _ in presses:
        lab.page.keyboard.press(back)
    by_chart = enumerate(zip(*presses, strict=True))
    return {n: statistics.median(filter(None, times)) for n, times in by_chart if any(times)}


def _every_slider(reader: Any, chapter: Chapter) -> Iterator[tuple[Slider, float]]:
    draw_all(reader, chapter)
    for number, lab in enumerate(reader.labs.all()):
        lab.scroll_into_view_if_needed()
        for place in range(lab.locator(HANDLE).count()):
            for chart, milliseconds in walk(lab, place, 5).items():
                yield Slider(chapter, number, place, chart), milliseconds


def _key_to_chart(browser: Any, server: Any, chapters: list[Chapter]) -> Iterator[Figure]:
    def timed(slider: Slider) -> float:
        with opened(browser, server, slider.chapter) as reader:
            draw_all(reader, slider.chapter)
            bare = slider.chapter in BARE_CHAPTERS
            labs = reader.notebook.locator(".widget-vbox") if bare else reader.labs
            return walk(labs.nth(slider.lab), slider.place, 12)[slider.chart]

    once: dict[Slider, float] = {}
    for chapter in chapters:
        with opened(browser, server, chapter) as reader:
            once |= _every_slider(reader, chapter)
    for chart, what in enumerate(("the lab's chart", "an open study, beside two bare charts")):
        sliders = sorted((s for s in once if s.chart == chart), key=lambda s: -once[s])
        print(f"Slowest of {len(sliders)}, ms:", {str(s): round(once[s]) for s in sliders[:3]})
        bare = partial(timed, Slider(BARE_CHAPTERS[chart], 0, 0, chart))
        again = (
            Figure(f"Key press to {what} ({s})", *side_by_side(partial(timed, s), bare, 3), 2)
            for s in sliders[:3]
        )
        yield max(again, key=lambda figure: figure.ours / figure.beside)


def _run_all(browser: Any, server: Any, chapters: list[Chapter]) -> Figure:
    def timed(chapter: Chapter) -> float:
        with opened(browser, server, chapter) as reader:
            return draw_all(reader, chapter)

    once = {chapter: timed(chapter) for chapter in chapters}
    print("Run All, ms:", {chapter.file: round(value) for chapter, value in once.items()})
    heaviest = max(once, key=lambda chapter: once[chapter])
    times = side_by_side(partial(timed, heaviest), partial(timed, BARE_CHAPTERS[0]), 5)
    what = f"Run All to the last chart, heaviest chapter (`{heaviest.file[:-6]}`)"
    return Figure(what, *times, 1.5)


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as home,
        BROWSER["jupyterlab"](Path(home)) as server,
        BROWSER["chromium"]() as browser,
    ):
        for bare in BARE_CHAPTERS:
            BROWSER["write_notebook"](server.folder / bare.file, BARE.format(charts=bare.charts))
        chapters = [
            Chapter(path.name, len(charts))
            for path in sorted(server.folder.glob("[0-9]*.ipynb"))
            if (charts := DRAWS_A_CHART.findall(path.read_text("utf-8")))
        ]
        yield from _key_to_chart(browser, server, chapters)
        yield _run_all(browser, server, chapters)
