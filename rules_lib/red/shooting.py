"""An attack on a vehicle."""

from fractions import Fraction
from typing import NamedTuple

from rules_lib.dice import Dice
from rules_lib.errors import InputError
from rules_lib.phrases import signed
from rules_lib.red import assumed, core, written
from rules_lib.red.checks import check_chance, roll_check
from rules_lib.red.damage import Blow, is_down, strike
from rules_lib.red.rules import Rules
from rules_lib.red.weapons import Weapon
from rules_lib.rule import Rule, Step, step


class Attack(NamedTuple):
    weapon: Weapon
    base: int
    range_m: float = 0
    weak_spot: bool = False
    moving: bool = True

    @property
    def per_turn(self) -> int:
        return 1 if self.weak_spot else self.weapon.attacks

    @property
    def automatic(self) -> bool:
        return self.weapon.melee and not self.moving

    @property
    def rule(self) -> Rule:
        """The rule that says how this attack hits."""
        if self.weak_spot:
            return written.WEAK_SPOTS
        return assumed.UNAIMED_MELEE if self.weapon.melee else written.SHOOTING

    def check_legal(self, field: str = "weak_spot") -> None:
        if self.weak_spot and self.weapon.explosive:
            raise InputError(
                field,
                f"a {self.weapon.label.lower()} hits an area, so it can't be aimed at a weak spot. "
                "Fire it unaimed, or use another weapon.",
            )

    def dv(self, rules: Rules) -> int | None:
        """None when out of range."""
        return rules.melee_dv if self.weapon.melee else self.weapon.range_dv(self.range_m)

    def aimed_base(self, rules: Rules) -> int:
        return self.base + rules.weak_spot_penalty * self.weak_spot


def hit_chance(attack: Attack, rules: Rules) -> Fraction:
    dv = attack.dv(rules)
    if attack.automatic or dv is None:
        return Fraction(attack.automatic)
    return check_chance(attack.aimed_base(rules), dv, rules)


def attack_blow(rolled: int, sp: int, melee: bool, weak_spot: bool, rules: Rules) -> Blow:
    armor = (sp + 1) // 2 if melee else sp
    multiplier = rules.weak_spot_multiplier if weak_spot else 1
    return strike(rolled, sp, armor, rules.vehicle_ablation, multiplier)


def roll_attack(
    attack: Attack, hp: int, sp: int, what: str, rules: Rules, dice: Dice
) -> tuple[int, int, list[Step]]:
    """One attack. Gives the vehicle's HP and SP after it, and the steps."""
    dv = attack.dv(rules)
    if dv is None:
        return hp, sp, [step(f"{what}: out of range.", core.WEAPONS)]
    if attack.automatic:
        steps = [step(f"{what}: it is standing still, so the blow lands.", attack.rule)]
    else:
        check = roll_check(attack.aimed_base(rules), dv, "the attack", rules, dice)
        aimed = f", aiming at {signed(rules.weak_spot_penalty)}" * attack.weak_spot
        steps = [check.step(what + aimed, attack.rule)]
        if not check.passed:
            return hp, sp, steps
    rolled = dice.roll(attack.weapon.damage, "damage")
    blow = attack_blow(rolled, sp, attack.weapon.melee, attack.weak_spot, rules)
    hp = max(0, hp - blow.hp_lost)
    state = "It is a wreck." if is_down(hp) else f"It has {hp} HP left."
    cited = [core.ARMOR, assumed.VEHICLE_ABLATION] * (sp > 0)
    cited += [written.WEAK_SPOTS] * attack.weak_spot
    steps.append(step(f"The vehicle takes {blow.working()}. {state}", written.WRECKS, *cited))
    return hp, blow.sp_after, steps
