"""Which cards of a deck are copies of each other."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, cast

Places = tuple[int, ...]
"""Indexes into a deck."""
_PLAIN = {int, str, type(None)}


def _contents(card: Any) -> Hashable:
    """A key that two cards share only if nothing tells them apart. `==` won't do, as True == 1."""
    cls: Any = type(card)
    if cls in _PLAIN:
        return cast(Hashable, card)
    if cls in (tuple, list):
        return cls, *(card if _PLAIN.issuperset(map(type, card)) else map(_contents, card))
    if cls in (bool, bytes) or cls.__eq__ is object.__eq__ or isinstance(card, Enum):
        return cls, card
    if cls is float:
        return cls, repr(card)
    # Reading a dict or a plain dataclass directly is several times faster than `__reduce_ex__`.
    is_record = cls.__bases__ == (object,) and "__slots__" not in vars(cls) and is_dataclass(cls)
    if cls is dict or is_record:
        held = vars(card) if is_record else card
        return cls, _contents((*held, *held.values()))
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
                key = None, id(card)
            keys[id(card)] = key
    copies = _grouped([keys[id(card)] for card in deck])
    firsts = _first_equal([deck[places[0]] for places in copies])
    return tuple(places for _, places in sorted(zip(firsts, copies, strict=True)))
