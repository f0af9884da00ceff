"""The search box of every page. It offers only what the site holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from rules_lib._common.phrases import count
from rules_lib._workbook.reference.index import Entries, entries
from rules_lib._workbook.reference.search import NOTHING, Index, Topic, closest, search
from rules_lib._workbook.site.addresses import page_on_this_site, with_pages
from rules_lib._workbook.table import Table

MOST_SECTIONS, BESIDE_RULES, MOST_LETTERS = 5, 3, 160
SECTION = Markup('<p><a href="{}">{}</a> <span class="vrw-cite">{}</span><br>{}</p>')


class Section(NamedTuple):
    """One section of a page, as `Frame.scripts` lists it."""

    page: str
    title: str
    anchor: str
    heading: str
    text: str

    def html(self) -> Markup:
        place = f"{quote(self.page)}#{quote(self.anchor or 'page')}"
        opening = self.text
        if len(opening) > MOST_LETTERS:
            opening = opening[:MOST_LETTERS].rsplit(" ", 1)[0] + "…"
        chapter = "" if self.title == self.heading else self.title
        return SECTION.format(place, self.heading, chapter, opening)


@cache
def _index(sections: tuple[Section, ...]) -> Index[Section]:
    return Index([Topic(each, [each.heading], each.text) for each in sections])


def _rules(words: str, pages: set[str], table: Table) -> Entries:
    """The rules that fit the words, among those that these pages state."""
    here = {
        entry for entry in entries() if entry.chapter and page_on_this_site(entry.chapter) in pages
    }
    if not here:
        return Entries([], table.rules)
    found = search(words, table, among=here)
    # What the workbook leaves out may be just what a designer's own chapter adds.
    is_whole = len(here) == len(entries()) and found.left_out != NOTHING
    return found if is_whole else replace(found, left_out="")


def search_site(words: str, listed: Sequence[Sequence[str]], table: Table) -> dict[str, str]:
    """A summary for a screen reader, and the HTML of the rules and sections that fit the words."""
    every = tuple(Section(*section) for section in listed)
    rules = _rules(words, {section.page for section in every}, table)
    sections = closest(_index(every).scores(words))
    sections = sections[: BESIDE_RULES if rules.entries else MOST_SECTIONS]
    kinds = {"rule": rules.entries, "section": sections}
    summary = " and ".join(count(len(found), kind) for kind, found in kinds.items() if found)
    return {
        "summary": f"{summary}." if summary else "Nothing on this site fits that. Try other words.",
        "html": with_pages(rules.html()) + "".join(section.html() for section in sections),
    }
