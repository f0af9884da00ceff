"""What was last taken out of a table, kept in a file beside it so that Undo outlasts a restart."""

import json
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from rules_lib._workbook.files.disk import MEGABYTE, read_bytes, write_whole
from rules_lib.errors import InputError

MOST_STEPS = 20
MOST_BYTES = 500 * MEGABYTE


class Change(NamedTuple):
    id: str
    label: str
    before: str
    """The table as its file would have had it. So is `after`."""
    after: str


def changes_from(text: str | bytes) -> list[Change]:
    try:
        changes = [Change(**values) for values in json.loads(text)]
    except (ValueError, TypeError, RecursionError):
        changes = None
    if changes is None or not all(isinstance(part, str) for each in changes for part in each):
        raise InputError("", "isn't a list of changes to undo.")
    return changes


class UndoFile:
    """Read afresh each time, since every open chapter adds to it."""

    def __init__(self, table: Path) -> None:
        self.path = table.parent / f"{table.stem}.undo.json"

    def read(self) -> list[Change]:
        """Oldest first."""
        if not self.path.exists():
            return []
        raw = read_bytes(self.path, MOST_BYTES)
        try:
            return changes_from(raw)
        except InputError as error:
            raise InputError("", f"{error} Move it away, and try again.", str(self.path)) from None

    def _write(self, changes: list[Change]) -> None:
        kept = [change._asdict() for change in changes[-MOST_STEPS:]]
        write_whole(self.path, json.dumps(kept, indent=1), replace=True)

    def add(self, label: str, before: str, after: str) -> None:
        self._write([*self.read(), Change(secrets.token_hex(8), label, before, after)])

    def add_earlier(self, changes: list[Change]) -> None:
        """Put another list's changes before these, except any that are here already."""
        here = self.read()
        self._write([*(change for change in changes if change not in here), *here])

    def drop(self, ids: Collection[str]) -> None:
        self._write([change for change in self.read() if change.id not in ids])
