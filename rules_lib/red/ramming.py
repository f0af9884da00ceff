"""A ram: the dodge, the damage, the Whiplash, and whether the vehicle drives on."""

from fractions import Fraction
from typing import NamedTuple

from rules_lib.basics.dice import Dice, Throw, totals, weigh
from rules_lib.basics.rule import Step, step
from rules_lib.red import assumed, core, written
from rules_lib.red.checks import check_chance, roll_check
from rules_lib.red.damage import Blow, is_down, strike
from rules_lib.red.rules import Rules

TARGETS = {"pedestrian": "A pedestrian", "cover": "Cover", "vehicle": "Another vehicle"}
WHIPLASH_DAMAGE = 5
DODGED = step(
    "The pedestrian is clear, and may jump on. Nobody is hurt, and the vehicle keeps going.",
    written.DODGING,
)


class Ram(NamedTuple):
    hp: int
    sp: int
    target: str
    target_hp: int
    target_sp: int = 0
    plow_first: bool = False
    dodge_base: int | None = None
    target_has_whiplash: bool = False

    @property
    def target_name(self) -> str:
        return "other vehicle" if self.target == "vehicle" else self.target

    @property
    def whiplash_damage(self) -> int:
        return WHIPLASH_DAMAGE * (self.target == "pedestrian" and not self.target_has_whiplash)

    def whiplash_step(self) -> Step:
        others = {"pedestrian": "the pedestrian", "vehicle": "everyone in the other vehicle"}
        hurt = [] if self.plow_first else ["everyone in the ramming vehicle"]
        hurt += [others[self.target]] if self.target in others else []
        text = (
            f"Whiplash for {' and '.join(hurt)}: {WHIPLASH_DAMAGE} damage each, through any armor."
            if hurt
            else "Nobody gets Whiplash."
        )
        if self.plow_first:
            return step(f"{text} The plow spares its own crew.", written.WHIPLASH, core.UPGRADES)
        return step(text, written.WHIPLASH, core.WHIPLASH_INJURY)


class Crash(NamedTuple):
    ram: Ram
    to_target: Blow
    to_rammer: Blow
    target_damage: int
    """With a pedestrian's Whiplash."""
    target_down: bool
    wrecked: bool
    way_clear: bool
    keeps_going: bool

    def steps(self, rules: Rules) -> list[Step]:
        ram = self.ram
        rolled = f"The {ram_throw(rules)} comes up {self.to_target.rolled}"
        if rolls_twice(ram, rules):
            rolled += f" for the {ram.target_name} and {self.to_rammer.rolled} for the rammer"
        steps = [step(f"{rolled}.", written.RAMMING, assumed.RAM_ROLLS)]
        dealt = f"The {ram.target_name} takes {self.to_target.working()}."
        steps.append(
            step(dealt, written.RAMMING, *([assumed.RAM_ARMOR] if ram.target_sp > 0 else []))
        )
        if ram.plow_first:
            steps.append(step("The plow takes the hit: the rammer is unharmed.", core.UPGRADES))
        else:
            left = ram.hp - self.to_rammer.hp_lost
            state = "It is a wreck." if self.wrecked else f"It has {left} HP left, and runs."
            taken = f"The rammer takes {self.to_rammer.working()}. {state}"
            armor = [assumed.RAM_ARMOR, assumed.VEHICLE_ABLATION] if ram.sp > 0 else []
            steps.append(step(taken, written.RAMMING, written.WRECKS, *armor))
        return [*steps, ram.whiplash_step(), self._ending()]

    def _ending(self) -> Step:
        ram = self.ram
        left = f"has {ram.target_hp - self.target_damage} HP left"
        if ram.target == "pedestrian":
            state = "is at 0 HP or less" if self.target_down else left
            state += ", and may grab on if alive" if self.target_down else " and may grab on"
        else:
            state = "is destroyed" if self.target_down else left
        text = f"The {ram.target_name} {state}."
        text += " The rammer keeps going." if self.keeps_going else " The rammer stops."
        ruled = [assumed.WRECK_STOPS] if self.wrecked and self.way_clear else []
        return step(text, written.STOP_OR_GO, *ruled)


def ram_throw(rules: Rules) -> Throw:
    return Throw(rules.ram_dice, 6)


def rolls_twice(ram: Ram, rules: Rules) -> bool:
    return rules.ram_rolls == "separate" and not ram.plow_first


def ram_blow(rolled: int, sp: int, is_vehicle: bool, rules: Rules) -> Blow:
    wear = 1 if rules.vehicle_ablation or not is_vehicle else 0
    return strike(rolled, sp, sp if rules.ram_armor else 0, wear)


def rammer_blow(rolled: int, sp: int, plow_first: bool, rules: Rules) -> Blow:
    return ram_blow(0 if plow_first else rolled, sp, True, rules)


def resolve_crash(ram: Ram, target_roll: int, rammer_roll: int, rules: Rules) -> Crash:
    to_target = ram_blow(target_roll, ram.target_sp, ram.target == "vehicle", rules)
    to_rammer = rammer_blow(rammer_roll, ram.sp, ram.plow_first, rules)
    damage = to_target.hp_lost + ram.whiplash_damage
    target_down = is_down(ram.target_hp - damage)
    wrecked = is_down(ram.hp - to_rammer.hp_lost)
    way_clear = target_down or ram.target == "pedestrian"
    keeps_going = way_clear and not (wrecked and rules.wreck_stops)
    return Crash(ram, to_target, to_rammer, damage, target_down, wrecked, way_clear, keeps_going)


def roll_damage(ram: Ram, rules: Rules, dice: Dice) -> tuple[int, int]:
    """The target's roll and the rammer's."""
    if not rolls_twice(ram, rules):
        shared = dice.roll(ram_throw(rules), "the ram")
        return shared, shared
    target_roll = dice.roll(ram_throw(rules), f"damage to the {ram.target_name}")
    return target_roll, dice.roll(ram_throw(rules), "damage to the rammer")


def roll_ram(ram: Ram, rules: Rules, dice: Dice) -> tuple[Crash | None, list[Step]]:
    """The crash, or None if it was dodged, and the steps."""
    steps = []
    if ram.dodge_base is not None:
        dodge = roll_check(ram.dodge_base, rules.dodge_dv, "the dodge", rules, dice)
        steps.append(dodge.step("The pedestrian dodges", written.DODGING))
        if dodge.passed:
            return None, [*steps, DODGED]
    crash = resolve_crash(ram, *roll_damage(ram, rules, dice), rules)
    return crash, steps + crash.steps(rules)


def dodge_chance(ram: Ram, rules: Rules) -> Fraction:
    if ram.dodge_base is None:
        return Fraction(0)
    return check_chance(ram.dodge_base, rules.dodge_dv, rules)


class Ending(NamedTuple):
    """What a ram comes to, without the dice that led there."""

    target_damage: int | None
    """None if it was dodged."""
    target_down: bool
    wrecked: bool
    keeps_going: bool


def ending(crash: Crash | None) -> Ending:
    if crash is None:
        return Ending(None, False, False, True)
    return Ending(crash.target_damage, crash.target_down, crash.wrecked, crash.keeps_going)


def ram_odds(ram: Ram, rules: Rules) -> dict[Ending, Fraction]:
    throws = [totals(ram_throw(rules))] * (2 if rolls_twice(ram, rules) else 1)
    struck = weigh(lambda *rolls: ending(resolve_crash(ram, rolls[0], rolls[-1], rules)), *throws)
    dodged = dodge_chance(ram, rules)
    odds = {end: p * (1 - dodged) for end, p in struck.items()} | {ending(None): dodged}
    return {end: p for end, p in odds.items() if p}
