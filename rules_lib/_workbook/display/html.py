"""HTML from the macros in macros.html. Everything passed in is escaped."""

from contextlib import suppress
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, Template

from rules_lib._workbook.display.notes import notes_html


def environment(package: str, folder: str) -> Environment:
    made = Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["notes"] = notes_html
    return made


def _macros() -> Template:
    """Load the macros through Jinja's cache, as compiling them is a sixth of the import time."""
    plain = environment("rules_lib._workbook.display", "")
    with suppress(Exception):  # A full disk or a damaged cache must only cost time.
        return plain.overlay(bytecode_cache=FileSystemBytecodeCache()).get_template("macros.html")
    return plain.get_template("macros.html")


_MACROS = _macros()
STYLE = files(__package__).joinpath("text.css").read_text("utf-8")
PAGE_STYLE = STYLE + "".join(
    files(__package__).joinpath(name).read_text("utf-8") for name in ("board.css", "scrolling.css")
)


def render(macro: str, *arguments: Any) -> str:
    return str(getattr(_MACROS.module, macro)(*arguments))


def standalone(html: str) -> str:
    """`html` with its styles, shielded from the notebook's maths typesetter."""
    style = " ".join(STYLE.split())
    return f'<style>{style}</style>\n<div class="vrw tex2jax_ignore mathjax_ignore">{html}</div>'
