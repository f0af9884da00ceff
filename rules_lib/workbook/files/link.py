"""A scenario as the part of a link after its #, which a browser sends to no server."""

import base64
import re
import zlib
from urllib.parse import urlsplit

from rules_lib.basics.names import quoted
from rules_lib.errors import InputError
from rules_lib.workbook.files.disk import MEGABYTE, check_size

PAGE, MARK = "example.html", "v1."
MOST_CHARACTERS = 50_000
IN_TEXT = re.compile(r"\s*<?(?:https?|file)://[^\s#]*#(\S*)\s*\Z")


def site_address(given: object) -> str:
    """The folder that the site is in, given that or any of its pages."""
    if not isinstance(given, str) or not re.fullmatch(r"(?i)https?://[^\s/?#]+\S*", given.strip()):
        example = "https://example.org/rules/"
        raise InputError("site", f"{quoted(given)} is not allowed. Give an address like {example}")
    try:
        scheme, host, path, *_ = urlsplit(given.strip())
    except ValueError as error:
        raise InputError("site", f"{quoted(given)} isn't an address: {error}.") from None
    return f"{scheme}://{host}{re.sub(r'/([^/]*[.]html)?$', '', path)}/"


def to_link(site: str, scenario: str) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(scenario.encode(), 9)).decode().rstrip("=")
    # A chat takes a final - or _ for punctuation, and __ for emphasis.
    fragment = f"{MARK}{packed.replace('_', '.')}Z"
    if len(fragment) > MOST_CHARACTERS:
        raise InputError("", "This is too long for a link. Press Save, and send the file.")
    return f"{site}{PAGE}#{fragment}"


def in_link(fragment: str) -> bytes:
    if len(fragment) > MOST_CHARACTERS:
        raise InputError("", f"is longer than the limit of {MOST_CHARACTERS:,} characters.")
    if not fragment.startswith(MARK):
        newer = re.match(r"v\d+\.", fragment)
        raise InputError("", "is from a newer workbook." if newer else "holds no example.")
    # Whatever follows the packed text, such as a full stop or a bracket, is never read.
    packed = re.split(r"[^\w.-]", fragment.removeprefix(MARK), flags=re.ASCII)[0].replace(".", "_")
    packed, unpacker = packed + "A" * (-len(packed) % 4), zlib.decompressobj()
    try:
        raw = unpacker.decompress(base64.urlsafe_b64decode(packed), MEGABYTE + 1)
        check_size(raw, MEGABYTE)
        if unpacker.eof:
            return raw
    except zlib.error:
        pass
    raise InputError("", "has been cut short or changed. Ask for it again, or for its file.")
