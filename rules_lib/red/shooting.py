"""An attack: whether it hits, the damage that it rolls, and what that does to a vehicle."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from rules_lib.basics.dice import Dice, totals
from rules_lib.basics.phrases import signed
from rules_lib.basics.rule import Rule, Step, step
from rules_lib.errors import InputError
from rules_lib.red import assumed, core, written
from rules_lib.red.checks import Check, check_chance, check_dice, resolve_check, roll_check
from rules_lib.red.damage import Blow, is_down, strike
from rules_lib.red.rules import Rules
from rules_lib.red.weapons import Weapon

PLAIN_EXPLOSIVES = Rule(
    "RED",
    "house rule",
    "plain-explosives",
    "Plain grenades and rockets",
    "Shooting at vehicles",
    "This launcher takes 1 off SP. In the core rules it is armor-piercing, and takes 2.",
)


class Attack(NamedTuple):
    weapon: Weapon
    base: int
    range_m: float = 0
    weak_spot: bool = False
    moving: bool = True
    autofire: bool = False
    armor_piercing: bool | None = None
    """None for whatever the weapon fires as standard."""

    @property
    def fired(self) -> Weapon:
        """The figures that it uses, which for a burst are the weapon's autofire ones."""
        return self.weapon.burst if self.autofire and self.weapon.burst else self.weapon

    @property
    def per_turn(self) -> int:
        return 1 if self.weak_spot else self.fired.attacks

    @property
    def automatic(self) -> bool:
        return self.weapon.melee and not self.moving

    @property
    def pierces(self) -> bool:
        return self.weapon.explosive if self.armor_piercing is None else self.armor_piercing

    @property
    def wear(self) -> int:
        """What armor loses when this gets through it."""
        return 2 if self.pierces else 1

    @property
    def rule(self) -> Rule:
        """The rule that says how this attack hits."""
        if self.weak_spot:
            return written.WEAK_SPOTS
        return assumed.UNAIMED_MELEE if self.weapon.melee else written.SHOOTING

    @property
    def ammunition_rules(self) -> list[Rule]:
        if self.pierces:
            return [core.ARMOR_PIERCING]
        return [PLAIN_EXPLOSIVES] if self.weapon.explosive else []

    def wear_rules(self, blow: Blow) -> list[Rule]:
        return self.ammunition_rules if blow.sp_after != blow.sp else []

    def check_legal(self, aim_field: str = "weak_spot") -> None:
        name = self.weapon.label
        if self.weak_spot and self.weapon.explosive:
            raise InputError(
                aim_field,
                f"a {name.lower()} hits an area, so it can't be aimed at a weak spot. "
                "Fire it unaimed, or use another weapon.",
            )
        if self.autofire and not self.weapon.burst:
            raise InputError(
                "autofire", f"the {name} has none. Turn it off, or use an SMG or an assault rifle."
            )
        if self.autofire and self.weak_spot:
            raise InputError(
                "autofire", "a burst can't be aimed at a weak spot. Choose one of them."
            )
        if self.armor_piercing and self.weapon.melee:
            raise InputError("armor_piercing", "a melee weapon has no ammunition. Leave it out.")

    def dv(self, rules: Rules) -> int | None:
        """None when out of range."""
        return rules.melee_dv if self.weapon.melee else self.fired.range_dv(self.range_m)

    def aimed_base(self, rules: Rules) -> int:
        return self.base + rules.weak_spot_penalty * self.weak_spot


def hit_chance(attack: Attack, rules: Rules) -> Fraction:
    dv = attack.dv(rules)
    if attack.automatic or dv is None:
        return Fraction(attack.automatic)
    return check_chance(attack.aimed_base(rules), dv, rules)


def burst_multiplier(attack: Attack, hit: Check) -> int:
    """Always 1 for anything but a burst."""
    return min(max(hit.total - hit.dv, 1), attack.fired.most_multiplier)


def roll_damage(attack: Attack, hit: Check | None, dice: Dice) -> tuple[int, list[Step]]:
    """The damage before armor. `hit` is None for a blow that needed no check."""
    rolled = dice.roll(attack.fired.damage, "damage")
    if not (attack.autofire and hit):
        return rolled, []
    times, margin = burst_multiplier(attack, hit), hit.total - hit.dv
    capped = f", and {times} is the most that counts" if margin > times else ""
    text = f"The burst beats the DV by {margin}{capped}: {rolled} × {times} = {rolled * times}."
    return rolled * times, [step(text, core.AUTOFIRE if margin else assumed.TIED_BURST)]


def damage_rolls(attack: Attack, rules: Rules) -> Mapping[int, int]:
    """In how many ways a hit against the range table comes to each damage, before armor."""
    rolls, dv = totals(attack.fired.damage), attack.dv(rules)
    if not attack.autofire or dv is None:
        return rolls
    damage: Counter[int] = Counter()
    for die, ways in check_dice(rules).items():
        if (check := resolve_check(attack.base, die, dv, rules)).passed:
            times = burst_multiplier(attack, check)
            damage.update({rolled * times: ways * n for rolled, n in rolls.items()})
    return damage or rolls


def attack_blow(rolled: int, sp: int, attack: Attack, rules: Rules) -> Blow:
    armor = (sp + 1) // 2 if attack.weapon.melee else sp
    multiplier = rules.weak_spot_multiplier if attack.weak_spot else 1
    return strike(rolled, sp, armor, attack.wear if rules.vehicle_ablation else 0, multiplier)


def roll_attack(
    attack: Attack, hp: int, sp: int, what: str, rules: Rules, dice: Dice
) -> tuple[int, int, list[Step]]:
    """One attack. Gives the vehicle's HP and SP after it, and the steps."""
    dv, check = attack.dv(rules), None
    if dv is None:
        return hp, sp, [step(f"{what}: out of range.", core.WEAPONS)]
    if attack.automatic:
        steps = [step(f"{what}: it is standing still, so the blow lands.", attack.rule)]
    else:
        check = roll_check(attack.aimed_base(rules), dv, "the attack", rules, dice)
        aimed = f", aiming at {signed(rules.weak_spot_penalty)}" if attack.weak_spot else ""
        steps = [check.step(what + aimed, attack.rule)]
        if not check.passed:
            return hp, sp, steps
    rolled, burst = roll_damage(attack, check, dice)
    blow = attack_blow(rolled, sp, attack, rules)
    hp = max(0, hp - blow.hp_lost)
    state = "It is a wreck." if is_down(hp) else f"It has {hp} HP left."
    cited = [core.ARMOR, assumed.VEHICLE_ABLATION, *attack.wear_rules(blow)] if sp else []
    cited += [written.WEAK_SPOTS] if attack.weak_spot else []
    taken = step(f"The vehicle takes {blow.working()}. {state}", written.WRECKS, *cited)
    return hp, blow.sp_after, [*steps, *burst, taken]
