"""An example's notes and a handout's text, which take Markdown and may be a stranger's."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markupsafe import Markup

_MARKS = re.compile(r"[*_`\[]|^ *(?:[-+]|\d+[.)]) ", re.MULTILINE)
MOST_MARKS = 1_000
"""Notes with more Markdown marks than this are shown as typed, as parsing them takes too long."""
_TIMES = re.compile(r"(?<=[\d)])\*(?=[\d(]|d\d)")
_SAFE = re.compile(r"(?:https?://|mailto:)\S+", re.IGNORECASE)
_LINK = Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>')


@cache
def _markdown(is_prose: bool) -> Callable[[str], Any]:
    import mistune  # Most notes have no marks, and on the site this is a download.

    class Simple(mistune.HTMLRenderer):
        def link(self, text: str, url: str, title: str | None = None) -> str:
            return str(_LINK.format(url, Markup(text or "link"))) if _SAFE.fullmatch(url) else text

        def image(self, text: str, url: str, title: str | None = None) -> str:
            """Show an image as a link, since fetching it would tell its host who is reading."""
            return self.link(text, url)

        def heading(self, text: str, level: int, **attrs: Any) -> str:
            if is_prose:  # The first level is for the page's own title.
                return super().heading(text, max(level, 2))
            return self.paragraph(self.strong(text))

    markdown = mistune.create_markdown(
        renderer=Simple(escape=True), hard_wrap=not is_prose, plugins=["table"] if is_prose else []
    )
    for rules in (markdown.block.rules, markdown.block.list_rules):
        rules[:] = [rule for rule in rules if rule not in ("indent_code", "raw_html", "ref_link")]
    return markdown


def _is_marked(notes: str) -> bool:
    return 0 < len(_MARKS.findall(notes)) <= MOST_MARKS


def _html(text: str, is_prose: bool) -> Markup:
    # The stars in 2d6*2 + 1d4*3 aren't emphasis, so a private-use character stands in for them.
    html = _markdown(is_prose)(_TIMES.sub("\ue000", text))
    return Markup(html.replace("\ue000", "*"))


def prose_html(text: str) -> Markup:
    """Render a handout's text. Unlike notes, it has headings and tables, and its lines join up."""
    return _html(text, is_prose=True)


def notes_html(notes: str) -> Markup:
    if not _is_marked(notes):
        return Markup('<p class="vrw-as-typed">{}</p>').format(notes)
    return _html(notes, is_prose=False)


def notes_words(notes: str) -> str:
    """The notes without their Markdown, for a place that has room for one plain line."""
    if not _is_marked(notes):
        return notes
    return Markup(str(notes_html(notes)).replace("<li>", "• ")).striptags()
