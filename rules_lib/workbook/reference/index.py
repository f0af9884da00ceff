"""Each rule, with the place in the book where it is taught."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules_lib.basics.record import Record
from rules_lib.basics.rule import Rule
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.files.chapters import originals
from rules_lib.workbook.showing.shown import Shown


class Entry(NamedTuple):
    rule: Rule
    chapter: str
    heading: str
    cell_id: str

    @property
    def link(self) -> str:
        # A cell's id outlasts rewording, and JupyterLab 4.6 can miss a link to a heading.
        return f"{self.chapter}#cell-id={self.cell_id}"

    @property
    def place(self) -> str:
        return f"Chapter {int(self.chapter[:2])}, “{self.heading}”"

    @property
    def terms(self) -> list[str]:
        return [phrase for phrase in self.rule.phrases if not phrase.endswith("?")]


@cache
def entries() -> tuple[Entry, ...]:
    """Every rule that a chapter states, in the catalogue's order. Chapter 0 only samples."""
    taught: dict[str, tuple[str, str, str]] = {}
    for path in sorted(originals().glob("[0-9][0-9]_*.ipynb"))[1:]:
        section = ("", "")
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown" and (heading := re.match(r"## (.+)", source)):
                section = (heading[1], cell["id"])
            for call in re.findall(r"book\.rules\(([^)]*)\)", source):
                for rule_id in re.findall(r'"([^"]+)"', call):
                    taught.setdefault(rule_id, (path.name, *section))
    return tuple(Entry(rule, *taught[rule.id]) for rule in CATALOGUE.values() if rule.id in taught)


@dataclass(frozen=True, repr=False)
class Entries(Shown):
    template = "entries"

    entries: Sequence[Entry]
    in_force: Record
    reasons: bool = False

    def __repr__(self) -> str:
        return "\n".join(f"{e.rule.citation(self.in_force)}: {e.place}" for e in self.entries)
