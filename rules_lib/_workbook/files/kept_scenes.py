"""Scenes in play and the casts of pursuits, saved as scenario files beside the chapters.

A file has one writer for its whole life, so two tabs can never overwrite each other. It holds only
what is on screen, so it is safe to send: undo.py keeps the undone steps in a second file. A game
gets a new file, called a version, each time that it is resumed or that play branches after an Undo.
The names of a game's versions begin alike.
"""

import re
import secrets
import time
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rules_lib._common.phrases import count
from rules_lib._common.record import Record
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.files import undo
from rules_lib._workbook.files.disk import newest_first, write_with_folder
from rules_lib._workbook.files.scenario import from_toml, to_text
from rules_lib._workbook.scenes.recasting import EditedCast

FOLDER = Path("scenes")
MOST_DESCRIBED, MOST_REPLAYED = 50, 200
_ROUND = re.compile(r"# Round (\d{1,9})\n")
OPENED = "opened-"
"""This starts the name of a scene that was played on from a link, a file or an example."""
RULE_LISTENERS: list[Callable[[], None]] = []


def arrived() -> None:
    """Tell the open labs that another tab's files have been put in the folder."""
    for watcher in RULE_LISTENERS:
        watcher()


def new_file(folder: Path, kind: str, game: str | None, *, opened: bool) -> Path:
    """A name that no other tab can choose, for another version of `game` or else a new game."""
    start = f"{game}." if game else f"{kind}-{time.strftime('%Y-%m-%d-%H%M')}-"
    return folder / f"{OPENED if opened else ''}{start}{secrets.token_hex(4)}.toml"


def game_of(file: Path) -> str:
    """The part of a name that all the versions of one game share."""
    return file.name.removeprefix(OPENED).partition(".")[0]


def _written_at(file: Path) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(file.lstat().st_mtime))


def keep(answer: Answer, undone: Sequence[Record], file: Path) -> None:
    """Write a scene, and beside it the `undone` steps, which are in the order of play."""
    if undone:  # These go first, so that a crash between the two writes loses nothing.
        undo.write_undone_steps(file, answer.inputs["steps"], undone)
    # With the round in a comment, a list of scenes needn't play each one to say how far it got.
    heading = f"# Round {answer.results['round']}\n" if answer.scene else ""
    write_with_folder(file, heading + to_text(answer))


class Summary(NamedTuple):
    """What a menu says of a saved scene, and the cast that can be used again from it."""

    when: str
    words: str
    vehicles: tuple[dict[str, Any], ...] = ()
    people: tuple[dict[str, Any], ...] = ()
    """The vehicles and people include latecomers, and every edit that was made in play."""


def _rows(inputs: dict[str, Any]) -> tuple[tuple[dict[str, Any], ...], ...]:
    return tuple(map(tuple, EditedCast(inputs, inputs.get("steps", ())).rows.values()))


def _progress(text: str, steps: list[Any], file: Path) -> str:
    words = count(len(steps), "step")
    if undone := undo.read_undone_steps(file, steps):
        words += f", {len(undone)} undone"
    if not steps:
        return f"{words} · Not begun"
    if noted := _ROUND.match(text):
        return f"{words} · Round {noted[1]}"
    if len(steps) > MOST_REPLAYED:
        return f"{words} · Under way"
    return f"{words} · Round {from_toml(text, file.name).results['round']}"


@lru_cache(4 * MOST_DESCRIBED)
def _summary(file: Path, _version: object) -> Summary:
    """`_version` is only part of the cache's key, so that a changed file is read again."""
    try:
        text = file.read_text("utf-8")
        saved = tomllib.loads(text)
        steps, (vehicles, people) = saved["inputs"].get("steps", []), _rows(saved["inputs"])
        names = (", ".join(row["name"] for row in rows)[:120] for rows in (vehicles, people))
        words = "; ".join(filter(None, [saved.get("title", "")[:60], *names]))
        if saved["question"].endswith("-scene"):
            words = f"{_progress(text, steps, file)}: {words}"
        elif steps:
            words = f"After {count(len(steps), 'step')}: {words}"
        return Summary(_written_at(file), words, vehicles, people)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Summary(_written_at(file), file.name)  # Opening it will say what is wrong.


def _summarised(file: Path) -> Summary:
    stat = file.lstat()
    return _summary(file, (stat.st_mtime_ns, stat.st_size))


def games(folder: Path, kind: str) -> list[list[Path]]:
    """Each game's versions, latest first. The reader's own come before those that were opened."""
    found: dict[str, list[Path]] = {}
    for prefix in ("", OPENED):
        for file in newest_first(folder, f"{prefix}{kind}-*.toml"):
            found.setdefault(game_of(file), []).append(file)
    return list(found.values())


def labelled(files: Sequence[Path]) -> list[tuple[str, Path]]:
    """Each file with its label for a menu. Only the first few files are read for their labels."""
    scenes = []
    for n, file in enumerate(files):
        words = _summarised(file).words if n < MOST_DESCRIBED else file.name
        opened = "Opened from elsewhere · " if file.name.startswith(OPENED) else ""
        scenes.append((f"{opened}{_written_at(file)} · {words}", file))
    return scenes


def summaries(folder: Path, kinds: Sequence[str], but: Path | None) -> Iterator[Summary]:
    """Summaries of the latest version of each game of those kinds, the reader's own first."""
    latest = {first for kind in kinds for first, *_ in games(folder, kind)} - {but}
    files = [file for file in newest_first(folder, "*.toml") if file in latest]
    for opened in (False, True):
        found = [file for file in files if file.name.startswith(OPENED) == opened]
        yield from map(_summarised, found[:MOST_DESCRIBED])
