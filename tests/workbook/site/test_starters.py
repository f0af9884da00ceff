"""The try page's starters, against values that are worked out another way."""

import linecache
from functools import cache
from math import comb

import pytest

from rules_lib import ask
from rules_lib._workbook.site.try_page import starters


@cache
def banked(points, rolls=8):
    """The chance of stopping with no 1, and the points that this is worth.

    A roll adds 20/6 and risks a sixth of the points, so at 20 it is a tie, and the first option.
    """
    if points > 20 or not rolls:
        return 1, points
    onward = [banked(points + roll, rolls - 1) for roll in range(2, 7)]
    return tuple(sum(each) / 6 for each in zip(*onward, strict=True))


EXPECTED = {
    "Story game": {"p_outcome_success": 10 / 36, "p_outcome_trouble": 10 / 36},
    # 10 to 19 hit for d8 + 3, and 20 for 2d8 + 3.
    "Fantasy attack": {"p_hit": 11 / 20, "mean_damage": (10 * 7.5 + 12) / 20},
    "Dice pool": {"p_passed": 1 - (32 + 5 * 16) / 243, "mean_successes": 5 / 3},
    "Wargame": {"mean_losses": 10 * (4 / 6) * (4 / 6)},
    "Card game": {"p_found": 1 - comb(37, 5) / comb(40, 5), "mean_held": 5 * 3 / 40},
    "Push your luck": {"p_bust": 1 - banked(0)[0], "mean_points": banked(0)[1]},
}


@pytest.mark.parametrize("starter", starters()["starter"], ids=lambda starter: starter["name"])
def test_a_starter_is_exact_at_each_end_of_its_sliders(starter, monkeypatch):
    code, name, names = starter["code"], f"<{starter['name']}>", {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, name, (len(code), None, code.splitlines(True), name))
    exec(starters()["prelude"], names)
    exec(compile(code, name, "exec"), names)
    *_, rule = names.values()
    answer, expected = ask(rule), EXPECTED[starter["name"]]
    assert answer.exact
    assert {key: answer.results[key] for key in expected} == pytest.approx(expected)
    fields = rule.model.fields().items()
    for end in ("low", "high"):
        ends = {n: getattr(f, end) for n, f in fields if 0 < abs(getattr(f, end, 0)) < 100}
        assert ask(rule, **ends).exact
