"""The site's pages: one for each chapter, and those that every site has."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from rules_lib._workbook.answers.attribution import FULL_NAME, games_labelled
from rules_lib._workbook.display.html import environment
from rules_lib._workbook.exports.notice import FOOTNOTE, games_in_code, games_in_output
from rules_lib._workbook.files import link
from rules_lib._workbook.files.chapters import ChapterCell
from rules_lib._workbook.site.baking import Baked
from rules_lib._workbook.site.cache import digest
from rules_lib._workbook.site.frame import Frame
from rules_lib._workbook.site.prose import Prose
from rules_lib._workbook.site.source import Source
from rules_lib._workbook.site.try_page import linked_to_it, starters

_TEMPLATES = environment("rules_lib._workbook.site", "assets")
LINKED = [
    ChapterCell(
        "about",
        False,
        "# A shared example\n\nA link's example appears below once Python has started, which takes "
        "a few seconds. It opens as its sender had it, and trying things in it changes "
        "nothing that you keep on this site.",
        [],
        [],
    ),
    ChapterCell(
        "example",
        True,
        "from rules_lib._workbook.site.linked import LinkedExample\nLinkedExample()",
        ["opens-the-link"],
        [],
    ),
]
ON_EVERY_SITE = {link.PAGE: LINKED}
"""The cells of the pages that every site has, which are built as a chapter's page is."""
SHOWN = "shows-its-code"
A_RULE = re.compile(r"@(\w+\.)?question\b")


@dataclass(frozen=True)
class Page:
    prose: Prose
    baked: Baked


def pages_of(source: Source, prose: dict[str, Prose], baked: dict[str, Baked]) -> dict[str, Page]:
    """Each chapter's prose and outputs, by the name of its page."""
    return {
        name if name in ON_EVERY_SITE else source.page_of(name): Page(prose[name], baked[name])
        for name in prose
    }


def _cells(page: Page) -> Iterator[dict[str, Any]]:
    # If the author has tagged no cell to show its code, the cells that define rules show theirs.
    by_itself = not any(SHOWN in cell.tags for cell in page.prose.cells)
    designing = by_itself and bool(page.baked.rules)
    for cell in page.prose.cells:
        if not cell.is_code:
            yield {"cell": cell}
            continue
        outputs, is_rule = page.baked.shown[cell.id], bool(A_RULE.search(cell.source))
        opened = is_rule if by_itself else SHOWN in cell.tags
        printed = any(output["html"].startswith("<pre class=") for output in outputs)
        # A changed rule may need other inputs, so whatever comes after one can be changed too.
        designing |= is_rule
        editor = "open" if opened else "folded" if printed or designing else ""
        yield {"cell": cell, "outputs": outputs, "editor": editor}


def games_in(source: Source, baked: Mapping[str, Baked]) -> set[str]:
    """Which of our two games the chapters ask about, show or use."""
    games: set[str] = set()
    for chapter, cells in source.chapters.items():
        ran = baked[chapter]
        shown = "".join(output["html"] for outputs in ran.shown.values() for output in outputs)
        code = [cell.source for cell in cells if cell.is_code]
        code += [source.read(n).decode(errors="replace") for n in ran.files if n.endswith(".py")]
        games |= games_labelled(ran.asked) | games_in_output(shown) | games_in_code(code)
    return games


def _names_red(page: Page) -> bool:
    shown = [output["html"] for outputs in page.baked.shown.values() for output in outputs]
    return any(FULL_NAME in html for html in (*page.prose.html.values(), *shown))


def frame_of(pages: dict[str, Page], address: str | None) -> Frame:
    titles = {name: page.prose.title for name, page in pages.items()}
    return Frame(
        titles, {name: linked_to_it(page.prose.html) for name, page in pages.items()}, address
    )


def rendered(
    pages: dict[str, Page],
    frame: Frame,
    scripts: dict[str, str],
    style: str,
    games: set[str],
) -> tuple[str, dict[str, str]]:
    """A hash that tells this build from any other, and each page's HTML."""
    notice = FOOTNOTE if "RED" in games or any(map(_names_red, pages.values())) else ""

    def page(name: str, build: str) -> str:
        is_chapter = name in pages
        return _TEMPLATES.get_template("chapter.html" if is_chapter else link.TRY_PAGE).render(
            name=name,
            frame=frame,
            cells=list(_cells(pages[name])) if is_chapter else [],
            starters=starters(),
            scripts=scripts,
            build=build,
            style=Markup(style + pages[name].prose.style if is_chapter else style),
            notice=notice,
            has_games=bool(games),
        )

    names = [*pages, link.TRY_PAGE]
    build = digest(*(page(name, "") for name in names))[:12]
    return build, {name: page(name, build) for name in names}
