"""A d100 pursuit or emergency, played round by round."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, ClassVar

from rules_lib.basics.fields import Choice, Flag, Rows, Whole
from rules_lib.basics.phrases import listing, number
from rules_lib.basics.record import Record
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import (
    AIRCRAFT,
    DESCENTS,
    FALLS,
    Condition,
    Trait,
    Vehicle,
    assumed,
    usual_positions,
    written,
)
from rules_lib.d100.crew import POSITION, ROLE
from rules_lib.d100.handling import BONUS_RULES, HITS_RULES, SUCCESS_RULES
from rules_lib.d100.height import HEIGHT_RULES
from rules_lib.d100.recovery import RECOVERY_RULES
from rules_lib.d100.uncontrolled import TARGET_RULES
from rules_lib.errors import InputError
from rules_lib.workbook.asking import DataTable, Results, VehicleInput
from rules_lib.workbook.inputs.d100 import MOST_ALTITUDE, Current, Wind, band_cell
from rules_lib.workbook.scenes.d100 import ACTIONS
from rules_lib.workbook.scenes.d100.move import D100Move
from rules_lib.workbook.scenes.d100.stage import Craft, Hand, Stage, gap_words
from rules_lib.workbook.scenes.line_chart import Piece, line_chart
from rules_lib.workbook.scenes.play import MOST_ON_STAGE, check_names_differ, pick
from rules_lib.workbook.scenes.question import Aboard, Name, Position, SceneQuestion
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.terrain_and_crew.conditions import NEW_CONDITION, NEW_TRAIT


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

    def craft(self, index: int) -> Craft:
        flies, at = _flies(dict(self)), Fraction(self.position_m)
        if self.altitude_m and not flies:
            raise InputError(
                f"vehicles.{index}.altitude_m", f"must be 0: a {self.vehicle.type} can't fly."
            )
        if flies and self.aircraft == "unsaid":
            raise InputError(
                f"vehicles.{index}.aircraft", f"is missing. Give {listing(AIRCRAFT, 'or')}."
            )
        return Craft(
            self.name,
            self.vehicle,
            self.current,
            at,
            at,
            self.aircraft if flies else None,
            Fraction(self.altitude_m),
            self.can_autorotate,
            self.fall,
            self.traits,
            self.required or usual_positions(self.vehicle.crew),
        )


class CrewMember(Record):
    name: Name
    aboard: Aboard
    position: Annotated[str, POSITION] = "operator"
    agility: Annotated[int, Whole("Agility", slider=(0, 40))] = 20
    instinct: Annotated[int, Whole("Instinct", slider=(0, 40))] = 20
    skill: Annotated[int, Whole("Skill with this vehicle", slider=(0, 50))] = 0
    exposed: Annotated[bool, Flag("In the open")] = False


class D100Step(D100Move):
    actions = ACTIONS

    action: Annotated[str, Choice("Action", {name: a.label for name, a in ACTIONS.items()})]


def _state(craft: Craft) -> str:
    facts = (
        "crashed" if craft.crashed else "",
        "Uncontrolled" if craft.uncontrolled else "",
        DESCENTS[craft.descent.kind].lower() if craft.descent else "",
        f"no {listing(craft.manning.empty, 'or')}" if craft.manning.empty else "",
    )
    return ", ".join(filter(None, facts)) or "fine"


def _crew(craft: Craft) -> str:
    return ", ".join(
        f"{h.name} ({h.position}{', exposed' if h.exposed else ''}{'' if h.able else ', out'})"
        for h in craft.hands
    )


def _piece(craft: Craft) -> Piece:
    if craft.crashed:
        symbol = "x"
    elif craft.descent:
        symbol = "triangle-down"
    else:
        symbol = "triangle-right" if craft.band else "square"
    detail = f"band {craft.band}" + (f", {number(craft.height, 0)} m up" if craft.airborne else "")
    color = c.RED if craft.uncontrolled or craft.crashed else c.BLUE
    return Piece(craft.name, detail, float(craft.least_m), float(craft.most_m), color, symbol)


class D100Scene(SceneQuestion[Stage]):
    question = "d100-scene"
    heading = "A scene"
    game = "d100"
    step_type = D100Step
    relies_on = (
        *(written.HANDLING_DIE, written.SPEED_BANDS, written.DESCENT_TARGET),
        *(written.COASTING, written.DESCENT),
        *(*SUCCESS_RULES, *HITS_RULES, *BONUS_RULES, assumed.BRAKING),
        *(*TARGET_RULES, *HEIGHT_RULES, *RECOVERY_RULES, assumed.SCENE_ROUND),
    )
    example: ClassVar = {
        "vehicles": [
            {"name": "Truck", "vehicle": "cargo-truck", "current": 2, "position_m": 250},
            {
                "name": "Bike",
                "vehicle": "dirt-bike",
                "current": 2,
                "position_m": 100,
                "traits": [{"name": "Knobbly tires", "problem": "traction", "shift": 10}],
            },
            {
                "name": "Helicopter",
                "vehicle": "rescue-helicopter",
                "current": 3,
                "altitude_m": 150,
                "traits": [{"name": "Flight", "problem": "traction", "ignore": True}],
            },
        ],
        "people": [
            {"name": "Mara", "aboard": "Truck", "instinct": 15, "skill": 30},
            {
                "name": "Osk",
                "aboard": "Truck",
                "position": "passenger",
                "skill": 10,
                "exposed": True,
            },
            {"name": "Raider", "aboard": "Bike", "skill": 20, "exposed": True},
            {"name": "Pilot", "aboard": "Helicopter", "skill": 30},
            {"name": "Spotter", "aboard": "Helicopter", "position": "navigator", "skill": 20},
        ],
        "conditions": [{"name": "Mud", "problem": "traction", "modifier": -15}],
    }

    vehicles: Annotated[
        tuple[SceneCraft, ...],
        Rows(
            "Vehicles",
            SceneCraft,
            "vehicle",
            MOST_ON_STAGE,
            start={"name": "Car", "vehicle": "family-car"},
        ),
    ]
    people: Annotated[
        tuple[CrewMember, ...],
        Rows(
            "People",
            CrewMember,
            "person",
            3 * MOST_ON_STAGE,
            start={"name": "Guest", "aboard": "Truck", "position": "passenger"},
        ),
    ]
    conditions: Annotated[
        tuple[Condition, ...], Rows("Conditions", Condition, "condition", start=NEW_CONDITION)
    ] = ()
    wind: Wind = 0
    steps: Annotated[tuple[D100Step, ...], Rows("Steps", D100Step, "step")] = ()

    def set_stage(self, rules: Rules) -> tuple[Stage, list[Step]]:
        check_names_differ((*self.vehicles, *self.people))
        if not self.vehicles:
            raise InputError("vehicles", "is empty. Give at least one vehicle.")
        crafts = [setup.craft(index) for index, setup in enumerate(self.vehicles)]
        for index, p in enumerate(self.people):
            craft = pick(p.aboard, crafts, "vehicle", f"people.{index}.aboard")
            if p.position == "operator" and craft.operator:
                raise InputError(
                    f"people.{index}.position", f"{craft.name} has an operator already."
                )
            craft.hands.append(
                Hand(p.name, p.agility, p.instinct, p.skill, p.position, p.exposed, craft)
            )
        stage = Stage(rules, crafts, list(self.conditions), self.wind)
        opening = step(
            "The gaps are our own bookkeeping, not the game's chase rules.", assumed.GAP_RANGE
        )
        return stage, [opening, *(s for craft in crafts for s in stage.check_control(craft))]

    def status(self, stage: Stage) -> tuple[Results, DataTable]:
        crafts, first = stage.crafts, stage.crafts[0]
        results = {
            "round": ("Round", stage.round),
            "uncontrolled": ("Vehicles Uncontrolled", sum(craft.uncontrolled for craft in crafts)),
            "current_bands": ("Each vehicle's band", [craft.band for craft in crafts]),
            "heights_m": ("Each vehicle's height (assumed)", [craft.height for craft in crafts]),
        }
        return results, DataTable(
            [
                "Vehicle",
                ("Band", band_cell),
                f"From {first.name} (assumed)",
                ("Height (assumed)", lambda metres: f"{number(metres, 1)} m"),
                "State",
                "Aboard",
            ],
            [
                (
                    craft.name,
                    craft.band,
                    None if craft is first else gap_words(craft, first),
                    craft.height if craft.aircraft else None,
                    _state(craft),
                    _crew(craft),
                )
                for craft in crafts
            ],
        )

    def chart(self, stage: Stage) -> c.Spec:
        crafts = sorted(stage.crafts, key=lambda craft: -craft.least_m - craft.most_m)
        gaps = [gap_words(behind, ahead) for ahead, behind in pairwise(crafts)]
        return line_chart(list(map(_piece, crafts)), gaps, "Metres along the line (assumed)")
