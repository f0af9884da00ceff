"""The end of a round, and the ground at the end of a descent."""

from fractions import Fraction
from typing import Any

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import exact
from rules_lib.basics.phrases import number
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import assumed, written
from rules_lib.d100.height import height_lost, height_rules
from rules_lib.d100.speed import band_label, change_speed, metres_covered
from rules_lib.d100.uncontrolled import coast, toward
from rules_lib.workbook.scenes.d100.stage import Craft, Stage
from rules_lib.workbook.scenes.play import Action


def _descend(stage: Stage, craft: Craft) -> list[Step]:
    descent, rounds = craft.descent, craft.rounds_descending
    assert descent
    drop = height_lost(descent, rounds + 1, stage.rules) - height_lost(descent, rounds, stage.rules)
    craft.height = max(Fraction(0), craft.height - drop)
    craft.band, craft.rounds_descending = toward(craft.band, descent.target), rounds + 1
    if not craft.airborne:
        stage.grounded.append(craft)
    return [
        step(
            f"{craft.name} is in {band_label(craft.band)}, with a target of {descent.target}.",
            written.DESCENT,
        ),
        step(f"It is down to {number(craft.height, 1)} m.", *height_rules(descent)),
    ]


def _settle(stage: Stage, craft: Craft) -> list[Step]:
    model = craft.model
    if craft.descent:
        return _descend(stage, craft)
    if craft.uncontrolled:
        craft.band = coast(craft.band)
        if not craft.band:
            craft.stop()
        return [step(f"{craft.name} coasts down to {band_label(craft.band)}.", written.COASTING)]
    if craft.band > model.speed and not craft.changed_speed:
        craft.band = change_speed(
            craft.band, model.speed, model.speed, model.acceleration, stage.rules
        )
        return [
            step(
                f"{craft.name} brakes to {band_label(craft.band)}.",
                assumed.OVER_LISTED,
                assumed.BRAKING,
            )
        ]
    return []


def end_round(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    steps = [
        step(
            f"Round {stage.round} ends, and the gaps change.",
            assumed.GAP_RANGE,
            assumed.ROUND_SECONDS,
        )
    ]
    for craft in stage.crafts:
        if craft.band and (blocked := stage.blocking(craft)):
            text = f"GM: {craft.name} can't get through {blocked}. If it is there, set its band."
            steps.append(step(text, written.TRAITS))
        if not (craft.descent and craft.descent.is_fall):
            least, most = metres_covered(craft.band, exact(stage.rules.round_seconds), stage.rules)
            craft.least_m, craft.most_m = craft.least_m + least, craft.most_m + most
        steps += _settle(stage, craft)
        craft.changed_speed = craft.tried_recovery = False
    stage.round += 1
    return steps


def come_down(stage: Stage, move: Any, dice: Dice) -> list[Step]:
    craft = stage.grounded.pop(0)
    craft.stop()
    craft.crashed = move.action == "it-crashes"
    ruled = step(
        f"The GM rules that {craft.name} {'crashes' if craft.crashed else 'lands'}.",
        written.DESCENT,
    )
    unwritten = step(
        "There is no collision rule yet, so the GM must improvise.", written.COLLISIONS
    )
    return [ruled, unwritten] if craft.crashed else [ruled]


ACTIONS = {
    "end-round": Action("End round", end_round),
    "it-lands": Action("It lands", come_down),
    "it-crashes": Action("It crashes", come_down),
}
