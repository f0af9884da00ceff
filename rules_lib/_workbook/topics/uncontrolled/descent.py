"""An Uncontrolled aircraft: its bands, its height, and the chance to save it."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Choice, Flag, Whole
from rules_lib._common.phrases import count
from rules_lib._workbook.answers import DataTable, Play, Working
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import (
    WIND,
    Altitude,
    Current,
    FromVehicle,
    Listed,
    band_cell,
    listed_and_current,
)
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.uncontrolled.way_down.chart import descent_chart
from rules_lib._workbook.topics.uncontrolled.way_down.heights import heights_of, with_height
from rules_lib._workbook.topics.uncontrolled.way_down.recovery import (
    NO_LIFT,
    rounds_shown,
    with_recovery,
)
from rules_lib.d100.height import MOST_ROUNDS
from rules_lib.d100.narration.descents import LIFT, attempt_steps, descent_steps
from rules_lib.d100.recovery import keeps_descending
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import step
from rules_lib.dice.throws import Dice

VERBS = {"drift": "drifts", "autorotation": "autorotates", "glide": "glides"}


def _kind(values: Mapping[str, Any]) -> str:
    return d100.descent_kind(
        values["aircraft"],
        values.get("lift_intact", True),
        values.get("can_autorotate", True),
        values.get("fall", "uncontrolled"),
    )


def _tries(values: Mapping[str, Any]) -> bool:
    return values.get("test_target") is not None


class Descent(FromVehicle):
    question = "descent"
    heading = "An Uncontrolled aircraft"
    game = "d100"
    example: ClassVar = {"aircraft": "fixed-wing", "listed_speed": 7, "current": 7}
    dials = ("altitude_m", "current", "attempts", "lift_intact", "aircraft")

    aircraft: Annotated[str, Choice("Aircraft", d100.AIRCRAFT)]
    listed_speed: Listed
    current: Current
    lift_intact: Annotated[
        bool, Flag("Wings, rotor or envelope intact", when=lambda v: v["aircraft"] in LIFT)
    ] = True
    can_autorotate: Annotated[
        bool,
        Flag(
            "Built to autorotate", when=lambda v: v["aircraft"] == "rotorcraft" and v["lift_intact"]
        ),
    ] = True
    fall: Annotated[
        str, Choice("How it falls", d100.FALLS, when=lambda v: _kind(v) in d100.FALLS)
    ] = "uncontrolled"
    wind: Annotated[int, replace(WIND, when=lambda v: _kind(v) == "drift")] = 0
    altitude_m: Altitude = None
    test_target: Annotated[
        int | None,
        Whole(
            "Their Test Target, before Speed",
            slider=(0, 120),
            step=5,
            switch="Someone reaches the controls",
            start=55,
            when=lambda v: v["altitude_m"] is not None,
        ),
    ] = None
    first_attempt_round: Annotated[
        int, Whole("First try in round", 1, MOST_ROUNDS, slider=(1, 12), when=_tries)
    ] = 1
    attempts: Annotated[
        int, Whole("Tries the GM allows", 1, MOST_ROUNDS, slider=(1, 10), when=_tries)
    ] = 1

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        if vehicle.surface != "air" or not vehicle.design:
            return {}
        return listed_and_current(vehicle, said) | {"aircraft": vehicle.design}

    def _descent(self, rules: Rules, lift_intact: bool) -> d100.Descent:
        kind = d100.descent_kind(self.aircraft, lift_intact, self.can_autorotate, self.fall)
        return d100.descend(kind, self.listed_speed, self.current, self.wind, rules)

    def left_out(self, rules: Rules) -> list[str]:
        if self.altitude_m is None:
            return []
        return [left_out.GROUND, *([] if self.test_target is None else [left_out.TEST_RULES])]

    def _rounds_of_tries(self, impact: int) -> range:
        return d100.attempt_rounds(self.first_attempt_round, self.attempts, impact)

    @property
    def _futile(self) -> bool:
        return keeps_descending(uncontrolled=False, lift_intact=self.lift_intact)

    def work_out(self, rules: Rules) -> Working:
        descent = self._descent(rules, self.lift_intact)
        impact = heights = odds = p_recovered = None
        working = self._bands(descent, rules)
        if self.altitude_m is not None:
            fall = self._descent(rules, lift_intact=False)
            heights = heights_of(descent, fall, self.aircraft, self.altitude_m, rules)
            impact, working = heights.rounds[-1], with_height(working, descent, heights)
            if self.test_target is not None:
                base, rounds = self.test_target, self._rounds_of_tries(impact)
                working = with_recovery(working, descent, base, rounds, self._futile, rules)
                odds = working.odds
                p_recovered = max(odds.values(), default=Fraction(0))
        results = {
            "target": ("Target Speed", descent.target),
            "bands": ("Band, round by round", descent.bands),
            "impact_round": ("Round of impact (assumed)", impact),
            "p_recovered": ("Chance to regain control (assumed)", p_recovered),
        }
        return replace(
            working, results=results, chart=partial(descent_chart, descent, heights, odds)
        )

    def _bands(self, descent: d100.Descent, rules: Rules) -> Working:
        bands, rounds = descent.bands, len(descent.bands) - 1
        verb, target = VERBS.get(descent.kind, "falls"), band_label(descent.target)
        return Working(
            f"It {verb}, and needs {count(rounds, 'round')} to settle at {target}."
            if rounds
            else f"It {verb}, and is already at its target of {target}.",
            {},
            descent_steps(descent, self.aircraft, self.lift_intact, self.listed_speed, rules),
            DataTable(["After round", ("Band", band_cell)], enumerate(bands)),
            None,
            also=[written.UNCONTROLLED],
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        assert self.altitude_m is not None and self.test_target is not None
        descent = self._descent(rules, self.lift_intact)
        impact = d100.impact_round(descent, self.altitude_m, rules)
        rounds = self._rounds_of_tries(impact)
        attempts = d100.regain_control(
            self.test_target, descent.bands, rounds, dice=dice, rules=rules
        )
        steps = [s for attempt in attempts for s in attempt_steps(attempt, rules)]
        if attempts and attempts[-1].success:
            marks = [later for later in rounds_shown(rounds) if later >= attempts[-1].round]
            return Play([*steps, NO_LIFT] if self._futile else steps, marks)
        down = f"It is down in round {impact:,}. The text doesn't say whether it lands or crashes."
        return Play([*steps, step(down, written.DESCENT, assumed.HEIGHT)], [])
