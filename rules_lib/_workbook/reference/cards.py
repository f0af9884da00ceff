"""A chapter's rules in the order of play, with the numbers in force and their origins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import NamedTuple

from rules_lib._common.names import find
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.display.shown import Shown
from rules_lib._workbook.reference.marks import LEGEND, Words, is_changed, marked, plain
from rules_lib._workbook.reference.tables import Figures
from rules_lib._workbook.table import Table
from rules_lib.dice.rule import Rule


class Outline(NamedTuple):
    """The ids of the rules on a chapter's card and in its recap, in order.

    An id that ends in ? is a ruling that is left out while it is at its default.
    """

    title: str
    card: str
    recap: str


OUTLINES = {
    "handling": Outline(
        "A Vehicle Test",
        "D1 D2 D3 D4 d100_success always_succeeds_to? always_fails_from? hits doubles_hits? D5 D6 "
        "bonus_hits bonus_rerolls?",
        "D1 D2 D4 d100_success hits D5 D6",
    ),
    "speed-bands": Outline("Speed", "D7 D8 braking between-bands", "D7 D8 braking"),
    "terrain-and-crew": Outline(
        "Terrain and crew", "D9 worst-counts D10 D11 D12 D13", "D9 worst-counts D10 D11 D13"
    ),
    "uncontrolled": Outline(
        "Nobody at the controls",
        "D14 D15 D16 glide_from autorotation D17 D18 recovery_per_band height D19",
        "D15 D16 D17 D18 recovery_per_band D19",
    ),
    "driving": Outline(
        "Driving",
        "move R1 R2 drive_on_start initiative initiative_ties? R3 R4 two_hands R6 R5 R7 ties "
        "criticals wounds moto R8 R17",
        "move R1 R2 R4 R5 R7 ties R8",
    ),
    "ramming": Outline(
        "A ram",
        "R9 R12 ram_rolls ram_armor R10 whiplash R11 R13 wreck_stops upgrades cover",
        "R9 R12 R10 whiplash R11 ram_rolls ram_armor wreck_stops",
    ),
    "shooting": Outline(
        "Shooting at a vehicle",
        "R14 dodging-shots armor armor-piercing vehicle_ablation R16 aimed-attack autofire R13 R15 "
        "bulletproof-glass blast critical_damage weapons",
        "R14 R16 autofire armor-piercing R15 dodging-shots critical_damage",
    ),
}
TABLE_IN_VIEW = ("D5", "D7", "D16", "R7")
"""The rules whose tables a card shows."""
TABLE_FOLDED = ("R17", "weapons", "cover")
"""The rules whose tables are too long to read in passing, so a card opens them on request."""


class Line(NamedTuple):
    """One rule on a card, in brief."""

    rule: Rule
    standing: str
    words: Words
    figures: Figures | None = None

    @property
    def folded(self) -> bool:
        return self.rule.id in TABLE_FOLDED

    @property
    def changed(self) -> bool:
        return is_changed(self.words) or bool(self.figures and self.figures.changed)


def _line(rule: Rule, table: Table, with_table: bool) -> Line:
    words = marked(rule.in_brief(table.rules), rule.in_brief(Table().rules))
    if with_table and rule.id in (*TABLE_IN_VIEW, *TABLE_FOLDED):
        figures = Figures.of(rule, table)
        return Line(rule, figures.standing, words, figures)
    return Line(rule, rule.standing(table.rules), words)


@dataclass(frozen=True, repr=False)
class Card(Shown):
    """A rules card or, if it has no title, a recap. A recap repeats the card, so it is folded."""

    template = "card"

    title: str
    lines: Sequence[Line]

    @classmethod
    def of(cls, topic: str, table: Table, recap: bool = False, but: Iterable[Rule] = ()) -> "Card":
        """The card for a chapter's `topic`, without the rules in `but`."""
        outline, lines = OUTLINES[find(topic, OUTLINES, "topic", "topic")], []
        for name in (outline.recap if recap else outline.card).split():
            rule = CATALOGUE[name.rstrip("?")]
            if rule not in but and (rule.id == name or table.changed([rule.id])):
                lines.append(_line(rule, table, with_table=not recap))
        return cls("" if recap else outline.title, lines)

    @property
    def changed(self) -> bool:
        return any(line.changed for line in self.lines)

    def __repr__(self) -> str:
        lines = [f"[{self.lines[0].rule.game}] {self.title or 'Recap'}"]
        for line in self.lines:
            lines.append(f"- {plain(line.words)} ({line.standing})")
            if line.figures:
                lines.append(indent(str(line.figures), "    "))
        return "\n".join([*lines, LEGEND] if self.changed else lines)
