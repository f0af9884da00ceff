"""Who is where aboard, and whether that is enough to run the vehicle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules_lib.basics.fields import Choice
from rules_lib.basics.phrases import listing
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import written

# The text names the positions. What each one has to hand is the plain meaning of its name.
SYSTEMS = {
    "operator": "the controls",
    "navigator": "navigation",
    "engineer": "the machinery",
    "gunner": "a mounted weapon",
    "commander": "the command post",
}
ROLE = Choice("Position", {role: role.title() for role in SYSTEMS})
POSITION = Choice("Position", {**ROLE.options, "passenger": "Passenger"})


class Manning(NamedTuple):
    counted: list[bool]
    """For each person, whether they count toward Crew."""
    empty: list[str]
    """The required positions that nobody is working."""

    def step(self) -> Step:
        filled = sum(self.counted)
        text = f"{filled} of the {filled + len(self.empty)} required positions are worked."
        if self.empty:
            text += (
                f" With no {listing(self.empty, 'or')}, the GM may set penalties or put some "
                "systems out of use."
            )
        return step(text, written.CREW)


def manning(required: Sequence[str], worked: Iterable[str | None]) -> Manning:
    """`worked` has each person's position, or None if they aren't working one."""
    wanted = Counter(required)
    counted = []
    for position in worked:
        counted.append(position is not None and wanted[position] > 0)
        if position is not None and counted[-1]:
            wanted[position] -= 1
    return Manning(counted, list(wanted.elements()))


def protection(exposed: bool) -> str:
    return "can be targeted normally" if exposed else "has the bodywork and its Cover"
