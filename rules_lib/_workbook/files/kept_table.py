"""A table in use, and the file that it shares with every other open chapter."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rules_lib._workbook.files import undo
from rules_lib._workbook.files.disk import naming_file, write_whole
from rules_lib._workbook.files.table_file import read_table, table_from_text, table_text
from rules_lib._workbook.files.table_merge import Merged, contents, merge, overlaid
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

Watcher = Callable[[Table], None]


class KeptTable:
    """A chapter's table. Saving does a three-way merge with whatever the file has by then."""

    def __init__(self, table: Table | None = None, path: Path = Path("table.toml")) -> None:
        self._table = self._saved = table or Table()
        self.path = path
        self.watchers: list[Watcher] = []
        self._base = contents(Table())
        """The base for merges: what this table and the file held when they last agreed."""
        self._undone: set[str] = set()
        self._text_to_edit: dict[str, str] = {}
        """A save that finds the key's text in the file edits the value's text in its place.

        That is how Undo, and opening another table.toml, bring comments and layout with them.
        """

    @property
    def table(self) -> Table:
        return self._table

    def use(self, table: Table) -> None:
        """Switch this chapter, and its open labs, to another table."""
        self._table = table
        for watcher in self.watchers:
            watcher(table)

    def _merge_from_file(self, on_disk: Table) -> None:
        """Follow the file, except in what has been changed here and not yet saved."""
        table, _, clashes = merge(self._base, self._table, on_disk)
        self._base, self._saved = overlaid(contents(on_disk), self._base, clashes), on_disk
        if table != self._table:
            self.use(table)

    def _merged(self) -> Merged:
        return merge(self._base, self._table, self._saved)

    @property
    def clash(self) -> str:
        """The merge conflicts between this chapter and the file, in words, or else nothing."""
        return self._merged().in_words("in this chapter", f"in {self.path.name}")

    def text(self) -> str:
        """The text of table.toml, which is empty if there is no such file.

        >>> KeptTable(path=Path("no-such-table.toml")).text()
        ''
        """
        return read_table(self.path)[0] if self.path.exists() else ""

    def save(self) -> None:
        """Write this chapter's changes into table.toml, beside any made elsewhere.

        A change that conflicts is left out and named in an InputError. `settle` resolves it.
        """
        text, table = "", self._table
        if self.path.exists():
            text, on_disk = read_table(self.path)
            table = merge(self._base, table, on_disk).theirs
        with naming_file(self.path):
            text = table_text(table, self._text_to_edit.get(text, text))
        write_whole(self.path, text, replace=True)
        undone, self._undone, self._text_to_edit = self._undone, set(), {}
        # Had they been dropped before the save, a restart would lose what they restored.
        if undone:
            undo.drop_changes(undo.changes_file(self.path), undone)
        self._merge_from_file(table_from_text(text, self.path))
        if clash := self.clash:
            problem = f"has changed since this chapter read it. {clash} Everything else is saved."
            raise InputError("", problem, str(self.path))

    def settle(self, label: str, *, mine: bool) -> None:
        """Resolve the conflicts between this chapter and the file, and save.

        Args:
            label: What the Undo button, which restores the other side, calls this change.
            mine: True to keep this chapter's values, and False to keep the file's.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     book = KeptTable(path=Path(folder, "table.toml"))
        ...     book.use(Table().with_house_rules({"ram_dice": 7}))
        ...     _ = book.path.write_text("format = 3\\nhouse_rules.ram_dice = 8")
        ...     book._merge_from_file(read_table(book.path)[1])
        ...     book.settle("Keep the file's", mine=False)
        >>> book.table.rules.ram_dice
        8
        """
        ours, theirs, _ = self._merged()
        kept, dropped = (ours, theirs) if mine else (theirs, ours)
        self._note(label, dropped, kept)
        self._base = contents(self._saved)
        self.use(kept)
        self.save()

    def _note(self, label: str, before: Table, after: Table, wording: str = "") -> None:
        text = self.text()
        texts = table_text(before, text), wording or table_text(after, text)
        if texts[0] != texts[1]:
            undo.add_change(undo.changes_file(self.path), label, *texts)

    def change(self, label: str, table: Table) -> None:
        """Switch to another `table`, and record that for Undo under a `label`.

        If the record can't be written, the change is made only if it loses nothing that a user set.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     book = KeptTable(path=Path(folder, "table.toml"))
        ...     book.change("Seven dice", Table().with_house_rules({"ram_dice": 7}))
        >>> book.table.rules.ram_dice
        7
        """
        stock, new = contents(Table()), contents(table)
        try:
            self._note(label, self._table, table)
        except InputError:
            if any(v not in (stock.get(k), new.get(k)) for k, v in contents(self._table).items()):
                raise
        self.use(table)

    def change_to_file(self, label: str, text: str) -> None:
        """As `change`, with its `label`, but to the `text` of a table.toml, comments and all.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     book = KeptTable(path=Path(folder, "table.toml"))
        ...     book.change_to_file("Open a file", "format = 3\\nhouse_rules.ram_dice = 7")
        >>> book.table.rules.ram_dice
        7
        """
        table = table_from_text(text, self.path)
        text = table_text(table, text)  # This is the text as it will be saved, in today's format.
        self._note(label, self._table, table, text)
        self._text_to_edit = {self.text(): text}
        self.use(table)

    def last_change(self) -> undo.Change | None:
        """The latest change that can be undone, in this chapter or any other, or None.

        >>> print(KeptTable(path=Path("no-such-table.toml")).last_change())
        None
        """
        changes = reversed(undo.read_changes(undo.changes_file(self.path)))
        return next((change for change in changes if change.id not in self._undone), None)

    def undo(self, change: undo.Change) -> None:
        """Reverse a `change` from `last_change`. Whatever else has changed since then stays.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     book = KeptTable(path=Path(folder, "table.toml"))
        ...     book.change("Seven dice", Table().with_house_rules({"ram_dice": 7}))
        ...     book.undo(book.last_change())
        >>> book.table.rules.ram_dice
        6
        """
        name = undo.changes_file(self.path)
        before, after = table_from_text(change.before, name), table_from_text(change.after, name)
        _, table, clashes = merge(contents(after), self._table, before)
        if clashes:
            self._note("Undo", self._table, table)
        self._undone.add(change.id)
        self._text_to_edit = {change.after: change.before}
        self.use(replace(table, site=self._table.site))
