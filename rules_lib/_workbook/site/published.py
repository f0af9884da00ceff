"""What a site publishes: the package's own files, and the table without its notes."""

import ast
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rules_lib._common import scopes
from rules_lib._workbook.catalogue import kind_of_change
from rules_lib._workbook.files import chapters
from rules_lib._workbook.files.chapters import ChapterCell
from rules_lib._workbook.files.table_file import table_text
from rules_lib._workbook.site.source import Source
from rules_lib._workbook.table import NUMBERS, RULINGS, Table
from rules_lib._workbook.topics import TOPICS

PACKAGE = Path(__file__).parents[2]
ENTRIES = (
    "__init__.py",
    "_workbook/site/bake.py",
    "_workbook/site/compiling.py",
    "_workbook/site/lazy_imports.py",
    "_workbook/site/linked.py",
)
"""With the questions, the modules that are loaded by name. Any other must be imported by ours."""
DATA = (
    "_workbook/files/shipped.txt",
    "_workbook/labs/widgets/*.css",
    "_workbook/labs/widgets/*.js",
    "_workbook/reference/asked_*.toml",
    "_workbook/reference/wording.toml",
    "_workbook/display/*.css",
    "_workbook/display/*.html",
    "_workbook/exports/assets/*.css",
    "_workbook/exports/assets/*.html",
    "_workbook/exports/assets/*.js",
)
"""All that the modules read."""


def _imported(module: Path) -> Iterator[tuple[str, ...]]:
    """The modules of ours that its imports could mean, each as the parts of its name."""
    for each in scopes.imports(ast.parse(module.read_bytes())):
        top, *parts = each.name.split(".")
        if top == "rules_lib":
            yield from ((*parts[:depth],) for depth in range(1, len(parts) + 1))


def _topics(package: Path) -> Iterator[Path]:
    """Each topic's package, exercises and questions. A stray file there is none of those."""
    for folder in (package / "_workbook" / "topics" / topic for topic in TOPICS):
        for path in folder.glob("*.py"):
            naming = f'question = "{path.stem.replace("_", "-")}"'.encode()
            if path.stem in ("__init__", "exercises") or naming in path.read_bytes():
                yield path


def package_files(
    package: Path, entries: Iterable[str] = ENTRIES, data: Iterable[str] = DATA
) -> list[Path]:
    ours = {path for pattern in data for path in package.glob(pattern)}
    waiting = [*_topics(package), *(path for name in entries for path in package.glob(name))]
    named: set[tuple[str, ...]] = set()
    while waiting:
        module = waiting.pop()
        # By its folder's listing, as on some disks the class Table would find table.py.
        if module not in ours and module in module.parent.glob("*.py"):
            ours.add(module)
            for parts in {*_imported(module)} - named:
                named.add(parts)
                path = package.joinpath(*parts)
                waiting += path.with_suffix(".py"), path / "__init__.py"
    return sorted(path.relative_to(package) for path in ours)


def _outline(cells: list[ChapterCell]) -> bytes:
    """All that the index of rules needs of a chapter: where each is stated, and under what."""
    outline: list[object] = []
    heading: list[object] = []
    for cell in cells:
        if not cell.is_code and (found := re.match(r"## .+", cell.source)):
            heading = [{"id": cell.id, "cell_type": "markdown", "source": found[0]}]
        if cell.rules:
            stating = {"id": cell.id, "cell_type": "code", "metadata": {"rules": cell.rules}}
            outline, heading = [*outline, *heading, stating], []
    return json.dumps({"cells": outline}).encode()


def notebooks_folder(source: Source, table: Table) -> dict[str, bytes]:
    """What takes the place of the package's own chapters on the site."""
    examples = [name for name in chapters.shipped() if name.startswith("examples/")]
    return {
        **{name: (chapters.originals() / name).read_bytes() for name in examples},
        **{name: _outline(cells) for name, cells in source.chapters.items()},
        "table.toml": table_text(without_notes(table)).encode(),
    }


def without_notes(table: Table) -> Table:
    return replace(table, vehicles=tuple(vehicle.without_notes() for vehicle in table.vehicles))


def _settings(table: Table, kind: str) -> list[str]:
    names = [name for name in (*RULINGS, *NUMBERS) if kind_of_change(name) == kind]
    return [f"{name} = {json.dumps(value)}" for name, value in table.changed(names).items()]


def of_the_users(
    table: Table, chapters: Iterable[str] = (), read: Iterable[str] = (), linked: Iterable[str] = ()
) -> list[str]:
    """Lines that list whatever of theirs anyone can now read."""
    public = without_notes(table)
    parts = {
        "Chapters": [*chapters],
        "Modules": [name for name in read if name.endswith(".py")],
        "Data files": [name for name in read if not name.endswith(".py")],
        "Pictures and linked files": [*linked],
        "Rulings": _settings(table, "ruling"),
        "House rules": _settings(table, "house rule"),
        "Vehicles": [vehicle.name for vehicle in public.own_vehicles],
        "Site address": [table.site] if table.site else [],
    }
    lines = [f"  {title}: {', '.join(items)}" for title, items in parts.items() if items]
    heading = "The site publishes these of yours:" if lines else "The site has none of your table."
    left_out = ["Your vehicles' notes are left out."] if public != table else []
    return [heading, *lines, *left_out]
