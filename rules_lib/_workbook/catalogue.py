"""Every rule of both games, by id."""

from rules_lib._common.names import find
from rules_lib.d100.statements import assumed as d100_assumed
from rules_lib.d100.statements import written as d100_written
from rules_lib.dice.rule import Rule
from rules_lib.red.statements import assumed as red_assumed
from rules_lib.red.statements import core as red_core
from rules_lib.red.statements import written as red_written

CATALOGUE: dict[str, Rule] = {
    rule.id: rule
    for module in (d100_written, d100_assumed, red_written, red_core, red_assumed)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}


def look_up(rule_id: str) -> Rule:
    return CATALOGUE[find(rule_id, CATALOGUE, "rule", "rule")]


def kind_of_change(setting: str) -> str:
    """What readers call a change to a setting: "ruling" or "house rule".

    A ruling settles something that the source leaves open. A change to a written number or a core
    rule is a house rule, even though files list the core rules under `rulings`.
    """
    rule = CATALOGUE.get(setting)
    return "ruling" if rule and rule.origin == "assumed" else "house rule"
