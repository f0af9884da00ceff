"""Exact has to be earned, and a rule that isn't a function of its dice has no odds."""

import operator
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from proving import close_to, every_path, worked_out, written

from rules_lib import InputError, ask, question
from rules_lib._engine.chains import arithmetic
from rules_lib._engine.compiler import expressions


def first(answer):
    assert answer.exact
    return next(iter(answer.results.values()))


def refusal(source):
    with pytest.raises(InputError) as refused:
        ask(question(written(source)["rule"]))
    return str(refused.value)


@dataclass(frozen=True)
class Condition:
    name: str = "none"


def stunned(dice):
    conditions = frozenset()
    if dice.roll("d6") >= 4:
        conditions |= {Condition("stunned")}
    return dice.roll("d6") >= (6 if Condition("stunned") in conditions else 3)


def search(dice):
    rooms, loot = {1, 2, 3, 4, 5}, 0
    for _ in range(3):
        room = rooms.pop()
        if dice.roll("d6") >= 4:
            loot += room
        else:
            rooms.add(room)
    return loot >= 4


class Gun:
    heat = 0

    @property
    def shot(self):
        self.heat += 1
        return "d6"


def fire(dice):
    gun = Gun()
    return gun.heat + dice.roll(gun.shot) >= 5


def grown_in_place(dice):
    blows = [0] * (dice.roll("d2") - 1)
    blows += [1] * (dice.roll("d3") - 1)
    return len(blows) == 3


@pytest.mark.parametrize(
    ("rule", "chance"), [(stunned, 5 / 12), (search, 3 / 8), (fire, 1 / 3), (grown_in_place, 1 / 6)]
)
def test_the_engines_copy_of_the_state_is_the_real_one(rule, chance):
    found, doubt = worked_out(rule)
    assert found.weights["True"] == pytest.approx(chance) and "its steps" not in doubt


def test_the_judge_catches_a_miscompiled_rare_branch(monkeypatch):
    right = expressions.function_of

    def wrong(sign, prefix=""):
        return operator.add if type(sign).__name__ == "Sub" else right(sign, prefix)

    def rule(dice):
        total = dice.roll("d4")
        if dice.roll("d50") == 37 and dice.roll("d20") == 4:
            total = total - 30
        return total

    monkeypatch.setattr(expressions, "function_of", wrong)
    found, doubt = worked_out(rule)
    assert "its steps" in doubt and found.weights == close_to(every_path(rule))


def test_the_judge_catches_wrong_arithmetic_in_the_columns(monkeypatch):
    def rule(dice):
        return dice.roll("d6") * dice.roll("d6")

    monkeypatch.setitem(arithmetic._SUMS, operator.mul, np.add)
    found, doubt = worked_out(rule)
    assert "its steps" in doubt and found.weights == close_to(every_path(rule))


def test_a_file_and_the_environment_are_read_afresh(tmp_path, monkeypatch):
    path = str(tmp_path / "bonus.txt")

    @question
    def rule(dice):
        bonus = int(Path(path).read_text()) + int(os.environ["GRIP"])
        return sum(dice.roll("d6") for _ in range(20)) + bonus

    for in_file, grip in ((1, 0), (5, 0), (5, 2)):
        Path(path).write_text(str(in_file))
        monkeypatch.setenv("GRIP", str(grip))
        assert first(ask(rule)) == pytest.approx(70 + in_file + grip)


def test_a_folder_named_like_an_installed_one_is_the_designers(tmp_path, monkeypatch):
    (folder := tmp_path / "rpg-packages").mkdir()
    (folder / "rpg_tables.py").write_text("BONUS = 0\n")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delitem(sys.modules, "rpg_tables", raising=False)
    names = written("""
        import rpg_tables
        def rule(dice): return sum(dice.roll("d6") + rpg_tables.BONUS for _ in range(10))
    """)
    rule = question(names["rule"])
    assert first(ask(rule)) == pytest.approx(35)
    names["rpg_tables"].BONUS = 2
    assert first(ask(rule)) == pytest.approx(55)


LONG = 'sum(dice.roll("d6") for _ in range(20))'


@pytest.mark.parametrize(
    ("before", "other"),
    [
        ("from rules_lib import SeededDice\nmine = SeededDice(1)", "mine.roll('2d12')"),
        ("import numpy as np\nsource = np.random.default_rng()", "int(source.integers(9))"),
        ("import random\nsource = random.Random()", "source.random() < 1e-9"),
        ("from secrets import randbelow", "randbelow(10**9) == 0"),
        ("import os", "os.urandom(4) == b'abcd'"),
        ("import time", "time.time_ns() % 10**9 == 0"),
        ("import itertools\nturns = itertools.count()", "next(turns) > 10**6"),
    ],
)
def test_other_chance_is_refused_however_rare(before, other):
    source = f"{before}\ndef rule(dice): return ({other}) if {LONG} == 120 else 0"
    assert "Take all chance from dice.roll" in refusal(source)


@pytest.mark.parametrize(
    "body",
    [
        "hit = dice.roll('d6') > 3 or kept > 2\n    kept = (kept + 1) * (1 - hit)\n    return hit",
        "kept += 1\n    return dice.roll('d6') + (kept > 5000)",
        f"was = kept\n    if {LONG} == 120: kept = 1\n    return was",
        f"t = {LONG}\n    harm = (t == 31) * kept\n    if t == 21: kept = 1\n    return harm",
        "log.append(dice.roll('d2'))\n    return len(log) > 2000",
    ],
)
def test_state_carried_between_plays_is_refused_however_rare(body):
    source = f"kept, log = 0, []\ndef rule(dice):\n    global kept\n    {body}"
    assert "doesn't set that back" in refusal(source)


def test_a_record_that_changes_no_result_is_allowed():
    names = written("""
        plays, best = 0, 0
        def rule(dice):
            global plays, best
            roll = dice.roll("d6")
            plays, best = plays + 1, max(best, roll)
            return roll
    """)
    assert first(ask(question(names["rule"]))) == 3.5
    assert (names["plays"], names["best"]) == (0, 0)


def test_a_table_that_fills_itself_in_is_allowed():
    names = written("""
        SQUARES = [0] * 7
        def rule(dice):
            face = dice.roll("d6")
            SQUARES[face] = SQUARES[face] or face * face
            return SQUARES[face]
    """)
    assert first(ask(question(names["rule"]))) == pytest.approx(91 / 6)
