"""What the page to try a rule needs, beyond the frame that every page has."""

import tomllib
from pathlib import Path
from typing import Any

from rules_lib._workbook.files.link import TRY_PAGE

NAME = "<strong>Try a rule</strong>"


def linked_to_it(prose: dict[str, str]) -> dict[str, str]:
    """Turn the page's name in bold into a link. In JupyterLab, a link would lead nowhere."""
    link = f'<a href="{TRY_PAGE}">{NAME}</a>'
    return {cell: html.replace(NAME, link) for cell, html in prose.items()}


def starters() -> dict[str, Any]:
    """The `prelude` that runs before any code, and each `starter`."""
    return tomllib.loads((Path(__file__).with_name("assets") / "starters.toml").read_text("utf-8"))
