"""A scenario, or a rule's code, as the part of a link after its #, which goes to no server."""

import base64
import json
import re
import zlib
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from rules_lib._common.names import quoted
from rules_lib._workbook.files.disk import MEGABYTE, check_size
from rules_lib.errors import InputError

PAGE, MARK = "example.html", "v1."
TRY_PAGE, CODE_MARK = "try.html", "v2."
MOST_CHARACTERS = 50_000
MOST_LINKS = 20
SCHEME = re.compile(r"(https?|file)(:|%3A|%253A)", re.IGNORECASE)
ADDRESS = re.compile(r"\s*<?(?:https?|file)://[^\s#]*#\S*\s*\Z")
# Line wrapping, quoting in a reply and Markdown's escapes add these to a link.
_ADDED = re.compile(r"=\r?\n|&gt;|<w?br */?>|[\s>|\\\xad\u200b]")
_FRAGMENT = re.compile(r"(?:#|^)(v\d+\.[\w.-]*)", re.ASCII)
HOLDS_CODE = (
    "holds a designer's rule as Python code, which is never run from here. Open the link in a "
    "browser: its page shows the code, and runs it apart from your work when you press Run."
)


class LinkedCode(NamedTuple):
    """What a link to the try page holds."""

    code: str
    case: str
    """A scenario that names a rule in the code. It may be empty."""


def site_address(given: object) -> str:
    """The address of the site's folder, given that or the address of any of its pages."""
    if not isinstance(given, str) or not re.fullmatch(r"(?i)https?://[^\s/?#]+\S*", given.strip()):
        example = "https://example.org/rules/"
        raise InputError("site", f"{quoted(given)} is not allowed. Give an address like {example}")
    try:
        scheme, host, path, *_ = urlsplit(given.strip())
    except ValueError as error:
        raise InputError("site", f"{quoted(given)} isn't an address: {error}.") from None
    return f"{scheme}://{host}{re.sub(r'/([^/]*[.]html)?$', '', path)}/"


def _packed(mark: str, text: str, remedy: str) -> str:
    raw = text.encode(errors="replace")
    packed = base64.urlsafe_b64encode(zlib.compress(raw, 9)).decode().rstrip("=")
    # A chat takes a final - or _ for punctuation, and __ for emphasis.
    fragment = f"{mark}{packed.replace('_', '.')}Z"
    if len(fragment) > MOST_CHARACTERS or len(raw) > MEGABYTE:
        raise InputError("", f"This is too long for a link. {remedy}")
    return fragment


def to_link(site: str, scenario: str) -> str:
    return f"{site}{PAGE}#{_packed(MARK, scenario, 'Press Save, and send the file.')}"


def to_code_link(site: str, carried: LinkedCode) -> str:
    text = json.dumps(carried._asdict(), ensure_ascii=False)
    return f"{site}{TRY_PAGE}#{_packed(CODE_MARK, text, 'Send the notebook.')}"


def fragments(text: str) -> list[str]:
    """What follows the # of each link in some text. Any words after it may have run into it."""
    for _ in range(3):  # A link that is sent on through a redirect is encoded once more.
        text = unquote(_ADDED.sub("", text))
    return list(dict.fromkeys(_FRAGMENT.findall(_ADDED.sub("", text))))[:MOST_LINKS]


def _unpacked(fragment: str) -> bytes:
    if not fragment.startswith((MARK, CODE_MARK)):
        raise InputError("", "is from a newer workbook.")
    # The packed text marks its own end, so whatever follows it is never read.
    packed = fragment[len(MARK) : MOST_CHARACTERS].replace(".", "_")
    packed, unpacker = packed + "A" * (-len(packed) % 4), zlib.decompressobj()
    with suppress(zlib.error):
        raw = unpacker.decompress(base64.urlsafe_b64decode(packed), MEGABYTE + 1)
        check_size(raw, MEGABYTE)
        if unpacker.eof:
            return raw
    if len(fragment) > MOST_CHARACTERS:
        raise InputError("", f"is longer than the limit of {MOST_CHARACTERS:,} characters.")
    raise InputError("", "has been cut short or changed. Ask for it again, or for its file.")


def in_link(text: str) -> bytes:
    """The scenario in a text's one link. A link with code is refused, as that is never run here.

    A damaged link is ignored if there is a good one, since a forum may show both.
    """
    found, refusals = set(), []
    for fragment in fragments(text):
        try:
            found.add((fragment.startswith(CODE_MARK), _unpacked(fragment)))
        except InputError as refusal:
            refusals.append(refusal)
    if len(found) > 1:
        raise InputError("", f"holds links to {len(found)} examples. Give one at a time.")
    if not found:
        raise refusals[0] if refusals else InputError("", "holds no example.")
    holds_code, raw = found.pop()
    if holds_code:
        raise InputError("", HOLDS_CODE)
    return raw
