"""The workbook's TOML: its format number, and errors that say what is wrong."""

import tomllib
from typing import Any

import tomli_w

from rules_lib._common.names import quoted
from rules_lib._common.record import respell
from rules_lib._workbook.files.disk import MEGABYTE, check_size
from rules_lib.errors import InputError

FORMAT = 3


def as_text(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("", "isn't UTF-8 text. Save it with the UTF-8 encoding.") from None


def parse(text: str, keys: tuple[str, ...]) -> dict[str, Any]:
    """Parse a file, check its `format`, and return its values under their standard spellings."""
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise InputError("", f"isn't valid TOML: {error}.") from None
    except RecursionError:
        raise InputError("", "isn't usable TOML: it is nested too deeply.") from None
    # The format is checked first, because a newer file's new keys are no mistake of the user's.
    _check_format(next((v for key, v in document.items() if key.lower() == "format"), None))
    return respell(document, dict.fromkeys(("format", *keys)))


def _check_format(version: object) -> None:
    if version is None:
        raise InputError("format", f"is missing. Start the file with the line: format = {FORMAT}")
    if type(version) is int and version > FORMAT:
        raise InputError(
            "format",
            f"{quoted(version)} is newer than this workbook, which reads up to format {FORMAT}. "
            "Upgrade the workbook to open it.",
        )
    if type(version) is not int or version < 1:
        raise InputError("format", f"{quoted(version)} is not allowed. Give {FORMAT}.")


def dump(values: dict[str, Any], most: int = MEGABYTE) -> str:
    """A file's text, without the empty values. One too large to be read again is refused."""
    kept = {key: value for key, value in values.items() if value not in (None, "", {}, [])}
    text = tomli_w.dumps({"format": FORMAT, **kept}, indent=2)
    check_size(text.encode(), most)
    return text
