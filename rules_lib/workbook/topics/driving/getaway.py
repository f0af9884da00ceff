"""From the pavement to gone: how many turns, and what is free in each."""

import math
from typing import Annotated, ClassVar

from rules_lib.basics.fields import Choice, Flag, Whole
from rules_lib.basics.phrases import count
from rules_lib.basics.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, core, written
from rules_lib.red.driving import drives_as_it_starts, needs_check
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.red_inputs import RedVehicle, Ref, Skill

STARTS = {"outside": "Beside it", "aboard": "In it, engine off", "running": "In it, engine running"}
TURNS_SHOWN = 5


class Getaway(Question):
    question = "getaway"
    heading = "The getaway"
    game = "RED"
    example: ClassVar = {"vehicle": "compact-groundcar", "ref": 7, "skill": 5}
    dials = ("plugs", "start", "skill")
    result_labels: ClassVar = {
        "first_moving_turn": "First turn on the move",
        "turns_to_get_clear": "Turns to cover the distance",
        "free_hands": "Hands free while driving",
        "action_free": "Action free while driving",
    }

    vehicle: RedVehicle
    start: Annotated[str, Choice("You are", STARTS)] = "outside"
    plugs: Annotated[bool, Flag("Interface Plugs")] = False
    ref: Ref
    skill: Skill
    distance_m: Annotated[
        int, Whole("Distance to get clear (m)", 1, 100_000, slider=(10, 400), step=10)
    ] = 100

    def _hands(self, rules: Rules) -> Step:
        if self.plugs:
            return step("Jacked in, you need no hands.", written.HAND_ON_WHEEL)
        rifle = "so firing a rifle is letting go" if rules.two_hands else "even to fire a rifle"
        text = f"One hand stays on the wheel, {rifle}."
        return step(text, written.HAND_ON_WHEEL, core.TWO_HANDS, assumed.MELEE_HANDS)

    def work_out(self, rules: Rules) -> Working:
        pace, checks = self.vehicle.metres_a_turn, needs_check(self.ref, self.skill, rules)
        if not pace:
            raise InputError("vehicle", "has a MOVE of 0, so it can't get away. Give another.")
        starting = "Start, jack in" if self.plugs else "Start"
        chores = {"outside": ["Get in", starting], "aboard": [starting], "running": []}[self.start]
        at_once = bool(chores) and drives_as_it_starts(checks, rules)
        first = len(chores) + 1 - at_once
        clear = first - 1 + math.ceil(self.distance_m / pace)
        hands = 2 if self.plugs else 1
        actions = [*chores, *["Check" if checks else "Free"] * TURNS_SHOWN][:TURNS_SHOWN]
        steps = (
            [step("Getting in takes the first Action.", written.BOARDING)]
            if len(chores) == 2
            else []
        )
        if chores:
            plugs = ", and jacking in shares it" if self.plugs else ""
            when = "in that same turn" if at_once else "on the next turn"
            steps.append(step(f"Starting takes an Action{plugs}.", written.STARTING))
            steps.append(step(f"You drive off {when}.", assumed.DRIVE_ON_START))
        return Working(
            f"You first move in turn {first}, and are {self.distance_m:,} m away in turn {clear:,}"
            + (", if every check passes" if checks else "")
            + f". As you drive you have {count(hands, 'hand')} free, "
            + ("but no Action." if checks else "and your Action."),
            {
                "first_moving_turn": first,
                "turns_to_get_clear": clear,
                "free_hands": hands,
                "action_free": not checks,
            },
            [
                *steps,
                step(
                    f"You use its MOVE of {self.vehicle.move}: {pace} m a turn, with no Run.",
                    written.RUNNING,
                    core.MOVE,
                ),
                self._hands(rules),
                step(
                    "Each turn's Action goes on a check." if checks else "You need no check.",
                    written.ORDINARY_DRIVING,
                ),
            ],
            DataTable(
                ["Turn", "Action", "Metres so far", "Hands free"],
                [
                    (
                        turn,
                        action,
                        max(0, turn - first + 1) * pace,
                        hands if turn >= len(chores) else 2,
                    )
                    for turn, action in enumerate(actions, 1)
                ],
            ),
        )
