"""A ram: the dodge, the damage, the Whiplash, and whether the vehicle drives on."""

from dataclasses import dataclass
from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.names import find
from rules_lib.dice.damage import Damage
from rules_lib.dice.throws import Dice
from rules_lib.dice.typed import Rolls
from rules_lib.errors import InputError
from rules_lib.red.checks import Check, roll_check
from rules_lib.red.damage import Blow, is_down, strike
from rules_lib.red.formulas import Figures, damage_of, names_in
from rules_lib.red.rules import DEFAULT, Rules, ram_formulas, ram_sides_alike
from rules_lib.red.statements import written
from rules_lib.red.tables.vehicles import metres_a_turn

TARGETS = {"pedestrian": "A pedestrian", "cover": "Cover", "vehicle": "Another vehicle"}
WHIPLASH_DAMAGE = 5


@dataclass(frozen=True)
class Ram:
    """A vehicle with `hp` and `sp`, about to hit a target with `target_hp` and `target_sp`.

    Args:
        target: "pedestrian", "cover" or "vehicle".
        plow_first: Whether the rammer hits with a combat plow.
        dodge_base: The DEX + Evasion of a pedestrian who dodges.
        target_has_whiplash: Whether a pedestrian has Whiplash already.
        move: The rammer's MOVE. Only a table's own damage formula reads this and those below.
        metres: How far it has driven this turn. Left out, that is a full Move Action.
        max_hp: The rammer's HP when undamaged. Left out, it is undamaged.
        target_max_hp: The same for the target.
    """

    target: str
    target_hp: int
    hp: int
    target_sp: int = 0
    sp: int = 0
    plow_first: bool = False
    dodge_base: int | None = None
    target_has_whiplash: bool = False
    move: int | None = None
    metres: int | None = None
    max_hp: int | None = None
    target_max_hp: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", find(self.target, TARGETS, "target", "target"))
        _check(self)

    @property
    def target_name(self) -> str:
        return "other vehicle" if self.target == "vehicle" else self.target

    @property
    def whiplash(self) -> "Whiplash":
        return who_gets_whiplash(self.target, self.plow_first)

    def figures(self, *formulas: str) -> Figures:
        """The value in this ram of each name that the damage `formulas` use.

        >>> Ram("cover", target_hp=25, hp=50, move=20).figures("(metres / 10)d6")
        (('metres', 40),)
        """
        return tuple([(name, self._figure(name)) for name in names_in(*formulas)])

    def _figure(self, name: str) -> int:
        given: int | None = getattr(self, name)
        if given is not None:
            check_whole(0, **{name: given})
            return given
        if name == "move":
            raise InputError(
                name, "is missing, and the ram's formula needs it. Give it in the Ram."
            )
        if name == "metres":
            return metres_a_turn(self._figure("move"))
        return self.hp if name == "max_hp" else self.target_hp


class Crash(NamedTuple):
    """What a ram did to each side."""

    to_target: Blow
    to_rammer: Blow
    target_damage: int
    """The HP that the target loses, with a pedestrian's Whiplash."""
    target_down: bool
    wrecked: bool
    way_clear: bool
    keeps_going: bool


class Whiplash(NamedTuple):
    """Whether the people on each side of a crash get Whiplash."""

    rammer: bool
    target: bool


def can_be_rammed(hp: int) -> bool:
    """Driving into cover or a wreck that has no `hp` isn't a ram, and hurts nobody (R9, written).

    >>> can_be_rammed(5), can_be_rammed(0)
    (True, False)
    """
    return hp > 0


def play_ram(ram: Ram, dice: Dice, rules: Rules = DEFAULT) -> tuple[Check | None, Crash | None]:
    """The dodge, if there is one (R12, written), and unless it works, the crash (R9, written)."""
    dodge = None if ram.dodge_base is None else roll_dodge(ram.dodge_base, dice=dice, rules=rules)
    if dodge and dodge.passed:
        return dodge, None
    return dodge, resolve_crash(ram, *roll_damage(ram, rules, dice), rules)


def roll_dodge(dodge_base: int, *, dice: Rolls, rules: Rules = DEFAULT) -> Check:
    """A pedestrian gets clear with `dodge_base` (DEX + Evasion) + d10 against DV 13 (R12, written).

    `dice` and `rules` are as in `roll_check`.

    >>> roll_dodge(8, dice=[6])
    8 + 6 = 14 against DV 13: success
    """
    return roll_check(dodge_base, rules.dodge_dv, dice=dice, purpose="the dodge", rules=rules)


def damage_dealt(ram: Ram, rules: Rules) -> Damage:
    """What is hit takes 6d6 (R9, written), unless the table has a formula of its own."""
    formula, _ = ram_formulas(rules)
    return damage_of(formula, ram.figures(formula), "ram_dealt")


def damage_taken(ram: Ram, rules: Rules) -> Damage:
    """The rammer takes the same (R9, written), unless the table has a formula for that too."""
    _, formula = ram_formulas(rules)
    return damage_of(formula, ram.figures(formula), "ram_taken" if rules.ram_taken else "ram_dealt")


def rolls_twice(plow_first: bool, rules: Rules) -> bool:
    """Whether the rammer has a roll of its own (assumed: `ram_rolls`). Two formulas need two."""
    return (rules.ram_rolls == "separate" or not ram_sides_alike(rules)) and not plow_first


def roll_damage(ram: Ram, rules: Rules, dice: Dice) -> tuple[int, int]:
    """The target's roll and the rammer's."""
    if not rolls_twice(ram.plow_first, rules):
        shared = damage_dealt(ram, rules).roll(dice, "the ram")
        return shared, shared
    target_roll = damage_dealt(ram, rules).roll(dice, f"damage to the {ram.target_name}")
    return target_roll, damage_taken(ram, rules).roll(dice, "damage to the rammer")


def resolve_crash(ram: Ram, target_roll: int, rammer_roll: int, rules: Rules = DEFAULT) -> Crash:
    """What a `ram` does, given each side's damage: `target_roll` and `rammer_roll` (R9, written).

    A pedestrian takes Whiplash too (R10, written). The rammer goes on past a pedestrian, or through
    what it destroys (R11, written), unless `rules` stops a wreck (assumed: `wreck_stops`).

    >>> resolve_crash(Ram("cover", target_hp=25, hp=50), 26, 26).keeps_going
    True
    """
    to_target = ram_blow(target_roll, ram.target_sp, ram.target == "vehicle", rules)
    to_rammer = rammer_blow(rammer_roll, ram.sp, ram.plow_first, rules)
    damage = to_target.hp_lost
    if ram.target == "pedestrian":
        damage += whiplash_damage(ram.target_has_whiplash)
    target_down = is_down(ram.target_hp - damage)
    wrecked = is_down(ram.hp - to_rammer.hp_lost)
    way_clear = target_down or ram.target == "pedestrian"
    keeps_going = way_clear and not (wrecked and rules.wreck_stops)
    return Crash(to_target, to_rammer, damage, target_down, wrecked, way_clear, keeps_going)


def drives_on(crash: Crash | None) -> bool:
    """With no crash, because of a dodge, nothing stops the vehicle (R12, written)."""
    return crash is None or crash.keeps_going


def ram_blow(rolled: int, sp: int, is_vehicle: bool, rules: Rules) -> Blow:
    """Each side takes off its own SP (assumed: `ram_armor`, `vehicle_ablation`)."""
    wear = 1 if rules.vehicle_ablation or not is_vehicle else 0
    return strike(rolled, sp, sp if rules.ram_armor else 0, wear)


def rammer_blow(rolled: int, sp: int, plow_first: bool, rules: Rules) -> Blow:
    """The rammer takes the damage too (R9, written), unless its plow hits first (core)."""
    return ram_blow(0 if plow_first else rolled, sp, True, rules)


def hits_plow_first(combat_plow: bool, frontal: bool) -> bool:
    """A combat plow helps only in a frontal ram (core)."""
    return combat_plow and frontal


def who_gets_whiplash(target: str, plow_first: bool = False) -> Whiplash:
    """A struck pedestrian gets Whiplash, as does everyone in either vehicle (R10, written).

    `target` is "pedestrian", "cover" or "vehicle". Hitting it `plow_first` spares the rammer's own
    crew (core).

    >>> who_gets_whiplash("vehicle", plow_first=True)
    Whiplash(rammer=False, target=True)
    """
    return Whiplash(not plow_first, find(target, TARGETS, "target", "target") != "cover")


def whiplash_damage(has_whiplash: bool = False) -> int:
    """Whiplash deals 5 through any armor (core), or 0 to one who `has_whiplash` already (assumed).

    >>> whiplash_damage(), whiplash_damage(has_whiplash=True)
    (5, 0)
    """
    return 0 if has_whiplash else WHIPLASH_DAMAGE


def check_can_dodge(target: str) -> None:
    if target != "pedestrian":
        raise InputError(
            "dodge_base",
            f"only a pedestrian can dodge a ram ({written.DODGING.id}), and the target is "
            f"{TARGETS[target].lower()}. Leave it out.",
        )


def _check(ram: Ram) -> None:
    check_whole(1, hp=ram.hp)
    check_whole(0, sp=ram.sp, target_sp=ram.target_sp)
    check_whole(target_hp=ram.target_hp)
    if ram.target != "pedestrian" and not can_be_rammed(ram.target_hp):
        raise InputError("target_hp", "with no HP, it isn't a ram. Give 1 or more.")
    if ram.dodge_base is not None:
        check_can_dodge(ram.target)
