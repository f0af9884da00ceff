"""Drawing from a deck, against dealing every set of its cards."""

import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from rules_lib import InputError, SeededDice
from rules_lib.dice.rolling import DesignerDice
from rules_lib.dice.throws import RecordedDice
from rules_lib.dice.typed import MissingRoll, TypedDice, as_text
from rules_lib.dice.ways import TooLarge, drawn, hands_of, random_hand


@dataclass
class Card:
    rank: int
    suit: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Token:
    worth: float


class Counterpart:
    """Each is equal only to itself."""


DECKS = {
    "numbers": [3, 1, 3, 0, 1, 3, -2],
    "texts": ["miss", "hit", "miss", None, "hit", "miss"],
    "equal across types": [1, 2, True, 1.0, 1, True, 0.0, -0.0],
    "tuples": [(1, "a"), (True, "a"), (1, "a"), (2, "b")],
    "unhashable": [[1], {"a": 1}, [1], {"a": True}, {"a": 1}, {2}, {2}],
    "dataclasses": [Card(1, "♠"), Card(2), Card(1, "♥"), Card(1, "♠"), Card(2)],
    "slots": [Token(1), Token(2), Token(1.0), Token(1)],
    "objects": [Counterpart(), *[Counterpart()] * 2, Counterpart()],
    "arrays": [np.array([1, 2]), np.array([2, 1]), np.array([1, 2])],
}


def seen(cards):
    return tuple(sorted(map(repr, cards)))


@pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)
def test_each_different_hand_is_listed_once_with_its_chance(deck):
    for n in range(len(deck) + 1):
        dealt, ways = Counter(map(seen, combinations(deck, n))), hands_of(deck, n)
        found = {}
        for places, weight in zip(ways.values, ways.ways, strict=True):
            left = deck.copy()
            hand = drawn(left, places)
            assert Counter(map(id, [*hand, *left])) == Counter(map(id, deck))
            found[seen(hand)] = Fraction(weight, ways.whole)
        assert len(found) == len(ways.values)
        assert found == {hand: Fraction(times, dealt.total()) for hand, times in dealt.items()}


@pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)
def test_rolled_seeded_and_typed_draws_are_those_hands(deck):
    ways, source = hands_of(deck, 2), random.Random(1)
    came = Counter(random_hand(deck, 2, source.random) for _ in range(1_500))
    assert came.keys() == set(ways.values)
    for places, weight in zip(ways.values, ways.ways, strict=True):
        assert abs(came[places] / 1_500 - weight / ways.whole) < 0.04

    def after(draw):
        left = deck.copy()
        return [*map(id, draw(left, 2))], [*map(id, draw(left, 1))], [*map(id, left)]

    for seed in range(20):
        chance, recorded = random.Random(seed).random, RecordedDice(SeededDice(seed))
        result = after(lambda left, n, chance=chance: drawn(left, random_hand(left, n, chance)))
        assert result == after(SeededDice(seed).draw) == after(DesignerDice(recorded).draw)
        assert result == after(DesignerDice(TypedDice(as_text(recorded.rolled))).draw)


def test_equal_cards_come_together_in_the_order_of_the_deck():
    assert SeededDice(1).draw(["b", "a", "c", "a", "b"], 5) == ("b", "b", "a", "a", "c")
    assert repr(SeededDice(1).draw([1, 2, True, 1], 4)) == "(1, 1, True, 2)"
    assert repr(SeededDice(1).draw([[1], [2], [True]], 3)) == "([1], [True], [2])"
    deck = ["b", "a", "b"]
    assert DesignerDice(TypedDice("1")).draw(deck, 1) == ("b",)
    assert deck == ["b", "a"]


def test_a_card_that_holds_itself_is_only_itself():
    card = []
    card.append(card)
    assert hands_of([card, 1, card], 1).ways == (2, 1)


def test_a_large_deck():
    with pytest.raises(TooLarge, match="a draw of 5 from 52 cards has too many different hands"):
        hands_of([*range(52)], 5)
    assert len(hands_of([*range(52)], 50).values) == 52 * 51 // 2
    assert len(hands_of([*range(1_200)], 1_199).values) == 1_200
    assert len(hands_of(["hit", "miss"] * 500, 400).values) == 401
    assert len(set(SeededDice(1).draw([*range(30_000)], 20_000))) == 20_000


def test_cards_are_typed_by_their_numbers_or_their_places():
    dice = DesignerDice(TypedDice("0+5+0 2 1 2"))
    assert dice.draw([5, 0, 0, 7], 3) == (5, 0, 0)
    assert dice.draw(["hit", "hit", "miss", "miss"], 3, "the volley") == ("hit", "miss", "miss")
    assert dice.draw([], 0) == ()
    assert dice.rolls == [
        "A draw gives 5, 0 and 0",
        "A draw for the volley gives hit, miss and miss",
    ]
    deck = ["hit", "miss", "miss"]
    with pytest.raises(InputError, match=r"can't be 1\+1\. .* 1 for hit or 2 for miss"):
        DesignerDice(TypedDice("1+1")).draw(deck, 2)
    with pytest.raises(MissingRoll) as missing:
        DesignerDice(TypedDice("")).draw(deck, 2)
    assert deck == ["hit", "miss", "miss"]
    hands = {DesignerDice(TypedDice([e])).draw([*deck], 2) for e in missing.value.throw.examples}
    assert hands == {("hit", "miss"), ("miss", "miss")}


@pytest.mark.parametrize(
    ("deck", "n", "words"),
    [
        ((1, 2), 1, "type tuple. Give a list"),
        ({"hit": 2}, 1, "type dict. Give a list"),
        ([1, 2], 3, "has 2 cards left, which is too few to draw 3"),
        *(([1, 2], n, "Give a whole number") for n in (-1, 1.0, "1", True, None)),
    ],
)
def test_refusals(deck, n, words):
    for draw in hands_of, SeededDice(1).draw, DesignerDice(SeededDice(1)).draw:
        with pytest.raises(InputError, match=rf"dice\.draw: .*{words}"):
            draw(deck, n)
