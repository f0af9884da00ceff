"""The state of a d100 scene: bands, heights, crews and gaps."""

from dataclasses import dataclass, field
from fractions import Fraction

from rules_lib import d100
from rules_lib._common.phrases import listing, number
from rules_lib._workbook.scenes.d100.sheets import CrewMember, SceneCraft
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step

ROUND_ACTIONS = (
    *("change-speed", "test", "change-position", "regain-control", "end-round", "lose-operator"),
    *("take-out", "revive", "lose-lift", "set-condition", "clear-condition"),
    *("set-gap", "set-band", "set-height"),
    *("add-vehicle", "add-person", "change-vehicle", "change-person", "remove", "set-weather"),
)


@dataclass(eq=False)
class Person:
    """Someone in play, aboard a vehicle. Their sheet has the figures that play never changes."""

    sheet: CrewMember
    position: str
    craft: "Craft"
    arrival: int
    """The order in which they joined, which keeps their row in place when they change vehicles."""
    able: bool = True

    @property
    def name(self) -> str:
        return self.sheet.name

    def target(self, modifier: int = 0) -> int:
        sheet = self.sheet
        return d100.target_number(sheet.agility, sheet.instinct, sheet.skill, modifier)


@dataclass(eq=False)
class Craft:
    """A vehicle in play. Its sheet has the figures that play never changes."""

    sheet: SceneCraft
    aircraft: str | None
    band: int
    least_m: Fraction
    most_m: Fraction
    height: Fraction
    hands: list[Person] = field(default_factory=list)
    lift_intact: bool = True
    uncontrolled: bool = False
    descent: d100.Descent | None = None
    rounds_descending: int = 0
    crashed: bool = False
    changed_speed: bool = False
    tried_recovery: bool = False
    tries: int = 0
    awaits_crew: bool = False
    """Whether it has just joined, so that its empty seat doesn't count until the round ends."""

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def model(self) -> d100.Vehicle:
        return self.sheet.vehicle

    @property
    def airborne(self) -> bool:
        return self.height > 0

    @property
    def operator(self) -> Person | None:
        return next((h for h in self.hands if h.able and h.position == "operator"), None)

    @property
    def manning(self) -> d100.Manning:
        required = self.sheet.required or d100.usual_positions(self.model.crew)
        return d100.manning(required, (h.position if h.able else None for h in self.hands))

    def stop(self) -> None:
        self.band, self.uncontrolled, self.descent, self.tries = 0, False, None, 0


@dataclass
class Stage:
    rules: d100.Rules
    crafts: list[Craft]
    conditions: list[d100.Condition]
    wind: int
    round: int = 1
    grounded: list[Craft] = field(default_factory=list)
    """The aircraft that have reached 0 m, until the GM rules whether each lands or crashes."""

    @property
    def hands(self) -> list[Person]:
        return [person for craft in self.crafts for person in craft.hands]

    def offered(self) -> tuple[str, ...]:
        return ("it-lands", "it-crashes") if self.grounded else ROUND_ACTIONS

    def headline(self) -> str:
        if self.grounded:
            return f"GM: {self.grounded[0].name} has reached the ground. Does it land or crash?"
        lost = [craft.name for craft in self.crafts if craft.uncontrolled]
        return f"Round {self.round}. " + (
            f"Uncontrolled: {listing(lost)}." if lost else "Nothing is Uncontrolled."
        )

    def blocking(self, craft: Craft) -> str:
        """Return the conditions that a vehicle can't get through, in words."""
        return listing(d100.stack_conditions(self.conditions, craft.sheet.traits).blocked_by)

    def begin_descent(self, craft: Craft) -> Step:
        assert craft.aircraft
        kind = d100.descent_kind(
            craft.aircraft, craft.lift_intact, craft.sheet.can_autorotate, craft.sheet.fall
        )
        if not (craft.descent and craft.descent.kind == kind):
            craft.descent = d100.descend(kind, craft.model.speed, craft.band, self.wind, self.rules)
            craft.rounds_descending = 0
        assert craft.descent
        return craft.descent.reason

    def check_control(self, craft: Craft, lost: bool = False) -> list[Step]:
        """Make a vehicle Uncontrolled if it now should be, and return the steps that say so."""
        state = "control-lost" if lost else "in-control" if craft.operator else "absent"
        if craft.awaits_crew and not (lost or craft.hands):
            return []
        if craft.uncontrolled or not d100.is_uncontrolled(craft.band, state, craft.airborne):
            return []
        craft.uncontrolled, craft.tries = True, 0
        hover = [assumed.AIRBORNE] if not craft.band else []
        became = step(f"{craft.name} is Uncontrolled.", written.UNCONTROLLED, *hover)
        return [became, self.begin_descent(craft)] if craft.airborne else [became]


def gap_words(behind: Craft, ahead: Craft) -> str:
    least, most = ahead.least_m - behind.most_m, ahead.most_m - behind.least_m
    if least < 0 < most:
        return f"{number(most, 0)} m behind to {number(-least, 0)} m ahead"
    near, far = sorted(map(abs, (least, most)))
    metres = number(near, 0) + (f" to {number(far, 0)}" if near != far else "")
    return f"{metres} m {'ahead' if least < 0 else 'behind'}" if far else "level"
