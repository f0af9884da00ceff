import ast
from pathlib import Path

import pytest

import rules_lib
from rules_lib import Table
from rules_lib.catalogue import CATALOGUE
from rules_lib.table import RULINGS

PACKAGE = Path(rules_lib.__file__).parent


def test_every_written_rule_and_ruling_is_catalogued():
    written = {rule.id for rule in CATALOGUE.values() if rule.origin == "written"}
    assert written == {f"D{n}" for n in range(1, 20)} | {f"R{n}" for n in range(1, 18)}
    assert {name for name in RULINGS if CATALOGUE[name].origin == "core"} == {"ties", "criticals"}
    assert not any(rule.origin == "core" for rule in CATALOGUE.values() if rule.game == "d100")


def test_every_rule_has_a_statement_and_every_assumption_a_reason():
    for rule in CATALOGUE.values():
        assert rule.statement(Table().rules).endswith(".")
        assert rule.section
        assert bool(rule.why) == (rule.origin == "assumed")


@pytest.mark.parametrize(("game", "other"), [("d100", "red"), ("red", "d100")])
def test_a_game_imports_neither_the_other_nor_any_display(game, other):
    banned = (
        "pandas",
        "plotly",
        "ipywidgets",
        f"rules_lib.{other}",
        "rules_lib.questions",
        "rules_lib.table",
    )
    for path in (PACKAGE / game).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", ""), *(alias.name for alias in node.names)]
                assert not any(name.startswith(banned) for name in names), path
