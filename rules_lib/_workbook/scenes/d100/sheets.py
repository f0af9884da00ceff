"""The figures of a d100 scene's vehicles, people and weather."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import model_validator

from rules_lib._common.fields import Choice, Flag, Mention, Rows, Whole
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._workbook.answers import VehicleInput
from rules_lib._workbook.inputs.d100 import MOST_ALTITUDE, NEW_TRAIT, ConditionRows, Current, Wind
from rules_lib._workbook.scenes.cast import Name, Position
from rules_lib._workbook.scenes.play import MOST_ON_STAGE
from rules_lib.d100 import AIRCRAFT, FALLS, Trait, Vehicle
from rules_lib.d100.tables.positions import POSITION, ROLE
from rules_lib.errors import InputError

MOST_PEOPLE = 3 * MOST_ON_STAGE


def _flies(values: Mapping[str, Any]) -> bool:
    return bool(values["vehicle"].surface == "air")


class SceneCraft(Record):
    name: Name
    vehicle: Annotated[Vehicle, VehicleInput("Vehicle", Vehicle)]
    current: Current = 0
    position_m: Position = 0
    aircraft: Annotated[
        str,
        Choice(
            "Kind of aircraft",
            {"unsaid": "Choose one", **AIRCRAFT},
            when=_flies,
            usual=lambda v: v["vehicle"].design or "unsaid",
        ),
    ] = "unsaid"
    fall: Annotated[str, Choice("How it would fall", FALLS, when=_flies)] = "uncontrolled"
    can_autorotate: Annotated[
        bool, Flag("Built to autorotate", when=lambda v: v["aircraft"] == "rotorcraft")
    ] = True
    altitude_m: Annotated[
        int, Whole("Altitude (m)", 0, MOST_ALTITUDE, slider=(0, 3000), step=50, when=_flies)
    ] = 0
    traits: Annotated[tuple[Trait, ...], Rows("Traits", Trait, "Trait", start=NEW_TRAIT)] = ()
    required: Annotated[
        tuple[str, ...],
        Rows("Required positions, if not the usual", ROLE, "position", start="operator"),
    ] = ()

    @model_validator(mode="after")
    def _flies_as_said(self) -> Self:
        if self.altitude_m and not self.flies:
            raise InputError("altitude_m", f"must be 0: a {self.vehicle.type} can't fly.")
        return self

    @property
    def flies(self) -> bool:
        return _flies(dict(self))

    @property
    def design(self) -> str | None:
        """The kind of aircraft, or None if the vehicle doesn't fly."""
        said = self.vehicle.design if self.aircraft == "unsaid" else self.aircraft
        if self.flies and not said:
            raise InputError("aircraft", f"is missing. Give {listing(AIRCRAFT, 'or')}.")
        return said if self.flies else None


class CrewMember(Record):
    name: Name
    aboard: Annotated[str, Mention("Aboard", 80, True)]
    position: Annotated[str, POSITION] = "operator"
    agility: Annotated[int, Whole("Agility", slider=(0, 40))] = 20
    instinct: Annotated[int, Whole("Instinct", slider=(0, 40))] = 20
    skill: Annotated[int, Whole("Skill with this vehicle", slider=(0, 50))] = 0
    exposed: Annotated[bool, Flag("In the open")] = False


class Weather(Record):
    conditions: ConditionRows = ()
    wind: Wind = 0
