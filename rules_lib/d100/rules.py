"""The values that the d100 rules run on: the table's rulings and the written numbers."""

from typing import Annotated, Self

from rules_lib._common.fields import Choice, Number, Whole, Wholes
from rules_lib._common.record import Record
from rules_lib.errors import InputError


def _share(label: str) -> Number:
    return Number(label, 0, 1, above=True, slider=(0.05, 1), step=0.05)


class Rulings(Record):
    """What the text leaves open, each with this workbook's default (assumed)."""

    d100_success: Annotated[
        str,
        Choice(
            "A Test succeeds",
            {"at-or-under": "at or under the Target", "under": "under the Target"},
        ),
    ] = "at-or-under"
    hits: Annotated[
        str,
        Choice(
            "Hits on a success",
            {
                "margin": "1, plus more for rolling well under",
                "tens-digit": "the roll's tens, at least 1",
                "flat": "always 1",
            },
        ),
    ] = "margin"
    hits_per: Annotated[
        int, Whole("Points under the Target for each further Hit", 1, slider=(5, 25))
    ] = 10
    always_succeeds_to: Annotated[
        int, Whole("Automatic success up to", 0, 100, slider=(0, 10), never=0, start=5)
    ] = 0
    always_fails_from: Annotated[
        int, Whole("Automatic failure from", 1, 101, slider=(91, 101), never=101, start=96)
    ] = 101
    doubles_hits: Annotated[int, Whole("Extra Hits for doubles", 0, 100, slider=(0, 3))] = 0
    bonus_rerolls: Annotated[
        int, Whole("Times that a top face rolls again", 0, 10, slider=(0, 3))
    ] = 0
    bonus_hits: Annotated[
        str | tuple[int, ...],
        Choice(
            "Bonus Hits from the die",
            {
                "per-four": "1 per full 4 on the die",
                "four-plus": "1 on a 4 or more",
                "half": "half the face, rounded down",
            },
            Wholes(
                "Hits for faces 1 to 12", 0, 100, 12, start=(0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4)
            ),
        ),
    ] = "per-four"
    braking: Annotated[
        str | int,
        Choice(
            "Bands shed in a round",
            {"acceleration": "as many as its Acceleration"},
            Whole("a set number", 1, slider=(1, 8), start=2),
        ),
    ] = "acceleration"
    glide_from: Annotated[
        str,
        Choice(
            "A glide is worked out from",
            {"listed": "the listed Speed", "current": "the Current Speed"},
        ),
    ] = "listed"
    autorotation: Annotated[
        str | int,
        Choice(
            "Autorotation settles at",
            {"nearest": "the nearer band", 2: "the lower band", 3: "the higher band"},
        ),
    ] = "nearest"
    round_seconds: Annotated[
        float, Number("Seconds in a round", 0, 3600, above=True, slider=(1, 20))
    ] = 6
    sink_glide: Annotated[float, _share("Sink share, gliding")] = 0.1
    sink_autorotation: Annotated[float, _share("Sink share, autorotating")] = 0.3
    sink_buoyant_mps: Annotated[
        float, Number("An airship's sink (m/s)", 0, 1000, above=True, slider=(0.5, 10), step=0.5)
    ] = 3
    recovery_per_band: Annotated[int, Whole("Recovery modifier per band", slider=(-20, 0))] = -5


class Numbers(Record):
    """The figures that the text gives (written). Changing one makes a house rule."""

    handling_dice: Annotated[tuple[int, ...], Wholes("Sides of the Handling dice", 2, 20, 5)] = (
        4,
        6,
        8,
        10,
        12,
    )
    band_limits: Annotated[
        tuple[int, ...], Wholes("Top km/h of bands 1 to 8", 1, 100_000, 8, rising=True)
    ] = (20, 50, 100, 200, 300, 500, 800, 1200)
    coast_loss: Annotated[int, Whole("Bands lost in a round of coasting", 1, 8)] = 1
    descent_step: Annotated[int, Whole("Bands that a descent shifts in a round", 1, 8)] = 1
    buoyant_target: Annotated[int, Whole("Lighter-than-air target", 1, 8)] = 1
    autorotation_targets: Annotated[
        tuple[int, ...], Wholes("Autorotation targets", 1, 8, 2, rising=True)
    ] = (2, 3)
    glide_drop: Annotated[int, Whole("Bands that a glide takes off Speed", 0, 8)] = 2
    glide_minimum: Annotated[int, Whole("Lowest glide target", 1, 8)] = 2
    fall_targets: Annotated[
        tuple[int, ...], Wholes("Drag-heavy, uncontrolled and streamlined falls", 1, 8, 3)
    ] = (4, 5, 6)


class Rules(Numbers, Rulings):
    """Every value that a d100 rule reads. A `Table` has one as its `rules`."""

    def consistent(self) -> Self:
        """Return these rules, or raise an InputError if two settings contradict each other.

        >>> Rules(always_succeeds_to=5).consistent()
        Rules(always_succeeds_to=5)
        """
        if self.always_succeeds_to >= self.always_fails_from:
            raise InputError(
                "always_succeeds_to",
                f"a roll of {self.always_fails_from} would always succeed and always fail. Keep it "
                "below the roll that always fails.",
            )
        if isinstance(self.bonus_hits, tuple) and max(self.handling_dice) > len(self.bonus_hits):
            raise InputError(
                "bonus_hits",
                "lists 12 faces, and a Handling die has more. Use a named ruling or smaller dice.",
            )
        return self


DEFAULT = Rules.model_construct()
"""The rules as written, under the workbook's default rulings."""
