"""Two sixes, in words."""

from rules_lib.dice.rule import AmbiguousStep, OtherReading, Step, step
from rules_lib.dice.throws import BareTotal, Faces, spread_evenly, written
from rules_lib.red.statements import core
from rules_lib.red.two_sixes import CRITICAL_DAMAGE, critical_damage


def _with_two_sixes(total: int, number: int) -> Faces | None:
    rest, others = total - 12, number - 2
    return (6, 6, *spread_evenly(rest, others)) if 0 <= others <= rest else None


def sixes_steps(faces: Faces, who: str) -> list[Step]:
    """The step on two sixes. A total typed without its faces has them only if it needs them."""
    total, dice = sum(faces), f"{len(faces)}d6"
    if critical_damage(faces):
        shown = f"{written(faces)} has two sixes"
        if isinstance(faces, BareTotal):
            shown = f"{total} on {dice} can't be made without two sixes"
        text = (
            f"{shown}. {who} loses {CRITICAL_DAMAGE} more HP, through any armor, and suffers a "
            "Critical Injury. GM: see the rulebook for which."
        )
        return [step(text, core.CRITICAL_DAMAGE)]
    if isinstance(faces, BareTotal) and (other := _with_two_sixes(total, len(faces))):
        text = (
            f"{total} on {dice} is read as having no pair of sixes, which would add "
            f"{CRITICAL_DAMAGE}. If it had one, give its faces, such as {written(other)}."
        )
        reading = OtherReading(f"The {total} had two sixes", faces.place, other)
        return [AmbiguousStep.of(step(text, core.CRITICAL_DAMAGE), reading)]
    return []
