"""What the questions about aiming for a weak spot share: their inputs, and their map."""

from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.phrases import number
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs import left_out
from rules_lib._workbook.inputs.attacks import (
    ArmorPiercing,
    Autofire,
    Base,
    Moving,
    Range,
    WeaponName,
    burst_steps,
)
from rules_lib._workbook.inputs.red import Turns, VehicleQuestion
from rules_lib.dice.rule import Step, step
from rules_lib.errors import InputError
from rules_lib.red.statements import core


def points(gain: float) -> str:
    shown = number(gain * 100, 0)
    return f"+{shown}" if gain > 0 and shown != "0" else shown


class AimingQuestion(VehicleQuestion):
    """A question that weighs an aimed attack against a plain one."""

    weapon: WeaponName
    base: Base
    range_m: Range = 0
    autofire: Autofire = False
    armor_piercing: ArmorPiercing = None
    moving: Moving = True
    turns: Turns

    @model_validator(mode="after")
    def _can_aim(self) -> Self:
        try:
            self.attack(True)
        except InputError as error:
            # There is no switch for aiming, so it is the weapon that must change.
            field = "weapon" if error.field == "weak_spot" else error.field
            raise InputError(field, error.problem) from None
        self.attack(False)
        return self

    def attack(self, aimed: bool) -> red.Attack:
        """Return the aimed attack or the plain one. Only the plain one can be a burst."""
        burst = self.autofire and not aimed
        return red.Attack(
            self.weapon, self.base, self.range_m, aimed, self.moving, burst, self.armor_piercing
        )

    def left_out(self, rules: red.Rules) -> list[str]:
        return left_out.of_attacks(map(self.attack, (True, False)), self.turns, rules)

    def too_far(self) -> Step:
        return step("The weapon doesn't reach that far.", self.attack(True).source)

    def burst_notes(self, rules: red.Rules) -> list[Step]:
        if not self.autofire:
            return []
        same = "One base serves for both here, though Autofire is a skill of its own."
        return [step(same, core.AUTOFIRE), *burst_steps(self.attack(False), rules)]


def gain_map(
    gains: Sequence[Sequence[float]],
    reach: float,
    here: tuple[int, int],
    across: c.Spec,
    caption: str,
    columns: Sequence[int] = (),
    sps: Sequence[int] = (),
) -> c.Spec:
    """Return a heat map of what aiming gains, with a row for each SP.

    The colour key is labelled at ±`reach`, and a box marks the cell `here`. `across` is the x axis.
    """
    ticks = {-reach: f"Don't aim<br>{points(-reach)}", 0: "0", reach: f"Aim<br>{points(reach)}"}
    heat = {
        "type": "heatmap",
        **({"x": [*columns]} if columns else {}),
        "z": [[round(gain, 3) for gain in row] for row in gains],
        "zmin": -1.2 * reach,
        "zmax": 1.2 * reach,
        "colorscale": [[0, c.RED], [0.5, "#f4f4f4"], [1, c.BLUE]],
        "colorbar": {
            # Beside the map, it would leave a phone no room for the columns.
            "orientation": "h",
            "y": 1,
            "yanchor": "bottom",
            "thickness": 10,
            "tickangle": 0,
            "tickvals": [*ticks],
            "ticktext": [*ticks.values()],
        },
        "hovertemplate": "Aiming changes the chance by %{z:+.1%}<extra></extra>",
    }
    (x, y), half = here, (columns[1] - columns[0]) / 2 if columns[1:] else 0.5
    box = {"x0": x - half, "x1": x + half, "y0": y - 0.5, "y1": y + 0.5}
    names = [str(sp) for sp in sps or range(len(gains))]
    return c.figure(
        [heat],
        height=430,
        margin={"l": 44, "r": 6, "t": 84, "b": 44},
        xaxis=across,
        yaxis=c.name_axis("Vehicle's SP", names),
        annotations=[c.caption(caption) | {"yshift": 62}],
        shapes=[{"type": "rect", **box, "line": {"color": "black", "width": 1 if columns else 3}}],
    )
