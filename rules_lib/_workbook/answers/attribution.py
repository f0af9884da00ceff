"""R. Talsorian's notice, and the games that each value of `Answer.game` involves."""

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
"""The games behind each built-in value of `Answer.game`."""


def games_labelled(labels: Iterable[str]) -> set[str]:
    """Return the games behind some values of `Answer.game`. A designer's rule has none."""
    return {game for label in labels for game in LABELS.get(label, ())}
