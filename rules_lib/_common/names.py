"""Matching the names that people type to the names that the workbook knows."""

import difflib
import re
import reprlib
import unicodedata
from collections.abc import Collection

from rules_lib._common.phrases import listing
from rules_lib.errors import InputError

MOST_LISTED = 30


def fold(name: object) -> str:
    """What is left of a name once letter case, spaces, hyphens and underscores are ignored."""
    return re.sub(r"[\s_\-–]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def quoted(value: object) -> str:
    """A user's value, short enough to repeat in a message."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) > 10**30:
        return "that number"
    return repr(value[:60]) if isinstance(value, str) else reprlib.repr(value)


def nearest(name: object, known: Collection[object]) -> str:
    """A suggestion for a mistyped name, or nothing if no name is close."""
    by_fold = {fold(option): option for option in known}
    close = difflib.get_close_matches(fold(name)[:100], by_fold, n=1)
    return f" Did you mean {by_fold[close[0]]}?" if close else ""


def offer(known: Collection[object]) -> str:
    """The allowed names as "a, b or c", cut short if there are many."""
    names = [str(option) for option in known]
    if len(names) > MOST_LISTED:
        names[MOST_LISTED:] = [f"{len(names) - MOST_LISTED:,} more"]
    return listing(names, "or")


def find(name: object, known: Collection[str], field: str, noun: str) -> str:
    """The known name that matches `name`, or an InputError that suggests the nearest."""
    if isinstance(name, str) and name in known:
        return name
    folded = fold(name)
    for option in known:
        if fold(option) == folded:
            return option
    raise InputError(
        field, f"there is no {noun} {quoted(name)}.{nearest(name, known)} Use {offer(known)}."
    )
