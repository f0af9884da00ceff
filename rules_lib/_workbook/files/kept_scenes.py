"""Scenes in play and the casts of pursuits, kept as scenario files in a folder beside the chapters.

A file has one writer for its whole life, so two tabs can never overwrite each other. It holds only
what is on screen, so it is safe to send. The steps that were undone are in a second file beside it.
A game has a file for each sitting and each way that it went, and their names begin alike.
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
from rules_lib._workbook.files import toml_file
from rules_lib._workbook.files.disk import MEGABYTE, check_size, read_bytes, write_whole
from rules_lib._workbook.files.scenario import from_toml, to_text
from rules_lib._workbook.scenes.recasting import Recast
from rules_lib.errors import InputError

FOLDER = Path("scenes")
MOST_DESCRIBED, MOST_REPLAYED = 50, 200
_ROUND = re.compile(r"# Round (\d{1,9})\n")
OPENED = "opened-"
"""Starts the name of a scene that was played on from a link, a file or an example."""
WATCHERS: list[Callable[[], None]] = []


def arrived() -> None:
    """Say that another tab's files have been put in the folder."""
    for watcher in WATCHERS:
        watcher()


def new_file(folder: Path, kind: str) -> Path:
    return folder / f"{kind}-{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(4)}.toml"


def game_of(file: Path) -> str:
    """The part of a name that all the versions of one game share."""
    return file.name.removeprefix(OPENED).partition(".")[0]


def new_version(folder: Path, prefix: str, game: str) -> Path:
    return folder / f"{prefix}{game}.{secrets.token_hex(4)}.toml"


def newest_first(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=lambda file: -file.lstat().st_mtime_ns)


def _written_at(file: Path) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(file.lstat().st_mtime))


def write(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError("", f"can't be made: {error.strerror}.", str(file.parent)) from None
    write_whole(file, text, replace=True)


def _undone_file(file: Path) -> Path:
    return file.with_suffix(".undone")


def keep(answer: Answer, undone: Sequence[Record], file: Path) -> None:
    """`undone` is in the order of play."""
    if undone:
        # First, and with the steps before them, so that a crash between the two loses nothing.
        steps = [*answer.inputs["steps"], *(move.plain() for move in undone)]
        write(_undone_file(file), toml_file.dump({"steps": steps}))
    # So that a list of scenes needn't play each one to say how far it got.
    heading = f"# Round {answer.results['round']}\n" if answer.scene else ""
    write(file, heading + to_text(answer))


def undone_after(played: list[Any], file: Path) -> list[Any]:
    """The steps that Redo would play next in a kept scene, as a file has them."""
    if not (beside := _undone_file(file)).exists():
        return []
    raw = read_bytes(beside, MEGABYTE)
    try:
        check_size(raw, MEGABYTE)
        steps = toml_file.parse(toml_file.as_text(raw), ("steps",)).get("steps")
        if not isinstance(steps, list):
            raise InputError("steps", "must be a list of steps.")
    except InputError as error:
        raise error.in_file(beside.name) from None
    return steps[len(played) :] if steps[: len(played)] == played else []


class Summary(NamedTuple):
    when: str
    words: str
    vehicles: tuple[dict[str, Any], ...] = ()
    people: tuple[dict[str, Any], ...] = ()
    """With every edit that was made in play, latecomers too."""


def _rows(inputs: dict[str, Any]) -> tuple[tuple[dict[str, Any], ...], ...]:
    return tuple(map(tuple, Recast(inputs, inputs.get("steps", ())).rows.values()))


def _progress(text: str, steps: list[Any], file: Path) -> str:
    words = count(len(steps), "step")
    if undone := undone_after(steps, file):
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
    """Each with words to know it by. Only the first few are read for those."""
    scenes = []
    for n, file in enumerate(files):
        words = _summarised(file).words if n < MOST_DESCRIBED else file.name
        opened = "Opened from elsewhere · " if file.name.startswith(OPENED) else ""
        scenes.append((f"{opened}{_written_at(file)} · {words}", file))
    return scenes


def summaries(folder: Path, kinds: Sequence[str], but: Path | None) -> Iterator[Summary]:
    """Of the latest games of those kinds, each as it last stood, the reader's own first."""
    latest = {first for kind in kinds for first, *_ in games(folder, kind)} - {but}
    files = [file for file in newest_first(folder, "*.toml") if file in latest]
    for opened in (False, True):
        found = [file for file in files if file.name.startswith(OPENED) == opened]
        yield from map(_summarised, found[:MOST_DESCRIBED])
