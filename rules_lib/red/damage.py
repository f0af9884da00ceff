"""One blow against armor, and what being hurt does."""

from typing import NamedTuple

from rules_lib._common.arguments import check_whole

WOUNDS = {"none": 0, "serious": -2, "mortal": -4}


class Blow(NamedTuple):
    """What one damage roll did. It prints as its arithmetic."""

    rolled: int
    sp: int
    armor: int
    """The SP that this blow faced."""
    hp_lost: int
    sp_after: int

    def __repr__(self) -> str:
        text = f"{self.hp_lost} damage"
        through = max(0, self.rolled - self.armor)
        if self.armor or self.hp_lost != through:
            less = f"{self.rolled} − {self.armor} armor" if self.armor else str(self.rolled)
            times = f", then × {self.hp_lost // through}" if self.hp_lost != through else ""
            text += f" ({less}{times})"
        return text + (f", and SP drops to {self.sp_after}" if self.sp_after != self.sp else "")


def subtract_armor(rolled: int, sp: int, armor: int, wear: int) -> tuple[int, int]:
    """The damage that gets past `armor`, and the SP, which loses `wear` if any does (core)."""
    if rolled < 0 or sp < 0:  # Odds call this thousands of times, so the usual case skips the call.
        check_whole(0, rolled=rolled, sp=sp)
    through = max(0, rolled - armor)
    return through, max(0, sp - wear) if through and armor else sp


def strike(rolled: int, sp: int, armor: int, wear: int) -> Blow:
    """One blow, with nothing to multiply it.

    >>> strike(19, sp=11, armor=11, wear=1)
    8 damage (19 − 11 armor), and SP drops to 10
    """
    return Blow(rolled, sp, armor, *subtract_armor(rolled, sp, armor, wear))


def is_down(hp: int) -> bool:
    """Whether something with this much `hp` is out: a wreck (R13, written), or destroyed cover.

    >>> is_down(1), is_down(0)
    (False, True)
    """
    return hp <= 0


def wound_modifier(hp: int, full_hp: int) -> int:
    """The modifier to the checks of someone who has `hp` left of their `full_hp` (core).

    It is −2 below half, with the half rounded up, and −4 below 1 HP.

    >>> [wound_modifier(hp, full_hp=35) for hp in (18, 17, 0)]
    [0, -2, -4]
    """
    check_whole(1, full_hp=full_hp)
    if is_down(hp):
        return WOUNDS["mortal"]
    return WOUNDS["serious"] if hp < (full_hp + 1) // 2 else 0


def wounded_dodge(dodge_base: int, hp: int, full_hp: int) -> int:
    """A `dodge_base` (DEX + Evasion) with the `wound_modifier` for `hp` of `full_hp` (core).

    >>> wounded_dodge(12, hp=18, full_hp=35), wounded_dodge(12, hp=17, full_hp=35)
    (12, 10)
    """
    return dodge_base + wound_modifier(hp, full_hp)
