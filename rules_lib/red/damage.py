"""One blow against armor."""

from typing import NamedTuple

WOUNDS = {"none": 0, "serious": -2, "mortal": -4}


class Blow(NamedTuple):
    rolled: int
    sp: int
    armor: int
    """The SP that this blow faced."""
    hp_lost: int
    sp_after: int

    def working(self) -> str:
        """The arithmetic in words, to follow "takes"."""
        text = f"{self.hp_lost} damage"
        through = max(0, self.rolled - self.armor)
        if self.armor or self.hp_lost != through:
            less = f"{self.rolled} − {self.armor} armor" if self.armor else str(self.rolled)
            times = f", then × {self.hp_lost // through}" if self.hp_lost != through else ""
            text += f" ({less}{times})"
        return text + (f", and SP drops to {self.sp_after}" if self.sp_after != self.sp else "")


def strike(rolled: int, sp: int, armor: int, wear: int, multiplier: int = 1) -> Blow:
    """`wear` is what the SP loses if any damage gets through."""
    through = max(0, rolled - armor)
    worn = min(wear, sp) if through and armor else 0
    return Blow(rolled, sp, armor, through * multiplier, sp - worn)


def is_down(hp: int) -> bool:
    return hp <= 0


def wound_modifier(hp: int, full_hp: int) -> int:
    if hp < 1:
        return WOUNDS["mortal"]
    return WOUNDS["serious"] if hp < (full_hp + 1) // 2 else 0
