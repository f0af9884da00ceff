"""Which cards of a deck are copies of each other."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any

Places = tuple[int, ...]
_PLAIN = {int, str, type(None)}


def _contents(card: Any) -> Hashable:
    """All that a copy of it would be made from. Equality says less: True == 1."""
    cls: Any = type(card)
    if cls in (int, str, bool, bytes) or cls.__eq__ is object.__eq__ or isinstance(card, Enum):
        return cls, card
    if cls is float:
        return cls, repr(card)
    if cls in (tuple, list, dict):
        return cls, *map(_contents, card.items() if cls is dict else card)
    parts = card.__reduce_ex__(4)
    return cls, *(_contents([*part] if isinstance(part, Iterator) else part) for part in parts)


def _first_equal(cards: Sequence[Any]) -> list[int]:
    """For each card, the place of the first that equals it."""
    with suppress(TypeError):
        firsts: dict[Any, int] = {}
        return [firsts.setdefault(card, place) for place, card in enumerate(cards)]
    with suppress(ValueError):  # An array won't say whether it equals another.
        return [cards.index(card) for card in cards]
    return [*range(len(cards))]


def _grouped(keys: Sequence[Hashable]) -> tuple[Places, ...]:
    places: dict[Hashable, list[int]] = {}
    for place, key in enumerate(keys):
        places.setdefault(key, []).append(place)
    return tuple(map(tuple, places.values()))


_plain_copies = lru_cache(maxsize=256)(_grouped)


def copies_in(deck: Sequence[Any]) -> tuple[Places, ...]:
    """The places of each different card's copies, in the order in which the deck first has them.

    Cards that are equal, but can be told apart, are different cards that come together.

    >>> copies_in([1, "a", True, 1])
    ((0, 3), (2,), (1,))
    """
    if _PLAIN.issuperset(map(type, deck)):
        return _plain_copies(tuple(deck))
    keys: dict[int, Hashable] = {}
    for card in deck:
        if id(card) not in keys:
            try:
                hash(key := _contents(card))
            except Exception:  # It holds itself, or can't be copied, so nothing is known to match.
                key = id(card)
            keys[id(card)] = key
    copies = _grouped([keys[id(card)] for card in deck])
    firsts = _first_equal([deck[places[0]] for places in copies])
    return tuple(places for _, places in sorted(zip(firsts, copies, strict=True)))
