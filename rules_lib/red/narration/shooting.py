"""An attack on a vehicle, in words."""

from typing import NamedTuple

from rules_lib._common.arguments import check_whole
from rules_lib._common.phrases import signed
from rules_lib.dice.replay import played
from rules_lib.dice.rule import Rule, Step, step
from rules_lib.dice.typed import Rolls
from rules_lib.red.attacks import Attack
from rules_lib.red.damage import Blow, is_down
from rules_lib.red.narration.checks import check_step
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.shooting import Attacked, ToHit, play_attack
from rules_lib.red.statements import assumed, core, written

ARMOR_RULES = (core.ARMOR, assumed.VEHICLE_ABLATION)


class AttackRoll(NamedTuple):
    """The vehicle after one attack."""

    hp: int
    sp: int
    steps: list[Step]

    def __repr__(self) -> str:
        return "\n".join(each.text for each in self.steps)


def burst_rules(rules: Rules) -> tuple[Rule, ...]:
    return (core.AUTOFIRE, assumed.TIED_BURST) if rules.ties == "meet" else (core.AUTOFIRE,)


def wear_rules(attack: Attack, blow: Blow) -> list[Rule]:
    return attack.ammunition_rules if blow.sp_after != blow.sp else []


def vehicle_state(hp: int) -> str:
    return "It is a wreck." if is_down(hp) else f"It has {hp} HP left."


def out_of_range(attack: Attack, what: str) -> Step:
    return step(f"{what}: out of range.", attack.source)


def multiplied(attack: Attack, to_hit: ToHit, rolled: int) -> list[Step]:
    """The step in which a burst's damage is multiplied, if the attack is a burst and it hit."""
    times, check, _ = to_hit
    if not (attack.autofire and times and check):
        return []
    margin = check.total - check.dv
    capped = f", and {times} is the most that counts" if margin > times else ""
    text = f"The burst beats the DV by {margin}{capped}: {rolled} × {times} = {rolled * times}."
    return [step(text, core.AUTOFIRE if margin else assumed.TIED_BURST)]


def _to_hit_step(attack: Attack, to_hit: ToHit, what: str, rules: Rules) -> Step:
    if to_hit.check:
        aimed = f", aiming at {signed(rules.weak_spot_penalty)}" if attack.weak_spot else ""
        return check_step(to_hit.check, what + aimed, attack.rule)
    if to_hit.times:
        return step(f"{what}: it is standing still, so the blow lands.", attack.rule)
    return out_of_range(attack, what)


def tell_attack(attack: Attack, attacked: Attacked, what: str, rules: Rules) -> list[Step]:
    opening, blow = _to_hit_step(attack, attacked.to_hit, what, rules), attacked.blow
    if not blow:
        return [opening]
    cited = [*ARMOR_RULES, *wear_rules(attack, blow)] if blow.sp else []
    cited += [written.WEAK_SPOTS] if attack.weak_spot else []
    taken = step(f"The vehicle takes {blow}. {vehicle_state(attacked.hp)}", written.WRECKS, *cited)
    return [opening, *multiplied(attack, attacked.to_hit, attacked.rolled), taken]


def roll_attack(
    attack: Attack,
    hp: int,
    sp: int = 0,
    *,
    dice: Rolls,
    what: str = "The attack",
    rules: Rules = DEFAULT,
) -> AttackRoll:
    """One `attack` on a vehicle with `hp` and `sp` (R13, R14 and R16, written).

    `dice` is the check and then the damage, or `SeededDice`. The working calls the attack `what`.
    `rules` has the table's rulings.

    >>> roll_attack(Attack("assault-rifle", 12, range_m=30), hp=50, sp=13, dice=[6, 19])
    The attack: 12 + 6 = 18 against DV 13: success.
    The vehicle takes 6 damage (19 − 13 armor), and SP drops to 12. It has 44 HP left.
    """
    check_whole(1, hp=hp)
    check_whole(0, sp=sp)
    attacked = played(lambda each: play_attack(attack, hp, sp, each, rules), dice)
    return AttackRoll(attacked.hp, attacked.sp, tell_attack(attack, attacked, what, rules))
