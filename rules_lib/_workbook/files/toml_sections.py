"""A TOML text in sections, so that tomlkit can edit one and the others stay as they were typed.

tomlkit can't be given the whole file. It gathers interleaved [[lists]] as it parses, and takes a
comment above a heading for the end of the section before. So the comment that introduces one
vehicle would come out above another. It also reads a long list nine times slower than tomllib.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, NamedTuple

Values = MutableMapping[str, Any]
"""A TOML table, from tomllib or from tomlkit."""
_BEFORE_A_HEADING = re.compile(r"^(?=[ \t]*\[)", re.MULTILINE)
_BLANK_OR_COMMENT = re.compile(r"\s*(#(?!.*(\"\"\"|''')).*\s*)?")


class Section(NamedTuple):
    text: str
    values: Values

    def edited(self, edit: Callable[[Values], None]) -> str:
        """The section's text after `edit`. tomlkit is used only if the values change."""
        import tomlkit  # Only saving needs it.

        before = repr(self.values)
        edit(self.values)
        if repr(self.values) == before:
            return self.text
        # Comments at the foot of a section introduce the next one, so they stay with it.
        lines = self.text.splitlines(keepends=True)
        end = len(lines)
        while _BLANK_OR_COMMENT.fullmatch(lines[end - 1]):
            end -= 1
        document, foot = tomlkit.parse("".join(lines[:end])), "".join(lines[end:])
        edit(document)
        return document.as_string() + foot if document else foot.lstrip("\n")


def sections(text: str) -> Iterator[Section]:
    """Split a text at its headings. The first section is whatever is above the first heading."""
    so_far = ""
    for piece in _BEFORE_A_HEADING.split(text):
        so_far += piece
        try:
            yield Section(so_far, tomllib.loads(so_far))
            so_far = ""
        except tomllib.TOMLDecodeError:
            continue  # That bracket was inside a string or a list.
