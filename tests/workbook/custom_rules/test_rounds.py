"""What a rule tracks, against sums that are worked out here."""

from collections import Counter
from enum import Enum
from math import comb

import pytest
from pytest import approx

from rules_lib import Workbook, ask, question, save_page
from rules_lib._engine.findings import Findings
from rules_lib._workbook.custom_rules.rounds import Tracked
from rules_lib._workbook.display.charts import Sample
from rules_lib._workbook.exports.explorer import explore
from rules_lib.dice.typed import TypedDice
from rules_lib.errors import InputError


@question
def walk(dice, rounds: int = 8):
    gap = 4
    for _ in range(rounds):
        gap += dice.roll("d4") - 3
        dice.track(gap=gap, close=gap <= 2)
        if gap <= 0:
            return True
    return False


def gaps():
    """The chance of each gap in each round, among all plays."""
    going, found = {4: 1}, []
    for _ in range(8):
        found.append(Counter())
        for gap, chance in going.items():
            for step in (-2, -1, 0, 1):
                found[-1][gap + step] += chance / 4
        going = {gap: chance for gap, chance in found[-1].items() if gap > 0}
    return found


def traces(spec, name):
    return [trace for trace in spec["data"] if trace["name"] == name]


def test_each_round_is_over_the_plays_that_got_that_far():
    answer = ask(walk)
    assert answer.exact
    rounds = zip(answer.by_round("gap"), answer.by_round("close"), gaps(), strict=True)
    for gap, close, expected in rounds:
        going = expected.total()
        assert gap.applies == close.applies == approx(going)
        assert dict(gap) == approx({value: p / going for value, p in expected.items()})
        assert close.kind == "flag"
        assert close[True] == approx(sum(p for value, p in expected.items() if value <= 2) / going)
    assert answer.by_round("gap")[1].applies == 1


def test_a_round_is_a_call_however_the_calls_are_nested():
    @question
    def volleys(dice):
        hits = 0
        for _ in range(2):
            for _ in range(3):
                if dice.roll("d3") == 1:
                    hits += 1
                    dice.track(hits=hits)
        return hits

    rounds = ask(volleys).by_round()
    assert [dict(odds) for odds in rounds] == [{n: 1} for n in range(1, 7)]
    at_least = [sum(comb(6, k) * 2 ** (6 - k) for k in range(n, 7)) / 3**6 for n in range(1, 7)]
    assert [odds.applies for odds in rounds] == approx(at_least)


@pytest.mark.parametrize("sides", [2, 6, 40])
def test_a_loop_with_no_last_round_is_listed_until_almost_none_are_left(sides):
    @question
    def waiting(dice):
        while True:
            face = dice.roll(f"d{sides}")
            dice.track(face=face)
            if face == 1:
                return True

    answer = ask(waiting)
    rounds = answer.by_round("face")
    assert answer.exact and 0 < rounds[-1].applies < 1e-8
    assert [o.applies for o in rounds] == approx([(1 - 1 / sides) ** n for n in range(len(rounds))])
    assert [odds.mean for odds in rounds] == approx([(sides + 1) / 2] * len(rounds))
    assert len(traces(answer.viewed("by-round").chart(), "Median")[0]["x"]) <= 80


class Hull(Enum):
    sound = 1
    holed = 2


@question
def leak(dice):
    hull = Hull.sound
    dice.track(hull=hull, water=None, note="<b>dry")
    for now in (1, 2):
        if dice.roll("d4") == 1:
            hull = Hull.holed
        dice.track(hull=hull, water=now if hull is Hull.holed else None, note=now)
    return hull is Hull.holed


def test_texts_keep_their_order_and_none_does_not_apply():
    answer = ask(leak)
    assert [list(odds.items()) for odds in answer.by_round("hull")] == [
        [("sound", 1), ("holed", 0)],
        [("sound", 3 / 4), ("holed", 1 / 4)],
        [("sound", 9 / 16), ("holed", 7 / 16)],
    ]
    water = [(dict(odds), odds.applies) for odds in answer.by_round("water")]
    assert water == [({}, 0), ({1: 1}, 1 / 4), ({2: 1}, 7 / 16)]
    assert answer.by_round("note")[2]["2"] == 1


def test_texts_are_stacked_with_a_roll_through_them():
    answer, sample = ask(leak).viewed("by-round"), Sample()
    sample.add(answer.play(TypedDice([2, 1])).marks)
    spec = answer.chart(sample)
    (holed,) = traces(spec, "Hull: holed")
    assert (holed["base"], holed["y"]) == ([1, 3 / 4, 9 / 16], [0, 1 / 4, 7 / 16])
    assert traces(spec, "Your last roll")[0]["y"] == [1 / 2, 3 / 8, 25 / 32, None]
    assert traces(spec, "Has water")[0]["y"] == [0, 1 / 4, 7 / 16]
    assert traces(spec, "Note: &lt;b&gt;dry") and answer.figure()


def test_the_chart_and_the_table_hold_the_middle_and_the_spread():
    def quantiles(share):
        return [
            min(g for g in odds if sum(odds[v] for v in odds if v <= g) >= share * odds.total())
            for odds in gaps()
        ]

    answer, sample = ask(walk).viewed("by-round"), Sample()
    for faces in ([1, 1], [4, 1, 1, 1], [1, 1]):
        sample.add(answer.play(TypedDice(faces)).marks)
    spec = answer.chart(sample)
    assert traces(spec, "Median")[0]["y"] == quantiles(0.5)
    (wide,) = traces(spec, "Middle 80%")
    assert wide["base"] == quantiles(0.1)
    assert [a + b for a, b in zip(wide["base"], wide["y"], strict=True)] == quantiles(0.9)
    assert traces(spec, "Your last roll")[0]["y"] == [2, 0, None]
    assert traces(spec, "Earlier rolls")[0]["y"] == [5, 3, 1, -1, None]
    going, rolled = spec["data"][-2:]
    assert going["y"] == approx([odds.total() for odds in gaps()])
    assert rolled["y"] == [1, 1, 1 / 3, 1 / 3, 0, 0, 0, 0]
    rows = answer.labelled.rows
    assert rows[0] == ["Gap", 1, 1, 3.5, 2, 2, 3, 4, 5, None, None]
    assert rows[8] == ["Close", 1, 1, *[None] * 6, True, 0.25]


def test_sampled_rounds_have_margins():
    found = Findings(rounds_sample=400)
    found.rounds.add_play([{"gap": 1}], 300)
    found.rounds.add_play([{"gap": 2}, {"gap": 3}], 100)
    first, second = Tracked(found, walk.__wrapped__)["gap"]
    assert (first.mean, first.plays, second.applies, second.plays) == (1.25, 400, 0.25, 100)
    assert second.applies.margin == approx(1.96 * (0.25 * 0.75 / 400) ** 0.5, rel=0.1)


def test_too_much_to_track_is_sampled_and_leaves_the_results_exact():
    @question
    def drift(dice):
        x = y = z = 0
        for _ in range(10):
            x, y, z = x + dice.roll("d100"), y + dice.roll("d100"), z + dice.roll("d100")
            dice.track(x=x, y=y, z=z)
        return dice.roll("d6")

    answer = ask(drift).viewed("by-round")
    assert answer.exact and answer.results["mean_result"] == 3.5
    fourth = answer.by_round("x")[3]
    assert fourth.plays and fourth.mean == approx(4 * 50.5, abs=2 * fourth.mean.margin)
    assert "by round are from" in repr(answer.caveats)
    assert "sample" in answer.chart()["layout"]["xaxis"]["title"]["text"]


def test_what_is_not_tracked_is_refused():
    with pytest.raises(InputError, match="gap"):
        ask(walk).by_round("gapp")
    with pytest.raises(InputError, match="gap or close"):
        ask(walk).by_round()
    with pytest.raises(InputError, match="tracks nothing"):
        ask(walk, rounds=0).by_round("gap")


def test_the_lab_opens_on_the_rounds_and_exports_them(tmp_path):
    lab = Workbook().lab(walk)
    lab.roller.roll(3)
    shown = lab.current()
    assert shown.view == "by-round" and traces(shown.chart(lab.roller.sample), "Your last roll")
    assert "Still going" in shown.tables(50)
    save_page(shown, tmp_path / "walk.html", controls="rounds")
    assert "Middle 80%" in str(explore(shown, None, 8, (), 1))
    lab.set(rounds=0)
    assert not lab.stale and lab.current().view is None
