"""A scene at a glance: a road or a sky with everyone on it, and whose turn it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from rules_lib._workbook.display import charts as c
from rules_lib._workbook.display.shown import Charted

Shape = Literal["car", "truck", "bike", "boat", "plane", "rotor", "person"]
LEAST_SPAN_M = 40


class Token(NamedTuple):
    """A person or a vehicle."""

    name: str
    note: str = ""
    look: Literal["", "acting", "done", "out", "alarm"] = ""
    hp: int | None = None
    full_hp: int = 1

    @property
    def figures(self) -> str:
        return ", ".join(filter(None, ["" if self.hp is None else f"{self.hp} HP", self.note]))

    @property
    def health(self) -> float:
        return min(max((self.hp or 0) / self.full_hp, 0), 1)


class Lane(NamedTuple):
    """One row of the board. A d100 position is known only as a range of metres."""

    token: Token
    shape: Shape
    surface: str
    least_m: float
    most_m: float
    aboard: Sequence[Token] = ()
    height_m: float = 0

    @property
    def middle(self) -> float:
        return (self.least_m + self.most_m) / 2


@dataclass(frozen=True)
class Board(Charted):
    template = "board"

    lanes: Sequence[Lane]
    """The lanes, with the one that is furthest ahead first."""
    gaps: Sequence[str]
    """The gap from each lane to the next, in words."""
    queue: Sequence[Token] = ()

    @property
    def _ends(self) -> tuple[float, float]:
        low = min(lane.least_m for lane in self.lanes)
        high = max(lane.most_m for lane in self.lanes)
        room = max(LEAST_SPAN_M - (high - low), 0) / 2
        return low - room, high + room

    def along(self, metres: float) -> float:
        """Return a position as a fraction, from 0 at the back of the picture to 1 at the front."""
        low, high = self._ends
        return round((metres - low) / (high - low), 3)

    def up(self, lane: Lane) -> float:
        return round(lane.height_m / max(200, *(each.height_m for each in self.lanes)), 3)

    def chart(self) -> c.Spec:
        """Return the board as a chart, for a picture file or a plotly figure."""
        lanes, (low, high) = self.lanes, self._ends
        middles, room = [lane.middle for lane in lanes], (high - low) * 0.18
        colors = {"acting": c.ORANGE, "out": c.GREY, "alarm": c.RED}
        marker = {"color": [colors.get(lane.token.look, c.BLUE) for lane in lanes], "size": 18}
        spreads = {"array": [lane.most_m - lane.middle for lane in lanes], "color": c.GREY}
        names = [f"<b>{c.text(t.name[:20])}</b> <br>{t.figures} " for t, *_ in lanes]
        notes = [
            c.note(gap, sum(pair) / 2, place + 0.5, bgcolor=c.PAPER)
            for place, (pair, gap) in enumerate(zip(pairwise(middles), self.gaps, strict=True))
        ]
        places = c.line("", middles, range(len(lanes)), mode="markers", marker=marker)
        return c.figure(
            [places | {"error_x": spreads, "hoverinfo": "skip"}],
            height=max(200, 70 + 52 * len(lanes)),
            margin=c.NARROW_MARGINS,
            xaxis=c.axis("Metres along the line (assumed)", low - room, high + room),
            yaxis=c.row_axis("", names, showgrid=True),
            annotations=notes,
        )
