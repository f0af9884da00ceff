"""Finding the chapters, and copying them out."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from rules_lib._workbook.files.disk import write_whole
from rules_lib._workbook.host import NOTEBOOKS
from rules_lib.errors import InputError

FIRST_CHAPTER = "00_start_here.ipynb"
HOME = "vehicle-workbook"
TABLE_VARIABLE = "VEHICLE_WORKBOOK_TABLE"


def without_run_hint(source: str) -> str:
    """Remove a chapter's opening advice on how to run it, for hosts that have run it already."""
    return re.sub(r"\A\*To run this chapter.*\n+", "", source)


def title_of(first_cell: str) -> str:
    return next(iter(re.findall(r"^# (.+)", first_cell, re.MULTILINE)), "")


def originals() -> Path:
    """The shipped chapters' folder: inside the package in a wheel, and beside it in a checkout."""
    return NOTEBOOKS


def sites_table() -> str:
    """The text of the table.toml that this site was built with."""
    return (originals() / "table.toml").read_text("utf-8")


class ChapterCell(NamedTuple):
    id: str
    is_code: bool
    source: str
    tags: list[str]
    rules: list[str]
    """The ids of the rules that the cell states."""
    attachments: Mapping[str, Any] = {}
    """The pictures that were pasted into the cell."""
    number: int = 0
    """The cell's place in the notebook, counted from 1."""


def chapter_names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("[0-9][0-9]_*.ipynb") if path.is_file())


IS_CODE = {"code": True, "markdown": False, "raw": None}


def _cells(stored: list[dict[str, Any]]) -> Iterator[ChapterCell]:
    ids: set[str] = set()
    for number, cell in enumerate(stored, 1):
        source, metadata = "".join(cell.get("source", "")), cell.get("metadata", {})
        rules = [*metadata.get("rules", ())]
        is_code = IS_CODE[cell["cell_type"]]
        if is_code is None or not (source.strip() or rules):
            continue
        # A reader's edits are stored by cell id, so a made-up id mustn't change when the cell
        # moves.
        name = str(cell.get("id", ""))
        name = name if re.fullmatch(r"[\w-]+", name) else f"{zlib.crc32(source.encode()):08x}"
        while name in ids:
            name += "-again"
        ids.add(name)
        tags = [*metadata.get("tags", ())]
        yield ChapterCell(name, is_code, source, tags, rules, cell.get("attachments") or {}, number)


def read_chapter(path: Path) -> list[ChapterCell]:
    """A notebook's code and prose cells, each with a unique id. Raw and empty ones are left out."""
    try:
        return [*_cells(json.loads(path.read_bytes())["cells"])]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        problem = "isn't a notebook of format 4. Open it in JupyterLab, and save it again."
        raise InputError("", problem, path.name) from None


def chapters() -> dict[str, list[ChapterCell]]:
    """The cells of the package's own chapters, by file name."""
    return {name: read_chapter(originals() / name) for name in chapter_names(originals())}


def link_examples() -> None:
    """On the site, link the examples into ./examples, except where a publisher's file is there."""
    Path("examples").mkdir(exist_ok=True)
    for example in originals().glob("examples/*"):
        if not (beside := Path("examples", example.name)).exists():
            beside.symlink_to(example)


def shipped() -> list[str]:
    """The names of the shipped chapters and examples. A clone may have a user's files there too."""
    return Path(__file__).with_name("shipped.txt").read_text("utf-8").split()


def copy_to(folder: Path) -> tuple[int, int]:
    """Copy the chapters and examples. Returns how many were copied, and how many were there."""
    source, names = originals(), shipped()
    wanted = [name for name in names if not os.path.lexists(folder / name)]
    for name in wanted:
        if not (source / name).is_file():
            remedy = "In a clone, `git restore` it. Otherwise run your install command again."
            problem = f"is missing, and is what copies are made from. {remedy}"
            raise InputError("", problem, str(source / name))
    try:
        (folder / "examples").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be written to: {error.strerror}.", str(folder)) from None
    for name in wanted:
        write_whole(folder / name, (source / name).read_bytes().decode(), replace=False)
    return len(wanted), len(names) - len(wanted)


def _is_a_workbook(folder: Path) -> bool:
    """Whether a numbered notebook in the folder mentions rules_lib."""
    with suppress(OSError):
        return any(b"rules_lib" in (folder / name).read_bytes() for name in chapter_names(folder))
    return False


def first_chapter(folder: Path) -> str:
    """The first chapter's file name, quoted for a URL."""
    return quote(next(iter(chapter_names(folder)), FIRST_CHAPTER))


def existing_folder(here: Path) -> Path | None:
    """The chapters of the checkout or workbook that `here` is in, or of a copy beneath it."""
    if _is_a_workbook(here) and not any((here / f).is_dir() for f in ("rules_lib", HOME)):
        return here
    clones = [f / "notebooks" for f in (here, *here.parents) if (f / "rules_lib").is_dir()]
    return next((f for f in (*clones, here, here / HOME) if (f / FIRST_CHAPTER).is_file()), None)


def table_in(folder: Path) -> Path | None:
    """The table.toml that the chapters in this folder would load."""
    named = os.environ.get(TABLE_VARIABLE)
    if named is not None:
        return folder / named if named else None
    return folder / "table.toml" if (folder / "table.toml").exists() else None


def workbook_folder(here: Path) -> Path:
    """The folder of chapters to open. If that is a copy beneath `here`, missing files are added."""
    folder = existing_folder(here) or here / HOME
    if folder == here / HOME:
        copy_to(folder)
    return folder
