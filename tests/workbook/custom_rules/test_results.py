"""A rule's results as a designer reads them. Expected values are worked out here, by hand."""

import json
import math
import statistics
from enum import Enum
from itertools import product
from typing import Literal

import pytest
from pytest import approx

from rules_lib import InputError, Table, Workbook, ask, compare, d100, question, red, solve, sweep
from rules_lib._common.phrases import Estimate, number, percent
from rules_lib._workbook.custom_rules.report import Report
from rules_lib._workbook.custom_rules.tally import Tally, outcome_of
from rules_lib._workbook.exports.explorer import explore
from rules_lib.dice.distribution import Distribution


@question
def strike(dice, needs: int = 5):
    hit = dice.roll("d6") >= needs
    return {"hit": hit, "damage": dice.roll("d4") if hit else None}


@question
def two_dice(dice):
    return {"damage": dice.roll("2d6")}


@question
def one_die(dice):
    return {"harm": dice.roll("d12")}


@question
def jackpot(dice, stake: int = 1):
    """Its rolls are all kept, so that there are too many states to be exact."""
    rolls = [dice.roll("d100") for _ in range(8)]
    won = hash(tuple(rolls)) % 10**9 == 0
    return {"payout": stake * 10**10 if won else 0, "won": won}


def test_a_distribution_has_the_usual_figures():
    totals = [a + b for a, b in product(range(1, 7), repeat=2)]
    odds = ask(two_dice).distribution("damage")
    assert dict(odds) == approx({n: totals.count(n) / 36 for n in range(2, 13)})
    assert (odds.mean, odds.sd) == approx((7, statistics.pstdev(totals)))
    assert [odds.quantile(q) for q in (0, 0.25, 15 / 36, 0.5, 0.75, 1)] == [2, 5, 6, 7, 9, 12]
    assert (odds.at_least(9.5), odds.at_most(3)) == approx((6 / 36, 3 / 36))
    assert (odds.at_least(2), odds.at_least(13), odds.at_most(1), odds.at_most(99)) == (1, 0, 0, 1)
    for bad in (lambda: odds.quantile(50), lambda: odds.at_least("seven")):
        with pytest.raises(InputError, match="not allowed"):
            bad()


def test_a_built_in_answer_has_the_same_type():
    odds = ask("ram", vehicle="roadbike", target="cover", target_hp=25).distribution("damage")
    assert type(odds) is Distribution
    assert (odds.mean, odds.sd, odds.at_least(36)) == approx((21, math.sqrt(17.5), 6**-6))
    with pytest.raises(InputError, match="has no distribution"):
        ask("speed-band", speed=100).distribution()


def test_what_is_past_the_last_turn_is_only_a_bound():
    odds = Distribution.of_first("Turn", [0.1, 0.5, 0.8])
    assert dict(odds) == approx({1: 0.1, 2: 0.4, 3: 0.3})
    assert [odds.at_least(n) for n in (1, 2, 3, 4)] == approx([1, 0.9, 0.5, 0.2])
    assert [odds.at_most(n) for n in (1, 2, 3)] == approx([0.1, 0.5, 0.8])
    assert [odds.quantile(q) for q in (0.1, 0.5, 0.9)] == [1, 2, None]
    assert number(odds.mean) == "at least 2.6"
    with pytest.raises(InputError, match="as far as 3"):
        odds.at_most(4)


def test_none_gives_conditional_odds():
    answer = ask(strike)
    assert answer.results == approx({"p_hit": 1 / 3, "mean_damage": 2.5, "p_damage_applies": 1 / 3})
    assert answer.odds("damage") == approx(dict.fromkeys((1, 2, 3, 4), 0.25))
    assert "Damage applies 33.3% of the time, and then averages 2.5." in answer.sentence
    assert "Damage doesn't apply." in ask(strike, dice=[1]).roll.steps[-1].text


def test_a_result_that_always_or_never_applies():
    never = ask(strike, needs=7)
    assert never.results == {"p_hit": 0, "p_damage_applies": 0}
    assert "Damage never applies." in never.sentence and never.figure().data
    for start in (1, 5, 7):
        found = sweep(ask(strike, needs=start), {"needs": [1, 4, 7]}).frame()
        assert list(found["p_damage_applies"]) == [1, 0.5, 0]
    assert solve(never, "needs", "p_damage_applies", at_least=0.8, among="1..7").values == [1, 2]


def test_joint_odds():
    joint = ask(strike).odds("hit", "damage")
    assert joint == approx({(False, None): 2 / 3} | {(True, n): 1 / 12 for n in (1, 2, 3, 4)})
    assert [type(hit) for hit, _ in joint] == [bool] * 5


class Wound(Enum):
    none = 9
    light = 5
    grave = 7


Grade = Literal["poor", "fair", "good"]
PLACES = ("legs", "body", "head")


def by_enum(dice):
    return [Wound.grave, Wound.none, Wound.light][dice.roll("d3") - 1]


def by_literal(dice) -> Grade:
    return ["good", "poor", "fair"][dice.roll("d3") - 1]


def by_local_literal(dice):
    pace: Literal["slow", "brisk", "fast"] = ["fast", "slow", "brisk"][dice.roll("d3") - 1]
    return pace


def by_source(dice):
    face = dice.roll("d3")
    return "win" if face == 3 else "draw" if face == 1 else "loss"


def by_helper(dice):
    return by_source(dice)


def by_global(dice):
    return PLACES[-dice.roll("d3")]


def by_number(dice):
    return f"round {dice.roll('d3') * 4}"


@pytest.mark.parametrize(
    ("rule", "order"),
    [
        (by_enum, ["none", "light", "grave"]),
        (by_literal, ["poor", "fair", "good"]),
        (by_local_literal, ["slow", "brisk", "fast"]),
        (by_source, ["win", "draw", "loss"]),
        (by_helper, ["win", "draw", "loss"]),
        (by_global, ["legs", "body", "head"]),
        (by_number, ["round 4", "round 8", "round 12"]),
    ],
)
def test_texts_keep_their_order(rule, order):
    answer = ask(question(rule))
    assert list(answer.odds("result")) == [row[1] for row in answer.table.rows] == order
    assert sorted(order, key=answer.sentence.index) == order
    assert answer.distribution().at_least(order[1]) == approx(2 / 3)


def test_a_vehicle_as_an_input():
    @question
    def bump(dice, car: red.Vehicle, other: d100.Vehicle):
        return {"left": car.hp - dice.roll("d6"), "handling": other.handling}

    mine = red.Vehicle.read({"name": "Mule", "hp": 77, "seats": 2, "move": 10})
    table, other = Table().with_vehicles([mine]), d100.Vehicle.stock()[1]
    answer = ask(bump, car="mule", other=other.id, table=table)
    assert answer.results == {"mean_left": 73.5, "mean_handling": other.handling}
    assert list(sweep(answer, {"car": ["roadbike", "mule"]}).frame()["mean_left"]) == [31.5, 73.5]
    with pytest.raises(InputError, match="no vehicle"):
        ask(bump, car=other.id, other=other.id)
    lab = Workbook(table).lab(bump)
    lab.set(car="mule")
    assert lab.answer.results["mean_left"] == 73.5


@pytest.mark.parametrize(
    ("value", "margin", "words"),
    [
        (1234.567, 98.3, "1,230 ± 100"),
        (3.51234, 0.0234, "3.512 ± 0.024"),
        (7.26, 0.61, "7.3 ± 0.7"),
    ],
)
def test_an_estimate_fits_its_margin(value, margin, words):
    assert number(Estimate(value, margin)) == words
    assert percent(Estimate(0.4337, 0.069)) == "43% ± 7%"


def test_a_margin_never_runs_past_the_possible():
    # Wilson's interval for 98 of 100 is 93.0% to 99.4%, and for 0 of 100 it ends at 3.7%.
    nearly = Estimate.of_chance(0.98, 100)
    assert percent(nearly) == "98% (92% to 100%)"
    assert nearly.margin == pytest.approx(0.98 - 0.92999, abs=1e-5)
    assert percent(Estimate.of_chance(0, 100)) == "0% (0% to 4%)"
    assert percent(Estimate(0.96, 0.04, (0, 1))) == "96% ± 4%"
    rare = Distribution("Loot", {0: 999, 50: 1}, plays=1000)
    for figure in (rare.mean, rare.sd):
        assert figure < figure.margin and "(0 to " in number(figure)


def test_a_missed_jackpot_is_never_certain():
    answer = ask(jackpot)
    assert not answer.exact and answer.results["mean_payout"].margin == math.inf
    assert "can't settle its average" in answer.sentence and "jackpot" in repr(answer.caveats)
    assert "± 0 " not in repr(answer).replace("\n", " ")
    assert answer.summary.rows[:2] == [["Mean", "0 ± ?"], ["Standard deviation", "0 ± ?"]]
    for result, bound in (("mean_payout", 1), ("p_won", 0)):
        solved = solve(answer, "stake", result, at_most=bound, among=[1])
        assert solved.values == [] and "A sample can't show" in solved.sentence


def test_a_jackpot_seen_once_has_a_margin_for_seeing_five():
    mean = Distribution("Payout", {0: 19_999, 20_000: 1}, plays=20_000).mean
    assert mean == 1 and mean + mean.margin > 5.57  # The Poisson limit for one sighting.


def test_a_conditional_sample_counts_only_the_plays_that_apply():
    counts = {None: 9_900, True: 50, False: 50}
    tally = Tally({outcome_of({"crit": value}): n for value, n in counts.items()}, 10_000, False)
    report = Report(tally, by_source, ask(two_dice).asked, "{p_crit}")
    working = report.working(
        None, steps=[], caveats=[], also=[], rolls=True, tracked={}, strategy=None
    )
    assert working.sentence == "50% ± 10%"


def drawn(lab):
    return json.loads(lab.plot.feed.figure)["data"]


def test_a_lab_switches_its_chart_and_shares_what_was_seen():
    lab = Workbook(Table()).lab(strike, seed=1)
    lab.open_tab("Table")
    lab.views.widget.value = "at-least"
    lab.set(needs=3)
    lab.roller.roll(100)
    bars, rolls = drawn(lab)[:2]
    assert bars["y"] == [1, 0.75, 0.5, 0.25] and rolls["y"][0] == 1
    assert "Upper quartile" in lab.details.current.widget.value
    assert lab.current().chart()["data"][0]["y"] == bars["y"]
    assert explore(lab.current(), most=8).saved["chart"]["data"][0]["y"] == bars["y"]


@pytest.mark.parametrize(
    "name",
    ["driving", "maneuvers", "ram", "rams-survived", "shooting", "shoot-occupant", "vehicle-test"],
)
def test_rolls_lie_over_a_built_in_distribution(name):
    lab = Workbook(Table()).lab(name, seed=1)
    lab.roller.roll(300)
    for mode in ("exactly", "at-least", "at-most"):
        lab.views.widget.value = mode
        bars, rolls = drawn(lab)
        odds = dict(zip(bars["x"], bars["y"], strict=True))
        assert rolls["y"] == approx([odds[value] for value in rolls["x"]], abs=0.08)


def test_two_rules_are_compared_under_their_own_names():
    both = compare(ask(two_dice), ask(one_die), "at-least")
    old, new = both.figure().data
    assert (old.name, new.name) == ("Two dice", "One die") == tuple(both.labelled.headings[1:3])
    assert (old.y[-1], new.y[-1]) == approx((1 / 36, 1 / 12))
    assert both.sentence == "Damage or Harm: mean: 7 for “Two dice”, and 6.5 for “One die” (−0.5)."
