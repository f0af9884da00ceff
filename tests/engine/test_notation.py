"""Dice as people write them, against counting every way that they can fall."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from rules_lib import InputError, SeededDice, ask, damage_table, load, question, save
from rules_lib._workbook.answers.answer import DICE
from rules_lib.dice.counting import pools_of, totals_of
from rules_lib.dice.notation import notation
from rules_lib.dice.rolling import DesignerDice
from rules_lib.dice.throws import RecordedDice, Throw
from rules_lib.dice.typed import MissingRoll, TypedDice
from rules_lib.dice.ways import TooLarge, options_of

D4, D6, FATE = range(1, 5), range(1, 7), (-1, 0, 1)


def odds(ways):
    return {v: Fraction(n) / ways.whole for v, n in zip(ways.values, ways.ways, strict=True)}


def by_hand(dice, total):
    counts = Counter(total(*faces) for faces in product(*dice))
    return {value: Fraction(n, counts.total()) for value, n in counts.items()}


def typed(text):
    return DesignerDice(TypedDice(DICE.parse(text)))


@pytest.mark.parametrize(
    ("text", "dice", "total"),
    [
        ("2D6 + 3", [D6] * 2, lambda a, b: a + b + 3),
        ("d6 - d4 - 1", [D6, D4], lambda a, b: a - b - 1),
        ("1 + d6x10 + d4 * 2", [D6, D4], lambda a, b: 1 + a * 10 + b * 2),
        ("(d6 − 4) ÷ d4 × 3", [D6, D4], lambda a, b: (a - 4) // b * 3),
        ("d6 + -2", [D6], lambda a: a - 2),
        ("-(d6) / 2", [D6], lambda a: -a // 2),
        ("d%", [range(1, 101)], lambda a: a),
        ("1d66", [range(1, 67)], lambda a: a),
        ("4df+1", [FATE] * 4, lambda *f: sum(f) + 1),
        ("3dFk2", [FATE] * 3, lambda *f: sum(f) - min(f)),
        ("4d6KH3", [D6] * 4, lambda *f: sum(f) - min(f)),
        ("4d6dl1", [D6] * 4, lambda *f: sum(f) - min(f)),
        ("4d4dh", [D4] * 4, lambda *f: sum(f) - max(f)),
        ("4d4kl2", [D4] * 4, lambda *f: sum(sorted(f)[:2])),
        ("2d6k - 2d4kl", [D6, D6, D4, D4], lambda a, b, c, d: max(a, b) - min(c, d)),
        ("2d6kh2 + 2d4kh0 + 0d8", [D6] * 2, lambda a, b: a + b),
    ],
)
def test_totals_and_rolls_agree_with_every_fall(text, dice, total):
    expected, seeded = by_hand(dice, total), SeededDice(1)
    assert odds(totals_of(text)) == expected == odds(totals_of(str(notation(text))))
    came = Counter(seeded.roll(text) for _ in range(2_000))
    assert came.keys() <= expected.keys()
    assert all(abs(came[value] / 2_000 - p) < 0.04 for value, p in expected.items())


@pytest.mark.parametrize(
    ("text", "number", "total"),
    [
        ("d6!", 1, sum),
        ("2d6!", 2, sum),
        ("2d6!!", 2, sum),
        ("d6! - d6!", 2, lambda f: f[0] - f[1]),
        ("2d6!!kl1", 2, min),
        ("3d6!!kh2", 3, lambda f: sum(f) - min(f)),
    ],
)
def test_exploding_dice(text, number, total):
    die = [face for face in range(1, 115) if face % 6]
    expected = Counter()
    for faces in product(die, repeat=number):
        if sum(faces) < 130:
            expected[total(faces)] += 6.0 ** -sum(face // 6 + 1 for face in faces)
    found, seeded = odds(totals_of(text)), SeededDice(2)
    assert 0 < 1 - sum(found.values()) < 1e-13
    assert all(abs(found.get(v, 0) - expected[v]) < 1e-12 for v in {*found, *expected})
    came = Counter(seeded.roll(text) for _ in range(2_000))
    assert all(abs(came[value] / 2_000 - p) < 0.03 for value, p in expected.items())


def test_pools_are_highest_first():
    for text, dice in ("3d4", [D4] * 3), ("3dF", [FATE] * 3), ("3d3", [(1, 2, 3)] * 3), ("0d6", []):
        assert odds(pools_of(text)) == by_hand(dice, lambda *f: tuple(sorted(f, reverse=True)))
    with pytest.raises(InputError, match=r"dice\.pool: .*Give only dice"):
        pools_of("4d6kh3")


def test_a_throw_too_large_to_list_still_rolls():
    with pytest.raises(TooLarge, match="20d10 has 10,015,005 different pools"):
        pools_of("20d10")
    assert len(SeededDice(1).pool("20d10")) == 20
    for text in "3d5000kh2", "200d100kh100", "d1000!>=2", "d10000 x d10000":
        with pytest.raises(TooLarge):
            totals_of(text)
        assert SeededDice(1).roll(text) > 0
    assert odds(totals_of("2d1000kl1"))[1000] == Fraction(1, 10**6)


def test_a_seed_rolls_what_it_always_has():
    draw = random.Random(7).random
    faces = [int(draw() * 6) + 1 for _ in range(9)]
    for dice in SeededDice(7), DesignerDice(SeededDice(7)):
        rolled = dice.roll("3d6"), dice.roll(Throw(2, 6)), dice.roll("0d6"), dice.roll("4d6 + 1")
        assert rolled == (sum(faces[:3]), sum(faces[3:5]), 0, sum(faces[5:]) + 1)


@pytest.mark.parametrize(
    ("text", "said", "total"),
    [
        ("2d6 + 3", "7", 10),
        ("2d6 + 3", "3 + 4", 10),
        ("2d6 - d4", "7 3", 4),
        ("4d6kh3", "1+6+5+3", 14),
        ("4d6kh3", "3", 3),
        ("d6!", "6 6 2", 14),
        ("d6!", "6+6+2", 14),
        ("d6!", "14", 14),
        ("3d6!", "6+6+1 6+2 3", 24),
        ("3d6!", "6+6+1+6+2+3", 24),
        ("3d6!", "24", 24),
        ("3d10!!kh2", "10+10+9 3 10 1", 34),
        ("3d10!!kh2", "13+9+21", 34),
        ("4dF", "-2", -2),
        ("4dF", "+2", 2),
        ("4dF + 1", "-1+0−1+1", 0),
        ("d%", "00", 100),
    ],
)
def test_what_a_person_types(text, said, total):
    assert typed(said).roll(text) == total


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2d6 + 3", "15"),
        ("2d6", "0"),
        ("2d6", "8-1"),
        ("4d6kh3", "19"),
        ("4d6kh3", "6+5+3"),
        ("4d6kh3", "7+1+1+1"),
        ("d6!", "3+4"),
        ("2d2!", "3"),
        ("2d10!!kh1", "10"),
        ("2d10!!kh1", "10+3+4"),
        ("4dF", "5"),
        ("4dF", "2+0+0+0"),
    ],
)
def test_what_the_dice_could_not_show(text, said):
    with pytest.raises(InputError, match="roll 1 can't be"):
        typed(said).roll(text)


def test_a_pick_is_typed_by_its_number_or_its_place():
    assert typed("0").pick([5, 0, 0, -1]) == 0
    assert typed("2").pick({"miss": 0.7, "hit": 0.3}) == "hit"
    assert typed("2").pick([True, False]) is False
    with pytest.raises(InputError, match="a pick for aim: 1 for miss or 2 for hit"):
        typed("3").pick(["miss", "hit"], "aim")
    assert typed("-1").pool("3dF") == (0, 0, -1)


def test_a_pick_follows_its_weights_and_gives_the_very_item():
    dice, cards = SeededDice(3), [[], []]
    came = Counter(dice.pick({"a": 0.5, "never": 0, "b": Fraction(3, 2)}) for _ in range(2_000))
    assert came.keys() == {"a", "b"} and 430 < came["a"] < 570
    assert {id(dice.pick(cards)) for _ in range(30)} == {*map(id, cards)}


@pytest.mark.parametrize(
    "options",
    [[], {}, {1, 2}, 6, iter([1]), {"a": -1}, {"a": 0}, {"a": "1"}, {"a": float("nan")}],
    ids=lambda options: type(options).__name__,
)
def test_bad_options(options):
    with pytest.raises(InputError, match=r"dice\.pick: "):
        options_of(options)


def everything(dice):
    rolls = [dice.roll(text) for text in ("2d6+3", "4d6kh3", "3d4!", "4d4!!kl2", "4dF", "dF")]
    return rolls, dice.pool("3dF"), dice.pick({"a": 1, "b": 2.5}), dice.pick([0, -3, 7])


def test_any_roll_replays_from_its_text_and_from_any_point():
    for seed in range(40):
        recorded = RecordedDice(SeededDice(seed))
        result = everything(DesignerDice(recorded))
        assert result == everything(SeededDice(seed))
        assert result == everything(typed(DICE.describe(recorded.rolled)))
        so_far = recorded.rolled[: seed % len(recorded.rolled)]
        with pytest.raises(MissingRoll) as missing:
            everything(DesignerDice(TypedDice(so_far)))
        for example in missing.value.throw.examples:
            with suppress(MissingRoll):
                everything(DesignerDice(TypedDice([*so_far, example])))


def test_a_saved_roll_replays(tmp_path):
    @question
    def fated(dice):
        return dice.roll("4dF") + dice.roll("3d4kh2")

    save(ask(fated, dice=[[-1, -1, 0, 1], [1, 4, 2]]), tmp_path / "fated.toml")
    assert "3d4kh2 shows 4+2+1, which comes to 6" in str(load(tmp_path / "fated.toml").roll)
    steps, missing = ask(fated).replay_so_far([-4])
    assert "4dF shows -4" in str(steps) and missing.wanted.startswith("3d4kh2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("d66", "'d6 x 10 + d6' for a d6 for each digit, or '1d66'"),
        ("1 + D666", "'d6 x 100 + d6 x 10 + d6' for a d6 for each digit, or '1d666'"),
        ("4d6!kh3", "Write '4d6!!kh3'"),
        ("2d6kh3", "keep at most 2"),
        ("d1!", "for ever"),
        ("4dF!", "Only numbered dice"),
        ("-1d6", "fewer than 0 dice"),
        ("d6 / (d2 - 1)", "can divide by 0"),
        ("201d6", "past the limit"),
        ("(" * 500, "too long"),
        (6, "not text"),
        (["d6"], "not text"),
        *((bad, "can't be read") for bad in ("", "d", "d0", "1.5d6", "2d6 3", "(d6", "d6)", "d6+")),
        *((bad, "can't be read") for bad in ("4d6d1", "d6!!!", "2**3", "d²")),
    ],
    ids=lambda given: str(given)[:12],
)
def test_refusals(text, words):
    with pytest.raises(InputError) as error:
        totals_of(text)
    assert words in str(error.value)


def test_collision_formulas_take_the_same_notation(tmp_path):
    table = damage_table(lambda band, *_: ["0d6", "1D66", "2d6K+1", "d6!"][band % 4])
    assert table[:4] == ["0", "1d66", "2d6kh1 + 1", "1d6!"]
    crash = {"collision": "obstacle", "current": 3, "toughness": 20, "draft": "table"}
    answer = ask("collision-draft", **crash, damage_table=["d6!"] * 9, dice=[6, 2])
    save(answer, tmp_path / "draft.toml")
    assert load(tmp_path / "draft.toml").results["mean_damage"] == pytest.approx(4.2)
    assert "1 or more, 4.2 on average" in str(answer.chart())
    with pytest.raises(InputError, match=r"in band 0, 'd66' has two meanings\. Write"):
        damage_table(lambda *_: "d66")


def test_counting_doesnt_load_icepool():
    code = """if True:
        import sys
        from rules_lib.dice.counting import totals_of
        totals_of("3d6! + 4dF + 4d6kh3")
        assert "icepool" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True)
