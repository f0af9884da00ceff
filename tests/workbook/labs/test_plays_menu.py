"""The Odds menu is offered only for a rule that can be sampled."""

import pytest
from helpers import visible

from rules_lib import Workbook, question


def rolled(dice):
    return {"points": dice.roll("d6")}


def chosen(dice):
    return {"points": dice.roll(dice.choose(["d6", "d8"], most="points"))}


@pytest.mark.parametrize(("rule", "is_offered"), [(rolled, True), (chosen, False)])
def test_opening_the_tools_offers_a_sample_unless_the_rule_holds_a_choice(rule, is_offered):
    lab = Workbook().lab(question(rule))
    assert lab.plays_menu.widget not in visible(lab)
    lab.more.value = True
    assert (lab.plays_menu.widget in visible(lab)) == is_offered
