"""A chapter's Markdown as HTML, with its maths set and the files that it shows or links to."""

import base64
import binascii
import mimetypes
import posixpath
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote
from urllib.request import urlopen

from bs4 import BeautifulSoup, Tag
from markupsafe import escape

from rules_lib._workbook.files.chapters import ChapterCell, without_run_hint
from rules_lib._workbook.files.link import PAGE, TRY_PAGE
from rules_lib._workbook.site import maths
from rules_lib._workbook.site.cache import Cache
from rules_lib._workbook.site.markdown import FORMULA, parsed
from rules_lib._workbook.site.output import hashed
from rules_lib._workbook.site.public_copy import public_copy
from rules_lib._workbook.site.remedies import error_in_cell
from rules_lib._workbook.site.runtime import ASSETS, Runtime
from rules_lib._workbook.site.source import Source
from rules_lib.errors import InputError

HEADINGS = re.compile(r"h[1-6]\Z")
ELSEWHERE = re.compile(r"(https?:)?//|mailto:", re.IGNORECASE)
FETCHED = "A page asks for nothing outside its site. Save the picture beside the chapters."


@dataclass(frozen=True)
class Prose:
    title: str
    cells: list[ChapterCell]
    """The chapter's cells. If it has no heading, a cell for its title comes first."""
    html: dict[str, str]
    """The HTML of each Markdown cell, by its id."""
    style: str
    """The CSS that the chapter needs beyond the site's style sheet."""


def _refusal(chapter: str, cell: ChapterCell, near: str, problem: str) -> InputError:
    lines = enumerate(cell.source.splitlines(), 1)
    near = unquote(near).strip().partition("\n")[0]
    return error_in_cell(
        chapter, cell, next((n for n, s in lines if near in unquote(s)), None), problem
    )


class Typesetter:
    def __init__(self, source: Source, runtime: Runtime, cache: Cache) -> None:
        self._source, self._runtime, self._cache = source, runtime, cache
        self._pages = {*map(source.page_of, source.chapters), PAGE, TRY_PAGE, "licences.txt"}
        self.files: dict[str, bytes] = {}
        """Pictures and other files, by their names on the site."""
        self.listed: list[str] = []
        """The same files, under the names that their author knows."""
        self.remarks: list[str] = []

    def _publish(self, name: str, content: bytes, known_as: str) -> str:
        plain = re.sub(r"[^\w.-]+", "-", posixpath.basename(name), flags=re.ASCII)
        self.files[published := hashed(plain, content)] = content
        if known_as not in self.listed:
            self.listed.append(known_as)
        return published

    def _file(self, name: str) -> str:
        return self._publish(name, self._source.public(name), name)

    def _attachment(self, chapter: str, cell: ChapterCell, name: str) -> str:
        try:
            kind, text = next(iter(cell.attachments[name].items()))
            text = "".join(text)
            is_plain = text.lstrip().startswith("<")  # Some editors store an SVG as plain text.
            content = text.encode() if is_plain else base64.b64decode(text)
        except (LookupError, StopIteration, AttributeError, TypeError, binascii.Error):
            problem = f"The cell has no picture called {name}. Paste it in again."
            raise _refusal(chapter, cell, name, problem) from None
        return self._pasted(chapter, name, kind, content)

    def _written_out(self, chapter: str, cell: ChapterCell, address: str) -> str:
        try:
            with urlopen(address) as picture:  # It only decodes a data: address.
                kind, content = picture.headers.get_content_type(), picture.read()
        except ValueError:
            problem = "This picture's address is damaged. Paste the picture in again."
            raise _refusal(chapter, cell, address, problem) from None
        return self._pasted(chapter, f"A picture in cell {cell.number}", kind, content)

    def _pasted(self, chapter: str, name: str, kind: str, content: bytes) -> str:
        file = f"pasted{mimetypes.guess_extension(kind) or '.png'}"
        known_as = f"{name} (pasted into {chapter})"
        return self._publish(file, public_copy(known_as, content), known_as)

    def _picture(self, chapter: str, cell: ChapterCell, address: str) -> str:
        if address.startswith("data:image/"):
            return self._written_out(chapter, cell, address)
        if address.startswith("attachment:"):
            return self._attachment(chapter, cell, unquote(address.removeprefix("attachment:")))
        name = posixpath.normpath(unquote(re.split("[?#]", address)[0]))
        if name not in self._source.files:
            problem = FETCHED if ELSEWHERE.match(address) else self._source.why_not(name)
            raise _refusal(chapter, cell, address, problem)
        return self._file(name)

    def _target(self, chapter: str, cell: ChapterCell, address: str) -> str:
        """A link's address on the site, which is empty if it leads nowhere there."""
        if address.startswith("#") or ELSEWHERE.match(address):
            return address
        path, mark, place = address.partition("#")
        name = posixpath.normpath(unquote(path))
        if name in self._source.chapters:
            return quote(self._source.page_of(name)) + mark + place
        if name in self._pages:
            return address
        if name in self._source.files:
            return self._file(name) + mark + place
        where = f"{chapter}, cell {cell.number}"
        self.remarks.append(f"{where}: a link is left as text. {self._source.why_not(name)}")
        return ""

    def _follow_addresses(self, chapter: str, cell: ChapterCell, tree: BeautifulSoup) -> None:
        for picture in tree.select("img"):
            picture["src"] = self._picture(chapter, cell, str(picture.get("src", "")))
            picture["alt"] = picture.get("alt") or ""
        for anchor in tree.select("a[href]"):
            if target := self._target(chapter, cell, str(anchor["href"])):
                anchor["href"] = target
            else:
                anchor.unwrap()

    def _set_maths(self, chapter: str, found: list[tuple[ChapterCell, Tag]]) -> None:
        formulas = [(tag.get_text(), tag.has_attr("open")) for _, tag in found]
        results = maths.typeset(formulas, self._runtime, self._cache)
        for (cell, tag), result in zip(found, results, strict=True):
            if "error" in result:
                problem = f"{result['error']}\nMend the formula. For a dollar sign, write \\$."
                raise _refusal(chapter, cell, tag.get_text(), problem)
            tag.replace_with(BeautifulSoup(result["html"], "html.parser"))

    def set(self, chapter: str, cells: list[ChapterCell]) -> Prose:
        trees = [
            (cell, parsed(without_run_hint(cell.source))) for cell in cells if not cell.is_code
        ]
        for cell, tree in trees:
            self._follow_addresses(chapter, cell, tree)
        formulas = [(cell, tag) for cell, tree in trees for tag in tree.select(FORMULA)]
        self._set_maths(chapter, formulas)
        headings = [h for _, tree in trees for h in tree.find_all(HEADINGS) if h.get_text().strip()]
        if heading := next((h for h in headings if h.name == "h1"), next(iter(headings), None)):
            heading.name = "h1"
        title = " ".join(heading.get_text().split()) if heading else _title_in(chapter)
        html = {cell.id: str(tree) for cell, tree in trees}
        if not heading:
            cells = [ChapterCell("its.title", False, title, [], []), *cells]
            html = {cells[0].id: f"<h1>{escape(title)}</h1>", **html}
        style = maths.style(self._runtime) if formulas else ""
        if any(tree.select_one("img, pre, math") for _, tree in trees):
            style += (ASSETS / "prose.css").read_text("utf-8")
        return Prose(title, cells, html, style)


def _title_in(file_name: str) -> str:
    words = " ".join(re.split(r"[_\s]+", file_name.removesuffix(".ipynb")[3:])).strip()
    return words[:1].upper() + words[1:] or f"Chapter {int(file_name[:2])}"
