"""Two vehicles accelerating against each other."""

from typing import Annotated, ClassVar, NamedTuple

from rules_lib._common.phrases import capital, count, listing
from rules_lib._workbook.answers import Question, RowsByValue, VehicleInput, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.d100 import Current, band_cell
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.d100_charts import band_axis, band_line, rounds_axis
from rules_lib.d100 import EXAMPLES, Vehicle, band_after, speed_run
from rules_lib.d100.narration.speed import speed_steps
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import step

NO_CHASE_RULES = step(
    "The chapter on chases isn't available, so this is only speed, not who catches whom.",
    written.ACCELERATION,
)
MARKER_STYLES = (
    (c.BLUE, {"symbol": "circle", "size": 13}),
    (c.ORANGE, {"symbol": "square", "size": 7}),
)


class Bands(NamedTuple):
    first: int
    second: int


class DragRace(Question):
    question = "drag-race"
    heading = "Two vehicles, flat out"
    game = "d100"
    always_left_out = (left_out.CHASE_RULES, left_out.HAZARDS)
    example: ClassVar = {"first": "dirt-bike", "second": "sports-car"}
    dials = ("first", "second", "current")

    first: Annotated[Vehicle, VehicleInput("First vehicle", Vehicle)]
    second: Annotated[Vehicle, VehicleInput("Second vehicle", Vehicle)]
    current: Current = 0

    def _story(self, gaps: list[int]) -> str:
        """Who is faster when, from the first vehicle's lead in bands after each round."""
        if not any(gaps):
            return "The two are in the same band all the way."
        ahead = {1: self.first.name, -1: self.second.name}
        leads = [(gap > 0) - (gap < 0) for gap in gaps]
        parts = []
        for side, name in ahead.items():
            rounds = [n for n, lead in enumerate(leads) if lead == side]
            if rounds and leads[-1] != side:
                plural = "s" if len(rounds) > 1 else ""
                parts.append(f"the {name} is faster after round{plural} {listing(rounds)}")
        since = max(n for n, lead in enumerate(leads) if lead != leads[-1]) + 1
        ending = (
            f"the {ahead[leads[-1]]} is faster, ending {count(abs(gaps[-1]), 'band')} up"
            if leads[-1]
            else "they are level"
        )
        return " ".join(f"{capital(part)}." for part in [*parts, f"from round {since} on {ending}"])

    def work_out(self, rules: Rules) -> Working:
        pair = (self.first, self.second)
        runs = [speed_run(self.current, v.speed, v.speed, v.acceleration, rules) for v in pair]
        rounds = max(map(len, runs)) - 1
        rows = RowsByValue(
            range(rounds + 1), lambda n: Bands(*(band_after(run, n) for run in runs))
        )
        gaps = [bands.first - bands.second for bands in rows.values()]
        return Working(
            self._story(gaps),
            {
                "first_bands": ("First vehicle, round by round", runs[0]),
                "second_bands": ("Second vehicle, round by round", runs[1]),
                "rounds": ("Rounds until both settle", rounds),
                "final_gap": ("Bands that the first ends ahead by", gaps[-1]),
            },
            [
                line
                for v, run in zip(pair, runs, strict=True)
                for line in speed_steps(f"The {v.name}", run, v.speed, v.acceleration, rules)
            ],
            rows.table(["After round", *((v.name, band_cell) for v in pair)]),
            lambda _: self._chart(runs),
            caveats=[NO_CHASE_RULES],
            also=[
                written.SPEED_BANDS,
                *([assumed.EXAMPLE_VEHICLES] if any(v in EXAMPLES for v in pair) else []),
            ],
        )

    def _chart(self, runs: list[list[int]]) -> c.Spec:
        traces = []
        for v, run, (color, marker) in zip(
            (self.first, self.second), runs, MARKER_STYLES, strict=True
        ):
            name = f"{c.text(v.name)}: Speed {v.speed}, Acceleration {v.acceleration}"
            held = [band_after(run, n) for n in range(9)]
            traces.append(band_line(name, held, color, marker=marker))
        return c.figure(traces, height=350, xaxis=rounds_axis(8), yaxis=band_axis())
