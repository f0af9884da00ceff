"""The pages' templates and the files that they share. Everything passed in is escaped."""

from functools import cache
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from rules_lib._workbook.answers.attribution import NOTICE
from rules_lib._workbook.display.html import PAGE_STYLE, environment

_TEMPLATES = environment("rules_lib._workbook.exports", "assets")


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


@cache
def style() -> str:
    return PAGE_STYLE + asset("page.css")


def part(macro: str, *arguments: Any) -> Markup:
    return Markup(getattr(_TEMPLATES.get_template("pieces.html").module, macro)(*arguments))


def page(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(notice=NOTICE, **values)
