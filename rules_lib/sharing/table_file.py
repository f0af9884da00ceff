"""table.toml: the rulings, house rules and vehicles that a whole workbook is read under."""

from pathlib import Path
from typing import Any

from rules_lib.errors import InputError, within
from rules_lib.sharing import toml_file
from rules_lib.sharing.files import MEGABYTE, check_size, read_bytes, write_whole
from rules_lib.sharing.vehicle_list import KINDS
from rules_lib.table import NUMBERS, RULINGS, Table

MOST_BYTES = 10 * MEGABYTE
VEHICLE_KEYS = {f"{kind.game.lower()}_vehicles": kind for kind in KINDS}


def _with_vehicles(table: Table, key: str, rows: Any) -> Table:
    if not isinstance(rows, list):
        raise InputError(key, f"must be a list. Start each vehicle with the line: [[{key}]]")
    vehicles = []
    for index, row in enumerate(rows):
        with within(f"{key}.{index}"):
            vehicles.append(VEHICLE_KEYS[key].read(row))
    return table.with_vehicles(vehicles)


def load_table(path: Path) -> Table:
    try:
        raw = read_bytes(path, MOST_BYTES)
        check_size(raw, MOST_BYTES)
        values = toml_file.parse(toml_file.as_text(raw), ("rulings", "house_rules", *VEHICLE_KEYS))
        table = Table().with_settings(values.get("rulings"), values.get("house_rules"))
        for key in VEHICLE_KEYS:
            table = _with_vehicles(table, key, values.get(key, []))
    except InputError as error:
        raise error.in_file(path) from None
    return table


def save_table(table: Table, path: Path, *, replace: bool = False) -> None:
    values: dict[str, Any] = {
        "rulings": table.changed(RULINGS),
        "house_rules": table.changed(NUMBERS),
    }
    for key, kind in VEHICLE_KEYS.items():
        values[key] = [v.figures() for v in table.own_vehicles if isinstance(v, kind)]
    write_whole(path, toml_file.dump(values, MOST_BYTES), replace)
