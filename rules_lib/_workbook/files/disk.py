"""Reading a file up to a size limit, and writing one atomically."""

import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rules_lib.errors import InputError

MEGABYTE = 1_000_000
RULE_LISTENERS: list[Callable[[Path, str], None]] = []
"""Each is called with every text file that is written. The site stores files in the browser so."""


def read_bytes(path: Path, most: int) -> bytes:
    """Read at most one byte past `most`, which is enough for `check_size` to refuse the file."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(
            "", f"can't be read: {getattr(error, 'strerror', error)}.", str(path)
        ) from None


@contextmanager
def naming_file(name: object) -> Iterator[None]:
    """Put the file's name in any InputError that is raised inside."""
    try:
        yield
    except InputError as error:
        raise error.in_file(name) from None


def newest_first(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda file: -file.lstat().st_mtime_ns)


def check_size(raw: bytes, most: int) -> None:
    if len(raw) > most:
        raise InputError("", f"is larger than the limit of {most // MEGABYTE} MB.")


def check_free(path: Path, replace: bool) -> None:
    """Raise InputError unless a file may be written at this path."""
    if os.path.lexists(path) and not replace:
        raise InputError(
            "",
            "already exists. Choose another name, or give --force (replace=True in Python).",
            str(path),
        )
    try:
        mode = path.stat().st_mode
    except OSError:  # Nothing is there, or writing will say what is wrong.
        return
    if not stat.S_ISREG(mode):
        raise InputError("", "can't be written: it isn't a file. Choose another name.", str(path))
    # Renaming over a file ignores its mode, and so does `access` for root.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(
            "", "is read-only, so it wasn't changed. Make it writable, and save again.", str(path)
        )


def _inherit(draft: Path, target: Path) -> None:
    """Give the draft the permissions of the file that it replaces, and its owner if allowed."""
    with suppress(FileNotFoundError):
        old = target.stat()
        if sys.platform != "win32":
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
        with suppress(PermissionError):  # Some drives have no permissions to set.
            draft.chmod(stat.S_IMODE(old.st_mode))


def write_whole(path: Path, text: str | bytes, replace: bool) -> None:
    """Write to a temporary file and rename that, so that a crash never leaves half a file."""
    check_free(path, replace)
    try:
        target = Path(os.path.realpath(path))  # A symbolic link stays, and its target changes.
        # The tempfile module would make a file that only its owner can read.
        draft = target.with_name(f".saving-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as file:
                _inherit(draft, target)
                file.write(text if isinstance(text, bytes) else text.encode())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("", f"can't be written: {error.strerror}.", str(path)) from None
    if isinstance(text, str):
        for watcher in RULE_LISTENERS:
            watcher(target, text)


def write_with_folder(path: Path, text: str) -> None:
    """Write or replace a file, and first make its folder if that is missing."""
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be made: {error.strerror}.", str(path.parent)) from None
    write_whole(path, text, replace=True)
