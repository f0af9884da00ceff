"""From the pavement to gone: how many turns, and what is free in each."""

from typing import Annotated, ClassVar, NamedTuple

from rules_lib import red
from rules_lib._common.fields import Choice, Flag, Whole
from rules_lib._common.phrases import count
from rules_lib._workbook.answers import Question, RowsByValue, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.red import RedVehicle, Ref, Skill
from rules_lib.dice.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red.boarding import HANDS, steers_by_hand
from rules_lib.red.statements import assumed, core, written

STARTS = {"outside": "Beside it", "aboard": "In it, engine off", "running": "In it, engine running"}
TURNS_SHOWN = 5
FREE = "Free"


class Row(NamedTuple):
    action: str
    metres: int
    free_hands: int


def _chart(rows: RowsByValue[int, Row]) -> c.Spec:
    tracks = [
        [(row.action, c.GREEN if row.action == FREE else c.ORANGE) for row in rows.values()],
        [(f"{row.metres:,} m", c.BLUE if row.metres else c.GREY) for row in rows.values()],
        [
            (str(r.free_hands), c.GREEN if r.free_hands == HANDS else c.ORANGE)
            for r in rows.values()
        ],
    ]
    traces = [
        c.strip(place, [1] * len(track), [n for n, _ in track], [color for _, color in track])
        | {"width": 0.8, "hoverinfo": "skip"}
        for place, track in enumerate(tracks)
    ]
    ticks = {"tickvals": [turn - 0.5 for turn in rows], "ticktext": list(rows), "showgrid": False}
    return c.figure(
        traces,
        height=240,
        margin=c.NARROW_MARGINS,
        xaxis=c.axis("Turn", 0, len(rows), **ticks),
        yaxis=c.row_axis("", ["Action ", "Distance ", "Hands free "]),
    )


class Getaway(Question):
    question = "getaway"
    heading = "The getaway"
    game = "RED"
    example: ClassVar = {"vehicle": "compact-groundcar", "ref": 7, "skill": 5}
    dials = ("plugs", "start", "skill")

    vehicle: RedVehicle
    start: Annotated[str, Choice("You are", STARTS)] = "outside"
    plugs: Annotated[bool, Flag("Interface Plugs")] = False
    ref: Ref
    skill: Skill
    distance_m: Annotated[
        int, Whole("Distance to get clear (m)", 1, 100_000, slider=(10, 400), step=10)
    ] = 100

    def _hands(self, rules: red.Rules) -> Step:
        if not steers_by_hand(self.plugs):
            return step("Jacked in, you need no hands.", written.HAND_ON_WHEEL)
        lets_go = red.lets_go("assault-rifle", self.plugs, rules)
        rifle = "so firing a rifle is letting go" if lets_go else "even to fire a rifle"
        text = f"One hand stays on the wheel, {rifle}."
        return step(text, written.HAND_ON_WHEEL, core.TWO_HANDS, assumed.MELEE_HANDS)

    def work_out(self, rules: red.Rules) -> Working:
        move, checks = self.vehicle.move, red.needs_check(self.ref, self.skill, rules)
        if not move:
            raise InputError("vehicle", "has a MOVE of 0, so it can't get away. Give another.")
        plan = red.plan_getaway(move, self.ref, self.skill, self.start, rules)
        chores, first, pace = plan
        clear, hands = plan.turn_to_reach(self.distance_m), red.free_hands(self.plugs)
        labels = {"get in": "Get in", "start": "Start, jack in" if self.plugs else "Start"}
        actions = {turn: labels[chore] for turn, chore in enumerate(chores, 1)}

        def row(turn: int) -> Row:
            action = actions.get(turn, "Check" if checks else FREE)
            return Row(action, plan.metres_by(turn), hands if turn >= len(chores) else HANDS)

        rows, steps = RowsByValue(range(1, TURNS_SHOWN + 1), row), []
        if "get in" in chores:
            steps.append(step("Getting in takes the first Action.", written.BOARDING))
        if "start" in chores:
            plugs = ", and jacking in shares it" if self.plugs else ""
            when = "in that same turn" if first == len(chores) else "on the next turn"
            steps.append(step(f"Starting takes an Action{plugs}.", written.STARTING))
            steps.append(step(f"You drive off {when}.", assumed.DRIVE_ON_START))
        moves = f"You use its MOVE of {move}: {pace} m a turn, with no Run."
        action = "Each turn's Action goes on a check." if checks else "You need no check."
        return Working(
            f"You first move in turn {first}, and are {self.distance_m:,} m away in turn {clear:,}"
            + (", if every check passes" if checks else "")
            + f". As you drive you have {count(hands, 'hand')} free, "
            + ("but no Action." if checks else "and your Action."),
            {
                "first_moving_turn": ("First turn on the move", first),
                "turns_to_get_clear": ("Turns to cover the distance", clear),
                "free_hands": ("Hands free while driving", hands),
                "action_free": ("Action free while driving", not checks),
            },
            [
                *steps,
                step(moves, written.RUNNING, core.MOVE),
                self._hands(rules),
                step(action, written.ORDINARY_DRIVING),
            ],
            rows.table(["Turn", "Action", "Metres so far", "Hands free"]),
            lambda _: _chart(rows),
        )
