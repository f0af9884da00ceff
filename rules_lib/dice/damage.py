"""Notation as a damage roll, which is never less than 0 and is small enough to have exact odds."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, cast

from rules_lib.dice.counting import counted
from rules_lib.dice.notation import Notation, bad_dice
from rules_lib.dice.throws import Dice, Throw
from rules_lib.dice.ways import TooLarge

MOST_DAMAGE_PIPS, MOST_DAMAGE_PAIRS = 1_200, 100_000


class Damage(NamedTuple):
    """A damage roll, with its exact odds."""

    notation: Notation
    ways: Mapping[int, int]
    """In how many ways `roll` gives each amount. A test checks that the two agree."""

    def __str__(self) -> str:
        return str(self.notation)

    def roll(self, dice: Dice, purpose: str) -> int:
        # A designer's dice (the ones with `pick`) have exact odds for exploding or kept dice only
        # if they are given the whole notation.
        if not self.notation.is_plain and hasattr(dice, "pick"):
            return max(0, dice.roll(cast(Throw, self.notation.text), purpose))
        return max(0, self.notation.roll(dice, purpose))


def as_damage(read: Notation, most_dice: int, most_damage: int) -> Damage:
    """Notation as a damage roll. Raises BadDice if it is past a limit, or can divide by 0."""
    throws = [term.die for term in read.terms]
    if sum(n for n, _ in throws) > most_dice or sum(n * s for n, s in throws) > MOST_DAMAGE_PIPS:
        advice = "Use fewer or smaller dice."
        raise bad_dice(
            read.text, f"has more than {most_dice} dice or {MOST_DAMAGE_PIPS:,} pips", advice
        )
    try:
        totals, _ = counted(read, MOST_DAMAGE_PAIRS)
    except TooLarge:
        raise bad_dice(read.text, "has too many possible totals", "Use fewer dice.") from None
    if max(totals) > most_damage:
        raise bad_dice(read.text, "comes to too much", f"Keep it to {most_damage:,} or less.")
    ways = Counter[int]()
    for total in sorted(totals):
        ways[max(0, total)] += totals[total]
    return Damage(read, dict(ways))
