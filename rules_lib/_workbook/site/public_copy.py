"""The one way that a publisher's file gets into a site. A kind that can't be checked is refused."""

import codecs
import re
from pathlib import PurePath

from rules_lib._workbook.files.spreadsheets import XLSX
from rules_lib._workbook.site import pictures, private_notes
from rules_lib.errors import InputError

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SVG = re.compile(r"(?s)\s*(<[?!][^>]*>\s*)*<svg\b")
_WORKBOOK_PART = b"xl/workbook"
UNKNOWN = (
    "is a kind of file that can't be checked for notes and metadata.\n"
    "A site can publish text, xlsx, PDF, and pictures such as PNG, JPEG, WebP, GIF and SVG. "
    "Save it as one of those."
)


def _checked(name: str, content: bytes) -> bytes:
    suffix = PurePath(name).suffix.lower()
    if content.startswith(b"%PDF-"):
        if pictures.has_located_photo(content):
            remedy = "Make it again from a copy of the photo that has no location."
            raise InputError("", f"has a photo that says where it was taken.\n{remedy}")
        return content
    if content.startswith(XLSX) and _WORKBOOK_PART in content:
        private_notes.check_spreadsheet(name, content)
        return content
    is_wide = content.startswith(_WIDE_MARKS)
    if b"\0" in content and not is_wide:
        if bare := pictures.stripped_raster(content):
            return bare
        raise InputError("", UNKNOWN)
    text = content.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    if suffix == ".svg" or _SVG.match(text):
        return pictures.stripped_svg(content)
    if suffix != ".py":  # A function's parameters can look like a list's headings.
        private_notes.check_text(name, content, text)
    return pictures.with_stripped_pictures(content)


def _build_error(name: str, error: InputError) -> InputError:
    return InputError(error.field, f"{error.problem}\nNothing was written.", name)


def public_copy(name: str, content: bytes) -> bytes:
    """The file as the site may hold it. Raises InputError if it may not."""
    try:
        return _checked(name, content)
    except InputError as error:
        raise _build_error(name, error) from None


def public_text(chapter: str, text: str) -> str:
    """A cell's code, or what it shows, as the site may hold it."""
    try:
        return pictures.with_stripped_pictures(text.encode()).decode()
    except InputError as error:
        raise _build_error(f"A picture in {chapter}", error) from None
