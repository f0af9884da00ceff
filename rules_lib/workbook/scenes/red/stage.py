"""The state of a RED scene: who is where, whose turn it is, and what they have left."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rules_lib import red
from rules_lib.basics.phrases import count
from rules_lib.basics.rule import Rule, Step, step
from rules_lib.red import assumed, written
from rules_lib.workbook.scenes.play import forbid

GM_ACTIONS = ("set-gap", "set-hp")
TURN_ACTIONS = (
    *("drive", "maneuver", "ram", "ram-cover", "shoot", "let-go", "board", "start", "jack-in"),
    *("take-wheel", "shut-off", "get-out", "walk", "end-turn"),
)


@dataclass(eq=False)
class Ride:
    name: str
    model: red.Vehicle
    hp: int
    sp: int
    plow: bool
    glass_hp: int
    position: int
    running: bool = False
    moving: bool = False
    metres: int = 0
    """Driven this round."""
    driver: "Person | None" = None
    windows: dict[str, int] = field(default_factory=dict)
    """The HP of each damaged window, by who sits behind it."""

    @property
    def wrecked(self) -> bool:
        return red.is_down(self.hp)

    def set_hp(self, hp: int) -> None:
        self.hp = max(0, hp)
        if self.wrecked:
            self.switch_off()

    def switch_off(self) -> None:
        self.running = self.moving = False
        self.vacate()

    def vacate(self) -> None:
        if self.driver:
            self.driver.jacked_in = False
        self.driver = None


@dataclass(eq=False)
class Person:
    name: str
    ref: int
    skill: int
    modifier: int
    weapon: str | red.OwnWeapon
    attack_base: int
    autofire_base: int
    dodge_base: int
    move: int
    full_hp: int
    hp: int
    sp: int
    plugs: bool
    standing_at: int
    ride: Ride | None = None
    clinging: bool = False
    jacked_in: bool = False
    whiplash: bool = False
    let_go_of: Ride | None = None

    @property
    def position(self) -> int:
        return self.ride.position if self.ride else self.standing_at

    @property
    def wounds(self) -> int:
        return red.wound_modifier(self.hp, self.full_hp)

    @property
    def drives(self) -> Ride | None:
        return self.ride if self.ride and self.ride.driver is self else None

    @property
    def as_driver(self) -> red.Driver:
        return red.Driver(self.ref, self.skill, self.modifier + self.wounds)

    @property
    def dodge(self) -> int:
        return self.dodge_base + self.wounds


@dataclass
class Turn:
    action_spent: Rule | None = None
    """The rule that took the Action."""
    walked: int = 0
    move_over: bool = False
    checked: bool = False
    started: bool = False
    rammed: bool = False


class Prompt(NamedTuple):
    """A decision that must be made before play goes on."""

    kind: str
    question: str
    answers: tuple[str, ...]
    ride: Ride | None = None
    person: Person | None = None
    frontal: bool = True
    attack: red.Attack | None = None


@dataclass
class Stage:
    rules: red.Rules
    people: list[Person]
    rides: list[Ride]
    queue: list[Person] = field(default_factory=list)
    done: list[Person] = field(default_factory=list)
    round: int = 0
    actor_index: int = 0
    turn: Turn = field(default_factory=Turn)
    prompt: Prompt | None = None

    @property
    def actor(self) -> Person:
        return self.people[self.actor_index]

    def offered(self) -> tuple[str, ...]:
        if not self.queue:
            return ("roll-initiative", *GM_ACTIONS)
        return self.prompt.answers if self.prompt else (*TURN_ACTIONS, *GM_ACTIONS)

    def headline(self) -> str:
        if not self.queue:
            return "Everyone is in place. Roll Initiative to begin."
        if self.prompt:
            return self.prompt.question
        action = "no Action" if self.turn.action_spent else "an Action"
        return (
            f"Round {self.round}. {self.actor.name} has {action} and "
            f"{count(self.metres_left, 'metre')} of movement left."
        )

    @property
    def metres_left(self) -> int:
        ride = self.actor.drives
        on_foot = red.metres_a_turn(self.actor.move) - self.turn.walked
        left = ride.model.metres_a_turn - ride.metres if ride else on_foot
        return 0 if self.turn.move_over else max(0, left)

    @property
    def must_check(self) -> bool:
        return red.needs_check(self.actor.ref, self.actor.skill, self.rules)

    @property
    def owes_check(self) -> bool:
        """A driver who must check, and is under way, can't spend the Action on anything else."""
        ride, turn = self.actor.drives, self.turn
        settled = turn.checked or turn.move_over or turn.action_spent
        return bool(ride and ride.moving and self.must_check and not settled)

    def check_no_debt(self) -> None:
        why = f"{self.actor.name} needs the Action to keep control. Drive, even if 0 m to stop."
        forbid(self.owes_check, why, written.ORDINARY_DRIVING)

    def aboard(self, ride: Ride) -> list[Person]:
        return [person for person in self.people if person.ride is ride]

    def spend_action(self, rule: Rule) -> None:
        """Call it last among an action's refusals, since it changes the turn."""
        if rule not in (written.ORDINARY_DRIVING, written.MANEUVERS):
            self.check_no_debt()
        spent = self.turn.action_spent
        forbid(spent, f"{self.actor.name} has used this turn's one Action.", spent or rule)
        self.turn.action_spent = rule

    def driven_ride(self) -> Ride:
        actor = self.actor
        forbid(actor.ride and actor.ride.wrecked, "A wreck doesn't run.", written.WRECKS)
        ride = actor.drives
        forbid(not ride, f"{actor.name} isn't at the wheel of a running vehicle.", written.RUNNING)
        assert ride
        return ride

    def lose_control(self, ride: Ride) -> Step:
        self.turn.move_over = self.turn.move_over or ride is self.actor.ride
        question = f"GM: {ride.name} is out of control. Where does it go?"
        self.prompt = Prompt("skid", question, ("gm-steer", "gm-crash", "gm-crash-cover"), ride)
        text = f"{ride.name} is out of control. The GM moves it this turn."
        return step(text, written.LOSING_CONTROL, assumed.TAKING_OVER)


def gap(first: Person | Ride, second: Person | Ride) -> int:
    return abs(first.position - second.position)
