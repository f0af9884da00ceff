"""A RED fight or pursuit, played turn by turn."""

from itertools import pairwise
from typing import Annotated, ClassVar

from rules_lib import red
from rules_lib._common.fields import Rows, Whole
from rules_lib._common.phrases import signed
from rules_lib._workbook.answers import DataTable, Results
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.scenes.board import Board, Lane, Shape, Token
from rules_lib._workbook.scenes.play import FURTHEST_M, MOST_ON_STAGE, MOST_STEPS
from rules_lib._workbook.scenes.question import SceneQuestion
from rules_lib._workbook.scenes.red import RedStep, casting
from rules_lib._workbook.scenes.red.sheets import NEW_PERSON, NEW_VEHICLE, Character, SceneVehicle
from rules_lib._workbook.scenes.red.stage import Person, Ride, Stage
from rules_lib._workbook.scenes.red.turns import on_the_line
from rules_lib.dice.rule import Step, step
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.ramming import RAM_RULINGS
from rules_lib.red.statements import assumed, core, written

SHAPES: dict[str | None, Shape] = {"sea": "boat", "air": "rotor"}
EscapeM = Annotated[int, Whole("Escape distance (m)", 0, FURTHEST_M, slider=(50, 500), step=10)]
Rounds = Annotated[int, Whole("Rounds before it is undecided", 1, 100, slider=(1, 30))]
Vehicles = Annotated[
    tuple[SceneVehicle, ...],
    Rows("Vehicles", SceneVehicle, "vehicle", MOST_ON_STAGE, start=NEW_VEHICLE),
]


def rounds_left(rounds: int, stage: Stage) -> int:
    """Count the rounds left, including this one. A scene that outlasts them gets as many again."""
    played = max(stage.round - 1, 0)
    return rounds - played if played < rounds else rounds


def _ride_state(ride: Ride, stage: Stage) -> str:
    if ride.wrecked:
        return "wreck"
    if stage.prompt and stage.prompt.kind == "skid" and stage.prompt.ride is ride:
        return "out of control"
    return "moving" if ride.moving else "running" if ride.running else "off"


def _person_state(person: Person, stage: Stage) -> str | None:
    facts = {
        "acting now": bool(stage.queue) and person is stage.actor,
        "out": person.out,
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


def _person_token(person: Person, stage: Stage) -> Token:
    facts = {
        "driving": person.drives,
        "clinging on": person.clinging,
        f"SP {person.sp}": person.sp,
        "jacked in": person.jacked_in,
        "has let go": person.let_go_of,
        "Whiplash": person.whiplash,
        f"{signed(person.wounds)} to checks": person.wounds,
        "GM: still in the fight?": red.is_down(person.hp),
    }
    note = "out" if person.out else ", ".join(fact for fact, holds in facts.items() if holds)
    token = Token(person.name, note, "", person.hp, person.sheet.hp)
    if person.out:
        return token._replace(look="out")
    if stage.queue and person is stage.actor:
        return token._replace(look="acting")
    return token._replace(look="done") if person in stage.done else token


def _lane(piece: Person | Ride, stage: Stage) -> Lane:
    at = piece.position
    if isinstance(piece, Person):
        return Lane(_person_token(piece, stage), "person", "land", at, at)
    state, model = _ride_state(piece, stage), piece.model
    note = f"SP {piece.sp}, {state}" if piece.sp else state
    token = Token(piece.name, note, "", piece.hp, max(piece.full_hp, piece.hp))
    if piece.wrecked or state == "out of control":
        token = token._replace(look="out" if piece.wrecked else "alarm")
    elif stage.queue and stage.actor.ride is piece:
        token = token._replace(look="acting")
    shape = SHAPES.get(model.type, "bike" if "bike" in model.id else "car")
    aboard = [_person_token(person, stage) for person in stage.aboard(piece)]
    return Lane(
        token, shape, model.type or "land", at, at, aboard, 100 if model.type == "air" else 0
    )


def _queue(stage: Stage) -> list[Person]:
    return [person for person in stage.queue if person in stage.people]


class RedScene(SceneQuestion[Stage]):
    question = "red-scene"
    heading = "A scene"
    game = "RED"
    step_type = RedStep
    limits = ("escape_m", "rounds")
    relies_on = (
        written.ORDINARY_DRIVING,
        written.MANEUVERS,
        written.RAMMING,
        written.DODGING,
        written.WEAK_SPOTS,
        *CHECK_RULES,
        *RAM_RULINGS,
        core.CRITICAL_DAMAGE,
        assumed.DRIVE_ON_START,
        assumed.DELIBERATE_RAM,
        assumed.TAKING_OVER,
        assumed.LATECOMERS,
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

    blank: ClassVar = {
        "vehicles": [
            {
                "name": "Quarry",
                "vehicle": "compact-groundcar",
                "driver": "Runner",
                "position_m": 40,
            },
            {"name": "Pursuer", "vehicle": "compact-groundcar", "driver": "Chaser"},
        ],
        "people": [
            {"name": name, "aboard": car, "ref": 6, "skill": 5, "sp": 7, "aims_at": "vehicle"}
            for name, car in (("Runner", "Quarry"), ("Chaser", "Pursuer"))
        ],
    }

    vehicles: Vehicles
    people: Annotated[
        tuple[Character, ...], Rows("People", Character, "person", MOST_ON_STAGE, start=NEW_PERSON)
    ]
    escape_m: EscapeM = 200
    rounds: Rounds = 20
    steps: Annotated[tuple[RedStep, ...], Rows("Steps", RedStep, "step", MOST_STEPS)] = ()

    def left_out(self, rules: red.Rules) -> list[str]:
        return left_out.of_a_fight(rules)

    def set_stage(self, rules: red.Rules) -> tuple[Stage, list[Step]]:
        stage = casting.set_stage(self.vehicles, self.people, rules)
        text = "Everyone is on one line. A vehicle with a driver is under way."
        return stage, [step(text, assumed.ONE_LINE, written.RUNNING)]

    as_it_stands = staticmethod(casting.as_it_stands)

    def status(self, stage: Stage) -> tuple[Results, DataTable]:
        results = {
            "round": ("Round", stage.round),
            "wrecks": ("Wrecks", sum(ride.wrecked for ride in stage.rides)),
            "vehicle_hp": ("Each vehicle's HP", [ride.hp for ride in stage.rides]),
            "positions_m": ("Each vehicle's place on the line", [r.position for r in stage.rides]),
            "people_hp": ("Each person's HP", [person.hp for person in stage.people]),
        }
        rows: list[tuple[object, ...]] = [
            (n if p.rank else None, p.name, _where(p), p.hp, p.sp, _person_state(p, stage))
            for n, p in enumerate([*_queue(stage), *stage.waiting], 1)
        ]
        rows += [
            (None, r.name, f"at {r.position:,} m", r.hp, r.sp, _ride_state(r, stage))
            for r in stage.rides
        ]
        return results, DataTable(["Queue", "Name", "Where", "HP", "SP", "State"], rows)

    def board(self, stage: Stage) -> Board:
        line = sorted(on_the_line(stage), key=lambda piece: -piece.position)
        gaps = [ahead.position - behind.position for ahead, behind in pairwise(line)]
        return Board(
            [_lane(piece, stage) for piece in line],
            [f"{metres:,} m behind" if metres else "level" for metres in gaps],
            [_person_token(person, stage) for person in _queue(stage)],
        )
