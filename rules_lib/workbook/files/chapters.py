"""Finding the chapters, and copying them out."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from rules_lib.errors import InputError

FIRST_CHAPTER = "00_start_here.ipynb"
HOME = "vehicle-workbook"


def without_run_hint(source: str) -> str:
    """For a reader who has nothing to run."""
    return re.sub(r"\A\*To run this chapter.*\n+", "", source)


def title_of(first_cell: str) -> str:
    return next(iter(re.findall(r"^# (.+)", first_cell, re.MULTILINE)), "")


def originals() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[2]
    return (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )


def sites_table() -> str:
    """On the site, the table.toml that it was built with."""
    return (originals() / "table.toml").read_text("utf-8")


class ChapterCell(NamedTuple):
    id: str
    is_code: bool
    source: str
    tags: list[str]
    rules: list[str]
    """The ids of those that it states."""


def chapters() -> dict[str, list[ChapterCell]]:
    """The cells of the package's own chapters, by file name."""
    return {
        path.name: [
            ChapterCell(
                cell["id"],
                cell["cell_type"] == "code",
                "".join(cell["source"]),
                cell["metadata"].get("tags", []),
                cell["metadata"].get("rules", []),
            )
            for cell in json.loads(path.read_bytes())["cells"]
        ]
        for path in sorted(originals().glob("[0-9][0-9]_*.ipynb"))
    }


def copy_to(folder: Path) -> tuple[int, int]:
    """Copy the chapters and examples. Gives how many were copied, and how many were kept."""
    source = originals()
    files = [*source.glob("[0-9][0-9]_*.ipynb"), *source.glob("examples/[!.]*.*")]
    copied = 0
    try:
        for file in files:
            copy = folder / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(copy):
                with copy.open("xb") as target:
                    target.write(file.read_bytes())
                copied += 1
    except OSError as error:
        raise InputError("", f"can't be written to: {error.strerror}.", str(folder)) from None
    return copied, len(files) - copied


def workbook_folder(here: Path) -> Path:
    """The workbook or checkout that `here` is in, or else a copy made beneath it."""
    for folder in (here, *here.parents):
        if (folder / "rules_lib").is_dir() and (folder / "notebooks" / FIRST_CHAPTER).is_file():
            return folder / "notebooks"
    if (here / FIRST_CHAPTER).is_file():
        return here
    copy_to(here / HOME)
    return here / HOME
