"""Rerolls, explosions on given faces, counted successes and mixed pools, beside icepool."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from icepool import Again, Die, Pool, d

from rules_lib import InputError, SeededDice, ask, question
from rules_lib.dice.counting import pools_of, totals_of
from rules_lib.dice.notation import dice_in, notation
from rules_lib.dice.replay import played
from rules_lib.dice.rolling import DesignerDice
from rules_lib.dice.throws import RecordedDice, Throw
from rules_lib.dice.typed import MissingRoll, TypedDice, as_text
from rules_lib.dice.ways import TooLarge

FATE = Die([-1, 0, 1])


def never(die, *faces):
    return die.reroll(faces, depth="inf")


def once(die, *faces):
    return die.reroll(faces, depth=1)


def open_ended(sides, *faces):
    return d(sides).explode(faces, depth=45)


def successes(sides, target, again):
    scores = [int(face >= target) + Again * (face >= again) for face in range(again, sides + 1)]
    return Die([int(face >= target) for face in range(1, again)] + scores, again_depth=30)


TOTALS = {
    "d6r1": lambda: never(d(6), 1),
    "2d6r<=2": lambda: 2 @ never(d(6), 1, 2),
    "3d6 r1 r>=5": lambda: 3 @ never(d(6), 1, 5, 6),
    "2d6r3": lambda: 2 @ never(d(6), 3),
    "2d6r<=0": lambda: 2 @ d(6),
    "2d6RO≤2 + 3": lambda: 2 @ once(d(6), 1, 2) + 3,
    "2d4ro<=4": lambda: 2 @ d(4),
    "4d6r1kh3": lambda: never(d(6), 1).highest(4, 3),
    "4d6ro1dh1": lambda: once(d(6), 1).lowest(4, 3),
    "7d8kh4": lambda: d(8).highest(7, 4),
    "3dFro=-1": lambda: 3 @ once(FATE, -1),
    "d6!>=5": lambda: open_ended(6, 5, 6),
    "3d6!>=5": lambda: 3 @ open_ended(6, 5, 6),
    "2d6!3": lambda: 2 @ open_ended(6, 3),
    "2d6!!<=2": lambda: 2 @ open_ended(6, 1, 2),
    "3d6!!>=5kh2": lambda: open_ended(6, 5, 6).highest(3, 2),
    "3d4!!1kl1": lambda: open_ended(4, 1).lowest(3, 1),
    "6d10>=8": lambda: 6 @ (d(10) >= 8),
    "d10 >= 8": lambda: 1 @ (d(10) >= 8),
    "5d6<=2 - 2d6=6": lambda: 5 @ (d(6) <= 2) - 2 @ (d(6) == 6),
    "3d6>=7": lambda: Die([0]),
    "3d6>=1": lambda: Die([3]),
    "4dF>=0": lambda: 4 @ (FATE >= 0),
    "5d6ro1>=4": lambda: 5 @ (once(d(6), 1) >= 4),
    "4d6kl2>=3": lambda: (d(6) >= 3).if_else(1, 0).lowest(4, 2),
    "4d6kh2=5": lambda: d(6).pool(4).highest(2).expand().map(lambda f: f.count(5), star=False),
    "4d10!10>=8": lambda: 4 @ successes(10, 8, 10),
    "4d10>=8!": lambda: 4 @ successes(10, 8, 10),
    "3d10>=8!>=9": lambda: 3 @ successes(10, 8, 9),
    "3d6!1>=5": lambda: 3 @ (never(d(6), 1) >= 5),
    "4d6!!6>=9": lambda: 4 @ (open_ended(6, 6) >= 9),
    "3d6!!6kh2>=7": lambda: (open_ended(6, 6) >= 7).if_else(1, 0).highest(3, 2),
}
POOLS = {
    "d10 + 2d8": [d(10), d(8), d(8)],
    "d4 + 0d8 + d6 + d4": [d(4), d(6), d(4)],
    "2dF + d4": [FATE, FATE, d(4)],
    "3d6r1": [never(d(6), 1)] * 3,
    "2d4ro<=2 + d6": [once(d(4), 1, 2)] * 2 + [d(6)],
    "9d4": [d(4)] * 9,
}


def odds(ways):
    assert min(ways.ways) > 0
    return {v: Fraction(n, ways.whole) for v, n in zip(ways.values, ways.ways, strict=True)}


def assert_rolls_and_replays(play, expected):
    seeded = SeededDice(1)
    came = Counter(play(seeded) for _ in range(1_500))
    assert came.keys() <= expected.keys()
    assert all(abs(came[value] / 1_500 - p) < 0.045 for value, p in expected.items())
    for seed in range(20):
        recorded = RecordedDice(SeededDice(seed))
        result = play(DesignerDice(recorded))
        assert result == play(SeededDice(seed))
        assert result == played(lambda dice: play(DesignerDice(dice)), as_text(recorded.rolled))
        so_far = recorded.rolled[: seed % len(recorded.rolled)]
        with pytest.raises(MissingRoll) as missing:
            play(DesignerDice(TypedDice(so_far)))
        for example in missing.value.throw.examples:
            with suppress(MissingRoll):
                play(DesignerDice(TypedDice([*so_far, example])))


@pytest.mark.parametrize("text", TOTALS)
def test_a_total_is_counted_rolled_and_replayed(text):
    die, found = TOTALS[text](), odds(totals_of(text))
    expected = {int(value): Fraction(n, die.denominator()) for value, n in die.items()}
    if "!" in text:
        assert 0 < 1 - sum(found.values()) < 1e-13
        assert all(abs(found.get(v, 0) - expected.get(v, 0)) < 1e-12 for v in {*found, *expected})
    else:
        assert found == expected
    assert found == odds(totals_of(str(notation(text))))
    assert_rolls_and_replays(lambda dice: dice.roll(text), expected)


@pytest.mark.parametrize("text", POOLS)
def test_a_pool_is_counted_rolled_and_replayed(text):
    die = Pool(POOLS[text]).expand()
    expected = {faces[::-1]: Fraction(n, die.denominator()) for faces, n in die.items()}
    assert odds(pools_of(text)) == expected == odds(pools_of(" + ".join(dice_in(text))))
    assert_rolls_and_replays(lambda dice: dice.pool(text), expected)


def test_each_die_of_a_pool():
    assert dice_in("d10 + 2d8 + 0d4") == ("d10", "d8", "d8")
    assert dice_in(Throw(2, 6)) == ("d6", "d6")


def test_pools_that_read_alike_are_one():
    assert odds(pools_of("d2 + d3", max)) == {
        (1, 1): Fraction(1, 6),
        (2, 1): Fraction(3, 6),
        (3, 1): Fraction(2, 6),
    }


def test_what_is_too_large_to_list_still_rolls():
    with pytest.raises(TooLarge, match=r"8d10 \+ 8d8 has too many different pools"):
        pools_of("8d10 + 8d8")
    assert len(SeededDice(1).pool("8d10 + 8d8")) == 16
    assert SeededDice(1).roll("d5000r<=4999") == 5000
    assert SeededDice(1).roll("d5000!>=2") > 5000


@pytest.mark.parametrize(
    "text",
    ["2d6r<=2", "3d6r2r4", "2d6ro1", "3d6r1kh2", "2d4!>=3", "2d6!3", "3d4!!>=2kl2", "3d6>=7"],
)
def test_a_total_may_be_typed_only_if_the_dice_can_come_to_it(text):
    allowed = set()
    for total in range(-2, 25):
        with suppress(InputError):
            allowed.add(DesignerDice(TypedDice([total])).roll(text))
    assert allowed == {total for total in totals_of(text).values if total < 25}


@pytest.mark.parametrize(
    ("text", "said", "total"),
    [
        ("d6r1", "1 1 4", 4),
        ("d6ro1", "1 1", 1),
        ("2d6r<=2", "1+2 2+5 6", 11),
        ("2d6r<=2", "1 2 2 5 6", 11),
        ("2d6ro<=2", "1+5 2", 7),
        ("4d6r1kh3", "6+1+2+3 5", 14),
        ("d6!>=5", "5 6 2", 13),
        ("d6!>=5", "5+6+2", 13),
        ("d6!>=5", "12", 12),
        ("2d6!!>=5kh1", "5+6 1 4", 9),
        ("6d10>=8", "9+8+7+0+1+2", 3),
        ("6d10>=8", "9 8 7 10 1 2", 3),
        ("6d10>=8", "4", 4),
        ("6d10>=8", "0", 0),
        ("d10>=8", "1", 0),
        ("2d10>=8!", "10+8 10 3", 3),
        ("2d10>=8!", "5", 5),
        ("2d6!!6>=9", "6+6 2 3", 1),
        ("2d6!!6>=9", "8+9", 1),
    ],
)
def test_what_a_person_types(text, said, total):
    assert played(lambda dice: DesignerDice(dice).roll(text), said) == total


@pytest.mark.parametrize(
    ("text", "said", "words"),
    [
        ("2d6r1", "1+1 7", "2d6 for luck (rerolled): its 2 faces, each from 1 to 6."),
        ("d6r1", "1", "Add 1d6 for luck (rerolled): its face, from 1 to 6."),
        ("6d10>=8", "7", "its 6 faces, each from 1 to 10, or its number of successes."),
        ("2d10>=8!", "13+2", "can't be 13+2"),
        ("d6!>=5", "5 6", "Add 1d6!>=5 for luck (exploding)"),
        ("d6!3", "2+2", "can't be 2+2"),
    ],
)
def test_typed_dice_that_are_wrong_or_missing(text, said, words):
    with pytest.raises(InputError) as error:
        DesignerDice(TypedDice(said)).roll(text, "luck")
    assert words in str(error.value)


def test_a_mixed_pool_is_typed_group_by_group():
    dice = DesignerDice(TypedDice("3 8+1 3 9"))
    assert dice.pool("d10 + 2d8") == (8, 3, 1)
    assert dice.pool("d10 + 2d8") == (5, 4, 3)
    assert dice.rolls == [
        "1d10 + 2d8 shows 3, then 8+1, which comes to 8+3+1",
        "1d10 + 2d8 shows 12, read as 5+4+3 since its faces weren't given",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6d10>7", "Write '6d10>=7' to include the 7, or '6d10>=8' to leave it out."),
        ("2d6r<3 + 1", "Write '2d6r<=3 + 1' to include the 3, or '2d6r<=2 + 1' to leave it out."),
        ("d6!>4", "'d6!>=4' to include the 4, or 'd6!>=5'"),
        ("d6r", "which faces to reroll"),
        ("d6r<=6", "rerolled for ever"),
        ("d4r1r>=3r2", "rerolled for ever"),
        ("d6!>=1", "explode for ever"),
        ("d6!<=6", "explode for ever"),
        ("d6r1ro2", "both r and ro"),
        ("d6r1!", "both rerolls and explodes"),
        ("d6!r1", "both rerolls and explodes"),
        ("d10r0", "faces go from 1 to 10"),
        ("d6!7", "faces go from 1 to 6"),
        ("5d6!!>=8", "write '5d6!!6>=8'"),
        ("4d6!>=5kh3", "Write '4d6!!>=5kh3'"),
        ("6d6!=1", "two meanings"),
        ("4d6kh3r1", "as in '4d6r1kh3>=5'"),
        ("d20 + 5 >= 15", "Compare a total in Python"),
        ("(2d6)>=7", "Compare a total in Python"),
        ("d" + "9" * 40 + "r1", "past the limit"),
    ],
    ids=lambda given: given[:12],
)
def test_refusals(text, words):
    with pytest.raises(InputError) as error:
        totals_of(text)
    assert words in str(error.value)


@pytest.mark.parametrize("text", ["d6 + 1", "d6 - d4", "d6 x d4", "3d6!", "6d10>=8"])
def test_a_pool_is_only_dice(text):
    with pytest.raises(InputError, match=r"dice\.pool: .*Give only dice"):
        SeededDice(1).pool(text)


def test_a_rule_gets_their_exact_odds():
    @question
    def staples(dice):
        best = sum(face for face in dice.pool("d2 + d4"))
        return dice.roll("2d6ro<=2 + d6r1 + d6!>=5") + dice.roll("6d10>=8") + best

    answer = ask(staples)
    assert answer.exact
    assert next(iter(answer.results.values())) == pytest.approx(25 / 3 + 4 + 5.25 + 1.8 + 4)
