"""A ram, in words."""

from typing import NamedTuple

from rules_lib._common.phrases import capital
from rules_lib.dice.damage import Damage
from rules_lib.dice.replay import played
from rules_lib.dice.rule import Rule, Step, step
from rules_lib.dice.typed import Rolls
from rules_lib.red.formulas import in_words
from rules_lib.red.narration.checks import check_step
from rules_lib.red.ramming import (
    WHIPLASH_DAMAGE,
    Crash,
    Ram,
    damage_dealt,
    damage_taken,
    play_ram,
    rolls_twice,
)
from rules_lib.red.rules import DEFAULT, Rules, has_ram_formula, ram_formulas, ram_sides_alike
from rules_lib.red.statements import assumed, core, written

DODGED = step(
    "The pedestrian is clear, and may jump on. Nobody is hurt, and the vehicle keeps going.",
    written.DODGING,
)
RAM_ARMOR_RULES = (assumed.RAM_ARMOR, assumed.VEHICLE_ABLATION)
STOPPING_RULES = (written.STOP_OR_GO, assumed.WRECK_STOPS)
RAM_RULINGS = (assumed.RAM_ROLLS, assumed.RAM_ARMOR, assumed.WRECK_STOPS, assumed.VEHICLE_ABLATION)


def damage_rules(rules: Rules) -> tuple[Rule, ...]:
    """The rules that a ram's damage cites. `ram_rolls` has no say over two different formulas."""
    return (written.RAMMING, assumed.RAM_ROLLS) if ram_sides_alike(rules) else (written.RAMMING,)


def formula_steps(ram: Ram, rules: Rules, dealt: bool = True, taken: bool = True) -> list[Step]:
    """How the formula for either side comes to this ram's dice, if it has names in it."""
    sides = zip(ram_formulas(rules), (damage_dealt, damage_taken), (dealt, taken), strict=True)
    filled = {
        formula: f"When {in_words(figures)}, {formula} is {damage(ram, rules)}."
        for formula, damage, wanted in sides
        if wanted and (figures := ram.figures(formula))
    }
    return [step(text, written.RAMMING) for text in filled.values()]


def rammer_armor_rules(sp: int) -> tuple[Rule, ...]:
    return RAM_ARMOR_RULES if sp else ()


class RamRoll(NamedTuple):
    crash: Crash | None
    """None if it was dodged."""
    steps: list[Step]

    def __repr__(self) -> str:
        return "\n".join(each.text for each in self.steps)


def roll_ram(ram: Ram, *, dice: Rolls, rules: Rules = DEFAULT) -> RamRoll:
    """Play a `ram`: any dodge (R12, written), and if that fails, 6d6 to both sides (R9, written).

    `dice` is what you rolled, in that order, or `SeededDice`. `rules` has the table's rulings.

    >>> roll_ram(Ram("pedestrian", target_hp=30, hp=50, dodge_base=8), dice=[6])
    The pedestrian tries to dodge: 8 + 6 = 14 against DV 13: success.
    The pedestrian is clear, and may jump on. Nobody is hurt, and the vehicle keeps going.
    """
    dodge, crash = played(lambda each: play_ram(ram, each, rules), dice)
    steps = [check_step(dodge, "The pedestrian tries to dodge", written.DODGING)] if dodge else []
    return RamRoll(crash, steps + (crash_steps(ram, crash, rules) if crash else [DODGED]))


def _comes_up(damage: Damage, rolled: int) -> str:
    return f"the {damage} comes up {rolled}" if damage.notation.terms else f"the damage is {rolled}"


def crash_steps(ram: Ram, crash: Crash, rules: Rules) -> list[Step]:
    rolled, own = (
        _comes_up(damage_dealt(ram, rules), crash.to_target.rolled),
        crash.to_rammer.rolled,
    )
    if rolls_twice(ram.plow_first, rules):
        second = own if ram_sides_alike(rules) else _comes_up(damage_taken(ram, rules), own)
        rolled += f" for the {ram.target_name} and {second} for the rammer"
    armor = [assumed.RAM_ARMOR] if ram.target_sp else []
    steps = [
        *(formula_steps(ram, rules, taken=not ram.plow_first) if has_ram_formula(rules) else ()),
        step(f"{capital(rolled)}.", *damage_rules(rules)),
        step(f"The {ram.target_name} takes {crash.to_target}.", written.RAMMING, *armor),
    ]
    if ram.plow_first:
        steps.append(step("The plow takes the hit: the rammer is unharmed.", core.UPGRADES))
    else:
        left = ram.hp - crash.to_rammer.hp_lost
        state = "It is a wreck." if crash.wrecked else f"It has {left} HP left, and runs."
        taken = f"The rammer takes {crash.to_rammer}. {state}"
        steps.append(step(taken, written.RAMMING, written.WRECKS, *rammer_armor_rules(ram.sp)))
    return [*steps, whiplash_step(ram), _last_step(ram, crash)]


def whiplash_step(ram: Ram) -> Step:
    hurt = ["everyone in the ramming vehicle"] if ram.whiplash.rammer else []
    if ram.whiplash.target:
        on_foot = ram.target == "pedestrian"
        hurt.append("the pedestrian" if on_foot else "everyone in the other vehicle")
    text = (
        f"Whiplash for {' and '.join(hurt)}: {WHIPLASH_DAMAGE} damage each, through any armor."
        if hurt
        else "Nobody gets Whiplash."
    )
    if ram.plow_first:
        return step(f"{text} The plow spares its own crew.", written.WHIPLASH, core.UPGRADES)
    return step(text, written.WHIPLASH, core.WHIPLASH_INJURY)


def _last_step(ram: Ram, crash: Crash) -> Step:
    left = f"has {ram.target_hp - crash.target_damage} HP left"
    if ram.target != "pedestrian":
        state = "is destroyed" if crash.target_down else left
    elif crash.target_down:
        state = "is at 0 HP or less, and may grab on if alive"
    else:
        state = f"{left} and may grab on"
    going = "keeps going" if crash.keeps_going else "stops"
    cited = STOPPING_RULES if crash.wrecked and crash.way_clear else (written.STOP_OR_GO,)
    return Step(f"The {ram.target_name} {state}. The rammer {going}.", cited)
