"""What surrounds every page: its sections, its neighbours, and the preview that a chat shows."""

import json
import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urljoin

from markupsafe import Markup, escape

from rules_lib._workbook.files.link import PAGE, TRY_PAGE
from rules_lib._workbook.labs.widgets.styles import ACCESSIBILITY

FIRST_PAGE, PICTURE = "index.html", "preview.png"
MOST_LETTERS = 200
DESCRIPTIONS = {
    PAGE: "Open it to see the exact odds, change the numbers and roll the dice. "
    "There is nothing to install.",
    TRY_PAGE: "Write a tabletop rule in a few lines of Python, see its exact odds, roll it, "
    "and send it as a link. There is nothing to install.",
}
"""The descriptions of the pages that aren't chapters."""
_HEADING = re.compile(r"<h([1-6])([^>]*)>(.*?)</h\1>", re.DOTALL)
_OWN_ID = re.compile(r' id="([^"]+)"')
# A paragraph that starts in bold is a label, such as "Game: RED".
_PARAGRAPH = re.compile(r"<p>(<strong>)?(.*?)</p>", re.DOTALL)
_OWN_PICTURE = re.compile(r'<img [^>]*?src="([^":]+\.(?:png|jpe?g|gif|webp))"', re.IGNORECASE)


def _words(html: str) -> str:
    return Markup(html).striptags()


@dataclass
class Section:
    heading: str
    level: int = 1
    anchor: str = ""
    html: str = ""


@dataclass
class Page:
    name: str
    title: str
    prose: dict[str, Markup] = field(default_factory=dict)
    """Each Markdown cell's HTML by the cell's id, with an id on each heading."""
    sections: list[Section] = field(default_factory=list)

    def read(self, cell: str, html: str) -> None:
        """Add a cell's text."""
        self.sections = self.sections or [Section(self.title)]
        before, *rest = _HEADING.split(html)
        self.sections[-1].html += before
        for at in range(0, len(rest), 4):
            level, attributes, heading, text = rest[at : at + 4]
            if own := _OWN_ID.search(attributes):
                anchor = _words(own[1])
            else:
                anchor = self._anchor(_words(heading))
                attributes += f' id="{escape(anchor)}"'
            self.sections.append(Section(_words(heading), int(level), anchor, text))
            before += f"<h{level}{attributes}>{heading}</h{level}>{text}"
        self.prose[cell] = Markup(before)

    def _anchor(self, heading: str) -> str:
        """The id that JupyterLab gives a heading, so that the same links work in both."""
        anchor = heading.replace(" ", "-")
        taken = {"page", "alert", "status", "kept", "scripts", "notice"} | {
            s.anchor for s in self.sections
        }
        while anchor in taken:
            anchor += "-"
        return anchor

    @property
    def contents(self) -> list[Section]:
        """The highest headings under the title."""
        headed = [section for section in self.sections if section.anchor]
        below = headed[1:] if headed and headed[0].level == 1 else headed
        highest = max(2, min((section.level for section in below), default=2))
        return [section for section in below if section.level <= highest]

    @property
    def description(self) -> str:
        paragraphs = _PARAGRAPH.findall("".join(self.prose.values()))
        opening = [text for label, text in paragraphs if not label] or [t for _, t in paragraphs]
        words = DESCRIPTIONS.get(self.name) or _words(" ".join(opening)) or self.title
        return textwrap.shorten(words, MOST_LETTERS, placeholder="…")


class Frame:
    """All that assets/frame.html needs to know of the site."""

    def __init__(
        self, titles: Mapping[str, str], prose: Mapping[str, Mapping[str, str]], address: str | None
    ) -> None:
        """`prose` is each page's Markdown cells as HTML, by id. `address` ends in a slash."""
        self.address = address
        self.pages = {name: Page(name, title) for name, title in titles.items()}
        self.pages.setdefault(TRY_PAGE, Page(TRY_PAGE, "Try a rule"))
        for name, cells in prose.items():
            for cell, html in cells.items():
                self.pages[name].read(cell, str(html))
        self.chapters = [page for name, page in self.pages.items() if name not in DESCRIPTIONS]
        self.title = self.chapters[0].title
        # This script is in the page itself, so that the keyboard works before anything loads.
        self.accessibility = Markup(ACCESSIBILITY)

    def beside(self, name: str, step: int) -> Page | None:
        """The chapter before or after this page."""
        names = [page.name for page in self.chapters]
        at = names.index(name) + step if name in names else -1
        return self.chapters[at] if 0 <= at < len(names) else None

    def address_of(self, name: str) -> str:
        return f"{self.address}{'' if name == FIRST_PAGE else quote(name)}"

    def picture_of(self, name: str) -> str:
        """The page's first picture, or else the site's."""
        own = _OWN_PICTURE.search("".join(self.pages[name].prose.values()))
        return urljoin(self.address or "", _words(own[1]) if own else PICTURE)

    def scripts(self) -> dict[str, str]:
        """What the search box loads when it is first used."""
        sections = [
            [page.name, page.title, section.anchor, section.heading, _words(section.html)]
            for page in self.chapters
            for section in page.sections
            if section.anchor or _words(section.html)
        ]
        return {"sections.js": f"globalThis.vehicleSections={json.dumps(sections)}"}

    def pictures(self) -> dict[str, bytes]:
        """The preview picture. It needs a full URL, so only a site with an address has one."""
        picture = Path(__file__).with_name("assets") / PICTURE
        return {PICTURE: picture.read_bytes()} if self.address else {}
