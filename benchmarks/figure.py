"""One measured ratio, and how it is taken."""

import statistics
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    ours: float
    beside: float
    most: float
    """The largest that ours over beside may be."""
    unit: str = "ms"

    @property
    def holds(self) -> bool:
        return self.ours <= self.beside * self.most

    def __str__(self) -> str:
        def ratio(value: float) -> str:
            return (
                f"{1 / value:.{0 if value < 0.1 else 1}f}× faster"
                if self.most < 1
                else f"{value:.2f}×"
            )

        cells = [
            self.what,
            f"{self.ours:,.1f} {self.unit}",
            f"{self.beside:,.1f} {self.unit}",
            ratio(self.ours / self.beside),
            ratio(self.most) + ("" if self.holds else " **missed**"),
        ]
        return f"| {' | '.join(cells)} |"


def side_by_side(
    ours: Callable[[], float], beside: Callable[[], float], runs: int
) -> tuple[float, float]:
    """Medians of alternating runs, so that a busy moment on the machine falls on both."""
    pairs = [(ours(), beside()) for _ in range(runs)]
    return statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs)
