"""Building the site: a page for each chapter, and the Python that brings it to life."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import mistune
from markupsafe import Markup

from rules_lib.errors import InputError
from rules_lib.workbook.files import chapters, link
from rules_lib.workbook.files.chapters import ChapterCell
from rules_lib.workbook.files.disk import check_free, write_whole
from rules_lib.workbook.files.table_file import save_table
from rules_lib.workbook.labs.plot import Plot
from rules_lib.workbook.labs.styles import SHEET
from rules_lib.workbook.showing.html import environment
from rules_lib.workbook.site import runtime
from rules_lib.workbook.site.addresses import page_of, with_pages
from rules_lib.workbook.table import Table
from rules_lib.workbook.web.html import NOTICE

_MARKDOWN = mistune.create_markdown(plugins=["table"])
_TEMPLATES = environment("rules_lib.workbook.site", "assets")
LINKED = [
    ChapterCell(
        "about",
        False,
        "# A shared example\n\nA link's example appears below once Python has started, which takes "
        "a few seconds. It opens under its own rulings. Nothing that you do to it changes your "
        "table or your scenes, unless you press **Make it the table's**.",
        [],
        [],
    ),
    ChapterCell(
        "example",
        True,
        "from rules_lib.workbook.site.linked import Linked\nLinked()",
        ["opens-the-link"],
        [],
    ),
]
Pages = dict[str, list[ChapterCell]]


def _stage(stage: Path, pages: Pages, table: Table) -> None:
    """What bake.mjs works from."""
    package = stage / "python" / "rules_lib"
    unwanted = shutil.ignore_patterns("__pycache__", "notebooks", "command", ".*")
    shutil.copytree(Path(__file__).parents[2], package, ignore=unwanted)
    chapters.copy_to(package / "notebooks")
    for path in package.glob("notebooks/*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        path.write_text(json.dumps({"cells": [cell | {"outputs": []} for cell in cells]}))
    save_table(table, package / "notebooks" / "table.toml")
    (package / "workbook" / "site" / "assets").rename(stage / "assets")
    (stage / "assets" / "labs.js").write_text(Plot._esm + "\nexport { attend };", "utf-8")
    (stage / "assets" / "labs.css").write_text(SHEET, "utf-8")
    code = [[(c.id, c.source) for c in cells if c.is_code] for cells in pages.values()]
    (stage / "cells.json").write_text(json.dumps(dict(zip(pages, code, strict=True))))


def _cells(cells: list[ChapterCell], shown: dict[str, Any]) -> Iterator[dict[str, Any]]:
    designing = False
    for cell in cells:
        if not cell.is_code:
            text = with_pages(str(_MARKDOWN(chapters.without_run_hint(cell.source))))
            yield {"cell": cell, "text": Markup(text)}
            continue
        outputs, opened = shown[cell.id], "shows-its-code" in cell.tags
        printed = any(output["html"].startswith("<pre class=") for output in outputs)
        # A changed rule may need other inputs, so whatever comes after one can be changed too.
        designing |= "@question" in cell.source
        editor = "open" if opened else "folded" if printed or designing else ""
        yield {"cell": cell, "outputs": outputs, "editor": editor}


def _versioned(name: str, text: str) -> str:
    """An address that changes with the file, so that no cache can mix two builds."""
    return f"{name}?v={hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _files(stage: Path, pages: Pages) -> dict[str, str]:
    files = {path.name: path.read_text("utf-8") for path in sorted(stage.glob("out/*"))}
    style = files.pop("site.css")
    scripts = {name: _versioned(name, text) for name, text in files.items() if name.endswith(".js")}
    titles = {name: chapters.title_of(cells[0].source) for name, cells in pages.items()}
    table = next(stage.glob("python/*/notebooks/table.toml")).read_text("utf-8")
    shown = json.loads((stage / "shown.json").read_bytes())
    for name, cells in pages.items():
        files[name] = _TEMPLATES.get_template("chapter.html").render(
            name=name,
            titles=titles,
            linked=link.PAGE,
            cells=list(_cells(cells, shown[name])),
            scripts=scripts,
            table=_versioned("", table),
            style=Markup(style),
            notice=NOTICE,
        )
    kept = [scripts.get(name, name) for name in files]
    build = _versioned("", "".join(files.values()))
    offline = (runtime.ASSETS / "offline.js").read_text("utf-8")
    files["offline.js"] = f'const BUILD = "{build}", FILES = {json.dumps(kept)};\n{offline}'
    return files


def build_site(folder: Path, table: Table, force: bool, report: Callable[[str], None]) -> None:
    """Nothing is written until all of it has been made."""
    pages = {page_of(name): cells for name, cells in chapters.chapters().items()}
    pages[link.PAGE] = LINKED
    for name in pages:
        check_free(folder / name, force)
    try:
        with tempfile.TemporaryDirectory(prefix="vehicle-site-") as scratch:
            _stage(Path(scratch), pages, table)
            runtime.bake(Path(scratch), report)
            files = _files(Path(scratch), pages)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be written to: {error.strerror}.", error.filename) from None
    for name in files:
        check_free(folder / name, force)
    for name, text in files.items():
        write_whole(folder / name, text, force)
