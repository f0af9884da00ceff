"""Each chapter's page on the site."""

import re

from rules_lib.workbook.files.chapters import FIRST_CHAPTER


def page_of(chapter: str) -> str:
    return "index.html" if chapter == FIRST_CHAPTER else chapter.replace(".ipynb", ".html")


def with_pages(html: str) -> str:
    return re.sub(r'(?<=href=")\d\d_\w+\.ipynb', lambda chapter: page_of(chapter[0]), html)
