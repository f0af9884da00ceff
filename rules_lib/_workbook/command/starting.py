"""The files that the `new` command writes, to start a workbook for another game."""

import os
from pathlib import Path

from rules_lib._workbook.command.wheel import NAME, own_wheel
from rules_lib._workbook.files.chapters import chapter_names
from rules_lib._workbook.files.disk import write_whole
from rules_lib.errors import InputError

STARTER = Path(__file__).with_name("starter")
CHAPTER = "01_first_chapter.ipynb"


def _files(folder: Path) -> dict[str, bytes]:
    """A chapter or wheel that the folder already has is listed in place of a new one."""
    chapter = next(iter(chapter_names(folder)), CHAPTER)
    wheels = [path.name for path in folder.glob(f".github/{NAME}-*.whl")]
    wheel, content = (wheels[0], b"") if wheels else own_wheel()
    return {
        chapter: (STARTER / CHAPTER).read_bytes(),
        ".gitignore": (STARTER / "gitignore").read_bytes(),
        ".github/workflows/pages.yml": (STARTER / "pages.yml").read_bytes(),
        f".github/{wheel}": content,
    }


def start_workbook(folder: Path) -> dict[str, bool]:
    """Write the files that are missing. Returns each file's name, and whether it was written."""
    written = {}
    try:
        for name, content in _files(folder).items():
            written[name] = not os.path.lexists(folder / name)
            if written[name]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_whole(folder / name, content, replace=False)
    except OSError as error:
        raise InputError("", f"can't be used: {error.strerror}.", error.filename) from None
    return written
