"""The state of a RED scene: who is where, whose turn it is, and what they have left."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from rules_lib import red
from rules_lib._common.phrases import count, listing
from rules_lib._workbook.scenes.play import forbid
from rules_lib._workbook.scenes.red.sheets import Character, SceneVehicle
from rules_lib.dice.rule import Rule, Step, step
from rules_lib.red.initiative import Rank, as_driver, late_place
from rules_lib.red.statements import assumed, written

GM_ACTIONS = (
    *("set-gap", "set-hp", "take-out", "bring-back"),
    *("add-vehicle", "add-person", "change-vehicle", "change-person", "remove"),
)
TURN_ACTIONS = (
    *("start", "jack-in", "drive", "shoot", "maneuver", "ram", "take-wheel", "board", "walk"),
    *("ram-cover", "let-go", "shut-off", "get-out", "end-turn"),
)
Thing = TypeVar("Thing")
# These are cached because a simulation calls them with the same arguments at every turn.
_wounds, _metres = lru_cache(256)(red.wound_modifier), lru_cache(64)(red.metres_a_turn)


def _shallow_copy(thing: Thing) -> Thing:
    """Do what `copy.copy` does, in a quarter of the time."""
    copy = object.__new__(type(thing))
    vars(copy).update(vars(thing))
    return copy


@dataclass(eq=False)
class Ride:
    """A vehicle in play. Its sheet has the figures that play never changes."""

    sheet: SceneVehicle
    name: str
    hp: int
    sp: int
    position: int
    side: str
    running: bool = False
    moving: bool = False
    metres: int = 0
    """How far it has been driven this round."""
    driver: "Person | None" = None
    windows: "dict[Person, int]" = field(default_factory=dict)
    """The HP of each damaged window, by who sits behind it."""

    @property
    def model(self) -> red.Vehicle:
        return self.sheet.vehicle

    @property
    def full_hp(self) -> int:
        return self.model.full_hp(self.sheet.heavy_chassis)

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
    """Someone in play. Their sheet has the figures that play never changes."""

    sheet: Character
    name: str
    hp: int
    sp: int
    standing_at: int
    ride: Ride | None = None
    clinging: bool = False
    jacked_in: bool = False
    whiplash: bool = False
    let_go_of: Ride | None = None
    out: bool = False
    rank: Rank | None = None
    """Their place in the Initiative order, or None until they have rolled."""
    side_on_foot: str = "none"
    target: str = ""
    """The name of what they fire at in a simulation, or blank for the nearest enemy."""

    @property
    def side(self) -> str:
        return self.ride.side if self.ride and not self.clinging else self.side_on_foot

    @property
    def position(self) -> int:
        return self.ride.position if self.ride else self.standing_at

    @property
    def wounds(self) -> int:
        return _wounds(self.hp, self.sheet.hp)

    @property
    def drives(self) -> Ride | None:
        return self.ride if self.ride and self.ride.driver is self else None

    @property
    def as_driver(self) -> red.Driver:
        return red.Driver(self.sheet.ref, self.sheet.skill, self.sheet.modifier + self.wounds)

    @property
    def dodge(self) -> int:
        return red.wounded_dodge(self.sheet.dodge_base, self.hp, self.sheet.hp)

    def leave_wheel(self) -> list[Step]:
        if ride := self.drives:
            ride.vacate()
            if ride.moving:
                self.let_go_of = ride
                return [step("It is moving, so that counts as letting go.", assumed.TAKING_OVER)]
        return []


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
    actor: Person = field(init=False)
    queue: list[Person] = field(default_factory=list)
    """The Initiative Queue. Someone who has left stays in it, as their vehicle may yet skid."""
    done: set[Person] = field(default_factory=set)
    round: int = 0
    turn: red.Turn = field(default_factory=red.Turn)
    acted_under: Rule = written.STARTING
    """The rule that took the last Action, for a refusal to cite."""
    prompt: Prompt | None = None
    narrated: bool = True
    """Whether attacks and rams are put into words. A simulation turns this off, for speed."""

    def __deepcopy__(self, memo: object = None) -> "Stage":
        """Copy by hand, because a simulation copies the stage for every fight."""
        copies: dict[Any, Any] = {None: None}
        for thing in (*self.rides, *self.people, *self.queue, self.actor):
            if thing not in copies:
                copies[thing] = _shallow_copy(thing)
        for thing, copy in copies.items():
            if isinstance(thing, Ride):
                copy.driver = copies[thing.driver]
                copy.windows = {copies[p]: hp for p, hp in thing.windows.items() if p in copies}
            elif thing:
                copy.ride, copy.let_go_of = copies.get(thing.ride), copies.get(thing.let_go_of)
        stage, of = _shallow_copy(self), copies.__getitem__
        stage.rides, stage.people = [*map(of, self.rides)], [*map(of, self.people)]
        stage.queue, stage.done = [*map(of, self.queue)], {*map(of, self.done)}
        stage.actor, stage.turn = of(self.actor), _shallow_copy(self.turn)
        if prompt := self.prompt:
            stage.prompt = prompt._replace(ride=of(prompt.ride), person=of(prompt.person))
        return stage

    def fingerprint(self) -> Hashable:
        """Return a key of all that a turn can change. Stages with equal keys play on alike."""
        rides = [
            (r.hp, r.sp, r.position, r.running, r.moving, r.metres, r.driver and r.driver.name)
            for r in self.rides
        ]
        windows = [(r.name, p.name, hp) for r in self.rides for p, hp in r.windows.items()]
        bodies = [(p.hp, p.sp, p.whiplash, p.out, p.jacked_in) for p in self.people]
        places = [
            (p.position, p.ride and p.ride.name, p.clinging, p.let_go_of and p.let_go_of.name)
            for p in self.people
        ]
        queue = [(p.name, p.rank, p in self.done) for p in self.queue]
        turn = self.round, self.actor.name, self.prompt and self.prompt.kind
        return *rides, *windows, *bodies, *places, *queue, *turn, *vars(self.turn).values()

    @property
    def waiting(self) -> list[Person]:
        return [person for person in self.people if not person.rank]

    def offered(self) -> tuple[str, ...]:
        if self.prompt:
            return self.prompt.answers
        if self.waiting:
            return ("roll-initiative", *GM_ACTIONS)
        return (*(["end-turn"] if self.actor.out else TURN_ACTIONS), *GM_ACTIONS)

    def headline(self) -> str:
        if self.prompt:
            return self.prompt.question
        if not self.queue:
            return "Everyone is in place. Roll Initiative to begin."
        if self.waiting:
            return f"Roll Initiative for {listing(person.name for person in self.waiting)}."
        if self.actor.out:
            return f"Round {self.round}. {self.actor.name} is out of the fight. End the turn."
        action = "no Action" if self.turn.acted else "an Action"
        return (
            f"Round {self.round}. {self.actor.name} has {action} and "
            f"{count(self.metres_left, 'metre')} of movement left."
        )

    @property
    def metres_left(self) -> int:
        if ride := self.actor.drives:
            return self.turn.movement_left(_metres(ride.sheet.vehicle.move), ride.metres)
        return self.turn.movement_left(_metres(self.actor.sheet.move), self.turn.walked)

    @property
    def must_check(self) -> bool:
        return red.needs_check(self.actor.sheet.ref, self.actor.sheet.skill, self.rules)

    @property
    def owes_check(self) -> bool:
        """Whether the actor is under way and must still spend the Action on a driving check."""
        ride = self.actor.drives
        return ride is not None and ride.moving and self.turn.can_still_check() and self.must_check

    def require_check_made(self) -> None:
        if self.owes_check:
            why = f"{self.actor.name} needs the Action to keep control. Drive, even if 0 m to stop."
            forbid(True, why, written.ORDINARY_DRIVING)

    def aboard(self, ride: Ride) -> list[Person]:
        return [person for person in self.people if person.ride is ride]

    def free_seats(self, ride: Ride) -> int:
        return ride.model.seats - sum(not person.clinging for person in self.aboard(ride))

    def check_seat(self, ride: Ride) -> None:
        forbid(self.free_seats(ride) <= 0, f"{ride.name} has no free seat.", written.VEHICLES)

    def take_wheel(self, person: Person, ride: Ride) -> None:
        ride.vacate()
        ride.running, ride.driver = True, person
        for other in (*self.people, *self.queue):
            if other.let_go_of is ride:
                other.let_go_of = None
        if person.rank:
            self.queue.remove(person)
            self.join_queue(person, as_driver(person.rank))

    def join_queue(self, person: Person, rank: Rank) -> int:
        place = late_place([other.rank for other in self.queue if other.rank], rank)
        self.queue.insert(place, person)
        person.rank = rank
        return place

    def spend_action(self, rule: Rule) -> None:
        """Spend the turn's Action or refuse. Call this after an action's other checks."""
        self.require_check_made()
        self.note_action(self.turn.spend_action(), rule)

    def note_action(self, allowed: bool, rule: Rule) -> None:
        """Note what the turn's Action went on, or refuse if the turn didn't allow it."""
        if not allowed:
            forbid(True, f"{self.actor.name} has used this turn's one Action.", self.acted_under)
        self.acted_under = rule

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
