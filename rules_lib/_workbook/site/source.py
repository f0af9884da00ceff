"""The folder that a site is made from: its chapters, and the files that they may use."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from rules_lib._workbook.files import chapters
from rules_lib._workbook.files.chapters import ChapterCell
from rules_lib._workbook.site.addresses import page_of
from rules_lib._workbook.site.public_copy import public_copy, public_text
from rules_lib.errors import InputError

TOOLS_FOLDERS = ("__pycache__", "node_modules")
MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", "conda-meta", "offline.js")
"""A folder that has one of these is a Python environment or a built site, and is skipped."""


@dataclass(frozen=True)
class Source:
    folder: Path
    chapters: dict[str, list[ChapterCell]]
    """Each chapter's cells by its file name, in order."""
    files: list[str]
    """The files that are published if a chapter uses them."""
    is_installed: bool = False

    @property
    def first(self) -> str:
        return next(iter(self.chapters))

    def page_of(self, chapter: str) -> str:
        return page_of(chapter, self.first)

    def is_all_of(self, folder: Path) -> bool:
        is_here = folder.resolve() == self.folder
        return is_here and chapters.chapter_names(folder) == [*self.chapters]

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def public(self, name: str) -> bytes:
        """The file as the site may hold it. Our own examples are on every site as they are."""
        content = self.read(name)
        examples = (each for each in chapters.shipped() if each.startswith("examples/"))
        if any(content == (chapters.originals() / each).read_bytes() for each in examples):
            return content
        return public_copy(name, content)

    def named_but_unread(self, read: Collection[str]) -> list[str]:
        """Files that the code has in quotes, and may open only once a reader changes something."""
        cells = (cell for cells in self.chapters.values() for cell in cells if cell.is_code)
        modules = (
            self.read(name).decode(errors="replace") for name in read if name.endswith(".py")
        )
        code = "\n".join([*(cell.source for cell in cells), *modules]).replace("'", '"')
        return [name for name in self.files if f'"{name}"' in code and name not in read]

    def why_not(self, name: str) -> str:
        """Why a file that a chapter asks for isn't one of `files`, and what to do about it."""
        path = self.folder / name
        if not _is_within(path, self.folder):
            return f"{name} is outside the chapters' folder. Copy it in, and use that copy."
        if not path.is_file():
            return f"There is no {name} beside the chapters. Put it there, or mend its name."
        return (
            f"{name} is never published: hidden files, notebooks, kept scenes and the table's own "
            "files aren't. If it is meant for everyone, use a copy under another name."
        )


def _is_within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(folder)


def _is_private(name: Path) -> bool:
    return (
        any(part.startswith(".") for part in name.parts)
        or name.is_relative_to("scenes")
        or name.name == "table.toml"
        or name.name.endswith((".undo.json", ".ipynb"))
    )


def files_to_share(folder: Path, private: Collection[Path]) -> Iterator[str]:
    """The names of all that a site may publish, or that `read` may serve, from a folder."""
    folder, private = folder.resolve(), {path.resolve() for path in private}
    for place, folders, names in os.walk(folder):
        here = Path(place)
        if here != folder and {*folders, *names} & {*MARKS_OF_OTHER_FOLDERS}:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name[0] != "." and name not in TOOLS_FOLDERS]
        for path in (here / name for name in names):
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(folder) or not real.is_file() or real in private:
                continue
            if not any(_is_private(each.relative_to(folder)) for each in (path, real)):
                yield path.relative_to(folder).as_posix()


def _public_cells(folder: Path, chapter: str) -> Iterator[ChapterCell]:
    """A chapter's cells, with the metadata removed from any picture embedded in its code."""
    for cell in chapters.read_chapter(folder / chapter):
        yield cell._replace(source=public_text(chapter, cell.source)) if cell.is_code else cell


def _chapters(folder: Path, names: list[str]) -> dict[str, list[ChapterCell]]:
    pages: dict[str, str] = {}
    for name in names:
        if not _is_within(folder / name, folder):
            problem = "is a link to a file outside the chapters' folder. Put a copy in its place."
            raise InputError("", problem, name)
        if (other := pages.setdefault(page_of(name, names[0]), name)) != name:
            raise InputError("", f"would have the same page as {other}. Rename one.", name)
    return {name: [*_public_cells(folder, name)] for name in names}


def source_in(folder: Path, private: Collection[Path] = ()) -> Source:
    """`private` are files that must never be published, whatever their names."""
    if not folder.is_dir():
        raise InputError("", "isn't a folder.", str(folder))
    if not (names := chapters.chapter_names(folder)):
        raise InputError(
            "",
            "has no chapters. They are notebooks with names such as 01_combat.ipynb. "
            "`vehicle-workbook new DIR` starts one.",
            str(folder),
        )
    folder = folder.resolve()
    files = sorted(files_to_share(folder, private))
    return Source(folder, _chapters(folder, names), files)


def installed() -> Source:
    """The shipped chapters, without any of a user's files that lie among them in a clone."""
    folder = chapters.originals().resolve()
    names = [name for name in chapters.shipped() if name.endswith(".ipynb")]
    return Source(folder, _chapters(folder, names), [], is_installed=True)
