"""The best choice of aiming, against a plain backward induction and against the engine."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from rules_lib import ask, question, red
from rules_lib.red.shooting import play_attack

CAR = {"vehicle": "compact-groundcar"}


def by_hand(d6, shots, base, dv, meets, wears):
    """From the rules as printed, with none of the library."""
    totals = Counter(map(sum, product(range(1, 7), repeat=d6)))
    d10s = product(range(1, 11), repeat=2)
    dice = [a + b if a == 10 else a - b if a == 1 else a for a, b in d10s]

    @cache
    def firing(hp, sp, turns, aimed, shots):
        if hp <= 0 or not shots:
            return best(hp, sp, turns - 1)
        hit = Fraction(sum(base - 8 * aimed + die + meets > dv for die in dice), 100)
        chance = (1 - hit) * firing(hp, sp, turns, aimed, shots - 1)
        for total, ways in totals.items():
            lost = max(0, total - sp) * (1 + aimed)
            left = max(0, sp - 1) if lost and wears else sp
            chance += hit * ways / 6**d6 * firing(hp - lost, left, turns, aimed, shots - 1)
        return chance

    def worths(hp, sp, turns):
        return firing(hp, sp, turns, False, shots), firing(hp, sp, turns, True, 1)

    def best(hp, sp, turns):
        return 1 if hp <= 0 else max(worths(hp, sp, turns)) if turns else 0

    return worths


def listed(words):
    runs = [run.split(" to ") for run in words.replace(" and ", ", ").split(", ") if run != "never"]
    return [hp for run in runs for hp in range(int(run[0]), int(run[-1]) + 1)]


@pytest.mark.parametrize(("meets", "wears"), [(False, True), (True, False)])
@pytest.mark.parametrize(
    ("weapon", "range_m", "d6", "shots", "base"),
    [("assault-rifle", 30, 5, 1, 16), ("heavy-pistol", 5, 3, 2, 19)],
)
def test_every_choice_is_that_of_a_plain_induction(weapon, range_m, d6, shots, base, meets, wears):
    worths = by_hand(d6, shots, base, 13, meets, wears)
    rulings = {"ties": "meet"} if meets else {}
    case = {"weapon": weapon, "range_m": range_m, "base": base, "sp": 5, "turns": 3}
    answer = ask("when-to-aim", **CAR, **case, rulings=rulings | {"vehicle_ablation": wears})
    plain, aimed = worths(50, 5, 3)
    assert answer.results["p_wrecked"] == pytest.approx(max(plain, aimed), abs=1e-12)
    assert answer.results["aim_now"] == (aimed > plain)
    for turns, sp, words in answer.table.rows:
        each = {hp: worths(hp, sp, turns) for hp in range(1, 51)}
        assert listed(words) == [hp for hp, (plain, aimed) in each.items() if aimed > plain]


def test_the_engine_agrees_on_bursts_under_house_rules():
    @question
    def choosing(dice, rules):
        hp, sp = 22, 3
        for _ in range(2):
            aims = dice.choose([False, True])
            attack = red.Attack("smg", 14, 10, aims, autofire=not aims, armor_piercing=True)
            hp, sp = play_attack(attack, hp, sp, dice, rules)[1:3]
        return {"wrecked": red.is_down(hp)}

    table = {"house_rules": {"weak_spot_penalty": -5, "weak_spot_multiplier": 3}}
    smg = {"weapon": "smg", "base": 14, "range_m": 10, "autofire": True, "armor_piercing": True}
    results = ask("when-to-aim", **CAR, **smg, hp=22, sp=3, turns=2, **table).results
    assert results["p_wrecked"] == pytest.approx(ask(choosing, **table).results["p_wrecked"])
    assert results["p_wrecked"] - 0.001 > max(results["p_aimed"], results["p_unaimed"])


def test_a_roll_changes_its_mind():
    rifle = {"weapon": "assault-rifle", "base": 16, "range_m": 30}
    roll = ask("when-to-aim", **CAR, **rifle, turns=2, dice=[8, 22, 2, 9]).roll
    assert [step.text for step in roll if step.text.startswith("With")] == [
        "With 2 turns left, against 50 HP and SP 0: aim.",
        "With 1 turn left, against 6 HP and SP 0: don't aim.",
    ]
    assert roll.marks == ["wrecked"]
