"""The odds of shots at a person.

The engine takes too long over these for a slider. So each stage of `play_shot` is worked out once
for each value of what it reads. `tests/red/test_gunfire_odds.py` checks that the engine agrees.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from rules_lib._common.arguments import check_whole
from rules_lib._engine.exact import odds_of
from rules_lib._engine.hitting_times import State, ended_by_attempt
from rules_lib.dice.counting import totals
from rules_lib.red.attacks import Attack
from rules_lib.red.damage import is_down, wounded_dodge
from rules_lib.red.occupants import IN_THE_OPEN, Exposure, check_shot, land_shot, roll_damage
from rules_lib.red.odds.checks import WAYS
from rules_lib.red.odds.shooting import at_turn_ends, to_hit_odds
from rules_lib.red.rules import DEFAULT, Rules
from rules_lib.red.two_sixes import critical_damage

DamageWays = Mapping[tuple[int, int], int]
"""The ways to each total of the damage dice, with what two sixes add to it."""
Landings = Mapping[tuple[int, int, int | None], int]
"""The ways to each window's HP, SP and HP lost. A shot that doesn't reach them loses None."""
Condition = tuple[int, int, int]
"""The window's HP, the person's SP, and their HP."""


def person_hit_chance(
    attack: Attack, dodge_base: int | None = None, rules: Rules = DEFAULT
) -> Fraction:
    """The chance that an `attack` hits a person who has no cover, under `rules`.

    If they dodge (R14, written), `dodge_base` (DEX + Evasion) + d10 replaces the range DV (core).

    >>> person_hit_chance(Attack("heavy-pistol", 12), dodge_base=12)
    Fraction(459, 1000)
    """
    check_shot(attack, Exposure(dodge_base=dodge_base))
    return 1 - to_hit_odds(attack.aim(rules), dodge_base, rules).get(0, Fraction(0))


def _damage_ways(attack: Attack, at_window: bool, rules: Rules) -> DamageWays:
    whole = sum(totals(attack.fired.damage).values())
    ways: defaultdict[tuple[int, int], int] = defaultdict(int)
    odds = odds_of(lambda dice: roll_damage(attack, at_window, dice, rules))
    for (rolled, faces), chance in odds.items():
        ways[rolled, critical_damage(faces, rules)] += int(chance * whole)
    return ways


def _landings(attack: Attack, target: Exposure, rolls: DamageWays, rules: Rules) -> Landings:
    ways: defaultdict[tuple[int, int, int | None], int] = defaultdict(int)
    for times, chance in to_hit_odds(attack.aim(rules), target.dodges_with, rules).items():
        to_hit = int(chance * WAYS**2)
        if not times:
            ways[target.window_hp, target.sp, None] += to_hit * sum(rolls.values())
            continue
        for (rolled, extra), to_roll in rolls.items():
            after, blow, hp_lost = land_shot(attack, target, rolled * times, extra, rules)
            ways[after.window_hp, after.sp, hp_lost if blow else None] += to_hit * to_roll
    return ways


def _chances(ways: Mapping[State, int]) -> dict[State, float]:
    """Dividing only now keeps an even chance at exactly a half."""
    whole = sum(ways.values())
    return {state: these / whole for state, these in ways.items()}


def struck_by_turn(
    attack: Attack, target: Exposure = IN_THE_OPEN, turns: int = 1, rules: Rules = DEFAULT
) -> list[float]:
    """The chance that a person has been hit after each of some `turns` (R14 and R15, written).

    The same `attack` is made each turn, under `rules`. `target` is their window, armor and dodge.

    >>> struck_by_turn(Attack("assault-rifle", 8, range_m=30), turns=3)
    [0.5, 0.75, 0.875]
    """
    check_shot(attack, target)
    check_whole(1, turns=turns)
    # Two sixes never decide whether a shot reaches them, and totals are quicker to list than faces.
    rolls = {(rolled, 0): ways for rolled, ways in totals(attack.fired.damage).items()}

    def outcomes(window_hp: int) -> Mapping[int | None, float]:
        ways: defaultdict[int | None, int] = defaultdict(int)
        landings = _landings(attack, target._replace(window_hp=window_hp), rolls, rules)
        for (left, _, hp_lost), these in landings.items():
            ways[left if hp_lost is None else None] += these
        return _chances(ways)

    by_attack = ended_by_attempt(target.window_hp, outcomes, turns * attack.per_turn)
    return at_turn_ends(attack, by_attack)


def down_by_turn(
    attack: Attack, hp: int, target: Exposure = IN_THE_OPEN, turns: int = 1, rules: Rules = DEFAULT
) -> list[float]:
    """The chance that a person is below 1 HP after each of some `turns` (R14 and R15, written).

    They start unhurt, with `hp`. Their armor wears, two sixes add 5, and their wounds slow any
    dodge (core). `attack`, `target` and `rules` are as in `struck_by_turn`.

    >>> down_by_turn(Attack("assault-rifle", 8, range_m=30), hp=5, turns=2)  # Any hit will do.
    [0.5, 0.75]
    """
    check_shot(attack, target)
    check_whole(1, hp=hp, turns=turns)

    @cache
    def rolls(at_window: bool) -> DamageWays:
        return _damage_ways(attack, at_window, rules)

    @cache
    def landings(now: Exposure) -> Landings:
        return _landings(attack, now, rolls(now.window_hp > 0), rules)

    def outcomes(condition: Condition) -> Mapping[Condition | None, float]:
        window_hp, sp, left = condition
        dodge = None if target.dodge_base is None else wounded_dodge(target.dodge_base, left, hp)
        ways: defaultdict[Condition | None, int] = defaultdict(int)
        for (glass, worn, hp_lost), these in landings(Exposure(window_hp, sp, dodge)).items():
            after = left - (hp_lost or 0)
            ways[None if is_down(after) else (glass, worn, after)] += these
        return _chances(ways)

    start = target.window_hp, target.sp, hp
    return at_turn_ends(attack, ended_by_attempt(start, outcomes, turns * attack.per_turn))
