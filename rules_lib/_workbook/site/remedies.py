"""Saying where a chapter stopped the build, and what its author can do about it."""

import re

from rules_lib._workbook.files.chapters import ChapterCell
from rules_lib._workbook.site.source import Source
from rules_lib.errors import InputError

CELL_SECONDS = 60
"""The processor time that one cell may take in the build."""
HOME = "/home/pyodide"
IN_PLACE_OF = {
    "pandas": "Show the answer, or its `.table`, in place of `.frame()`. Read a file with `csv`.",
    "matplotlib": "Draw it with plotly.graph_objects, or save it as a picture and link to that.",
    "IPython": "End the cell with the thing to show. Put text and pictures in a Markdown cell.",
    "plotly": "Draw it with plotly.graph_objects.",
}
OTHERWISE = (
    "It has most of the standard library, rules_lib, numpy, icepool, plotly and ipywidgets. "
    "A module of your own must be a .py file beside the chapters."
)


def _remedy(source: Source, code: str, kind: str, words: str, about: str) -> str:
    if kind in ("SyntaxError", "UsageError") and re.match(r"\s*(\w+ *= *)?[%!?]|.*\?$", code):
        return (
            "A browser has no magics or shell commands. Take this line out, or write it in Python."
        )
    if kind in ("ModuleNotFoundError", "ImportError"):
        top = about.partition(".")[0]
        if kind == "ModuleNotFoundError" or top in IN_PLACE_OF:
            return f"A browser lacks this. {IN_PLACE_OF.get(top, OTHERWISE)}"
    if re.search(r"\binput\(", f"{code} {words}"):
        return "A page can't wait for typing. Make it an input of a rule, and a lab will offer it."
    if kind == "FileNotFoundError" and about:
        return source.why_not(about.removeprefix(f"{HOME}/"))
    if kind == "KeyboardInterrupt":
        return f"It was still running after {CELL_SECONDS} seconds. Give it less to do."
    if kind == "NameError":
        return "Each chapter starts afresh, so define or import it in this one, above here."
    return "Mend the cell. Restart Kernel and Run All Cells, in JupyterLab, runs it as a site does."


def error_in_cell(chapter: str, cell: ChapterCell, line: int | None, *sentences: str) -> InputError:
    """An error that names a chapter's cell, and quotes its line."""
    lines = cell.source.strip("\n").splitlines() if line is None else cell.source.splitlines()
    shown = "".join(lines[(line or 1) - 1 :][:1]).strip()
    place = f"cell {cell.number}, line {line}" if line else f"cell {cell.number}, which begins"
    problem = "\n".join([shown[:100], *sentences, "Nothing was written."])
    return InputError(place, problem, chapter)


def stopped(
    source: Source, chapter: str, cell: str, line: int | None, kind: str, words: str, about: str
) -> InputError:
    """The error for a cell that failed. The arguments from `cell` on come from bake.py."""
    (failed,) = (each for each in source.chapters[chapter] if each.id == cell)
    code = "".join(failed.source.splitlines()[(line or 1) - 1 :][:1])
    remedy = _remedy(source, code, kind, words, about)
    return error_in_cell(chapter, failed, line, re.sub(r"\ALine \d+: ", "", words), remedy)
