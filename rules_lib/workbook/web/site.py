"""The whole workbook as a folder of static pages."""

import ast
import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import mistune
from markupsafe import Markup

from rules_lib.errors import InputError
from rules_lib.workbook.files.chapters import FIRST_CHAPTER, ChapterCell, chapters, without_run_hint
from rules_lib.workbook.files.disk import check_free, write_whole
from rules_lib.workbook.files.examples import examples
from rules_lib.workbook.files.scenario import study_of, to_text
from rules_lib.workbook.reference.index import Entries
from rules_lib.workbook.showing.charts import plotly_js
from rules_lib.workbook.showing.parts import Source, Statements
from rules_lib.workbook.showing.shown import Shown
from rules_lib.workbook.table import Table
from rules_lib.workbook.web import static_tools
from rules_lib.workbook.web.explorer import explore
from rules_lib.workbook.web.html import asset, page, part, style
from rules_lib.workbook.web.sheet import GAMES, sheet

_MARKDOWN = mistune.create_markdown(plugins=["table"])


def _page_name(chapter: str) -> str:
    return "index.html" if chapter == FIRST_CHAPTER else chapter.replace(".ipynb", ".html")


def _run(cell: ChapterCell, names: dict[str, Any]) -> Markup:
    """What a code cell shows. These are the package's own chapters, never a user's files."""
    if "opens-the-book" in cell.tags:
        return Markup(names["book"].html())
    tree, printed, value = ast.parse(cell.source), io.StringIO(), None
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    with redirect_stdout(printed):
        exec(compile(tree, "<cell>", "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)
    shown = Markup(value.html()) if isinstance(value, Shown) else value
    speaks_for_itself = isinstance(value, Markup | Statements | Entries | Source)
    source = "" if speaks_for_itself and "shows-its-code" not in cell.tags else cell.source
    return part("cell", source, printed.getvalue(), shown or "", "shows-its-code" in cell.tags)


def _chapter(cells: list[ChapterCell], table: Table) -> Markup:
    names, parts = {"book": static_tools.StaticBook(table)}, []
    for cell in cells:
        shown = _run(cell, names) if cell.is_code else _MARKDOWN(without_run_hint(cell.source))
        # The id that JupyterLab gives it, so that the same links work in both.
        parts.append(f'<div id="cell-id={cell.id}">{shown}</div>')
    body = "\n".join(parts)
    return Markup(re.sub(r'(?<=href=")\d\d_\w+\.ipynb', lambda link: _page_name(link[0]), body))


def build_site(folder: Path, table: Table, replace: bool) -> Iterator[Path]:
    """Write the site, giving each file as it is done."""
    books = {_page_name(name): cells for name, cells in chapters().items()}
    titles = {
        name: re.findall(r"^# (.+)", cells[0].source, re.MULTILINE)[0]
        for name, cells in books.items()
    }

    def framed(title: str, body: Markup, scenario: str = "") -> str:
        return page(
            "page.html",
            title=title,
            body=body,
            scenario=scenario,
            inline=None,
            contents=titles.items(),
        )

    def example(name: str) -> str:
        answer = examples()[name]
        explorer = explore(answer, study_of(answer), static_tools.STATES_IN_A_LAB)
        return framed(answer.title, part("example", explorer), to_text(answer))

    makers: dict[str, Any] = {
        "plotly.min.js": lambda: plotly_js().decode(),
        "page.js": lambda: asset("page.js"),
        "page.css": style,
        **{name: lambda n=name: framed(titles[n], _chapter(books[n], table)) for name in books},
        **{f"example-{name}.html": lambda n=name: example(n) for name in examples()},
        **{f"sheet-{game.lower()}.html": lambda g=game: sheet(g, table) for game in GAMES},
    }
    for name in makers:
        check_free(folder / name, replace)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be written to: {error.strerror}.", str(folder)) from None
    for name, make in makers.items():
        write_whole(folder / name, make(), replace)
        yield folder / name
