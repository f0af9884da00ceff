"""A draft collision rule for the d100 game, tried on one crash and across every band."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from rules_lib import d100
from rules_lib._common.fields import Choice, Number, Whole, exact
from rules_lib._common.phrases import as_typed, number, percent
from rules_lib._workbook.answers import Distribution, Play, RowsByValue, Working
from rules_lib._workbook.inputs.d100 import MOST_ALTITUDE, Current, FromVehicle, listed_and_current
from rules_lib._workbook.table import Rules
from rules_lib._workbook.topics.collisions.workshop import (
    closing,
    drafts,
    formulas,
    presentation,
    review,
)
from rules_lib._workbook.topics.collisions.workshop.closing import CLOSING, COLLISIONS, TWO_VEHICLES
from rules_lib._workbook.topics.collisions.workshop.drafts import DRAFTS, dice_formula
from rules_lib._workbook.topics.collisions.workshop.presentation import Row
from rules_lib._workbook.topics.collisions.workshop.review import Verdict, verdict
from rules_lib.d100.narration.descents import height_rules
from rules_lib.d100.narration.speed import limits_label
from rules_lib.d100.speed import band_or_top
from rules_lib.d100.statements import written
from rules_lib.d100.tables.bands import band_label
from rules_lib.d100.tables.vehicles import MASS, TOUGHNESS
from rules_lib.dice.rule import Step, step
from rules_lib.dice.throws import Dice

BIKE_KG, CAR_KG = 200, 1500
STARTER_TABLE = ("0", "1d6", "2d6", "4d6", "8d6", "12d6", "16d6", "20d6", "24d6")


def _if(name: str, *values: str) -> Callable[[Mapping[str, Any]], bool]:
    return lambda inputs: inputs[name] in values


_ROLLED, _ENERGY = (
    _if("draft", "flat", "per-band", "energy", "change-of-speed"),
    _if("draft", "energy"),
)
_TWO, _GROUND = _if("collision", *TWO_VEHICLES), _if("collision", "ground")


def _mass_matters(inputs: Mapping[str, Any]) -> bool:
    return _ENERGY(inputs) or (inputs["draft"] == "change-of-speed" and _TWO(inputs))


class CollisionDraft(FromVehicle):
    question = "collision-draft"
    heading = "A draft, not a rule"
    game = "d100 draft"
    example: ClassVar = {"draft": "per-band", "collision": "head-on", "current": 3}
    dials = ("draft", "toughness", "current")
    has_document = True

    draft: Annotated[str, Choice("Draft", {name: rule.title for name, rule in DRAFTS.items()})]
    damage_dice: Annotated[int, Whole("Dice (in all, or for each band)", 1, 12, when=_ROLLED)] = 2
    sides: Annotated[int, Whole("Sides on each", 2, 12, when=_ROLLED)] = 6
    kj_per_step: Annotated[
        float,
        Number("Energy for each × 1 (kJ)", 1, 10**9, slider=(10, 1000), step=10, when=_ENERGY),
    ] = 100
    damage_table: Annotated[
        tuple[str, ...], formulas.Formulas("Damage in bands 0 to 8", when=_if("draft", "table"))
    ] = STARTER_TABLE
    toughness: Annotated[int, TOUGHNESS] = 30
    collision: Annotated[str, Choice("The crash", COLLISIONS)]
    current: Current
    mass: Annotated[float, replace(MASS, when=_mass_matters)] = 1500
    other_current: Annotated[int, Whole("Other vehicle's band", 0, 8, when=_TWO)] = 3
    other_mass: Annotated[
        float, replace(MASS, label="Its mass (kg)", when=lambda v: _TWO(v) and _mass_matters(v))
    ] = 1500
    descent: Annotated[str, Choice("Descent", d100.DESCENTS, when=_GROUND)] = "glide"
    listed_speed: Annotated[
        int,
        Whole("Listed Speed (band)", 0, 8, when=lambda v: _GROUND(v) and v["descent"] == "glide"),
    ] = 5
    altitude_m: Annotated[
        float, Number("Altitude (m)", 1, MOST_ALTITUDE, slider=(10, 1000), step=10, when=_GROUND)
    ] = 300

    @classmethod
    def filled_from(cls, vehicle: d100.Vehicle, said: Mapping[str, Any]) -> dict[str, Any]:
        figures = {"mass": vehicle.mass, "toughness": vehicle.toughness}
        given: dict[str, Any] = {
            name: value for name, value in figures.items() if value is not None
        }
        if given and vehicle.design:
            given["descent"] = d100.descent_kind(vehicle.design)
        return given and given | listed_and_current(vehicle, said)

    @property
    def masses(self) -> list[float]:
        return [self.mass, self.other_mass] if self.collision in TWO_VEHICLES else [self.mass]

    def damage(self, band: int, rules: Rules) -> str:
        if self.draft == "table":
            return self.damage_table[band]
        if self.draft == "energy":
            steps = drafts.energy_steps(band, self.masses, self.kj_per_step, rules)
            return dice_formula(self.damage_dice, self.sides, steps)
        if self.draft == "change-of-speed":
            band = drafts.band_of_change(band, self.masses, rules)
        bands = min(band, 1) if self.draft == "flat" else band
        return dice_formula(self.damage_dice * bands, self.sides)

    def _verdicts(self, rules: Rules) -> list[Verdict]:
        return [verdict(self.damage(band, rules), self.toughness) for band in d100.BANDS]

    def _mass_oddity(self, here: int, rules: Rules) -> list[str]:
        """Warn if a lighter vehicle is safer, comparing this one with a car or a bike."""
        if self.collision not in TWO_VEHICLES or self.draft != "energy":
            return []
        masses = sorted([self.mass, CAR_KG if self.mass < CAR_KG else BIKE_KG])
        light, heavy = (self.model_copy(update={"mass": kg})._verdicts(rules) for kg in masses)
        if (band := review.lighter_is_safer(light, heavy, here)) is None:
            return []
        return [
            f"The lighter vehicle is the safer. Meeting {as_typed(self.other_mass)} kg at "
            f"{d100.BAND_NAMES[band]}, {as_typed(masses[0])} kg is wrecked "
            f"{percent(light[band].p_wrecked)} of the time, and {as_typed(masses[1])} kg "
            f"{percent(heavy[band].p_wrecked)}."
        ]

    def _closing(self, rules: Rules) -> tuple[Fraction, list[Step]]:
        if self.collision != "ground":
            kmh, arithmetic = closing.between(
                self.collision, self.current, self.other_current, rules
            )
            return kmh, [
                step(f"The closing speed is {arithmetic}: {number(kmh, 1)} km/h.", CLOSING)
            ]
        descent = d100.descend(self.descent, self.listed_speed, self.current, 0, rules)
        kmh = closing.with_the_ground(descent, exact(self.altitude_m), rules)
        text = (
            f"From {as_typed(self.altitude_m)} m, it meets the ground sinking at "
            f"{number(kmh, 1)} km/h."
        )
        # These two sink at a share of their speed, which changes from round to round.
        bands = [written.DESCENT] if descent.kind in ("glide", "autorotation") else []
        return kmh, [descent.reason, step(text, CLOSING, *height_rules(descent), *bands)]

    def work_out(self, rules: Rules) -> Working:
        kmh, steps = self._closing(rules)
        band, draft = band_or_top(kmh, rules), DRAFTS[self.draft]
        damages = [self.damage(b, rules) for b in d100.BANDS]
        verdicts = self._verdicts(rules)
        odd, here = review.oddities(verdicts) + self._mass_oddity(band, rules), verdicts[band]
        rows = RowsByValue(
            d100.BANDS, lambda b: Row.of(limits_label(b, rules), damages[b], verdicts[b])
        )
        table = presentation.band_table(rows, self.toughness)
        return Working(
            f"In this draft, the crash closes at {number(kmh, 1)} km/h, which is "
            f"{band_label(band)}. "
            f"The damage is {damages[band]}, and it wrecks the vehicle "
            f"{percent(here.p_wrecked)} of the time.",
            {
                "p_wrecked": ("Chance of a wreck", here.p_wrecked),
                "mean_damage": ("Average damage", here.mean),
                "closing_kmh": ("Closing speed (km/h)", kmh),
                "closing_band": ("Closing band", band),
                "oddities": ("Oddities in the draft", len(odd)),
            },
            [
                *steps,
                step(f"That is {band_label(band)}.", written.SPEED_BANDS),
                step(
                    f"The damage is {damages[band]}, against toughness {self.toughness:,}.",
                    draft,
                    drafts.TOUGHNESS,
                ),
            ],
            table,
            partial(presentation.chart, list(rows.values()), band, self.toughness),
            caveats=[step(f"Oddity: {text}", draft) for text in odd],
            also=[written.COLLISIONS],
            odds={band: here.p_wrecked} if formulas.has_dice(damages[band]) else {},
            counted={"Wrecked": [band]},
            distribution=Distribution.of("Damage", formulas.damage_odds(damages[band])),
            document=presentation.markdown(draft, self._masses_in_words(), table, odd, rules),
        )

    def _masses_in_words(self) -> str:
        if not _mass_matters(dict(self)):
            return ""
        masses = " against ".join(f"{as_typed(kg)} kg" for kg in self.masses)
        each = f", at {as_typed(self.kj_per_step)} kJ a step" if self.draft == "energy" else ""
        return f" This table is for {masses}{each}."

    def play(self, rules: Rules, dice: Dice) -> Play:
        band = band_or_top(self._closing(rules)[0], rules)
        damage = self.damage(band, rules)
        dealt = formulas.roll_damage(damage, dice)
        wrecked = review.wrecks(dealt, self.toughness)
        text = (
            f"{damage} comes to {dealt:,}. The vehicle {'is wrecked' if wrecked else 'survives'}."
        )
        return Play([step(text, DRAFTS[self.draft], drafts.TOUGHNESS)], [band] if wrecked else [])
