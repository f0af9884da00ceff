"""Uncontrolled vehicles, as written: coasting, and an aircraft's target Speed."""

from typing import NamedTuple

from rules_lib.basics.phrases import signed
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import assumed, written
from rules_lib.d100.rules import Rules
from rules_lib.d100.speed import BANDS, band_label, until_settled

OPERATOR_STATES = {
    "in-control": "At the controls and acting",
    "absent": "Nobody at the controls",
    "unconscious": "Unconscious",
    "cannot-act": "Awake, but can't act",
    "control-lost": "A rule took control away",
}
AIRCRAFT = {
    "lighter-than-air": "Lighter-than-air",
    "rotorcraft": "Rotorcraft",
    "fixed-wing": "Fixed-wing",
    "other": "Other (no wings or rotor)",
}
FALLS = {
    "drag-heavy": "Drag-heavy fall",
    "uncontrolled": "Uncontrolled fall",
    "streamlined": "Streamlined fall",
}
DESCENTS = {"drift": "Drift", "autorotation": "Autorotation", "glide": "Glide", **FALLS}


def is_uncontrolled(current: int, airborne: bool, operator: str) -> bool:
    return (current > 0 or airborne) and operator != "in-control"


def coast(current: int) -> int:
    return max(0, current - 1)


def toward(current: int, target: int) -> int:
    return current + (target > current) - (target < current)


def descent_kind(aircraft: str, lift_intact: bool, can_autorotate: bool, fall: str) -> str:
    """Which of the six descents the aircraft is in."""
    if not lift_intact or (aircraft == "rotorcraft" and not can_autorotate):
        return fall
    held_up = {"lighter-than-air": "drift", "rotorcraft": "autorotation", "fixed-wing": "glide"}
    return held_up.get(aircraft, fall)


class Descent(NamedTuple):
    kind: str
    target: int
    bands: list[int]
    reason: Step

    @property
    def is_fall(self) -> bool:
        return self.kind in FALLS


def _target(kind: str, listed: int, current: int, wind: int, rules: Rules) -> tuple[int, Step]:
    table = written.DESCENT_TARGET
    if kind == "drift":
        target = min(max(rules.buoyant_target + wind, 1), BANDS[-1])
        text = f"A drift aims for {rules.buoyant_target}, {signed(wind)} for wind"
        return target, step(f"{text}: {band_label(target)}.", table, assumed.WIND)
    if kind == "autorotation":
        low, high = rules.autorotation_targets
        target = {"nearest": min(max(current, low), high), 2: low, 3: high}[rules.autorotation]
        text = f"Autorotation aims for {low} to {high}: here, {band_label(target)}."
        return target, step(text, table, assumed.AUTOROTATION)
    if kind == "glide":
        speed = listed if rules.glide_from == "listed" else current
        target = max(speed - rules.glide_drop, rules.glide_minimum)
        text = (
            f"A glide aims for Speed {speed} − {rules.glide_drop}, at least {rules.glide_minimum}"
        )
        return target, step(f"{text}: {band_label(target)}.", table, assumed.GLIDE_FROM)
    target = rules.fall_targets[list(FALLS).index(kind)]
    return target, step(f"{FALLS[kind]}: the target is {band_label(target)}.", table)


def descend(kind: str, listed: int, current: int, wind: int, rules: Rules) -> Descent:
    target, reason = _target(kind, listed, current, wind, rules)
    return Descent(kind, target, until_settled(current, lambda b: toward(b, target)), reason)
