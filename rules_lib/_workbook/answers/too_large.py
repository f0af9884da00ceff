"""The cases of a designer's rule that a sweep, a Solve or an export has found too large."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Size(NamedTuple):
    rolls: float
    """In an average play."""
    inputs: Mapping[str, Any]

    def is_at_least(self, other: "Size") -> bool:
        """With as many rolls, a lower input may mean smaller dice, so it counts as smaller."""
        if self.rolls != other.rolls:
            return self.rolls > other.rolls
        pairs = ((value, other.inputs[name]) for name, value in self.inputs.items())
        return not any(a < b for a, b in pairs if {type(a), type(b)} <= {int, float})


@dataclass
class TooLarge:
    """Each has the reason why it couldn't be exact."""

    cases: list[tuple[Size, str]] = field(default_factory=list)

    def why(self, size: Size) -> str:
        """The reason of a case that is no larger than this one, if there is any."""
        return next((why for known, why in self.cases if size.is_at_least(known)), "")
