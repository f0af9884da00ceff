"""The results of a pick or a draw, and in how many ways each comes up."""

import math
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, chain
from numbers import Integral, Real
from typing import Any, NamedTuple

from rules_lib._common.names import quoted
from rules_lib._common.phrases import count
from rules_lib.dice.cards import Places, copies_in
from rules_lib.errors import InputError

MOST_OPTIONS, LONGEST_NAME = 1_000_000, 60
MOST_LISTED, MOST_CARDS_LISTED = 200_000, 5_000_000
"""The limits on different pools or hands, and on the cards in all those hands together."""

Weight = int | float | Fraction


class Ways(NamedTuple):
    """The possible `values` of a throw, pick or draw, each with the chance `ways` / `whole`."""

    values: Sequence[Any]
    ways: Sequence[Weight]
    """Each value's weight, which is above 0."""
    whole: Weight
    """The sum of the weights, or a little more where exploding dice leave some out."""


class TooLarge(Exception):
    """A throw that can be rolled, but has too many results to list. Its message is a phrase."""


def name_of(item: object) -> str:
    if isinstance(item, Enum):
        return item.name
    text = reprlib.repr(item) if isinstance(item, list | dict) else " ".join(str(item).split())
    return text[: LONGEST_NAME - 1] + "…" if len(text) > LONGEST_NAME else text or repr(item)


def _bad_pick(problem: str) -> InputError:
    return InputError("dice.pick", problem)


def _weight(option: object, given: object) -> Weight:
    if not isinstance(given, Real) or not 0 <= given < math.inf:  # type: ignore[operator]
        problem = f"{quoted(option)} can't have a weight of {quoted(given)}. Give 0 or more."
        raise _bad_pick(problem)
    if isinstance(given, Integral):  # A numpy integer could overflow.
        return int(given)
    return given if isinstance(given, Fraction) else float(given)


def options_of(options: Sequence[Any] | Mapping[Any, Any]) -> Ways:
    """The options of `dice.pick` with their weights, in order, less any whose weight is 0."""
    if isinstance(options, Mapping):
        weighed = [(key, _weight(key, weight)) for key, weight in options.items()]
        if not (likely := [pair for pair in weighed if pair[1]]):
            raise _bad_pick("there is nothing to pick. Give an option with a weight above 0.")
        values, ways = zip(*likely, strict=True)
        if (whole := sum(ways)) == math.inf:
            raise _bad_pick("its weights come to too much. Give smaller ones.")
        return Ways(values, ways, whole)
    if not isinstance(options, Sequence):
        raise _bad_pick(
            f"it can't pick from a value of type {type(options).__name__}. Give a list, or a dict "
            "of weights. Put a set in order with sorted(), so that a seed always picks the same."
        )
    if not options:
        raise _bad_pick("there is nothing to pick. Give at least one option.")
    if isinstance(options, range) and options[MOST_OPTIONS:]:
        raise _bad_pick(f"it is past the limit of {MOST_OPTIONS:,} options.")
    return Ways(tuple(options), (1,) * len(options), len(options))


def copies_to_draw(deck: list[Any], n: int) -> tuple[Places, ...]:
    """Check that `n` cards can be drawn from the deck, and return its `copies_in`."""
    if not isinstance(deck, list):
        problem = (
            f"it can't take cards out of a value of type {type(deck).__name__}. Give a list, made "
            "inside the rule, such as ['hit'] * 3 + ['miss'] * 5."
        )
    elif type(n) is bool or not isinstance(n, int | Integral) or n < 0:
        problem = f"it can't draw {quoted(n)} cards. Give a whole number, 0 or more."
    elif n > len(deck):
        problem = (
            f"the deck has {count(len(deck), 'card')} left, which is too few to draw {quoted(n)}. "
            "Put cards back first, or draw min(n, len(deck))."
        )
    else:
        return copies_in(deck)
    raise InputError("dice.draw", problem)


def hand_with(copies: Sequence[Places], cards: Iterable[int]) -> Places:
    """The places in the deck of a hand whose cards are each given by an index in `copies`.

    The last copies of a card are the ones taken. So the deck that is left depends only on which
    cards were drawn, and its different cards keep their order.
    """
    taken = sorted(Counter(cards).items())
    return tuple(place for card, n in taken for place in copies[card][-n:])


def _has_too_many_hands(copies: Sequence[Places], n: int) -> bool:
    # There are as many hands of n cards as of the cards that they leave, so count the smaller.
    size, most = min(n, sum(map(len, copies)) - n), min(MOST_LISTED, MOST_CARDS_LISTED // (n or 1))
    hands = [1] + [0] * size
    for places in copies:
        below = [0] * (len(places) + 1) + [*accumulate(hands)]
        hands = [high - low for low, high in zip(below, below[len(places) + 1 :], strict=False)]
        if max(hands) > most:
            return True
    return False


@lru_cache(maxsize=1024)
def _hands(copies: tuple[Places, ...], n: int) -> Ways:
    from_here = [*accumulate(map(len, reversed(copies)), initial=0)][::-1]
    if _has_too_many_hands(copies, n):
        raise TooLarge(f"a draw of {n:,} from {from_here[0]:,} cards has too many different hands")
    hands: dict[Places, int] = {}
    begun: list[tuple[Places, int, int]] = [((), 1, 0)]
    while begun:
        hand, ways, start = begun.pop()
        if (left := n - len(hand)) in (0, from_here[start]):
            hands[(*hand, *chain(*copies[start:])) if left else hand] = ways
            continue
        for card in range(start, len(copies)):
            if from_here[card] < left:
                break
            places, fewest = copies[card], max(1, left - from_here[card + 1])
            for some in range(fewest, min(left, len(places)) + 1):
                begun.append((hand + places[-some:], ways * math.comb(len(places), some), card + 1))
    return Ways(tuple(hands)[::-1], tuple(hands.values())[::-1], math.comb(from_here[0], n))


def hands_of(deck: list[Any], n: int) -> Ways:
    """Each different hand of `n` cards, as their places in the deck. See `hand_with`."""
    return _hands(copies_to_draw(deck, n), int(n))


def random_cards(copies: Sequence[Places], n: int, random: Callable[[], float]) -> list[int]:
    """Each card of a random hand, as its index in `copies`."""
    left = [card for card, places in enumerate(copies) for _ in places]
    for top in range(n):
        other = top + int(random() * (len(left) - top))
        left[top], left[other] = left[other], left[top]
    return left[:n]


def random_hand(deck: list[Any], n: int, random: Callable[[], float]) -> Places:
    """A random hand, as places in the deck. It works even where `hands_of` has too many to list."""
    copies = copies_to_draw(deck, n)
    return hand_with(copies, random_cards(copies, n, random))


def drawn(deck: list[Any], places: Places) -> tuple[Any, ...]:
    """Take the cards at those places out of the deck, and return them."""
    cards = tuple([deck[place] for place in places])
    for place in sorted(places, reverse=True):
        del deck[place]
    return cards


def tracked(values: dict[str, Any]) -> dict[str, Any]:
    """Check that each value given to `dice.track` is a number, a switch, a text or None."""
    for name, value in values.items():
        is_number = isinstance(value, Real) and math.isfinite(value)
        if not (is_number or value is None or isinstance(value, str | Enum)):
            problem = f"{name} can't be {quoted(value)}. Give a number, a switch or a text."
            raise InputError("dice.track", problem)
    return values
