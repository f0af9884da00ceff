import shutil
import subprocess
import sys
from pathlib import Path

from helpers import ROOT

from rules_lib import Table
from rules_lib._workbook.catalogue import CATALOGUE
from rules_lib._workbook.table import RULINGS


def test_every_written_rule_and_ruling_is_catalogued():
    written = {rule.id for rule in CATALOGUE.values() if rule.origin == "written"}
    assert written == {f"D{n}" for n in range(1, 20)} | {f"R{n}" for n in range(1, 18)}
    assert {name for name in RULINGS if CATALOGUE[name].origin == "core"} == {
        "ties",
        "criticals",
        "initiative_ties",
        "blast",
        "critical_damage",
        "two_hands",
    }
    assert not any(rule.origin == "core" for rule in CATALOGUE.values() if rule.game == "d100")


def test_every_rule_has_a_statement_and_every_assumption_a_reason():
    for rule in CATALOGUE.values():
        assert rule.statement(Table().rules).endswith(".")
        assert rule.section
        assert bool(rule.why) == (rule.origin == "assumed")


def test_imports_run_one_way_and_the_games_never_meet():
    linter = shutil.which("lint-imports", path=Path(sys.executable).parent)
    done = subprocess.run([linter, "--no-cache"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
