"""The end of a round, and the ground at the end of a descent."""

from rules_lib import d100
from rules_lib._common.phrases import number
from rules_lib._workbook.scenes.d100.move import D100Move
from rules_lib._workbook.scenes.d100.stage import Craft, Stage
from rules_lib._workbook.scenes.play import Action
from rules_lib.d100.narration.descents import height_rules
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice


def _move_on(stage: Stage, craft: Craft) -> list[Step]:
    end = d100.end_round(
        craft.band,
        craft.model.speed,
        craft.model.acceleration,
        uncontrolled=craft.uncontrolled,
        changed_speed=craft.changed_speed,
        descent=craft.descent,
        rounds_descended=craft.rounds_descending,
        altitude_m=craft.height,
        rules=stage.rules,
    )
    craft.band, craft.height, band = end.band, end.altitude_m, band_label(end.band)
    craft.least_m += end.metres.least
    craft.most_m += end.metres.most
    if descent := craft.descent:
        craft.rounds_descending += 1
        if not craft.airborne:
            stage.grounded.append(craft)
        return [
            step(f"{craft.name} is in {band}, with a target of {descent.target}.", written.DESCENT),
            step(f"It is down to {number(craft.height, 1)} m.", *height_rules(descent)),
        ]
    if end.change == "coasts":
        if not craft.band:
            craft.stop()
        return [step(f"{craft.name} coasts down to {band}.", written.COASTING)]
    if end.change == "brakes":
        return [step(f"{craft.name} brakes to {band}.", assumed.OVER_LISTED, assumed.BRAKING)]
    return []


def end_round(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    text = f"Round {stage.round} ends, and the gaps change."
    steps = [step(text, assumed.GAP_RANGE, assumed.ROUND_SECONDS)]
    for craft in stage.crafts:
        if craft.awaits_crew:
            craft.awaits_crew = False
            steps += stage.check_control(craft)
        if craft.band and (blocked := stage.blocking(craft)):
            text = f"GM: {craft.name} can't get through {blocked}. If it is there, set its band."
            steps.append(step(text, written.TRAITS))
        steps += _move_on(stage, craft)
        craft.changed_speed = craft.tried_recovery = False
    stage.round += 1
    return steps


def come_down(stage: Stage, move: D100Move, dice: Dice) -> list[Step]:
    craft = stage.grounded.pop(0)
    craft.stop()
    craft.crashed = move.action == "it-crashes"
    if not craft.crashed:
        return [step(f"The GM rules that {craft.name} lands.", written.DESCENT)]
    return [
        step(f"The GM rules that {craft.name} crashes.", written.DESCENT),
        step("There is no collision rule yet, so the GM must improvise.", written.COLLISIONS),
    ]


ACTIONS: dict[str, Action[Stage, D100Move]] = {
    "end-round": Action("End round", end_round),
    "it-lands": Action("It lands", come_down),
    "it-crashes": Action("It crashes", come_down),
}
