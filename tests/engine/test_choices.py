"""Best play, against a plain search of the whole game tree and against sums worked by hand."""

import os
from fractions import Fraction
from random import Random
from textwrap import indent

import pytest
from proving import worked_out, written

from rules_lib import InputError, ask, question
from rules_lib._engine import limits

GAMES = int(os.environ.get("VEHICLE_WORKBOOK_PROGRAMS", 150)) // 2
OPENING = """\
from dataclasses import dataclass

@dataclass
class Car:
    hp: int

    def swerve(self, dice):
        if dice.choose([False, True], least="score"):
            self.hp -= dice.roll("d3") - 2

def again(dice, left):
    face = dice.roll("d3")
    if not left or dice.choose(["keep", "roll"], most="score") == "keep":
        return face
    return again(dice, left - 1) - (left == 1)
"""
VALUES = ["a", "b", "p.hp", "q.hp", "xs[0]", "len(xs)", "1", "2", 'dice.roll("d2")']
SIMPLE = [
    "a += {n}",
    "b -= {n}",
    'a = dice.roll("d3")',
    'b = dice.choose([{n}, {n}], {side}="score")',
    'a *= dice.choose([1] + [-1] * (b > 0), {side}="score")',
    'dice.choose([p, q], {side}="score").hp += {n}',
    'xs.append(dice.choose(range(len(xs) + 1), {side}="score") * (dice.roll("d2") - a))',
    "p.swerve(dice)",
    "p, q = q, p",
    "b += again(dice, 2)",
    "if {n} > {n}: return {{'score': a - b}}",
]
NESTED = [
    "if {n} > {n}:",
    'if dice.choose([True, False], {side}="score"):',
    "for _ in range(2):",
    "for _ in range(abs(a) % 3):",
    "for b in xs[:2]:",
]


def statements(source, count, depth=0):
    for _ in range(count):
        is_nested = depth < 2 and source.random() < 0.35
        form = source.choice(NESTED if is_nested else SIMPLE)
        while "{n}" in form:
            form = form.replace("{n}", source.choice(VALUES), 1)
        yield form.format(side=source.choice(["most", "least"]))
        if is_nested:
            yield indent("\n".join(statements(source, 2, depth + 1)), "    ")


def game(seed):
    lines = ["a, b, xs, p, q = 1, 0, [1], Car(2), Car(1)", *statements(Random(seed), 4)]
    lines.append("return {'score': a * p.hp - abs(b) + sum(xs) - q.hp}")
    return f"{OPENING}\ndef rule(dice):\n" + indent("\n".join(lines), "    ")


class Fork(BaseException):
    pass


class Replay:
    def __init__(self, path):
        self.path = iter(path)

    def _next(self, options, combine):
        for place in self.path:
            return options[place]
        raise Fork(len(options), combine)

    def roll(self, throw):
        return self._next(range(1, int(throw[1:]) + 1), lambda v: Fraction(sum(v), len(v)))

    def choose(self, options, most=None, least=None):
        return self._next(options, max if most else min)


def expectimax(rule, budget, path=()):
    budget.pop()
    try:
        return rule(Replay(path))["score"]
    except Fork as fork:
        ways, combine = fork.args
    return combine([expectimax(rule, budget, (*path, place)) for place in range(ways)])


def test_generated_games_have_the_value_of_their_whole_tree():
    tried = 0
    for seed in range(GAMES):
        rule = written(source := game(seed))["rule"]
        try:
            expected = expectimax(rule, [None] * 3_000)
        except IndexError:
            continue
        found, doubt = worked_out(rule)
        average = sum(eval(result)["score"] * chance for result, chance in found.weights.items())
        assert (average, doubt) == (pytest.approx(float(expected), abs=1e-10), ""), source
        tried += bool(found.strategy)
    assert tried > GAMES / 2


def best(rule, **inputs):
    answer = ask(question(rule), **inputs)
    assert answer.exact
    return next(iter(answer.results.values()))


def refusal(rule, **inputs):
    with pytest.raises(InputError) as refused:
        ask(question(rule), **inputs)
    return str(refused.value)


def test_a_choice_does_not_see_the_future():
    def rule(dice):
        for _ in range(5):
            face = dice.roll("d6")
            if dice.choose(["stop", "roll again"]) == "stop":
                return face
        return dice.roll("d6")

    assert best(rule) == pytest.approx(1709 / 324, abs=1e-12)


def test_pig_has_no_last_round():
    def pig(dice):
        scores, who, pot = [0, 0], 0, 0
        while True:
            face = dice.roll("d6")
            pot = 0 if face == 1 else pot + face
            if scores[who] + pot >= 12:
                return {"first_wins": who == 0}
            side = {"least" if who else "most": "first_wins"}
            if face == 1 or dice.choose(["roll", "hold"], **side) == "hold":
                scores[who], who, pot = scores[who] + pot, 1 - who, 0

    wins = {(a, b, pot): 0.5 for a in range(12) for b in range(12) for pot in range(12 - a)}

    def rolling(a, b, pot):
        return (1 - rolled[b, a] + sum(wins.get((a, b, pot + n), 1) for n in range(2, 7))) / 6

    rolled = {(a, b): 0.5 for a, b, _ in wins}
    for _ in range(150):
        rolled = {(a, b): rolling(a, b, 0) for a, b in rolled}
        wins = {(a, b, pot): max(rolling(a, b, pot), 1 - rolled[b, a + pot]) for a, b, pot in wins}
    assert best(pig) == pytest.approx(rolled[0, 0], abs=1e-10)


@pytest.mark.parametrize("side", ["most", "least"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_choice_that_could_stall_for_ever_never_does(side, sign):
    def rule(dice):
        while dice.choose(["wait", "go"], **{side: "result"}) == "wait":
            dice.roll("d4")
        return sign * dice.roll("d6")

    assert best(rule) == pytest.approx(sign * 3.5)


def test_waiting_for_a_better_roll_is_not_stalling():
    def rule(dice):
        while dice.choose(["again", "keep"], f"on a {(face := dice.roll('d20'))}") == "again":
            pass
        return face

    assert best(rule) == pytest.approx(20)


def test_of_equally_good_options_the_first_is_taken():
    def rule(dice):
        way = dice.choose(["low road", "high road"], most="won")
        return {
            "won": dice.roll("d6") > 3 if way == "low road" else dice.roll("d2") > 1,
            "way": way,
        }

    assert ask(question(rule)).odds("way") == {"low road": 1}


def test_a_score_with_no_cap_is_exact_if_its_far_end_cannot_matter():
    def rule(dice):
        pot = 0
        while dice.choose(["roll", "bank"]) == "roll":
            if dice.roll("d2") == 1:
                return 0
            pot += 1
        return pot

    assert best(rule) == pytest.approx(0.5, abs=1e-12)


def test_a_prize_that_is_always_worth_another_go_is_refused():
    def rule(dice):
        pot = 1
        while dice.choose(["roll", "bank"]) == "roll":
            if dice.roll("d3") == 1:
                return 0
            pot *= 2
        return pot

    assert "best play must be exact" in refusal(rule)


def test_too_many_states_are_refused_by_name_and_never_sampled(monkeypatch):
    def rule(dice):
        mine = theirs = 0
        for _ in range(30):
            mine += dice.roll(dice.choose(["d20", "2d8"]))
            theirs += dice.roll("d20")
        return mine * theirs % 7

    monkeypatch.setattr(limits, "MOST_STATES", 5_000)
    said = refusal(rule)
    assert "best play must be exact" in said and "“mine”" in said and "“theirs”" in said


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dice.choose([1, 2], most='a') + dice.choose([1, 2], most='b')", "all about one result"),
        ("dice.choose([1, 2])", "say what each choice is for"),
        ("dice.choose([1, 2], most='c')", "no result 'c'"),
        ("dice.choose(['x', 'y'], most='a')", "a number or a switch"),
        ("dice.choose([1, None], most='a')", "a number or a switch"),
        ("dice.choose([], most='a')", "0 options"),
        ("dice.choose({1, 2}, most='a')", "sorted()"),
        ("dice.choose([1, 2], most='a', least='a')", "both most and least"),
    ],
)
def test_choices_that_have_no_best(line, words):
    rule = written(f"def rule(dice): return {{'a': {line}, 'b': 0}}")["rule"]
    assert words in refusal(rule)


def test_a_huge_prize_that_is_all_but_impossible_makes_no_options_equal():
    def rule(dice):
        if dice.roll("30d6") == 180:
            return 10**20
        return dice.choose([1, 2])

    assert best(rule) == pytest.approx(2 + 10**20 / 6**30)


def explodes(dice):
    face = dice.roll("d6")
    return face + explodes(dice) if face == 6 else face


def test_a_recursion_that_holds_no_choice_can_be_beside_one():
    def rule(dice):
        return explodes(dice) if dice.choose([False, True]) else 4

    assert best(rule) == pytest.approx(4.2)
