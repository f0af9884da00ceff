"""An aircraft's height, round by round, as the `descent` question shows it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules_lib import d100
from rules_lib._common.phrases import as_typed, number
from rules_lib._workbook.answers import DataTable, Working
from rules_lib._workbook.inputs.d100 import NO_COLLISION_RULE, band_cell
from rules_lib._workbook.table import Rules
from rules_lib.d100.narration.descents import HEIGHT_IS_OURS, LIFT, height_rules
from rules_lib.d100.statements import written
from rules_lib.dice.rule import step

MOST_ROWS = 200


class Heights(NamedTuple):
    """Metres left after each of some rounds, the last of which is the impact."""

    rounds: list[int]
    metres: list[float]
    without_lift: list[float]
    """The metres left if the aircraft had lost its lift, or none if it is falling anyway."""
    without_lift_heading: str


def heights_of(
    descent: d100.Descent, fall: d100.Descent, aircraft: str, altitude: float, rules: Rules
) -> Heights:
    """Return a descent's heights. `fall` is how the same aircraft would come down with no lift."""
    impact = d100.impact_round(descent, altitude, rules)
    # A long descent is a straight line once it settles, so a sample of its rounds tells all.
    early = range(min(impact, 20))
    rounds = sorted({*early, *range(0, impact, impact // MOST_ROWS + 1), impact})

    def left(way_down: d100.Descent) -> list[float]:
        return [float(d100.height_after(way_down, altitude, n, rules)) for n in rounds]

    if descent.is_fall:
        return Heights(rounds, left(descent), [], "")
    return Heights(rounds, left(descent), left(fall), f"With the {LIFT[aircraft]} gone")


def with_height(working: Working, descent: d100.Descent, heights: Heights) -> Working:
    impact, start = heights.rounds[-1], f"From {as_typed(heights.metres[0])} m"
    bands = [d100.band_after(descent.bands, n) for n in heights.rounds]
    metres = {"Height (m, assumed)": heights.metres}
    if heights.without_lift:
        metres[heights.without_lift_heading] = heights.without_lift
    columns = [(heading, partial(number, places=1)) for heading in metres]
    return replace(
        working,
        sentence=f"{working.sentence} {start}, we assume that it is down in round {impact:,}.",
        steps=[
            *working.steps,
            step(f"{start}, it reaches 0 m in round {impact:,}.", *height_rules(descent)),
            step("It lands or crashes. The text doesn't say which.", written.DESCENT),
        ],
        table=DataTable(
            ["After round", ("Band", band_cell), *columns],
            zip(heights.rounds, bands, *metres.values(), strict=True),
        ),
        caveats=[HEIGHT_IS_OURS, NO_COLLISION_RULE],
        also=[*working.also, written.SPEED_BANDS],
    )
