"""Two vehicles accelerating against each other."""

from typing import Annotated, ClassVar

from rules_lib.basics.phrases import capital, count, listing
from rules_lib.d100 import assumed, written
from rules_lib.d100.speed import band_after, speed_run
from rules_lib.d100.vehicles import EXAMPLES, Vehicle
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.asking.vehicle_input import VehicleInput
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules
from rules_lib.workbook.topics.d100_inputs import Current, band_cell
from rules_lib.workbook.topics.speed_bands.accelerate import NO_CHASE_RULES, speed_steps


class DragRace(Question):
    question = "drag-race"
    heading = "Two vehicles, flat out"
    game = "d100"
    example: ClassVar = {"first": "dirt-bike", "second": "sports-car"}
    dials = ("first", "second", "current")
    result_labels: ClassVar = {
        "first_bands": "First vehicle, round by round",
        "second_bands": "Second vehicle, round by round",
        "rounds": "Rounds until both settle",
        "final_gap": "Bands that the first ends ahead by",
    }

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
        rows = [(n, *(band_after(run, n) for run in runs)) for n in range(rounds + 1)]
        gaps = [first - second for _, first, second in rows]
        return Working(
            self._story(gaps),
            {
                "first_bands": runs[0],
                "second_bands": runs[1],
                "rounds": rounds,
                "final_gap": gaps[-1],
            },
            [
                step
                for v, run in zip(pair, runs, strict=True)
                for step in speed_steps(f"The {v.name}", run, v.speed, v.acceleration, rules)
            ],
            DataTable(["After round", *((v.name, band_cell) for v in pair)], rows),
            caveats=[NO_CHASE_RULES],
            also=[
                written.SPEED_BANDS,
                *([assumed.EXAMPLE_VEHICLES] if any(v in EXAMPLES for v in pair) else []),
            ],
        )
