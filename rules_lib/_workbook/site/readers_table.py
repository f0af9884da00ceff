"""A reader's table on the site, kept as what they changed from the site's own.

The browser holds their table.toml together with the site's that it was made from. What differs
between those two is theirs, and is carried over to whatever table the site has now.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import NamedTuple

from rules_lib._workbook.files.chapters import sites_table
from rules_lib._workbook.files.table_file import table_from_text, table_text
from rules_lib._workbook.files.table_merge import contents, merge
from rules_lib._workbook.files.undo import add_change, changes_file
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

KEPT = "my-table.json"
TABLE = Path("table.toml")
UNDO = changes_file(TABLE)


def _read(text: str) -> Table:
    return table_from_text(text, "")


def to_keep(text: str) -> str:
    """What the browser should hold for this table.toml."""
    return json.dumps({"site": sites_table(), "mine": text})


def from_kept(kept: str) -> tuple[str, str]:
    """The reader's table.toml merged with today's site's, and any conflicts in words."""
    try:
        values = json.loads(kept)
    except (ValueError, RecursionError):
        values = None
    match values:
        case {"site": str(began_as), "mine": str(text)}:
            mine, site = _read(text), sites_table()
        case _:
            raise InputError("", "isn't a table that this site kept.")
    if began_as == site:
        return text, ""
    merged = merge(contents(_read(began_as)), mine, _read(site))
    clash = merged.in_words("at your table", "at the site's")
    return table_text(merged.mine, text), clash and f"The site's table has changed. {clash}"


class Restored(NamedTuple):
    text: str
    """A table.toml with both sides' changes. Where they conflict, it has the reader's."""
    backups_way: str
    """The same table.toml, but with the backup's side of each conflict."""
    clash: str


def with_backup(current: str, kept: str) -> Restored:
    """Add what a backup changed from the site's table to what the reader has changed."""
    merged = merge(contents(_read(sites_table())), _read(current), _read(from_kept(kept)[0]))
    texts = table_text(merged.mine, current), table_text(merged.theirs, current)
    return Restored(*texts, merged.in_words("here", "in the backup"))


def _began_as(basis: str) -> Table:
    """The site's table that an old stored table was based on.

    Only its hash was stored. If that isn't the hash of today's table, the defaults are assumed.
    """
    site = sites_table()
    as_it_was = re.sub(r"\Aformat = \d+", "format = 2", site)
    is_todays = basis == f"?v={hashlib.sha256(as_it_was.encode()).hexdigest()[:12]}"
    return _read(site) if is_todays else Table()


def from_whole(whole: str, basis: str, current: str) -> str:
    """Migrate a table that an earlier release stored whole. Undo can restore what it replaces."""
    mine = _read(whole)
    merged = merge(contents(_began_as(basis)), mine, _read(current))
    text = table_text(merged.mine, whole)
    if current not in (sites_table(), text):
        add_change(UNDO, "Take in an older table", current, text)
    if contents(merged.mine) != contents(mine):
        add_change(UNDO, "Take in the site's table", whole, text)
    return text
