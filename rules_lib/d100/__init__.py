"""The rules of the d100 game, as pure functions.

operating, handling    whether to roll; the Vehicle Test and its Handling die
speed                  Speed Bands, and moving between them
terrain, crew          conditions and Traits; who works which position
uncontrolled, height   coasting and the six descents; how soon the ground comes
recovery, rounds       regaining control; what a round's end does to a vehicle
vehicles, rules        our example vehicles; the rulings and numbers in force
written, assumed       each rule in words, with its origin
"""

from rules_lib.d100.crew import SYSTEMS, Manning, manning, protection, system_at, usual_positions
from rules_lib.d100.handling import (
    TestOutcome,
    handling_die,
    hits_odds,
    mean_hits,
    resolve_test,
    roll_test,
    succeeds,
    success_chance,
    target_number,
)
from rules_lib.d100.height import height_after, height_lost, impact_round
from rules_lib.d100.operating import (
    SKILL_KINDS,
    TASKS,
    handling_applies,
    needs_test,
    operating_skill,
)
from rules_lib.d100.recovery import (
    Attempt,
    attempt_rounds,
    recovery_chance,
    recovery_target,
    regain_control,
)
from rules_lib.d100.rounds import RoundEnd, end_round
from rules_lib.d100.rules import DEFAULT, Numbers, Rules, Rulings
from rules_lib.d100.speed import (
    BAND_NAMES,
    BANDS,
    Span,
    band_after,
    band_of,
    braking,
    change_speed,
    kmh_from_mph,
    limits,
    metres_in_round,
    speed_run,
    travel_minutes,
)
from rules_lib.d100.terrain import Condition, Stack, Trait, stack_conditions
from rules_lib.d100.uncontrolled import (
    AIRCRAFT,
    DESCENTS,
    FALLS,
    OPERATOR_STATES,
    Coast,
    Descent,
    coast,
    coast_to_stop,
    descend,
    descent_kind,
    in_control,
    is_moving,
    is_uncontrolled,
)
from rules_lib.d100.vehicles import EXAMPLES, TYPES, Vehicle

__all__ = [
    "AIRCRAFT", "BANDS", "BAND_NAMES", "DEFAULT", "DESCENTS", "EXAMPLES", "FALLS",
    "OPERATOR_STATES", "SKILL_KINDS", "SYSTEMS", "TASKS", "TYPES", "Attempt", "Coast", "Condition",
    "Descent", "Manning", "Numbers", "RoundEnd", "Rules", "Rulings", "Span", "Stack", "TestOutcome",
    "Trait", "Vehicle", "attempt_rounds", "band_after", "band_of", "braking", "change_speed",
    "coast", "coast_to_stop", "descend", "descent_kind", "end_round", "handling_applies",
    "handling_die", "height_after", "height_lost", "hits_odds", "impact_round", "in_control",
    "is_moving", "is_uncontrolled", "kmh_from_mph", "limits", "manning", "mean_hits",
    "metres_in_round", "needs_test", "operating_skill", "protection", "recovery_chance",
    "recovery_target", "regain_control", "resolve_test", "roll_test", "speed_run",
    "stack_conditions", "succeeds", "success_chance", "system_at", "target_number",
    "travel_minutes", "usual_positions",
]  # fmt: skip
