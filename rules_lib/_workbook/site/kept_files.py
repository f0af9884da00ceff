"""The files in Python's folder on the site, kept in step with the browser's store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import Protocol

from rules_lib._workbook.files import disk, kept_scenes, undo
from rules_lib._workbook.files.chapters import sites_table
from rules_lib._workbook.labs.live_book.workbook import Workbook
from rules_lib._workbook.site.readers_table import (
    KEPT,
    TABLE,
    UNDO,
    from_kept,
    from_whole,
    to_keep,
    with_backup,
)
from rules_lib.errors import InputError

Files = dict[str, tuple[float, str] | None]
"""For each file name, when it was written and its text, or None if it has been removed."""
FROM_BACKUP = Path("from-backup")
"""Where store.js leaves a backup's table and its changes to undo, if the reader has their own."""


class Keep(Protocol):
    def __call__(self, name: str, text: str | None, aside: str = "") -> None:
        """Give the store a file's text, or None to remove the file.

        If `aside` gives a reason, the text is set aside as a copy, and the file in use stays.
        """


@contextmanager
def _collecting_errors(problems: dict[str, str], name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, OverflowError) as error:
        problems[name] = str(error)


def _write(path: Path, kept: tuple[float, str] | None) -> None:
    """Write or remove a file from the store. `write_whole` would send it back to the store."""
    path.unlink(missing_ok=True)
    if kept:
        when, text = kept
        if path == UNDO:
            undo.parse_changes(text)  # A damaged one is refused here, and never written.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="")
        os.utime(path, (when, when))


def _merge_changes(backup: str) -> None:
    """Put a backup's changes to undo before the reader's own, except any that are in both."""
    own = undo.read_changes(UNDO)
    undo.write_changes(UNDO, [*(c for c in undo.parse_changes(backup) if c not in own), *own])


class KeptFiles:
    def __init__(self, keep: Keep) -> None:
        self._keep = keep
        self._published = {path for path in Path.cwd().rglob("*") if path.is_file()}
        _write(TABLE, (0, sites_table()))
        self._book = Workbook.open()
        disk.RULE_LISTENERS.append(self._written)

    def _may_be_stored(self, path: Path) -> bool:
        """Whether the store may write this file. A backup may be a stranger's.

        So it may neither add code that could be imported, nor replace one of the site's files.
        """
        is_code = path.name.endswith(tuple(all_suffixes()))
        return path.is_relative_to(Path.cwd()) and not is_code and path not in self._published

    def _written(self, path: Path, text: str) -> None:
        if path == TABLE.resolve():
            self._book.remark = ""  # The saved table is now based on today's site.
            self._keep(KEPT, None if text == sites_table() else to_keep(text))
        elif self._may_be_stored(path):
            self._keep(path.relative_to(Path.cwd()).as_posix(), text)

    def take(self, files: Files) -> dict[str, str]:
        """Write the store's files into Python's folder. Returns the error for each bad one."""
        problems: dict[str, str] = {}
        for name in files.keys() - {KEPT, TABLE.name, "basis"}:
            with _collecting_errors(problems, name):
                if not self._may_be_stored(Path(name).resolve()):
                    raise InputError("", "isn't a file that this site keeps for a reader.")
                _write(Path(name), files[name])
        if KEPT in files:
            text, self._book.remark = sites_table(), ""
            if kept := files[KEPT]:
                with _collecting_errors(problems, KEPT):
                    text, self._book.remark = from_kept(kept[1])
            _write(TABLE, (0, text))
        if whole := files.get(TABLE.name):
            with _collecting_errors(problems, TABLE.name):
                self._convert(whole[1], (files.get("basis") or (0, ""))[1])
        if not problems.keys() & {KEPT, UNDO.name}:  # A damaged one must be set aside first.
            self._merge_backups(problems)
        Workbook.open()
        kept_scenes.arrived()
        return problems

    def _merge_backups(self, problems: dict[str, str]) -> None:
        for name, merge in ((UNDO.name, _merge_changes), (KEPT, self._merge_table)):
            for path in sorted(FROM_BACKUP.glob(f"*/{name}")):
                with _collecting_errors(problems, path.as_posix()):
                    text = path.read_text("utf-8")
                    path.unlink()
                    merge(text)
                    self._keep(path.as_posix(), None)

    def _merge_table(self, kept: str) -> None:
        current = self._book.text()
        text, backups_way, clash = with_backup(current, kept)
        if clash:
            why = f"The tables are merged, and yours stays where they clash. {clash}"
            self._keep(KEPT, to_keep(backups_way), f"{why} This copy follows the backup there.")
        if text != current:
            undo.add_change(UNDO, "Restore a backup", current, text)
            disk.write_whole(TABLE, text, replace=True)

    def _convert(self, whole: str, basis: str) -> None:
        """Migrate a table from an earlier release. The new form is stored before the old goes."""
        disk.write_whole(TABLE, from_whole(whole, basis, self._book.text()), replace=True)
        self._keep(TABLE.name, None)
        self._keep("basis", None)
