"""Inputs that several d100 questions share."""

from collections.abc import Mapping
from typing import Annotated, Any

from rules_lib._common.fields import Number, Rows, Whole
from rules_lib._common.phrases import added, number
from rules_lib._workbook.answers import Question
from rules_lib.d100 import BAND_NAMES, Condition, Vehicle, target_number
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step

MOST_ALTITUDE = 100_000
NEW_CONDITION = {"name": "Traffic", "problem": "room", "modifier": -10}
NEW_TRAIT = {"name": "Off-road tires", "problem": "traction", "shift": 10}
Current = Annotated[
    int,
    Whole(
        "Current Speed (band)",
        0,
        8,
        landmarks=lambda v, _: [v["listed_speed"]] if "listed_speed" in v else [],
    ),
]
Listed = Annotated[int, Whole("Listed Speed (band)", 0, 8)]
Altitude = Annotated[
    float | None,
    Number(
        "Altitude (m)",
        1,
        MOST_ALTITUDE,
        slider=(50, 3000),
        step=50,
        switch="Track height (assumed)",
        start=500,
    ),
]
WIND = Whole("Wind (bands)", slider=(-2, 7))
Wind = Annotated[int, WIND]
ConditionRows = Annotated[
    tuple[Condition, ...], Rows("Conditions", Condition, "condition", start=NEW_CONDITION)
]
NO_COLLISION_RULE = step(
    "The game has no collision rule yet, so no impact damage is shown.", written.COLLISIONS
)


def listed_and_current(vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
    """Return a vehicle's listed Speed, with the Current Speed lowered to that if it is above."""
    return {"listed_speed": vehicle.speed, "current": min(said["current"], vehicle.speed)}


def band_cell(band: int) -> str:
    return f"{band} {BAND_NAMES[band]}"


class OperatorQuestion(Question):
    game = "d100"

    agility: Annotated[int, Whole("Agility", slider=(0, 40))]
    instinct: Annotated[int, Whole("Instinct", slider=(0, 40))]
    skill: Annotated[int, Whole("Skill", slider=(0, 50))]
    modifier: Annotated[int, Whole("GM's modifier", slider=(-60, 60), step=5)] = 0

    @property
    def target(self) -> int:
        return target_number(self.agility, self.instinct, self.skill, self.modifier)

    def target_step(self) -> Step:
        terms = [self.agility, self.instinct, self.skill, *filter(None, [self.modifier])]
        names = "Agility + Instinct + Skill" + (" + modifier" if self.modifier else "")
        text = f"The Target is {names}: {added(*terms)} = {number(self.target)}."
        uncapped = [assumed.NO_CAP] if not 1 <= self.target < 100 else []
        return step(text, written.VEHICLE_TEST, assumed.SUCCESS, *uncapped)


class FromVehicle(Question):
    """A question whose lab can fill in its inputs from a d100 vehicle."""

    @classmethod
    def filled_from(cls, vehicle: Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        """Return the inputs that a vehicle settles, or none if it is the wrong kind."""
        raise NotImplementedError
