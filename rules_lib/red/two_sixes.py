"""Two sixes on the damage dice, which hurt a person through any armor."""

from rules_lib.dice.throws import Faces
from rules_lib.red.rules import DEFAULT, Rules

CRITICAL_DAMAGE = 5


def critical_damage(faces: Faces, rules: Rules = DEFAULT) -> int:
    """Two or more sixes among the damage dice's `faces` cost the person hit 5 more HP.

    `rules` can turn that off (core: `critical_damage`).

    >>> critical_damage((6, 6, 1)), critical_damage((6, 5, 5))
    (5, 0)
    """
    return CRITICAL_DAMAGE if rules.critical_damage and faces.count(6) >= 2 else 0


def total_and_extra(faces: Faces) -> tuple[int, int]:
    """The total and the two-sixes damage, which are all that a shot reads from its dice's faces."""
    return sum(faces), critical_damage(faces)
