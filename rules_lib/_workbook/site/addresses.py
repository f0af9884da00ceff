"""Each chapter's page on the site."""

import re
from functools import cache
from html import unescape
from urllib.parse import unquote

from rules_lib._workbook.files.chapters import FIRST_CHAPTER, chapter_names, originals


def page_of(chapter: str, first: str = FIRST_CHAPTER) -> str:
    if chapter == first:
        return "index.html"
    return re.sub(r"[^\w-]+", "-", chapter.removesuffix(".ipynb")) + ".html"


@cache
def _first_on_this_site() -> str:
    return chapter_names(originals())[0]


def page_on_this_site(chapter: str) -> str:
    return page_of(chapter, _first_on_this_site())


def with_pages(html: str) -> str:
    """On the site, the links to chapters in what a cell shows become links to their pages."""
    return re.sub(
        r'(?<=href=")(?:\./)?(\d\d_[^"#/]*\.ipynb)',
        lambda link: page_on_this_site(unquote(unescape(link[1]))),
        html,
    )
