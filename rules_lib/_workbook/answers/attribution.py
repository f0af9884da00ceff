"""R. Talsorian's notice, and the games that a badge stands for."""

from collections.abc import Iterable

NOTICE = (
    "Vehicle Rules Workbook is unofficial content provided under the Homebrew Content Policy of "
    "R. Talsorian Games and is not approved or endorsed by RTG. This content references materials "
    "that are the property of R. Talsorian Games and its licensees."
)
FULL_NAME = "Cyberpunk RED"
LABELS = {
    "d100": {"d100"},
    "d100 draft": {"d100"},
    "RED": {"RED"},
    "d100 beside RED": {"d100", "RED"},
}
"""The games behind each badge that isn't a designer's."""


def games_labelled(labels: Iterable[str]) -> set[str]:
    """The games that those badges stand for."""
    return {game for label in labels for game in LABELS.get(label, ())}
