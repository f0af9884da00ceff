"""What was skipped or assumed in a vehicle list, grouped so that the report stays short."""

from collections.abc import Collection

from rules_lib._common.phrases import listing

MOST_NAMED = 10


def some(names: Collection[str]) -> str:
    """The first few names as a phrase, and how many more there are."""
    shown = list(names)[:MOST_NAMED]
    more = len(names) - len(shown)
    return listing([*shown, f"{more:,} more"] if more else shown)


def excerpt(cell: object) -> str:
    """A cell's text, short and safe to print."""
    text = str(cell)
    return repr(text if len(text) <= 40 else f"{text[:39]}…")


class Remarks:
    def __init__(self) -> None:
        self._about: dict[str, dict[str, None]] = {}

    def add(self, remark: str, about: str = "") -> None:
        things = self._about.setdefault(remark, {})
        if about:
            things[about] = None

    def sentences(self) -> list[str]:
        return [
            f"{remark}: {some(things)}." if things else f"{remark}."
            for remark, things in self._about.items()
        ]
