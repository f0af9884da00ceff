"""The chance to regain control, as the `descent` question shows it."""

from dataclasses import replace

from rules_lib import d100
from rules_lib._common.phrases import count, number, percent, signed
from rules_lib._workbook.answers import Working
from rules_lib._workbook.table import Rules
from rules_lib.d100.narration.descents import RECOVERY_RULES
from rules_lib.d100.narration.handling import SUCCESS_RULES
from rules_lib.d100.recovery import band_entering
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import step

MOST_TRIES_SHOWN = 10
CHANCE_IS_OURS = step(
    "The text gives no figures for regaining control, so this chance is our estimate.",
    assumed.RECOVERY_PER_BAND,
    assumed.RECOVERY_TIMING,
)
NO_LIFT = step("With no lift, regaining control won't stop the fall.", assumed.RECOVERY_TIMING)


def rounds_shown(rounds: range) -> list[int]:
    """Return the rounds whose tries get a bar: the first few, and the last."""
    return sorted({*rounds[:MOST_TRIES_SHOWN], *rounds[-1:]})


def with_recovery(
    working: Working, descent: d100.Descent, base: int, rounds: range, futile: bool, rules: Rules
) -> Working:
    """Add the tries at regaining control, one in each of `rounds`, to a descent's working.

    `base` is the Target before Speed, and `futile` says that control won't stop the fall.
    """
    odds = {
        n: d100.recovery_chance(base, descent.bands, range(rounds.start, n + 1), rules)
        for n in rounds_shown(rounds)
    }
    tries = count(len(rounds), "try", "tries")
    verdict = (
        f"With {tries}, we assume that the chance to regain control is {percent(odds[rounds[-1]])}."
        if rounds
        else "That is before the first try, so nobody regains control."
    )
    steps = []
    for n in rounds[:MOST_TRIES_SHOWN]:
        band = band_entering(descent.bands, n)
        target = d100.recovery_target(base, band, rules)
        text = (
            f"Round {n:,}, band {band}: the Target is {number(base)}, {signed(target - base)} "
            f"for Speed, so {percent(d100.success_chance(target, rules))} succeed."
        )
        steps.append(step(text, written.REGAINING_CONTROL, *RECOVERY_RULES, assumed.SUCCESS))
    warning = " Control won't stop the fall." if rounds and futile else ""
    return replace(
        working,
        sentence=f"{working.sentence} {verdict}{warning}",
        steps=[*working.steps, *steps, step(verdict, assumed.RECOVERY_TIMING)],
        caveats=[CHANCE_IS_OURS, *working.caveats, *([NO_LIFT] if futile else [])],
        also=[*working.also, written.REGAINING_CONTROL, *SUCCESS_RULES],
        odds=odds,
        counted={"Control regained": rounds[-1:]},
    )
