"""The dice of one term, such as 4d6kh3, 3d6! or 6d10>=8: how they are rolled and typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from rules_lib.dice.throws import BareTotal, Dice, Faces, Rolled, Throw, UnusualThrow, spread_evenly


class FateDice(UnusualThrow):
    def __str__(self) -> str:
        return f"{self.number}dF"

    def faces(self, draw: Callable[[], float]) -> list[int]:
        return [face - 2 for face in super().faces(draw)]

    def has_face(self, typed: int) -> bool:
        return abs(typed) <= 1

    @property
    def examples(self) -> Sequence[Rolled]:
        return -self.number, 0, self.number

    @property
    def asks(self) -> str:
        each = f", or its {self.number} faces, each -1, 0 or 1" if self.number > 1 else ""
        return f"a total from -{self.number} to {self.number}{each}"

    def allows(self, typed: Sequence[int]) -> bool:
        if len(typed) == 1:
            return abs(typed[0]) <= self.number
        return len(typed) == self.number and all(map(self.has_face, typed))


class Condition(NamedTuple):
    """Picks out faces, as the <=2 does in 2d6r<=2."""

    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"

    @property
    def short(self) -> str:
        """As it is written after an r or a !, where a single face needs no sign."""
        return str(self.number) if self.sign == "=" and self.number >= 0 else str(self)

    def holds(self, face: int) -> bool:
        if self.sign == "=":
            return face == self.number
        return face >= self.number if self.sign == ">=" else face <= self.number


@dataclass(frozen=True)
class Term:
    """One group of like dice in the notation, such as 4d6kh3.

    Its dice are rerolled or explode, then some are kept, and those are added up or counted.
    """

    die: Throw
    fate: bool = False
    """Whether they are Fate dice, which are numbered -1, 0 and 1."""
    rerolls: tuple[Condition, ...] = ()
    once: bool = False
    """Whether a rerolled die stands, whatever it shows."""
    explodes: str = ""
    """! if an extra roll is a new die, or !! if it adds to the die that exploded."""
    explodes_on: Condition | None = None
    """The faces that explode. None means the top face."""
    keeps: str = ""
    """Which dice are kept or dropped, such as kh3 or dl1."""
    counts: Condition | None = None
    """The faces that are successes, if the result is a count and not a total."""

    def __str__(self) -> str:
        rerolls = "".join(f"{'ro' if self.once else 'r'}{each.short}" for each in self.rerolls)
        on = self.explodes_on.short if self.explodes_on else ""
        if self.explodes and self.counts:  # Straight after a !, the count would say what explodes.
            on = on or str(self.die.sides)
        return f"{self.dice}{rerolls}{self.explodes}{on}{self.keeps}{self.counts or ''}"

    @cached_property
    def dice(self) -> Throw:
        return FateDice(*self.die) if self.fate else self.die

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fate else range(1, self.die.sides + 1)

    @cached_property
    def rerolled(self) -> frozenset[int]:
        return frozenset(face for each in self.rerolls for face in filter(each.holds, self.faces))

    @cached_property
    def exploding(self) -> range:
        on = self.explodes_on or Condition("=", self.die.sides)
        faces = [*filter(on.holds, self.faces)] if self.explodes else []
        return range(faces[0], faces[-1] + 1) if faces else range(0)

    @cached_property
    def last_faces(self) -> list[int]:
        """The faces on which a die can stop, being neither rerolled nor exploding."""
        never = self.exploding or (() if self.once else self.rerolled)
        return [face for face in self.faces if face not in never]

    @cached_property
    def kept(self) -> int:
        if not self.keeps:
            return self.die.number
        named = int(self.keeps[2:])
        return named if self.keeps[0] == "k" else self.die.number - named

    @property
    def highest(self) -> bool:
        """Whether the dice that are kept are the highest ones."""
        return self.keeps[:2] in ("kh", "dl")

    @property
    def compounds(self) -> bool:
        """Whether it matters which die an extra roll belongs to."""
        return self.explodes == "!!" and bool(self.keeps or self.counts)

    def score(self, face: int) -> int:
        """What a kept die adds to the result."""
        return int(self.counts.holds(face)) if self.counts else face

    def summed(self, number: int) -> "Term":
        """A term of `number` such dice that keeps them all and adds them up."""
        return _resized(self, number, summed=True)

    def can_total(self, total: int, number: int) -> bool:
        """Whether `number` kept dice can come to `total`, after any rerolls and explosions."""
        last = {*map(self.score, self.last_faces)}
        extra = [*map(self.score, self.exploding)]
        if self.compounds and self.counts:
            beyond = self.counts.number + 1
            last, extra = last | {self.score(beyond - 1), self.score(beyond)}, []
        least, reached = min(last), 1  # Bit n is set if the last faces can be n over their least.
        for _ in range(number):
            reached = reduce(or_, (reached << (score - least) for score in last))
        over = total - number * least
        ends = (n for n in range(min(over + 1, reached.bit_length())) if reached >> n & 1)
        extras = range(min(extra), max(extra) + 1) if extra and number else range(0)
        return any(_is_sum_of(over - end, extras) for end in ends)

    def has_stopped(self, came_to: int) -> bool:
        """Whether a die needs no extra roll. It may be typed with its extras so far added in."""
        if came_to <= self.die.sides:
            return came_to not in self.exploding
        return self.summed(1).can_total(came_to, 1)

    @cached_property
    def _throw(self) -> Throw:
        return _FacesOrResult.of(self)

    def roll(self, dice: Dice, purpose: str) -> int:
        if not self.die.number:
            return 0
        if not (self.rerolls or self.explodes or self.keeps or self.counts):
            return dice.roll(self.dice, purpose)
        if self.explodes and not self.compounds:
            return self._with_extra_dice(dice, purpose, f"{purpose} (exploding)")
        faces: Sequence[int] = dice.pool(self._throw, purpose)
        if len(faces) < self.die.number:  # Its total was typed.
            return faces[0]
        if self.explodes:
            extra, again = self.summed(1)._with_extra_dice, f"{purpose} (exploding)"
            faces = [f if self.has_stopped(f) else f + extra(dice, again, again) for f in faces]
        faces = sorted(self._after_rerolls(faces, dice, purpose), reverse=self.highest)
        return sum(map(self.score, faces[: self.kept]))

    def pool(self, dice: Dice, purpose: str) -> Faces:
        """Roll the dice, and return their faces after any rerolls, highest first."""
        number = self.die.number
        if not number:
            return ()
        if self.rerolls:
            return self._after_rerolls(dice.pool(_EveryFace.of(self), purpose), dice, purpose)
        faces = dice.pool(self.dice, purpose)
        if len(faces) < number:  # The total of Fate dice was typed.
            return BareTotal(spread_evenly(faces[0], number))
        return faces

    def _with_extra_dice(self, dice: Dice, purpose: str, again: str) -> int:
        total, to_roll = 0, self.die.number
        while to_roll:
            faces = dice.pool(_resized(self, to_roll)._throw, purpose)
            if len(faces) < to_roll:  # Their total was typed.
                return total + faces[0]
            total += sum(map(self.score, faces))
            to_roll, purpose = to_roll - sum(map(self.has_stopped, faces)), again
        return total

    def _after_rerolls(self, faces: Sequence[int], dice: Dice, purpose: str) -> Faces:
        while again := sum(face in self.rerolled for face in faces):
            fresh = dice.pool(_EveryFace.of(self.summed(again)), f"{purpose} (rerolled)")
            faces = (*(face for face in faces if face not in self.rerolled), *fresh)
            if self.once:
                break
        return tuple(sorted(faces, reverse=True))


@lru_cache(maxsize=1024)
def _resized(term: Term, number: int, summed: bool = False) -> Term:
    counts = None if summed else term.counts
    return replace(term, die=Throw(number, term.die.sides), keeps="", counts=counts)


def _is_sum_of(total: int, parts: range) -> bool:
    """Whether any number of the `parts`, with repeats, can add up to `total`."""
    if not total or not parts or not parts[-1]:
        return not total
    fewest = -(-total // parts[-1])
    return fewest * parts[0] <= total


class _EveryFace(UnusualThrow):
    """A throw that must be typed face by face, since the rerolls depend on each face."""

    term: Term

    @classmethod
    def of(cls, term: Term) -> Throw:
        throw = cls(*term.die)
        throw.term = term
        return throw

    def __str__(self) -> str:
        return str(self.term.dice)

    def faces(self, draw: Callable[[], float]) -> list[int]:
        return self.term.dice.faces(draw)

    def has_face(self, typed: int) -> bool:
        return self.term.dice.has_face(typed)

    @property
    def examples(self) -> Sequence[Rolled]:
        low, high = self.term.faces[0], self.term.faces[-1]
        return [(face,) * self.number for face in (low, (low + high) // 2, high)]

    @property
    def asks(self) -> str:
        faces = f"its {self.number} faces, each" if self.number > 1 else "its face,"
        return f"{faces} from {self.term.faces[0]} to {self.term.faces[-1]}"

    def allows(self, typed: Sequence[int]) -> bool:
        return len(typed) == self.number and all(face in self.term.faces for face in typed)


class _FacesOrResult(_EveryFace):
    """A throw that may be typed as its faces, or as one number: the whole term's final result."""

    def __str__(self) -> str:
        return str(self.term)

    @property
    def asks(self) -> str:
        term = self.term
        if self.number == 1 and (term.counts or term.rerolls):
            return super().asks
        total = f"the total of the {term.kept} kept" if term.keeps else "its total"
        total = "its number of successes" if term.counts else total
        at_last = " once it has stopped exploding" if term.explodes else ""
        at_last = " after any rerolls" if term.rerolls else at_last
        return f"{super().asks}, or {total}{at_last}"

    def allows(self, typed: Sequence[int]) -> bool:
        term = self.term
        if len(typed) == 1 < self.number:
            return term.can_total(typed[0], term.kept)
        if not term.explodes:
            return super().allows(typed)
        # A die may come with its extras added in, unless each of those is to be counted by itself.
        adds_up = term.compounds or not term.counts
        if not all(face in term.faces or (adds_up and self._can_reach(face)) for face in typed):
            return False
        # Where it doesn't matter whose they are, the extras may follow as more faces.
        most = self.number if term.compounds else len(typed)
        return sum(map(term.has_stopped, typed)) <= self.number <= len(typed) <= most

    def _can_reach(self, came_to: int) -> bool:
        term = self.term
        return came_to > 0 and (term.has_stopped(came_to) or _is_sum_of(came_to, term.exploding))
