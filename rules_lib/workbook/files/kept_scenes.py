"""Scenes in play, kept as scenario files in a folder beside the chapters.

A file has one writer for its whole life, so two tabs can never overwrite each other.
"""

import secrets
import time
import tomllib
from pathlib import Path

from rules_lib.basics.phrases import count
from rules_lib.errors import InputError
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.files.disk import write_whole
from rules_lib.workbook.files.scenario import to_text

FOLDER = Path("scenes")
MOST_LISTED = 50


def new_file(folder: Path, question: str) -> Path:
    return folder / f"{question}-{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(4)}.toml"


def keep(answer: Answer, file: Path) -> None:
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be made: {error.strerror}.", str(file.parent)) from None
    write_whole(file, to_text(answer), replace=True)


def _label(file: Path) -> str:
    try:
        saved = tomllib.loads(file.read_text("utf-8"))
        inputs, when = saved["inputs"], time.localtime(file.stat().st_mtime)
        what = saved.get("title") or ", ".join(vehicle["name"] for vehicle in inputs["vehicles"])
        steps = count(len(inputs["steps"]), "step")
        return f"{time.strftime('%d %b %Y, %H:%M', when)} · {steps} · {what[:60]}"
    except (OSError, ValueError, LookupError, TypeError):  # Opening it will say what is wrong.
        return file.name


def earlier(folder: Path, question: str) -> list[tuple[str, Path]]:
    """The latest scenes of one game, each with words to know it by. Newest first."""
    files = sorted(folder.glob(f"{question}-*.toml"), key=lambda file: -file.lstat().st_mtime_ns)
    return [(_label(file), file) for file in files[:MOST_LISTED]]
