"""An aircraft's descent, and the tries at regaining control, in words."""

from rules_lib._common.phrases import signed
from rules_lib.d100.narration.handling import verdict_step
from rules_lib.d100.narration.speed import arrows
from rules_lib.d100.outcomes import Attempt, Descent
from rules_lib.d100.rules import Rules
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label, in_bands
from rules_lib.d100.tables.descents import FALLS
from rules_lib.dice.rule import Rule, Step, step

LIFT = {"lighter-than-air": "envelope", "rotorcraft": "rotor", "fixed-wing": "wings"}
TARGET_RULES = (assumed.GLIDE_FROM, assumed.AUTOROTATION)
RECOVERY_RULES = (assumed.RECOVERY_PER_BAND,)
SINK_RULINGS = {
    "glide": assumed.SINK_GLIDE,
    "drift": assumed.SINK_BUOYANT,
    "autorotation": assumed.SINK_AUTOROTATION,
}
HEIGHT_RULES = (assumed.ROUND_SECONDS, *SINK_RULINGS.values())
HOVER_MOVES = step("A hover counts as moving.", assumed.AIRBORNE)
HEIGHT_IS_OURS = step("Height isn't in the rules. Only the bands are written.", assumed.HEIGHT)


def height_rules(descent: Descent) -> list[Rule]:
    sink = [] if descent.is_fall else [SINK_RULINGS[descent.kind]]
    return [assumed.HEIGHT, assumed.ROUND_SECONDS, *sink]


def target_step(kind: str, target: int, speed: int, wind: int, rules: Rules) -> Step:
    """Why a descent has its target Speed."""
    table, band = written.DESCENT_TARGET, band_label(target)
    if kind == "drift":
        text = f"A drift aims for {rules.buoyant_target}, {signed(wind)} for wind: {band}."
        return step(text, table, assumed.WIND)
    if kind == "autorotation":
        low, high = rules.autorotation_targets
        text = f"Autorotation aims for {low} to {high}: here, {band}."
        return step(text, table, assumed.AUTOROTATION)
    if kind == "glide":
        aim = f"Speed {speed} − {rules.glide_drop}, at least {rules.glide_minimum}"
        return step(f"A glide aims for {aim}: {band}.", table, assumed.GLIDE_FROM)
    return step(f"{FALLS[kind]}: the target is {band}.", table)


def _why_it_falls(aircraft: str, lift_intact: bool) -> Step:
    if aircraft not in LIFT:
        return step("Nothing holds it up, so it falls.", written.DESCENT_TARGET)
    if lift_intact:
        return step("The rotor is whole, but not built to autorotate.", written.DESCENT_TARGET)
    rule = assumed.WIND if aircraft == "lighter-than-air" else written.DESCENT_TARGET
    return step(f"With its {LIFT[aircraft]} gone, it falls.", rule)


def descent_steps(
    descent: Descent, aircraft: str, lift_intact: bool, listed: int, rules: Rules
) -> list[Step]:
    steps = [] if descent.bands[0] else [HOVER_MOVES]
    if descent.is_fall:
        steps.append(_why_it_falls(aircraft, lift_intact))
    steps.append(descent.reason)
    if descent.is_fall and descent.target > listed:
        steps.append(step("A fall can pass the listed Speed.", assumed.AIRBORNE))
    shift = in_bands(rules.descent_step).capitalize()
    return [*steps, step(f"{shift} as each round ends: {arrows(descent.bands)}.", written.DESCENT)]


def attempt_steps(attempt: Attempt, rules: Rules) -> list[Step]:
    opening = f"Round {attempt.round:,}, band {attempt.band}:"
    tried = verdict_step(opening, attempt.target, attempt.roll, rules)
    steps = [step(tried.text, written.REGAINING_CONTROL, *RECOVERY_RULES, *tried.rules)]
    if attempt.success:
        steps.append(step("Control is regained.", written.REGAINING_CONTROL))
    return steps
