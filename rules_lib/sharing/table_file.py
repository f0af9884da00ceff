"""table.toml: the rulings that a whole workbook is read under."""

from pathlib import Path

from rules_lib.errors import InputError
from rules_lib.sharing.toml_file import read_toml
from rules_lib.table import Table


def load_table(path: Path) -> Table:
    try:
        return Table().with_rulings(read_toml(path, ("rulings",)).get("rulings"))
    except InputError as error:
        raise error.in_file(path) from None
