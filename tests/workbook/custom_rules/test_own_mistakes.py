"""What a designer is told when their function is wrong."""

import itertools
import random
import secrets
import subprocess
import sys
import time
from typing import Literal

import numpy as np
import pytest

from rules_lib import InputError, ask, question
from rules_lib._workbook.custom_rules import line_limit


def refusal(function, **inputs):
    with pytest.raises(InputError) as refused:
        ask(question(function), **inputs)
    return str(refused.value)


def test_a_rare_mistake_shows_the_line_and_the_dice():
    def share(dice):
        test = dice.roll("d100", "the Test")
        return {"each": 60 // (abs(test - 37) + dice.roll("3d6") - 3)}

    said = refusal(share)
    assert f"Line {share.__code__.co_firstlineno + 2}, in share: “return {{" in said
    assert "ZeroDivisionError" in said
    assert said.endswith("1d100 for the Test shows 37 and 3d6 shows 3.")


def test_a_mistake_in_a_part_shows_the_dice_before_it_too():
    @question
    def part(dice, first: int = 0):
        return 1 / (dice.roll("d100") + first - 199)

    def whole(dice):
        return part(dice, dice.roll("d99"))

    assert refusal(whole).endswith("1d99 shows 99 and 1d100 shows 100.")


def spins(dice):
    while True:
        pass


def spins_on_one_line(dice):
    while True: pass  # noqa: E701  # fmt: skip


def swallows(dice):
    while True:
        try:  # noqa: SIM105
            sum(range(100))
        except Exception:
            pass


def rolls_for_ever(dice):
    while True:
        dice.roll("d6")


def seldom_spins(dice):
    if dice.roll("6d6") == 36:
        spins(dice)
    return 0


def seldom_rolls_for_ever(dice):
    if dice.roll("6d6") == 6:
        rolls_for_ever(dice)
    return 0


@pytest.mark.parametrize("rule", [spins, spins_on_one_line, swallows, rolls_for_ever, seldom_spins])
def test_a_rule_that_never_ends(rule, monkeypatch):
    monkeypatch.setattr(line_limit, "SUSPICIOUS_SECONDS", 0.2)
    monkeypatch.setattr(line_limit, "MOST_LINES", 100_000)
    assert "doesn't seem to end" in refusal(rule)
    time.sleep(0.3)  # A stray interruption would land here.


def test_a_rule_that_asks_for_input_is_refused_and_a_cell_can_still_ask(monkeypatch):
    def asks(dice):
        return dice.roll("d6") + int(input("Bonus?"))

    monkeypatch.setattr("builtins.input", lambda _: "3")  # As Jupyter puts its own there.
    said = refusal(asks)
    assert "input() can't be used here" in said and "in asks: “return dice" in said
    assert input("Bonus?") == "3"


def test_a_slow_machine_makes_no_rule_endless(monkeypatch):
    def ponders(dice):
        for _ in range(2):
            time.sleep(0.01)
        return dice.roll("d2")

    monkeypatch.setattr(line_limit, "SUSPICIOUS_SECONDS", 0.01)
    assert ask(question(ponders)).results == {"mean_result": 1.5}


def test_a_rule_that_seldom_rolls_for_ever_does_not_pass_for_a_sample():
    said = refusal(seldom_rolls_for_ever)
    assert "doesn't seem to end" in said and "6d6 shows 6" in said


@pytest.mark.parametrize(
    "other",
    [
        lambda: random.random() < 1e-9,
        lambda: np.random.random() < 1e-9,
        lambda: secrets.randbelow(6),
        lambda: np.random.default_rng().integers(6),
        itertools.count().__next__,
    ],
)
def test_other_randomness(other):
    def rule(dice):
        return {"total": dice.roll("d6") + other()}

    assert "Take all chance from dice.roll" in refusal(rule)


@pytest.mark.parametrize(("use", "refused"), [("np.random.random()", 1), ("np.clip(3, 0, 1)", 0)])
def test_numpys_random_is_noticed_when_the_rule_is_the_first_to_load_it(use, refused):
    use = f"dice.roll('d6') + ({use} == 0)"
    script = f"import numpy as np, rules_lib as r\ndef f(dice): return {use}\nr.ask(r.question(f))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, "source of chance" in done.stderr) == (refused, refused), done.stderr


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (lambda face: None, "It returned None"),
        (lambda face: {"all": [face]}, "as all"),
        (lambda face: {"x": float("nan")}, "nan as x"),
        (lambda face: {"x": 1} | ({"y": 1} if face == 99 else {}), "y only some of the time"),
        (lambda face: {"x": "miss" if face == 99 else 3}, "as text only some"),
        (lambda face: {"a_b": True, "a": "b"}, "same name"),
    ],
)
def test_results_that_have_no_odds(result, words):
    def rule(dice):
        return result(dice.roll("d100"))

    assert words in refusal(rule)


@pytest.mark.parametrize("throw", ["2d6+", "-2d6", "1.5d6", "d0", 6, "999d6"])
def test_dice_that_cannot_be_rolled(throw):
    def rule(dice):
        return dice.roll(throw)

    assert "dice.roll: " in refusal(rule) and "Line " in refusal(rule)


def test_definitions_and_asks_that_are_refused():
    def no_dice(band: int = 3): ...
    def listed(dice, sizes: list = ()): ...
    def seeded(dice, seed: int = 1): ...
    def ruled(dice, rules, hits: int = 1): ...

    def blank(dice, edge: Literal[None, "up"] = None): ...
    def misspelt(dice, edge: "Litral" = 1): ...  # noqa: F821

    assert "no file could hold" in refusal(blank)
    assert "'Litral' is not defined" in refusal(misspelt)
    assert "must take the dice first" in refusal(no_dice)
    assert "listed.sizes: has no control" in refusal(listed)
    assert "Call this input something else" in refusal(seeded)
    assert "Call this input something else" in refusal(ruled)
    with pytest.raises(InputError, match=r"Put @rules_lib\.question above"):
        ask(seeded)

    @question(sentence="{p_hit:.1%}")
    def shot(dice):
        return {"hit": dice.roll("d6") > 3}

    with pytest.raises(InputError, match=r"Use \{p_hit\}"):
        ask(shot)


def test_wrong_typed_dice_are_not_blamed_on_the_rule():
    def rule(dice):
        return dice.roll("2d6")

    assert refusal(rule, dice=[13]).startswith("dice: roll 1 can't be 13")


def test_a_flood_of_prints_is_cut_short_in_a_rolls_steps():
    def rule(dice):
        for _ in range(1000):
            print("x" * 99)
        return dice.roll("d2")

    steps = "\n".join(step.text for step in ask(question(rule)).replay([1]).steps)
    assert steps.count("x" * 99) == 200
    left_out = 800 * 100 + len("1d2 shows 1.\n")
    assert f"{left_out:,} more characters" in steps
