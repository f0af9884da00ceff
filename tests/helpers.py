"""What the tests in several folders share."""

import asyncio
import base64
import html
import json
import linecache
import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ipywidgets as w
import nbformat
import pytest
from click.testing import CliRunner

from rules_lib import ask
from rules_lib._workbook.command.cli import main
from rules_lib._workbook.files.link import LinkedCode

ROOT = Path(__file__).parent.parent

CHAPTERS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def code_in_link(link):
    """Reads a link to the try page, which the product reads only in a browser."""
    packed = re.search(r"#v2\.([\w.-]+)Z", link)[1].replace(".", "_")
    return LinkedCode(**json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "=="))))


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def excerpt(chapter, *phrases):
    """The source of a chapter's first code cell, and of the first cell that has each phrase."""
    sources = [cell.source for cell in cells(ROOT / "notebooks" / chapter, "code")]
    return [sources[0], *(next(s for s in sources if phrase in s) for phrase in phrases)]


def run_cells(code):
    """Gives the names that they leave. As in a kernel, the engine can read their source."""
    source, names = "\n".join(cell.source for cell in code), {}
    file = f"<cells {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    exec(compile(source, file, "exec"), names)
    return names


FEW = {"red-encounter": {"fights": 20}}
"""Inputs that keep a sampled question quick."""

RAM = """format = 1
question = "ram"
title = "Coupé"
[inputs]
vehicle = "roadbike"
target = "cover"
target_hp = 25
"""


def command(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def written(folder, content, name="case.toml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


NASTY = "</script><img src=x onerror=alert(1)> {{7*7}} $5 and $6 é🚗 ``` @all"


def nasty_answer():
    van = {"name": NASTY, "type": "land", "hp": 60, "seats": 2, "move": 9, "mph": 9}
    return ask("vehicle-card", vehicle=van, title=NASTY, notes=f"{NASTY}\n```toml\nformat = 9\n```")


def as_in_a_kernel(coroutine):
    """In an event loop. It needs a thread, since Playwright keeps a loop running on this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


async def until(condition):
    """Let the loop's other work run, for as long as a busy machine could need."""
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.01)


def words_of(markup):
    """What a reader sees of some HTML."""
    markup = re.sub(r"(?s)<style>.*?</style>|</?[bui]\b[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def visible(widget):
    if "vrw-hidden" not in getattr(widget, "_dom_classes", ()):
        yield widget
        for child in getattr(widget, "children", ()):
            yield from visible(child)


def text_of(part):
    """The words of a lab or a tool, without its controls."""
    return " ".join(words_of(each.value) for each in visible(part) if isinstance(each, w.HTML))


def click(part, label):
    (button,) = (b for b in visible(part) if isinstance(b, w.Button) and b.description == label)
    button.click()
