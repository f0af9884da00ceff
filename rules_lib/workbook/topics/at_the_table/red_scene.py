"""A RED fight or pursuit, played turn by turn."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib.basics.fields import Choice, Flag, Rows, Text, Whole
from rules_lib.basics.phrases import number, signed
from rules_lib.basics.record import Record
from rules_lib.basics.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, written
from rules_lib.red.checks import CHECK_RULES
from rules_lib.red.occupants import GLASS
from rules_lib.red.ramming import RAM_RULINGS
from rules_lib.red.vehicles import MOST_HP, MOST_SP
from rules_lib.red.weapons import weapon_named
from rules_lib.workbook.asking import DataTable, Results
from rules_lib.workbook.inputs.attacks import Base, WeaponName
from rules_lib.workbook.inputs.red import (
    CombatPlow,
    CurrentHp,
    HeavyChassis,
    RedVehicle,
    Ref,
    Skill,
    VehicleSp,
)
from rules_lib.workbook.scenes.line_chart import Piece, line_chart
from rules_lib.workbook.scenes.play import MOST_ON_STAGE, check_names_differ, pick
from rules_lib.workbook.scenes.question import (
    POSITION,
    Aboard,
    Name,
    Position,
    SceneQuestion,
    SceneStep,
)
from rules_lib.workbook.scenes.red import ACTIONS
from rules_lib.workbook.scenes.red.move import RedMove
from rules_lib.workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib.workbook.scenes.red.turns import on_the_line
from rules_lib.workbook.showing import charts as c


class Character(Record):
    name: Name
    aboard: Aboard = ""
    position_m: Annotated[int, replace(POSITION, when=lambda v: not v["aboard"].strip())] = 0
    ref: Ref
    skill: Skill = 0
    modifier: Annotated[int, Whole("Driving modifier, such as Moto", slider=(-4, 10))] = 0
    weapon: WeaponName = "heavy-pistol"
    base: Base = 10
    autofire_base: Annotated[
        int | None,
        Whole(
            "Their base for autofire",
            slider=(0, 25),
            when=lambda v: weapon_named(v["weapon"]).burst is not None,
            usual=lambda v: v["base"],
        ),
    ] = None
    dodge_base: Annotated[int, Whole("DEX + Evasion", slider=(2, 20))] = 8
    move: Annotated[int, Whole("MOVE", 0, slider=(1, 10))] = 6
    hp: Annotated[int, Whole("Full HP", 1, MOST_HP, slider=(10, 60), step=5)] = 35
    sp: Annotated[int, Whole("Armor (SP)", 0, MOST_SP, slider=(0, 20))] = 0
    plugs: Annotated[bool, Flag("Interface Plugs")] = False

    def on_stage(self, ride: Ride | None) -> Person:
        return Person(
            self.name,
            self.ref,
            self.skill,
            self.modifier,
            self.weapon,
            self.base,
            self.base if self.autofire_base is None else self.autofire_base,
            self.dodge_base,
            self.move,
            self.hp,
            self.hp,
            self.sp,
            self.plugs,
            self.position_m,
            ride,
        )


class SceneVehicle(Record):
    name: Name
    driver: Annotated[str, Text("Driver, if running", 80, blank=True)] = ""
    vehicle: RedVehicle
    glass: Annotated[str, GLASS] = "ordinary"
    position_m: Position = 0
    heavy_chassis: HeavyChassis = False
    combat_plow: CombatPlow = False
    hp: CurrentHp = None
    sp: VehicleSp = 0

    @model_validator(mode="after")
    def _upgrades_fit(self) -> Self:
        self.vehicle.check_upgrades(self.heavy_chassis, self.combat_plow)
        return self

    def on_stage(self) -> Ride:
        hp, glass = self.hp or self.vehicle.full_hp(self.heavy_chassis), red.GLASS_HP[self.glass]
        return Ride(self.name, self.vehicle, hp, self.sp, self.combat_plow, glass, self.position_m)


class RedStep(RedMove, SceneStep):
    actions = ACTIONS

    action: Annotated[str, Choice("Action", {name: a.label for name, a in ACTIONS.items()})]


def _ride_state(ride: Ride, stage: Stage) -> str:
    if ride.wrecked:
        return "wreck"
    if stage.prompt and stage.prompt.kind == "skid" and stage.prompt.ride is ride:
        return "out of control"
    return "moving" if ride.moving else "running" if ride.running else "off"


def _person_state(person: Person, stage: Stage) -> str | None:
    facts = {
        "acting now": bool(stage.queue) and person is stage.actor,
        "jacked in": person.jacked_in,
        "has let go": person.let_go_of is not None,
        "Whiplash": person.whiplash,
        f"{signed(person.wounds)} to checks": person.wounds < 0,
    }
    return ", ".join(fact for fact, holds in facts.items() if holds) or None


def _where(person: Person) -> str:
    if not person.ride:
        return f"on foot, at {person.position:,} m"
    how = "driving" if person.drives else "clinging to" if person.clinging else "in"
    return f"{how} {person.ride.name}"


class RedScene(SceneQuestion[Stage]):
    question = "red-scene"
    heading = "A scene"
    game = "RED"
    step_type = RedStep
    relies_on = (
        written.ORDINARY_DRIVING,
        written.MANEUVERS,
        written.RAMMING,
        written.DODGING,
        written.WEAK_SPOTS,
        *CHECK_RULES,
        *RAM_RULINGS,
        assumed.DRIVE_ON_START,
        assumed.DELIBERATE_RAM,
        assumed.TAKING_OVER,
    )
    example: ClassVar = {
        "vehicles": [
            {"name": "Getaway", "vehicle": "high-performance-groundcar", "position_m": 100},
            {
                "name": "Cruiser",
                "vehicle": "compact-groundcar",
                "driver": "Sarge",
                "sp": 13,
                "glass": "bulletproof",
            },
        ],
        "people": [
            {"name": "Jolt", "aboard": "Getaway", "ref": 7, "skill": 6, "sp": 7, "plugs": True},
            {
                "name": "Vex",
                "aboard": "Getaway",
                "ref": 8,
                "skill": 1,
                "weapon": "assault-rifle",
                "base": 16,
                "dodge_base": 13,
                "sp": 11,
            },
            {"name": "Sarge", "aboard": "Cruiser", "ref": 6, "skill": 5, "base": 12, "sp": 7},
            {"name": "Guard", "position_m": 170, "ref": 5, "weapon": "shotgun", "hp": 30, "sp": 7},
        ],
    }

    vehicles: Annotated[
        tuple[SceneVehicle, ...],
        Rows(
            "Vehicles",
            SceneVehicle,
            "vehicle",
            MOST_ON_STAGE,
            start={"name": "Bike", "vehicle": "roadbike"},
        ),
    ]
    people: Annotated[
        tuple[Character, ...],
        Rows("People", Character, "person", MOST_ON_STAGE, start={"name": "Ganger", "ref": 6}),
    ]
    steps: Annotated[tuple[RedStep, ...], Rows("Steps", RedStep, "step")] = ()

    def set_stage(self, rules: red.Rules) -> tuple[Stage, list[Step]]:
        check_names_differ((*self.vehicles, *self.people))
        if not self.people:
            raise InputError("people", "is empty. Give at least one person.")
        rides, people = [vehicle.on_stage() for vehicle in self.vehicles], []
        for index, person in enumerate(self.people):
            seat = None
            if person.aboard.strip():
                seat = pick(person.aboard, rides, "vehicle", f"people.{index}.aboard")
            people.append(person.on_stage(seat))
        stage = Stage(rules, people, rides)
        for index, (setup, ride) in enumerate(zip(self.vehicles, rides, strict=True)):
            aboard = stage.aboard(ride)
            if len(aboard) > ride.model.seats:
                raise InputError(
                    f"vehicles.{index}",
                    f"has {ride.model.seats} seats, and {len(aboard)} people aboard.",
                )
            if setup.driver.strip():
                ride.driver = pick(
                    setup.driver, aboard, "person aboard", f"vehicles.{index}.driver"
                )
                ride.running, ride.moving, ride.driver.jacked_in = True, True, ride.driver.plugs
        text = "Everyone is on one line. A vehicle with a driver is under way."
        return stage, [step(text, assumed.ONE_LINE, written.RUNNING)]

    def status(self, stage: Stage) -> tuple[Results, DataTable]:
        results = {
            "round": ("Round", stage.round),
            "wrecks": ("Wrecks", sum(ride.wrecked for ride in stage.rides)),
            "vehicle_hp": ("Each vehicle's HP", [ride.hp for ride in stage.rides]),
            "positions_m": ("Each vehicle's place on the line", [r.position for r in stage.rides]),
            "people_hp": ("Each person's HP", [person.hp for person in stage.people]),
        }
        rows: list[tuple[object, ...]] = [
            (n if stage.queue else None, p.name, _where(p), p.hp, p.sp, _person_state(p, stage))
            for n, p in enumerate(stage.queue or stage.people, 1)
        ]
        rows += [
            (None, r.name, f"at {r.position:,} m", r.hp, r.sp, _ride_state(r, stage))
            for r in stage.rides
        ]
        return results, DataTable(["Queue", "Name", "Where", "HP", "SP", "State"], rows)

    def chart(self, stage: Stage) -> c.Spec:
        acting = (stage.actor.ride or stage.actor) if stage.queue else None
        pieces = []
        for thing in sorted(on_the_line(stage), key=lambda thing: -thing.position):
            if isinstance(thing, Ride):
                symbol = "x" if thing.wrecked else "triangle-right" if thing.moving else "square"
            else:
                symbol = "circle"
            color = c.ORANGE if thing is acting else c.GREY if red.is_down(thing.hp) else c.BLUE
            detail = f"{number(thing.hp)} HP, SP {thing.sp}"
            pieces.append(Piece(thing.name, detail, thing.position, thing.position, color, symbol))
        gaps = [f"{number(ahead.middle - behind.middle)} m" for ahead, behind in pairwise(pieces)]
        return line_chart(pieces, gaps, "Metres along the line (orange is acting)")
