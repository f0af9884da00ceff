"""The odds of a designer's rule, beside icepool's and beside sums worked by hand."""

import random
from fractions import Fraction
from typing import Annotated, Literal

import icepool
import pytest

from rules_lib import InputError, SeededDice, ask, compare, d100, question, solve, sweep
from rules_lib.dice.counting import totals
from rules_lib.dice.throws import Throw


def agrees(odds, die):
    expected = {value: float(die.probability(value)) for value in die.outcomes()}
    return all(abs(odds.get(v, 0) - expected.get(v, 0)) < 1e-11 for v in {*odds, *expected})


@question
def crash(dice, band: int = 3, toughness: int = 30):
    """My crash rule."""
    damage = dice.roll(f"{2 * band}d6")
    return {"damage": damage, "wrecked": damage >= toughness}


@pytest.mark.parametrize("throw", [(1, 1), (1, 100), (2, 6), (7, 3), (20, 12)])
def test_totals(throw):
    assert totals(Throw(*throw)) == dict((throw[0] @ icepool.d(throw[1])).items())


def test_the_first_example():
    answer = ask(crash, band=4)
    wrecked = float((8 @ icepool.d6).probability(">=", 30))
    assert answer.results == {"mean_damage": 28.0, "p_wrecked": pytest.approx(wrecked, abs=1e-13)}
    assert answer.odds("damage")[8] == pytest.approx(6**-8)
    assert answer.exact
    assert answer.frame().shape == (41 + 2, 4)
    assert "Damage: 22. Wrecked: no." in repr(ask(crash, dice=[22]).roll)
    assert ask(crash, band=0).results == {"mean_damage": 0, "p_wrecked": 0}
    assert ask(crash, band=15).results["p_wrecked"] == 1
    assert ask(crash, band=15, toughness=31).results["p_wrecked"] < 1
    assert 0 < ask(crash, band=15, toughness=180).results["p_wrecked"] < 1e-23
    assert crash([7], band=1) == {"damage": 7, "wrecked": False}
    assert 6 <= crash(SeededDice(1))["damage"] <= 36


def generated(source, depth):
    """A rule as a function of dice, and the same rule as an icepool die."""
    number, sides = source.randint(1, 2), source.choice([2, 3, 4, 6])
    throw, die = f"{number}d{sides}", number @ icepool.d(sides)
    kind = source.choice(
        ["branch", "sum", "loop", "part"] if depth else ["roll", "roll", "explode"]
    )
    if kind == "roll":
        return lambda dice: dice.roll(throw), die
    if kind == "explode":

        def explode(dice):
            total = face = dice.roll("d6")
            while face == 6:
                total += (face := dice.roll("d6"))
            return total

        return explode, icepool.d6.explode(depth=20)
    (a, die_a), (b, die_b) = generated(source, depth - 1), generated(source, 0)
    if kind == "branch":
        rule = lambda dice: a(dice) if dice.roll(throw) > sides / 2 else -b(dice)  # noqa: E731
        return rule, (die > sides / 2).if_else(die_a, -die_b)
    if kind == "loop":
        rule = lambda dice: a(dice) + sum(dice.roll("d2") for _ in range(dice.roll("d3")))  # noqa: E731
        return rule, die_a + icepool.d3 @ icepool.d2
    if kind == "sum":
        return lambda dice: a(dice) + b(dice), die_a + die_b

    @question
    def part(dice):
        return a(dice) // 2

    return lambda dice: part(dice) - part(dice), die_a // 2 - die_a // 2


@pytest.mark.parametrize("seed", range(60))
def test_generated_rules_agree_with_icepool(seed):
    play, die = generated(random.Random(seed), 1 + seed % 2)

    @question
    def rule(dice):
        return {"total": play(dice)}

    answer = ask(rule)
    assert answer.exact and agrees(answer.odds("total"), die)
    assert answer.results["mean_total"] == pytest.approx(float(die.mean()), abs=1e-8)


def test_a_rule_that_calls_itself_explodes():
    @question
    def again(dice):
        face = dice.roll("d4")
        return face + again(dice) if face == 4 else face

    assert ask(again).exact
    assert ask(again).results["mean_result"] == pytest.approx(10 / 3, abs=1e-9)


def test_a_part_that_changes_what_it_is_given_is_played_in_place():
    @question
    def add_one(dice, pool: int = 0):
        pool.append(dice.roll("d6"))
        return 0

    @question
    def best(dice):
        pool = []
        add_one(dice, pool), add_one(dice, pool)
        return max(pool)

    assert ask(best).odds("result")[6] == pytest.approx(11 / 36)


def test_too_many_paths_give_a_sample_with_margins():
    @question
    def pool(dice, size: int = 30):
        faces = [dice.roll("d6") for _ in range(size)]
        sixes = faces[::-1].count(6)
        return {"sixes": sixes, "many": sixes >= 6, "all": sixes == size}

    answer, true = ask(pool), float((30 @ (icepool.d6 == 6)).probability(">=", 6))
    many, never = answer.results["p_many"], answer.results["p_all"]
    assert not answer.exact and answer.results == ask(pool).results
    assert many.margin == pytest.approx(1.96 * (true * (1 - true) / 20_000) ** 0.5, rel=0.02)
    assert abs(many - true) < many.margin and never == 0 < never.margin
    swept = sweep(answer, {"size": [2, 30]})
    assert "p_many ±" in swept.csv() and "p_many ±" in swept.frame()
    assert answer.sentence.count("±") == 2 and "All: 0% (0% to 0.02%)" in answer.sentence
    assert all("±" in row[2] or "% to " in row[2] for row in answer.table.written())
    for shown in (swept.sentence, swept.markdown(), compare(ask(pool, size=2), answer).sentence):
        assert "±" in shown


def test_library_rules_take_its_dice_and_the_rulings_that_they_read_are_listed():
    @question
    def test(dice, rules, target: int = 55):
        return {"passed": d100.succeeds(target, dice.roll("d100"), rules)}

    @question
    def hits(dice):
        return d100.roll_test(55, 4, dice=dice).hits

    assert ask(test).results == {"p_passed": 0.55}
    under = ask(test, rulings={"d100_success": "under"})
    assert under.results == {"p_passed": 0.54}
    assert set(under.rulings) == {"d100_success", "always_succeeds_to", "always_fails_from"}
    assert ask(hits).odds("result")[8] == pytest.approx(Fraction(5, 100) * Fraction(3, 10))
    assert "default rulings" in repr(ask(hits).caveats)


def test_rulings_behind_a_cached_rule_are_still_listed():
    @question
    def chance(dice, rules):
        return {"chance": d100.success_chance(55, rules)}

    assert [len(ask(chance).rulings) for _ in range(2)] == [3, 3]


def test_text_has_a_chance_for_each_value_and_0_where_it_cannot_come_up():
    @question
    def stunt(dice, skill: int = 0, road: Literal["dry", "wet"] = "dry"):
        total = dice.roll("2d6") + skill - (road == "wet")
        return {"end": "clean" if total >= 10 else "a crash" if total < 2 else "cost"}

    answer = ask(stunt)
    assert answer.results == pytest.approx({"p_end_clean": 6 / 36, "p_end_cost": 30 / 36})
    frame = sweep(answer, {"road": "all"}, "p_end_a_crash").frame()
    assert frame["p_end_a_crash"].tolist() == pytest.approx([0, 1 / 36])
    assert "a crash: 0% → 2.8%" not in compare(answer, answer).sentence
    rows = compare(answer, ask(stunt, road="wet")).table.rows
    assert ["Chance: end is a crash", "0%", "2.8%", "+2.8 points"] in rows
    assert solve(answer, "skill", "p_end_a_crash", at_least=0.5).ranges == [(-1_000_000, -6)]
    with pytest.raises(InputError, match="never comes up"):
        solve(answer, "skill", "p_end_crsh", at_most=0.1)


def test_solve_meets_several_goals_in_a_narrow_gap_past_the_slider():
    @question
    def hit(dice, band: int = 3, toughness: int = 5):
        return {"wrecked": dice.roll("d10") + 100 * band >= toughness}

    goals = [
        {"result": "p_wrecked", "at_most": 0.5, "when": {"band": 7}},
        {"result": "p_wrecked", "at_least": 0.3, "when": {"band": "7..8"}},
    ]
    found = solve(ask(hit), "toughness", goals=goals)
    assert found.ranges == [(706, 708)]
    assert found.table.headings[1:] == ["p_wrecked when band = 7", "p_wrecked when band = 8"]


def test_annotations_make_the_inputs():
    @question
    def rule(
        dice,
        speed: Annotated[int, "Top speed", range(1, 9)],
        grip: Annotated[float, (0, 1)] = 0.5,
        *,
        edge: Literal[-2, 0, 2] = 0,
        wet=False,
    ):
        return {"sum": speed + grip + edge + wet}

    assert ask(rule, speed=8, edge="-2", wet=True).results == {"mean_sum": 7.5}
    assert sweep(ask(rule, speed=1), {"edge": "-2, 2"}).frame()["mean_sum"].tolist() == [-0.5, 3.5]
    for inputs, words in (({}, "speed: is missing"), ({"speed": 9}, "from 1 to 8")):
        with pytest.raises(InputError, match=words):
            ask(rule, **inputs)


def test_a_designers_sentence_steps_and_chart(capsys):
    def pie(odds):
        return {"data": [{"type": "pie", "values": list(odds["hit"].values())}]}

    @question(sentence="At {skill}, it hits {p_hit} of the time.", chart=pie)
    def shot(dice, skill: int = 2):
        total = dice.roll("d8", "the shot") + skill
        print(f"That makes {total}.")
        return {"hit": total > 8}

    answer = ask(shot, dice=[7])
    assert answer.sentence == "At 2, it hits 25% of the time."
    assert [s.text for s in answer.roll] == [
        "1d8 for the shot shows 7.",
        "That makes 9.",
        "Hit: yes.",
    ]
    assert answer.figure().data[0].values == (0.75, 0.25)
    assert capsys.readouterr().out == ""


def test_a_result_that_is_0_or_false_keeps_one_name_across_a_study():
    @question
    def blow(dice, armor: int = 3):
        return {"damage": dice.roll("d20") > 10 and max(0, dice.roll("d6") - armor)}

    frame = sweep(ask(blow), {"armor": [4, 5, 6]}).frame()
    assert frame.columns.tolist() == ["armor", "mean_damage"]
    assert frame["mean_damage"].tolist() == pytest.approx([3 / 12, 1 / 12, 0])
    assert "can be 5 or more" in solve(ask(blow), "armor", at_most=0.1).sentence


def test_solve_finds_a_float_between_two_steps_and_names_a_limit():
    @question
    def scaled(dice, factor: float = 1.5, size: int = 1):
        return dice.roll(f"{2 * size}d6") * factor

    found = solve(ask(scaled), "factor", goals=[{"at_least": 10}, {"at_most": 10.4}])
    assert found.ranges == [pytest.approx((10 / 7, 10.4 / 7), abs=1e-4)]
    assert "At 101 there is no answer" in solve(ask(scaled), "size", at_least=50).sentence
    assert ask(scaled, factor=0.00025).sentence == "Result averages 0.00175."


def test_what_exploding_dice_leave_out_is_not_called_impossible():
    @question
    def huge(dice):
        sixes = 0
        while dice.roll("d6") == 6:
            sixes += 1
        return sixes > 40

    assert 0 < ask(huge).results["p_result"] < 1e-12
