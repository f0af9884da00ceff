"""table.toml: the rulings, house rules and vehicles that a whole workbook is read under."""

from collections.abc import Iterator, Mapping, MutableSequence
from pathlib import Path

import tomli_w

from rules_lib._common.names import find
from rules_lib._common.record import plain
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.files import disk, toml_file
from rules_lib._workbook.files.link import site_address
from rules_lib._workbook.files.list_columns import KINDS
from rules_lib._workbook.files.toml_sections import Values, sections
from rules_lib._workbook.table import NUMBERS, RULINGS, Table
from rules_lib.errors import InputError, within

MOST_BYTES = 10 * disk.MEGABYTE
SECTIONS = {"rulings": RULINGS, "house_rules": NUMBERS}
VEHICLE_KEYS = {f"{kind.game.lower()}_vehicles": kind for kind in KINDS}
KEYS = ("site", *SECTIONS, *VEHICLE_KEYS)


def _vehicles(values: Values) -> Iterator[NamedVehicle]:
    seen: dict[tuple[str, str], int] = {}
    for key, kind in VEHICLE_KEYS.items():
        if not isinstance(rows := values.get(key, []), list):
            raise InputError(key, f"must be a list. Start each vehicle with the line: [[{key}]]")
        for index, row in enumerate(rows):
            with within(f"{key}.{index}"):
                vehicle = kind.read(row)
            if (first := seen.setdefault(vehicle.key, index)) != index:
                raise InputError(
                    key,
                    f"vehicles {first + 1} and {index + 1} are both called {vehicle.name!r}. "
                    "Give each its own name.",
                )
            yield vehicle


def _parsed(raw: bytes) -> tuple[Values, Table]:
    disk.check_size(raw, MOST_BYTES)
    values = toml_file.parse(toml_file.as_text(raw), KEYS)
    table = Table(site=site_address(values["site"]) if values.get("site", "") != "" else "")
    table = table.with_settings(values.get("rulings"), values.get("house_rules"))
    return values, table.with_vehicles(_vehicles(values))


def table_from_bytes(raw: bytes, name: object) -> Table:
    with disk.naming_file(name):
        return _parsed(raw)[1]


def table_from_text(text: str, name: object) -> Table:
    return table_from_bytes(text.encode(errors="replace"), name)


def read_table(path: Path) -> tuple[str, Table]:
    """A file's text, and the table that it holds."""
    raw = disk.read_bytes(path, MOST_BYTES)
    table = table_from_bytes(raw, path)
    return raw.decode(), table


def load_table(path: Path) -> Table:
    return read_table(path)[1]


def _named(key: str) -> str:
    """A top-level key in its standard spelling."""
    return find(key, ("format", *KEYS), "", "key")


def _update(row: Values, changes: Mapping[str, object], names: Mapping[str, object]) -> None:
    """Set values under the spelling that their keys already have. None removes one."""
    spelled = {find(key, names, "", "key"): key for key in row}
    for name, value in changes.items():
        if value not in (None, ""):
            row[spelled.get(name, name)] = value
        elif name in spelled:
            del row[spelled[name]]


class _Edit:
    """The smallest edit that makes a file's text hold another table."""

    def __init__(self, raw: bytes, table: Table) -> None:
        self._values, old = _parsed(raw)
        self._settings = {
            section: {
                name: plain(value)
                for name in names
                if (value := getattr(table.rules, name)) != getattr(old.rules, name)
            }
            for section, names in SECTIONS.items()
        }
        self._wanted = {vehicle.key: vehicle for vehicle in table.vehicles}
        listed = {vehicle.key for vehicle in _vehicles(self._values)}
        new = [vehicle for vehicle in table.own_vehicles if vehicle.key not in listed]
        self._new = {
            key: [vehicle.figures() for vehicle in new if isinstance(vehicle, kind)]
            for key, kind in VEHICLE_KEYS.items()
        }

    def _edit_vehicles(self, rows: MutableSequence[Values], kind: type[NamedVehicle]) -> None:
        for index in reversed(range(len(rows))):
            old = kind.read(rows[index])
            if (new := self._wanted.get(old.key)) == old:
                continue
            if new is None or new.is_stock:
                del rows[index]
            else:
                changes = {name: value for name, value in new if value != getattr(old, name)}
                _update(rows[index], changes, kind.fields())

    def _edit(self, section: Values) -> None:
        top = "format" in map(_named, section)
        for key in list(section):
            name = _named(key)
            if name in SECTIONS:
                _update(section[key], self._settings[name], SECTIONS[name])
            elif name in VEHICLE_KEYS:
                self._edit_vehicles(section[key], VEHICLE_KEYS[name])
                if top:  # A list written inline can't be continued further down.
                    section[key].extend(self._new[name])
                elif not section[key]:
                    del section[key]
            elif name == "format" and section[key] != toml_file.FORMAT:
                section[key] = toml_file.FORMAT

    def pieces(self, text: str) -> Iterator[str]:
        import tomlkit  # Only saving needs it.

        typed = list(sections(text))
        spelled = {_named(key): key for _, values in typed for key in values}
        inline = set(map(_named, typed[0].values))
        yield from (each.edited(self._edit) for each in typed)
        for section, changes in self._settings.items():
            if changes and section not in spelled:
                yield f"\n[{section}]\n{tomli_w.dumps(changes, indent=2)}"
        for name, rows in self._new.items():
            for row in () if name in inline else rows:
                key = tomlkit.key(spelled.get(name, name)).as_string()
                yield f"\n[[{key}]]\n{tomli_w.dumps(row)}"


def _edited(raw: bytes, table: Table) -> str:
    edit, original = _Edit(raw, table), raw.decode()
    text = original.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n") + "\n"
    text = "".join(edit.pieces(text))
    if "\r\n" in original:
        text = text.replace("\n", "\r\n")
    return f"\ufeff{text}" if original.startswith("\ufeff") else text


def table_text(table: Table, like: str = "") -> str:
    """The text of a table.toml. Whatever is still true in the text `like` stays as it was typed."""
    text = _edited((like or toml_file.dump({})).encode(), table)
    saved = _parsed(text.encode())[1]
    if (saved.rules, set(saved.own_vehicles)) != (table.rules, set(table.own_vehicles)):
        raise InputError("", "can't be edited as it is laid out, so it wasn't changed.")
    return text
