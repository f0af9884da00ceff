"""A d100 pursuit or emergency, played round by round."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, ClassVar

from rules_lib._common.fields import Rows
from rules_lib._common.phrases import listing, number
from rules_lib._workbook.answers import DataTable, Results
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import ConditionRows, Wind, band_cell
from rules_lib._workbook.scenes.board import Board, Lane, Shape, Token
from rules_lib._workbook.scenes.d100 import D100Step, casting
from rules_lib._workbook.scenes.d100.sheets import MOST_PEOPLE, CrewMember, SceneCraft, Weather
from rules_lib._workbook.scenes.d100.stage import Craft, Person, Stage, gap_words
from rules_lib._workbook.scenes.play import MOST_ON_STAGE, MOST_STEPS
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.table import Rules
from rules_lib.d100 import DESCENTS
from rules_lib.d100.narration.descents import HEIGHT_RULES, RECOVERY_RULES, TARGET_RULES
from rules_lib.d100.narration.handling import BONUS_RULES, HITS_RULES, SUCCESS_RULES
from rules_lib.d100.statements import assumed, written
from rules_lib.d100.tables.bands import band_label
from rules_lib.dice.rule import Step, step
from rules_lib.errors import InputError, within

NEW_VEHICLE = {"name": "Car", "vehicle": "family-car"}
NEW_PERSON = {"name": "Guest", "aboard": "Car", "position": "passenger"}
SHAPES: dict[str, Shape] = {
    **{"car": "car", "motorcycle": "bike", "boat": "boat", "submersible": "boat"},
    **{"aircraft": "plane", "vtol": "plane"},
}


def _state(craft: Craft) -> str:
    facts = (
        "crashed" if craft.crashed else "",
        "Uncontrolled" if craft.uncontrolled else "",
        DESCENTS[craft.descent.kind].lower() if craft.descent else "",
        f"no {listing(craft.manning.empty, 'or')}" if craft.manning.empty else "",
    )
    return ", ".join(filter(None, facts))


def _role(person: Person) -> str:
    facts = person.position, "exposed" if person.sheet.exposed else "", "" if person.able else "out"
    return ", ".join(filter(None, facts))


def _lane(craft: Craft) -> Lane:
    height = f"{number(craft.height, 0)} m up" if craft.airborne else ""
    note = ", ".join(filter(None, [band_label(craft.band), height, _state(craft)]))
    rotor = craft.aircraft == "rotorcraft"
    return Lane(
        Token(craft.name, note, "out" if craft.crashed else "alarm" if craft.uncontrolled else ""),
        "rotor" if rotor else SHAPES.get(craft.model.type, "truck"),
        craft.model.surface,
        float(craft.least_m),
        float(craft.most_m),
        [Token(person.name, _role(person), "" if person.able else "out") for person in craft.hands],
        float(craft.height),
    )


class D100Scene(SceneQuestion[Stage]):
    question = "d100-scene"
    heading = "A scene"
    game = "d100"
    always_left_out = (
        left_out.CHASE_RULES,
        "vehicle combat and impact damage",
        left_out.TEST_RULES,
    )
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

    blank: ClassVar = {
        "vehicles": [NEW_VEHICLE],
        "people": [NEW_PERSON | {"name": "Driver", "position": "operator"}],
    }

    vehicles: Annotated[
        tuple[SceneCraft, ...],
        Rows("Vehicles", SceneCraft, "vehicle", MOST_ON_STAGE, start=NEW_VEHICLE),
    ]
    people: Annotated[
        tuple[CrewMember, ...], Rows("People", CrewMember, "person", MOST_PEOPLE, start=NEW_PERSON)
    ]
    conditions: ConditionRows = ()
    wind: Wind = 0
    steps: Annotated[tuple[D100Step, ...], Rows("Steps", D100Step, "step", MOST_STEPS)] = ()

    as_it_stands = staticmethod(casting.as_it_stands)

    @classmethod
    def edits(cls, before: Said, after: Said) -> Iterator[tuple[str, Said]]:
        yield from super().edits(before, after)
        if weather := {n: after[n] for n in Weather.fields() if after[n] != before[n]}:
            yield "", {"action": "set-weather", "weather": weather}

    def set_stage(self, rules: Rules) -> tuple[Stage, list[Step]]:
        if not self.vehicles:
            raise InputError("vehicles", "is empty. Give at least one vehicle.")
        stage = Stage(rules, [], list(self.conditions), self.wind)
        for index, vehicle in enumerate(self.vehicles):
            with within(f"vehicles.{index}"):
                casting.enter_craft(stage, vehicle)
        for index, person in enumerate(self.people):
            with within(f"people.{index}"):
                casting.enter_person(stage, person)
        opening = step(
            "The gaps are our own bookkeeping, not the game's chase rules.", assumed.GAP_RANGE
        )
        return stage, [opening, *(s for craft in stage.crafts for s in stage.check_control(craft))]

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
                    _state(craft) or "fine",
                    ", ".join(f"{person.name} ({_role(person)})" for person in craft.hands),
                )
                for craft in crafts
            ],
        )

    def board(self, stage: Stage) -> Board:
        crafts = sorted(stage.crafts, key=lambda craft: -craft.least_m - craft.most_m)
        gaps = [gap_words(behind, ahead) for ahead, behind in pairwise(crafts)]
        return Board(list(map(_lane, crafts)), gaps)
