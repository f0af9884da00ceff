"""What the rules give back, and how each is printed."""

from fractions import Fraction
from typing import Literal, NamedTuple

from rules_lib._common.phrases import count, listing, number, signed
from rules_lib.d100.tables.bands import band_label
from rules_lib.d100.tables.conditions import Condition, Trait
from rules_lib.d100.tables.descents import FALLS
from rules_lib.dice.rule import Step
from rules_lib.dice.throws import Faces


class TestOutcome(NamedTuple):
    """One Vehicle Test, as it was rolled."""

    target: int
    roll: int
    faces: Faces
    """What the Handling die showed, each time that it was rolled."""
    success: bool
    base_hits: int = 0
    doubles_hits: int = 0
    bonus_hits: int = 0

    @property
    def hits(self) -> int:
        return self.base_hits + self.doubles_hits + self.bonus_hits

    @property
    def shown(self) -> str:
        return listing(self.faces, "then")

    def __str__(self) -> str:
        verdict = f"a success with {count(self.hits, 'Hit')}" if self.success else "a failure"
        bonus = f", {self.bonus_hits} from the Handling die" if self.bonus_hits else ""
        return f"{self.roll} against a Target of {number(self.target)}: {verdict}{bonus}."


class Span(NamedTuple):
    """A band is a range of speeds, so a time or a distance in it is a range too."""

    least: Fraction
    most: Fraction

    def __str__(self) -> str:
        return f"{number(self.least, 1)} to {number(self.most, 1)}"


class Problem(NamedTuple):
    """One difficulty: everything that causes it, and what it costs this vehicle."""

    causes: list[Condition]
    worst: Condition
    traits: list[Trait]
    modifier: int
    impassable: bool


class Stack(NamedTuple):
    """What all the conditions come to, for one vehicle."""

    modifier: int
    problems: list[Problem]

    @property
    def blocked_by(self) -> list[str]:
        return [problem.worst.name for problem in self.problems if problem.impassable]

    def __str__(self) -> str:
        if self.blocked_by:
            return f"This vehicle can't get through: {listing(self.blocked_by)} stops it."
        problems = count(len(self.problems), "separate problem")
        return f"The modifier is {signed(self.modifier)}, from {problems}."


class Manning(NamedTuple):
    """Who counts toward a vehicle's Crew, and which required positions are empty."""

    counted: list[bool]
    """For each person, whether they count toward Crew."""
    empty: list[str]
    """The required positions that nobody is working."""


class Coast(NamedTuple):
    """The band, and the ground covered so far, at the start and after each round."""

    bands: list[int]
    metres: list[Span]

    def __str__(self) -> str:
        return f"It stops after {count(len(self.bands) - 1, 'round')} and {self.metres[-1]} m."


class Descent(NamedTuple):
    """An aircraft's way down: its target Speed, and its bands until it settles there."""

    kind: str
    target: int
    bands: list[int]
    reason: Step

    @property
    def is_fall(self) -> bool:
        return self.kind in FALLS

    def __str__(self) -> str:
        return f"{self.reason.text} Round by round: {', '.join(map(str, self.bands))}."


class Attempt(NamedTuple):
    """One try at regaining control."""

    round: int
    band: int
    target: int
    roll: int
    success: bool

    def __str__(self) -> str:
        tried = f"Round {self.round}, band {self.band}: {self.roll} against {self.target}"
        return f"{tried}, {'and control is regained' if self.success else 'a failure'}."


class RoundEnd(NamedTuple):
    """What a vehicle did as the round ended, and where that leaves it."""

    change: Literal["descends", "coasts", "brakes", "holds"]
    band: int
    metres: Span
    """The ground that it covered in the round."""
    altitude_m: Fraction

    def __str__(self) -> str:
        height = f", {number(self.altitude_m, 1)} m up" if self.altitude_m else ""
        return f"It covers {self.metres} m and {self.change}: {band_label(self.band)}{height}."
