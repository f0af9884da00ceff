"""HTML from the macros in parts.html. Everything passed in is escaped."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def environment(package: str, folder: str) -> Environment:
    return Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


_PARTS = environment("rules_lib.workbook.showing", "").get_template("parts.html")
STYLE = files(__package__).joinpath("text.css").read_text("utf-8")
PAGE_STYLE = STYLE + files(__package__).joinpath("board.css").read_text("utf-8")


def render(macro: str, *arguments: Any) -> str:
    return str(getattr(_PARTS.module, macro)(*arguments))


def standalone(html: str) -> str:
    """`html` with its styles, shielded from the notebook's maths typesetter."""
    style = " ".join(STYLE.split())
    return f'<style>{style}</style>\n<div class="vrw tex2jax_ignore mathjax_ignore">{html}</div>'
