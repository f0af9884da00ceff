"""Reading and writing the workbook's TOML files."""

import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from rules_lib.errors import InputError
from rules_lib.names import quoted
from rules_lib.record import respell

FORMAT = 1
MOST_BYTES = 1_000_000


def read_toml(path: Path, keys: tuple[str, ...]) -> dict[str, Any]:
    """The file's top-level values, without `format`, which is checked here."""
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError("", f"can't be read: {error.strerror}.") from None
    if len(raw) > MOST_BYTES:
        raise InputError("", "is larger than the limit of 1 MB.")
    try:
        document = tomllib.loads(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("", "isn't UTF-8 text. Save it with the UTF-8 encoding.") from None
    except ValueError as error:
        raise InputError("", f"isn't valid TOML: {error}.") from None
    except RecursionError:
        raise InputError("", "isn't usable TOML: it is nested too deeply.") from None
    # First, because a newer file's new keys are no mistake of the user's.
    _check_format(next((v for key, v in document.items() if key.lower() == "format"), None))
    values = respell(document, dict.fromkeys(("format", *keys)))
    del values["format"]
    return values


def _check_format(version: object) -> None:
    if version is None:
        raise InputError("format", f"is missing. Start the file with the line: format = {FORMAT}")
    if type(version) is int and version > FORMAT:
        raise InputError(
            "format",
            f"{quoted(version)} is newer than this workbook, which reads format {FORMAT}. "
            "Upgrade the workbook to open it.",
        )
    if type(version) is not int or version != FORMAT:
        raise InputError("format", f"{quoted(version)} is not allowed. Give {FORMAT}.")


def write_toml(path: Path, values: dict[str, Any], replace: bool) -> None:
    """Write the whole file or nothing, and never over another unless told to."""
    raw = tomli_w.dumps({"format": FORMAT, **values}).encode()
    if len(raw) > MOST_BYTES:
        raise InputError("", "would be larger than the limit of 1 MB.", str(path))
    if os.path.lexists(path) and not replace:
        raise InputError("", "already exists. Choose another name, or replace it.", str(path))
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(raw)
            draft.replace(path)
    except OSError as error:
        raise InputError("", f"can't be written: {error.strerror}.", str(path)) from None
