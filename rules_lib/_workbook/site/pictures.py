"""Pictures without their metadata, which can say where, when and by whom each was made."""

import base64
import binascii
import io
import re
import warnings
from contextlib import suppress
from typing import Any
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from PIL import ExifTags, Image, ImageSequence, JpegImagePlugin, UnidentifiedImageError

from rules_lib.errors import InputError

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
QUALITY = 90
_APPEARANCE = ("icc_profile", "transparency", "duration", "loop")
"""All that is kept of Pillow's `info`. The rest doesn't change how a picture looks."""
_WEB_STANDARDS = re.compile(r"http://www\.w3\.org/(2000/(svg|xmlns/)|1999/(xlink|xhtml)|.*1998/.*)")
# An editor may wrap the text over several lines, but only where something marks its end.
_DATA_ADDRESS = re.compile(
    rb"(data:image/[\w.+-]+(?:;[\w=-]+)*;base64,)"
    rb"((?:[a-z\d+/=\s]|&#1[03];){16,}(?=[\"')])|[a-z\d+/=]{16,})",
    re.IGNORECASE,
)


def _unreadable(why: object) -> InputError:
    return InputError(
        "",
        f"can't be read as a picture ({why}), so its metadata can't be taken out.\n"
        "Save it again as PNG or JPEG.",
    )


def _options(picture: Image.Image, content: bytes) -> dict[str, Any]:
    """The options for saving a picture again with the least loss."""
    if isinstance(picture, JpegImagePlugin.JpegImageFile):
        sampling = JpegImagePlugin.get_sampling(picture)
        return {"format": "JPEG", "qtables": picture.quantization, "subsampling": sampling}
    special: dict[str | None, dict[str, Any]] = {
        "WEBP": {"quality": QUALITY, "lossless": b"VP8L" in content},
        "AVIF": {"quality": QUALITY},
        "GIF": {"disposal": 2},  # Pillow gives whole frames, so each must replace the last.
        "TIFF": {"compression": "tiff_lzw"},
    }
    return {"format": picture.format} | special.get(picture.format, {})


def _encoded_again(picture: Image.Image, content: bytes) -> bytes:
    options, frames = _options(picture, content), []
    # A phone's JPEG may hold further frames, such as a depth map, which no browser shows.
    for each in [picture] if options["format"] == "JPEG" else ImageSequence.Iterator(picture):
        frames.append(frame := each.copy())
        frame.info = {key: each.info[key] for key in _APPEARANCE if key in each.info}
    if orientation := picture.getexif().get(ExifTags.Base.Orientation):
        options["exif"] = exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = int(orientation)
    first, *others = frames
    if others:
        durations = [frame.info.get("duration", 0) for frame in frames]
        options |= {"save_all": True, "append_images": others, "duration": durations}
    appearance = {str(key): value for key, value in first.info.items()}
    first.save(saved := io.BytesIO(), **(appearance | options))
    return saved.getvalue()


def stripped_raster(content: bytes) -> bytes | None:
    """The picture with only its pixels, colours and orientation, or None if it isn't in FORMATS."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(content), formats=FORMATS) as picture:
                return _encoded_again(picture, content)
    except UnidentifiedImageError:
        return None
    except Exception as error:  # Pillow has no one exception for a damaged picture.
        raise _unreadable(error) from None


def _is_drawn(node: Any) -> bool:
    """Whether a node is part of the drawing. Editors keep notes in namespaces of their own."""
    if node.nodeType in (node.COMMENT_NODE, node.PROCESSING_INSTRUCTION_NODE):
        return False
    is_standard = not node.namespaceURI or _WEB_STANDARDS.fullmatch(node.namespaceURI)
    return bool(is_standard) and node.localName != "metadata"


def _prune(node: Any) -> int:
    """Take out all that isn't drawn, and count it."""
    attributes = [each for each in (node.attributes or {}).values() if not _is_drawn(each)]
    children = [each for each in node.childNodes if not _is_drawn(each)]
    for attribute in attributes:
        node.removeAttributeNode(attribute)
    for child in children:
        node.removeChild(child)
    return len(attributes) + len(children) + sum(map(_prune, node.childNodes))


def stripped_svg(content: bytes) -> bytes:
    """An SVG without its metadata, or that of any picture inside it."""
    try:
        document = minidom.parseString(content)
        return with_stripped_pictures(document.toxml("utf-8") if _prune(document) else content)
    except (ExpatError, RecursionError, LookupError) as error:
        raise _unreadable(error) from None


def _stripped_address(found: re.Match[bytes]) -> bytes:
    bare = None
    with suppress(binascii.Error):
        content = base64.b64decode(re.sub(rb"&#1[03];", b"", found[2]) + b"==")
        bare = stripped_svg(content) if b"svg" in found[1].lower() else stripped_raster(content)
    if bare is None:
        raise _unreadable("a data: address holds no picture of a known kind")
    return found[1] + base64.b64encode(bare)


def with_stripped_pictures(text: bytes) -> bytes:
    """The text, with the metadata taken out of each picture that it holds in a `data:` address."""
    return _DATA_ADDRESS.sub(_stripped_address, text)


def has_located_photo(document: bytes) -> bool:
    """Whether a JPEG inside another file, such as a PDF, says where it was taken."""
    for found in re.finditer(rb"(?s)\xff\xe1(..)Exif\0\0", document):
        exif = Image.Exif()
        try:
            exif.load(document[found.end() :][: int.from_bytes(found[1])])
        except Exception:  # Exif data that can't be read may hold a location.
            return True
        if ExifTags.IFD.GPSInfo in exif:
            return True
    return False
