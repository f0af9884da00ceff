"""Marking what a table has changed in a line: one mark for each changed phrase."""

import re
from difflib import SequenceMatcher

Words = list[tuple[str, bool]]
"""Text in pieces, each with whether this table has changed it."""
LEGEND = "* Changed at your table."
_WORD = re.compile(r"[−+]?\w+(?:[-'’,.]\w+)*")
_MOST_BETWEEN = 3
"""Two changes with no more words than this between them are marked as one phrase."""


def marked(now: str, usual: str) -> Words:
    """Split `now` into pieces, and mark those in which it differs from `usual`."""
    words = [*_WORD.finditer(now)]
    matcher = SequenceMatcher(None, _WORD.findall(usual), [w[0] for w in words], autojunk=False)
    phrases: list[tuple[int, int]] = []
    for kind, _, _, start, end in matcher.get_opcodes():
        if kind == "equal":
            continue
        if kind == "delete":  # What is gone can't be marked, so the word next to it is.
            start = min(start, len(words) - 1)
            end = start + 1
        if phrases and start - phrases[-1][1] <= _MOST_BETWEEN:
            start = phrases.pop()[0]
        phrases.append((start, end))
    pieces, done = [], 0
    for start, end in phrases:
        begins, ends = words[start].start(), words[end - 1].end()
        pieces += [(now[done:begins], False), (now[begins:ends], True)]
        done = ends
    return [*pieces, (now[done:], False)]


def is_changed(words: Words) -> bool:
    return any(changed for _, changed in words)


def plain(words: Words) -> str:
    """The words as plain text, with a star after each changed phrase."""
    return "".join(f"{text}*" if changed else text for text, changed in words)
