"""Each rule, with the place in the book where it is taught."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from rules_lib._common.record import Record
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.display.shown import Shown
from rules_lib._workbook.files.chapters import chapters
from rules_lib._workbook.reference.marks import plain
from rules_lib._workbook.reference.tables import Figures
from rules_lib.dice.rule import Rule


class Entry(NamedTuple):
    rule: Rule
    chapter: str = ""
    """The chapter's file name, or blank if no chapter states the rule."""
    heading: str = ""
    cell_id: str = ""

    @property
    def link(self) -> str:
        """A link to the cell that states the rule. page.js then unfolds the rule and marks it."""
        return f"{self.chapter}#cell-id={self.cell_id}"

    @property
    def place(self) -> str:
        return f"Chapter {int(self.chapter[:2])}, “{self.heading}”" if self.chapter else ""

    @property
    def terms(self) -> list[str]:
        return [phrase for phrase in self.rule.phrases if not phrase.endswith("?")]


@cache
def entries() -> tuple[Entry, ...]:
    """Every rule, at the first section that states it. Chapter 0's examples don't count."""
    taught: dict[str, tuple[str, str, str]] = {}
    for name, cells in list(chapters().items())[1:]:
        section = ""
        for cell in cells:
            if not cell.is_code and (heading := re.match(r"## (.+)", cell.source)):
                section = heading[1]
            for rule_id in cell.rules:
                taught.setdefault(rule_id, (name, section, cell.id))
    return tuple(Entry(rule, *taught.get(rule.id, ())) for rule in CATALOGUE.values())


@dataclass(frozen=True, repr=False)
class Entries(Shown):
    template = "entries"

    entries: Sequence[Entry]
    in_force: Record
    reasons: bool = False
    left_out: str = ""
    figures: Mapping[str, Figures] = field(default_factory=dict)
    """The tables of these rules, by id."""

    def __repr__(self) -> str:
        lines = []
        for entry in self.entries:
            lines.append(f"{entry.rule.citation(self.in_force)}: {entry.place}")
            if figures := self.figures.get(entry.rule.id):
                lines += [f"    {plain(words)}" for words in figures.answers]
        return "\n".join(lines)
