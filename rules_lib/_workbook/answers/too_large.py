"""The cases of a designer's rule that a study or an export has found too large to be exact."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Size(NamedTuple):
    """A rough measure of how much work a case takes."""

    rolls: float
    """The number of rolls in an average play."""
    inputs: Mapping[str, Any]

    def is_at_least(self, other: "Size") -> bool:
        """Compare by rolls. On a tie, a lower input counts as less: it may mean smaller dice."""
        if self.rolls != other.rolls:
            return self.rolls > other.rolls
        pairs = ((value, other.inputs[name]) for name, value in self.inputs.items())
        return not any(a < b for a, b in pairs if {type(a), type(b)} <= {int, float})


@dataclass
class TooLargeCases:
    """The sizes of the cases that couldn't be exact, each with the reason."""

    cases: list[tuple[Size, str]] = field(default_factory=list)

    def why(self, size: Size) -> str:
        """Return the reason of any known case that is no larger than `size`, or else ""."""
        return next((why for known, why in self.cases if size.is_at_least(known)), "")
