"""What the RED questions about attacks share: their inputs, and the steps that explain one."""

from dataclasses import fields, replace
from typing import Annotated, Self

from pydantic import model_validator

from rules_lib import red
from rules_lib._common.fields import Choice, Figures, Flag, Number, Whole
from rules_lib._common.phrases import as_typed, count, number, percent, signed
from rules_lib._workbook.answers import Question
from rules_lib.dice.rule import Step, step
from rules_lib.red.narration.checks import CHECK_RULES
from rules_lib.red.narration.shooting import ARMOR_RULES, burst_rules
from rules_lib.red.statements import assumed, core, written
from rules_lib.red.tables.weapons import RANGES_M, OwnWeapon, between_brackets, weapon_named

OWN_FIGURES = Figures(
    "Your own figures", OwnWeapon, start={"name": "My gun", "d6": 4, "dvs": red.WEAPONS["smg"].dvs}
)
WeaponName = Annotated[
    str | OwnWeapon, Choice("Weapon", {n: w.label for n, w in red.WEAPONS.items()}, OWN_FIGURES)
]
Base = Annotated[int, Whole("Attacker's stat + skill + modifiers", slider=(0, 25))]
RANGE = Number("Range (m)", 0, 1_000_000, slider=(0, 250), landmarks=lambda *_: RANGES_M)
Range = Annotated[float, replace(RANGE, when=lambda v: not weapon_named(v["weapon"]).melee)]
Moving = Annotated[
    bool, Flag("The vehicle is moving", when=lambda v: weapon_named(v["weapon"]).melee)
]
Autofire = Annotated[
    bool,
    # It stays in view while it is on, so that a pistol is refused and never passes for a burst.
    Flag(
        "Autofire (base uses that skill)",
        when=lambda v: bool(v["autofire"] or weapon_named(v["weapon"]).burst),
    ),
]
ArmorPiercing = Annotated[
    bool | None,
    Flag(
        "Armor-piercing",
        unset="standard",
        when=lambda v: not weapon_named(v["weapon"]).melee,
        usual=lambda v: weapon_named(v["weapon"]).explosive,
    ),
]


class AttackQuestion(Question):
    """A question whose inputs include some fields of `red.Attack`, under the same names."""

    @property
    def attack(self) -> red.Attack:
        names = {field.name for field in fields(red.Attack)}
        return red.Attack(**{name: value for name, value in self if name in names})

    @model_validator(mode="after")
    def _can_be_made(self) -> Self:
        _ = self.attack  # Making an illegal attack raises an InputError.
        return self


def burst_steps(attack: red.Attack, rules: red.Rules) -> list[Step]:
    if not attack.autofire:
        return []
    text = (
        f"The {attack.fired.damage} is multiplied by the points that the DV is beaten by, up to "
        f"{attack.fired.most_multiplier}."
    )
    return [Step(text, burst_rules(rules))]


def attack_steps(attack: red.Attack, sp: int, rules: red.Rules) -> list[Step]:
    """Return the steps for how an attack that is in range hits, and what it then does."""
    weapon = attack.fired
    each = f"{weapon.label}: {weapon.damage}, {count(attack.per_turn, 'attack')} a turn."
    single = [core.AIMED_ATTACK] if attack.weak_spot else []
    steps = [step(each, attack.source, *single, assumed.NO_RELOADING)]
    if attack.automatic:
        steps.append(step("The vehicle is standing still, so every blow lands.", attack.rule))
    else:
        where = "in melee" if weapon.melee else f"at {as_typed(attack.range_m)} m"
        aimed = f", {signed(rules.weak_spot_penalty)} for aiming," if attack.weak_spot else ""
        text = (
            f"It is DV {attack.dv(rules)} {where}. {number(attack.base)} + d10{aimed} hits "
            f"{percent(red.hit_chance(attack, rules))} of the time."
        )
        in_gap = not weapon.melee and between_brackets(attack.range_m)
        rounded = [assumed.BETWEEN_RANGES] if in_gap else []
        steps.append(step(text, attack.rule, *CHECK_RULES, *rounded))
    steps += burst_steps(attack, rules)
    if sp:
        faced = "Half the SP, rounded up, comes" if weapon.melee else "The SP comes"
        wears = f"drops by {attack.wear} each time that damage gets through"
        wears = wears if rules.vehicle_ablation else "never wears down"
        text = f"{faced} off each hit. The SP {wears}."
        steps.append(step(text, *ARMOR_RULES, *attack.ammunition_rules))
    if attack.weak_spot:
        text = f"Damage that gets through is multiplied by {rules.weak_spot_multiplier}."
        steps.append(step(text, written.WEAK_SPOTS))
    return steps


def standing(moving: bool) -> str:
    return "a moving vehicle" if moving else "a parked vehicle"
