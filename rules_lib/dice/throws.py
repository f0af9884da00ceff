"""A throw of some dice, and `Dice`: what a rule asks for its throws."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol


class Throw(NamedTuple):
    """A `number` of dice with so many `sides`, thrown together. `Throw(6, 6)` is 6d6."""

    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"

    def faces(self, draw: Callable[[], float]) -> list[int]:
        """Roll each die, with `draw` giving a random number from 0 up to 1 for each.

        >>> Throw(2, 6).faces(lambda: 0.5)
        [4, 4]
        """
        return [int(draw() * self.sides) + 1 for _ in range(self.number)]

    def face(self, typed: int) -> int:
        """The face that a `typed` number means. A d10 shows 10 as 0, and percentile dice 100.

        >>> Throw(1, 10).face(0), Throw(1, 10).face(7)
        (10, 7)
        """
        return self.sides if typed == 0 and self.sides in (10, 100) else typed

    def has_face(self, typed: int) -> bool:
        """Whether one of these dice can show the `typed` number.

        >>> Throw(2, 6).has_face(6), Throw(2, 6).has_face(7)
        (True, False)
        """
        return 1 <= self.face(typed) <= self.sides

    @property
    def examples(self) -> Sequence["Rolled"]:
        """A low, a middling and a high roll, as they could be typed."""
        low, high = self.number, self.number * self.sides
        return low, (low + high) // 2, high


class UnusualThrow(Throw):
    """A throw that isn't of dice numbered from 1 and added up, such as Fate dice or a card draw.

    It has its own test of what may be typed, and `pool` returns the typed numbers as they are.
    """

    @property
    def asks(self) -> str:
        """What to type for this throw, in words."""
        raise NotImplementedError

    def allows(self, typed: Sequence[int]) -> bool:
        """Whether the throw can come up as these numbers."""
        raise NotImplementedError


Faces = tuple[int, ...]
Rolled = int | Faces
"""One throw, as it is typed or saved: its total, or its faces."""
Reading = Callable[[Faces], Hashable]
"""A function that gives all that a rule needs from a pool's faces. See `Dice.pool`."""


class Dice(Protocol):
    """What the library's rules need of their `dice`. `SeededDice` and `TypedDice` both have it."""

    def roll(self, throw: Throw, purpose: str) -> int:
        """The total of a `throw`. `purpose` says what it is for, in messages.

        >>> from rules_lib.dice import TypedDice
        >>> TypedDice([19]).roll(Throw(5, 6), "damage")
        19
        """

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        """The faces of a `throw`, highest first. `purpose` says what it is for, in messages.

        `reads` is a function that gives all that the rule needs from the faces, such as their
        total. Exact odds then play only one of the pools for which it gives the same.

        >>> from rules_lib.dice import TypedDice
        >>> TypedDice([(2, 6, 3)]).pool(Throw(3, 6), "damage")
        (6, 3, 2)
        """


def spread_evenly(total: int, number: int) -> Faces:
    """The faces that make a total with the fewest high ones, highest first."""
    return tuple((total + n) // number for n in reversed(range(number)))


class BareTotal(Faces):
    """Faces that stand in for a total which was given without them."""

    place: int
    """Which of the typed throws it was, from 0."""


def written(rolled: Rolled) -> str:
    """One throw as it is typed, such as 7 or 3+4+5."""
    faces = rolled if isinstance(rolled, Sequence) else (rolled,)
    return "+".join(map(str, faces)).replace("+-", "-")


class RecordedDice:
    """Wraps other dice and records what they gave: faces where a rule asked, or else the total."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.rolled: list[Rolled] = []

    def roll(self, throw: Throw, purpose: str) -> int:
        total = self._dice.roll(throw, purpose)
        # A low total goes in a tuple, or a replay could read it as the first of the throw's faces.
        self.rolled.append((total,) if throw.number > 1 and throw.has_face(total) else total)
        return total

    def pool(self, throw: Throw, purpose: str, reads: Reading = tuple) -> Faces:
        self.rolled.append(faces := self._dice.pool(throw, purpose, reads))
        return faces
