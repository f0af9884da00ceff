"""An Uncontrolled aircraft: its bands, its height, and the chance to save it."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from rules_lib.basics.dice import Dice
from rules_lib.basics.fields import Choice, Flag, Whole, exact
from rules_lib.basics.phrases import as_typed, count, number, percent, signed
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import assumed, uncontrolled, written
from rules_lib.d100.handling import D100, SUCCESS_RULES, succeeds, success_chance, verdict_step
from rules_lib.d100.height import MOST_ROUNDS, height_after, height_rules, impact_round
from rules_lib.d100.recovery import attempt_rounds, band_entering, recovery_chance, recovery_target
from rules_lib.d100.speed import band_after, band_label
from rules_lib.d100.uncontrolled import AIRCRAFT, FALLS, descend, descent_kind
from rules_lib.d100.vehicles import Vehicle
from rules_lib.workbook.asking.question import Play, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import (
    NO_COLLISION_RULE,
    Altitude,
    Current,
    FromVehicle,
    Listed,
    arrows,
    band_cell,
    listed_and_current,
)

VERBS = {"drift": "drifts", "autorotation": "autorotates", "glide": "glides"}
LIFT = {"lighter-than-air": "envelope", "rotorcraft": "rotor", "fixed-wing": "wings"}
MOST_ROWS = 200
MOST_TRIES_SHOWN = 10
RECOVERY_RULES = (written.REGAINING_CONTROL, assumed.RECOVERY_PER_BAND, assumed.SUCCESS)
HEIGHT_IS_OURS = step("Height isn't in the rules. Only the bands are written.", assumed.HEIGHT)
NO_LIFT = step("With no lift, regaining control won't stop the fall.", assumed.RECOVERY_TIMING)


def _kind(values: Mapping[str, Any]) -> str:
    return descent_kind(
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
    result_labels: ClassVar = {
        "target": "Target Speed",
        "bands": "Band, round by round",
        "impact_round": "Round of impact (assumed)",
        "p_recovered": "Chance to regain control (assumed)",
    }

    aircraft: Annotated[str, Choice("Aircraft", AIRCRAFT)]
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
    fall: Annotated[str, Choice("How it falls", FALLS, when=lambda v: _kind(v) in FALLS)] = (
        "uncontrolled"
    )
    wind: Annotated[
        int, Whole("Wind (bands)", slider=(-2, 7), when=lambda v: _kind(v) == "drift")
    ] = 0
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
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        if vehicle.surface != "air" or not vehicle.design:
            return {}
        return listed_and_current(vehicle, said) | {"aircraft": vehicle.design}

    def descent(self, rules: Rules, **changes: Any) -> uncontrolled.Descent:
        kind = _kind(dict(self) | changes)
        return descend(kind, self.listed_speed, self.current, self.wind, rules)

    def work_out(self, rules: Rules) -> Working:
        descent = self.descent(rules)
        working = self._bands(descent)
        if self.altitude_m is not None:
            impact = impact_round(descent, exact(self.altitude_m), rules)
            working = self._with_height(working, descent, exact(self.altitude_m), impact, rules)
            if self.test_target is not None:
                working = self._with_recovery(working, descent, self.test_target, impact, rules)
        return working

    def _why_it_falls(self) -> list[Step]:
        if self.aircraft not in LIFT:
            return [step("Nothing holds it up, so it falls.", written.DESCENT_TARGET)]
        if self.lift_intact:
            return [
                step("The rotor is whole, but not built to autorotate.", written.DESCENT_TARGET)
            ]
        rule = assumed.WIND if self.aircraft == "lighter-than-air" else written.DESCENT_TARGET
        return [step(f"With its {LIFT[self.aircraft]} gone, it falls.", rule)]

    def _bands(self, descent: uncontrolled.Descent) -> Working:
        bands, rounds = descent.bands, len(descent.bands) - 1
        verb, target = VERBS.get(descent.kind, "falls"), band_label(descent.target)
        steps = [*(self._why_it_falls() if descent.is_fall else []), descent.reason]
        if not self.current:
            steps.insert(0, step("A hover counts as moving.", assumed.AIRBORNE))
        if descent.is_fall and descent.target > self.listed_speed:
            steps.append(step("A fall can pass the listed Speed.", assumed.AIRBORNE))
        steps.append(step(f"One band as each round ends: {arrows(bands)}.", written.DESCENT))
        return Working(
            f"It {verb}, and needs {count(rounds, 'round')} to settle at {target}."
            if rounds
            else f"It {verb}, and is already at its target of {target}.",
            {"target": descent.target, "bands": bands},
            steps,
            DataTable(["After round", ("Band", band_cell)], enumerate(bands)),
            also=[written.UNCONTROLLED],
        )

    def _with_height(
        self,
        working: Working,
        descent: uncontrolled.Descent,
        altitude: Fraction,
        impact: int,
        rules: Rules,
    ) -> Working:
        descents = {"Height (m, assumed)": descent}
        if not descent.is_fall:
            lost = f"With the {LIFT[self.aircraft]} gone"
            descents[lost] = self.descent(rules, lift_intact=False)
        # A long descent is a straight line once it settles, so a sample of its rounds tells all.
        early = range(min(impact, 20))
        shown = sorted({*early, *range(0, impact, impact // MOST_ROWS + 1), impact})
        start = f"From {as_typed(float(altitude))} m"
        return replace(
            working,
            sentence=f"{working.sentence} {start}, we assume that it is down in round {impact:,}.",
            results={**working.results, "impact_round": impact},
            steps=[
                *working.steps,
                step(f"{start}, it reaches 0 m in round {impact:,}.", *height_rules(descent)),
                step("It lands or crashes. The text doesn't say which.", written.DESCENT),
            ],
            table=DataTable(
                [
                    "After round",
                    ("Band", band_cell),
                    *((heading, lambda metres: number(metres, 1)) for heading in descents),
                ],
                [
                    (
                        n,
                        band_after(descent.bands, n),
                        *(height_after(d, altitude, n, rules) for d in descents.values()),
                    )
                    for n in shown
                ],
            ),
            caveats=[HEIGHT_IS_OURS, NO_COLLISION_RULE],
            also=[*working.also, written.SPEED_BANDS],
        )

    def _with_recovery(
        self, working: Working, descent: uncontrolled.Descent, base: int, impact: int, rules: Rules
    ) -> Working:
        rounds = attempt_rounds(self.first_attempt_round, self.attempts, impact)
        shown = sorted({*rounds[:MOST_TRIES_SHOWN], *rounds[-1:]})
        odds = {
            n: recovery_chance(base, descent.bands, range(rounds.start, n + 1), rules)
            for n in shown
        }
        p_recovered = odds[rounds[-1]] if rounds else Fraction(0)
        tries = count(len(rounds), "try", "tries")
        verdict = (
            f"With {tries}, the chance to regain control is {percent(p_recovered)}."
            if rounds
            else "That is before the first try, so nobody regains control."
        )
        steps = []
        for n in rounds[:MOST_TRIES_SHOWN]:
            band = band_entering(descent.bands, n)
            target = recovery_target(base, band, rules)
            text = (
                f"Round {n:,}, band {band}: the Target is {number(base)}, {signed(target - base)} "
                f"for Speed, so {percent(success_chance(target, rules))} succeed."
            )
            steps.append(step(text, *RECOVERY_RULES))
        return replace(
            working,
            sentence=f"{working.sentence} {verdict}"
            + (" Control won't stop the fall." if not self.lift_intact and bool(rounds) else ""),
            results={**working.results, "p_recovered": p_recovered},
            steps=[*working.steps, *steps, step(verdict, assumed.RECOVERY_TIMING)],
            caveats=[*([NO_LIFT] if not self.lift_intact else []), *working.caveats],
            also=[*working.also, written.REGAINING_CONTROL, *SUCCESS_RULES],
            odds=odds,
        )

    def play(self, rules: Rules, dice: Dice) -> Play:
        assert self.altitude_m is not None and self.test_target is not None
        descent = self.descent(rules)
        impact = impact_round(descent, exact(self.altitude_m), rules)
        rounds = attempt_rounds(self.first_attempt_round, self.attempts, impact)
        steps = []
        for n in rounds:
            band = band_entering(descent.bands, n)
            target = recovery_target(self.test_target, band, rules)
            roll = dice.roll(D100, f"the try in round {n}")
            tried = verdict_step(f"Round {n:,}, band {band}:", target, roll, rules)
            steps.append(
                step(tried.text, written.REGAINING_CONTROL, assumed.RECOVERY_PER_BAND, *tried.rules)
            )
            if succeeds(target, roll, rules):
                steps.append(step("Control is regained.", written.REGAINING_CONTROL))
                marks = {*rounds[:MOST_TRIES_SHOWN], rounds[-1]}
                return Play(
                    [*steps, *([NO_LIFT] if not self.lift_intact else [])],
                    [m for m in marks if m >= n],
                )
        down = f"It is down in round {impact:,}. The text doesn't say whether it lands or crashes."
        return Play([*steps, step(down, written.DESCENT, assumed.HEIGHT)], [])
