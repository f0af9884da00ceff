import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

import rules_lib
from rules_lib import Table
from rules_lib.workbook.catalogue import CATALOGUE
from rules_lib.workbook.table import RULINGS

PACKAGE = Path(rules_lib.__file__).parent


def test_every_written_rule_and_ruling_is_catalogued():
    written = {rule.id for rule in CATALOGUE.values() if rule.origin == "written"}
    assert written == {f"D{n}" for n in range(1, 20)} | {f"R{n}" for n in range(1, 18)}
    assert {name for name in RULINGS if CATALOGUE[name].origin == "core"} == {
        "ties",
        "criticals",
        "initiative_ties",
        "blast",
        "two_hands",
    }
    assert not any(rule.origin == "core" for rule in CATALOGUE.values() if rule.game == "d100")


def test_every_rule_has_a_statement_and_every_assumption_a_reason():
    for rule in CATALOGUE.values():
        assert rule.statement(Table().rules).endswith(".")
        assert rule.section
        assert bool(rule.why) == (rule.origin == "assumed")


def imported(source, package):
    """The full name of everything that the source imports, however it is spelled."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
            ("import_module", "__import__")
        ):
            # A name that is only known at run time can't be checked, so it raises here.
            yield resolve_name(ast.literal_eval(node.args[0]), package)


def forbidden(source, package, other):
    banned = ("pandas", "plotly", "ipywidgets")
    banned += tuple(f"rules_lib.{name}" for name in (other, "questions", "table"))
    # The package's own names, such as `ask` and `Table`, come from the layers above the games.
    banned += tuple(f"rules_lib.{name}" for name in ("*", *rules_lib.__all__))
    return [
        name
        for name in imported(source, package)
        if name == "rules_lib" or any(f"{name}.".startswith(f"{ban}.") for ban in banned)
    ]


@pytest.mark.parametrize(("game", "other"), [("d100", "red"), ("red", "d100")])
def test_a_game_imports_neither_the_other_nor_any_display(game, other):
    paths = list((PACKAGE / game).rglob("*.py"))
    assert paths
    for path in paths:
        package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
        assert forbidden(path.read_text("utf-8"), package, other) == [], path


@pytest.mark.parametrize(
    "source",
    [
        "import rules_lib.d100",
        "import math, rules_lib.d100.speed as speed",
        "import rules_lib",
        "from rules_lib import d100",
        "from rules_lib import dice, d100 as other",
        "from rules_lib import Table",
        "from rules_lib import *",
        "from rules_lib.d100.speed import BANDS",
        "from ... import d100",
        "from ...d100 import speed",
        "def late():\n    from plotly import graph_objects",
        "importlib.import_module('rules_lib.d100')",
        "import_module('...d100', __package__)",
        "__import__('pandas')",
    ],
)
def test_the_import_check_knows_every_spelling(source):
    assert forbidden(source, "rules_lib.red.scene", "d100")
