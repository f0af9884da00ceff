"""Speeds, and changes of speed, in words."""

from rules_lib._common.phrases import count
from rules_lib.d100.rules import Rules
from rules_lib.d100.speed import braking, limits
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step


def arrows(bands: list[int]) -> str:
    return " → ".join(map(str, bands))


def limits_label(band: int, rules: Rules) -> str:
    low, high = limits(band, rules)
    return f"{low:,}–{high:,}" if band else "0"


def speed_steps(who: str, bands: list[int], listed: int, gain: int, rules: Rules) -> list[Step]:
    steps = []
    if bands[0] > listed:
        steps.append(step(f"{who} is above its listed Speed, and must slow.", assumed.OVER_LISTED))
    if bands[-1] < bands[0]:
        shed = count(braking(gain, rules), "band")
        return [
            *steps,
            step(f"{who} sheds up to {shed} a round: {arrows(bands)}.", assumed.BRAKING),
        ]
    text = f"{who} gains up to {count(gain, 'band')} a round, as far as band {listed}"
    return [step(f"{text}: {arrows(bands)}.", written.ACCELERATION)]
