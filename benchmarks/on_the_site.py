"""The site in Chromium: how soon it reads, how soon it is live, and how it answers a key."""

import os
import re
import runpy
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

from figure import Figure, side_by_side
from in_browser import BROWSER, HANDLE, Chapter, draw_all, opened, walk

from rules_lib import Table
from rules_lib._workbook.files.chapters import copy_to
from rules_lib._workbook.site import cache, runtime
from rules_lib._workbook.site.addresses import page_of
from rules_lib._workbook.site.build import build_site
from rules_lib._workbook.site.source import source_in

VISITOR = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "visitor.py"))
BARE_WORKER = """import { loadPyodide } from "./pyodide/pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));"""
BARE_PAGE = """<!doctype html><script>
new Worker("bare.js", { type: "module" }).onmessage = () => (window.reached = performance.now());
</script>"""
# Each sets window.reached, in the frame after what it waits for.
WHEN = """(function look() {
  if (!document.querySelector(`%s`)) return requestAnimationFrame(look);
  requestAnimationFrame(() => setTimeout(() => (window.reached = performance.now())));
})()"""
READABLE = WHEN % ".vrw-sentence"
LIVE = WHEN % ".outputs > div > :only-child:not(.still) > .vrw-lab :is(.main-svg, .vrw-board)"
CHASE, SECOND = Chapter("11_chase_workshop.ipynb", 1), 1000
# The engine remembers nothing of a rule that has just been defined.
COLD_CHASE = """import time
began = time.perf_counter()
book.lab(question(chase.__wrapped__))
print((time.perf_counter() - began) * 1000)"""


def _milliseconds(browser: Any, host: Any, page: str, watch: str) -> float:
    """In a new browser session, so that nothing is cached."""
    with closing(VISITOR["Visitor"](browser, host.url)) as visitor:
        visitor.page.add_init_script(watch)
        host.requests.clear()
        visitor.page.goto(host.url + page, wait_until="commit")
        return float(visitor.page.wait_for_function("window.reached", polling=50).json_value())


def _write_others(site: Path, page: str) -> None:
    shutil.copytree(runtime.fetched(print) / "node_modules" / "pyodide", site / "pyodide")
    (site / "bare.js").write_text(BARE_WORKER)
    (site / "bare.html").write_text(BARE_PAGE)
    dressing = r'(?s)<(script|style)\b.*?</\1>| data-(figure|source)="[^"]*"'
    (site / "text.html").write_text(re.sub(dressing, "", (site / page).read_text("utf-8")), "utf-8")


def _starting(browser: Any, host: Any, site: Path) -> Iterator[Figure]:
    timed = partial(_milliseconds, browser, host)
    once, sent = {}, {}
    numbered = {path.name for path in site.glob("[0-9]*.html")}
    for page in ["index.html", *sorted(numbered)]:
        once[page], sent[page] = timed(page, LIVE), sum(size for _, size in host.requests) / 1e6
    print("Live, ms and MB:", {page: (round(once[page]), round(sent[page], 1)) for page in once})
    slowest, heaviest = (max(each, key=each.__getitem__) for each in (once, sent))
    _write_others(site, "index.html")
    pair = partial(timed, "index.html", READABLE), partial(timed, "text.html", READABLE)
    yield Figure("Site: opening answer readable, beside the bare text", *side_by_side(*pair, 9), 2)
    for page in ("index.html", slowest):
        pair = partial(timed, page, LIVE), partial(timed, "bare.html", "")
        what = f"Site: first lab live, cold (`{page}`), beside bare Pyodide"
        yield Figure(what, *side_by_side(*pair, 5), 2)
    for page in ("index.html", heaviest):
        yield Figure(f"Site: sent before the first lab is live (`{page}`)", sent[page], 11, 1, "MB")


def _first_slider(lab: Any) -> float:
    """That moves the chart."""
    return next(filter(None, (walk(lab, place, 12) for place in count())))[0]


def _key_press(browser: Any, host: Any, server: Any, chapter: Chapter) -> Figure:
    def on_the_site() -> float:
        with closing(VISITOR["Visitor"](browser, host.url, service_workers="block")) as visitor:
            visitor.open(page_of(chapter.file))
            return _first_slider(visitor.labs.first)

    def in_jupyterlab() -> float:
        with opened(browser, server, chapter) as reader:
            draw_all(reader, chapter)
            return _first_slider(reader.labs.first)

    what = f"Site: key press to the chart (`{chapter.file[:-6]}`), beside JupyterLab"
    return Figure(what, *side_by_side(on_the_site, in_jupyterlab, 3), 1.5)


def _slowest_slider(lab: Any) -> float:
    """A walk waits only a second for the chart, so one that never saw it move is a miss."""
    places = range(lab.locator(HANDLE).count())
    return max(walk(lab, place, 5).get(0, float("inf")) for place in places)


def chase_on_the_site(browser: Any, host: Any) -> Iterator[Figure]:
    with closing(VISITOR["Visitor"](browser, host.url, service_workers="block")) as visitor:
        visitor.open(page_of(CHASE.file))
        dragged = _slowest_slider(visitor.labs.first)
        cell = visitor.page.locator(".shows-its-code").last
        VISITOR["run_in"](cell, COLD_CHASE)
        cold = float(cell.locator(".printed").text_content())
    yield Figure("Site: the chase's lab made, with nothing remembered", cold, SECOND, 1)
    yield Figure("Site: key press to the chase's chart, slowest slider", dragged, SECOND, 1)


def chase_in_jupyterlab(browser: Any, server: Any) -> Figure:
    with opened(browser, server, CHASE) as reader:
        draw_all(reader, CHASE)
        reader.wait_for_kernel(CHASE.file)
        dragged = _slowest_slider(reader.labs.first)
    return Figure("JupyterLab: key press to the chase's chart, slowest slider", dragged, SECOND, 1)


def second_build(home: Path, site: Path) -> Figure:
    """Of a copy of our chapters, from an empty cache and then after an edit to one cell's code."""
    copy_to(folder := home / "edited")
    runtime.fetched(print)

    def seconds() -> float:
        began = time.perf_counter()
        build_site(site, source_in(folder), Table(), True, print)
        return time.perf_counter() - began

    chapter = folder / "06_ramming.ipynb"
    original = chapter.read_text("utf-8")
    with patch.dict(os.environ, {cache.VARIABLE: str(home / "cache")}):
        first = seconds()
        chapter.write_text(original.replace('"book.lab(', '"edited = 1; book.lab(', 1), "utf-8")
        second = seconds()
    return Figure("Site: a build after one edit, beside the first", second, first, 1 / 3, "s")


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home, BROWSER["chromium"]() as browser:
        site = Path(home, "site")
        yield second_build(Path(home), site)
        with VISITOR["hosted"](site) as host:
            yield from _starting(browser, host, site)
            yield from chase_on_the_site(browser, host)
            with BROWSER["jupyterlab"](Path(home)) as server:
                yield chase_in_jupyterlab(browser, server)
                for file in ("06_ramming.ipynb", "07_shooting_at_vehicles.ipynb"):
                    labs = (server.folder / file).read_text("utf-8").count('"book.lab(')
                    yield _key_press(browser, host, server, Chapter(file, labs))
