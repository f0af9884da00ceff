"""Reading a file within a limit, and writing one whole or not at all."""

import os
import tempfile
from pathlib import Path

from rules_lib.errors import InputError

MEGABYTE = 1_000_000


def read_bytes(path: Path, most: int) -> bytes:
    """At most one byte past `most`, which is enough for `check_size` to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            "", f"can't be read: {getattr(error, 'strerror', error)}.", str(path)
        ) from None


def check_size(raw: bytes, most: int) -> None:
    if len(raw) > most:
        raise InputError("", f"is larger than the limit of {most // MEGABYTE} MB.")


def check_free(path: Path, replace: bool) -> None:
    if os.path.lexists(path) and not replace:
        raise InputError(
            "",
            "already exists. Choose another name, or give --force (replace=True in Python).",
            str(path),
        )


def write_whole(path: Path, text: str, replace: bool) -> None:
    check_free(path, replace)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError("", f"can't be written: {error.strerror}.", str(path)) from None
