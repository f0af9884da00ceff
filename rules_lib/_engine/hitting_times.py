"""Hitting times: how soon a small Markov chain ends, given where each of its states leads."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from rules_lib.dice.chances import ALMOST_NEVER, precise_chance

State = TypeVar("State", bound=Hashable)
Move = tuple[int, int, float]
"""A transition: the numbers of two states, and the chance of going from the first to the second."""
ENDED, START = 0, 1
FEW_MOVES = 1_000
"""With no more transitions than this, loading numpy takes longer than it saves."""


def ended_by_attempt(
    start: State, outcomes: Callable[[State], Mapping[State | None, float]], attempts: int
) -> list[float]:
    """The chance that a chain has ended after 1, 2, … attempts. An outcome of None ends it.

    >>> ended_by_attempt("tails", lambda _: {"tails": 0.5, None: 0.5}, 3)
    [0.5, 0.75, 0.875]
    """
    places: dict[State | None, int] = {None: ENDED, start: START}
    moves: list[Move] = []
    newest = [start]
    for _ in range(attempts):
        states, newest = newest, []
        for state in states:
            source = places[state]
            for after, chance in outcomes(state).items():
                if after is not None and after not in places:
                    places[after] = len(places)
                    newest.append(after)
                moves.append((source, places[after], chance))
    follow = _in_lists if len(moves) <= FEW_MOVES else _in_arrays
    ended, so_far = 0.0, []
    for ends, goes_on in islice(follow(moves, len(places)), attempts):
        ended += ends
        so_far.append(precise_chance(ended, goes_on))
    return so_far


def _in_lists(moves: list[Move], places: int) -> Iterator[tuple[float, float]]:
    """For each attempt, the chance that it ends the chain, and that the chain goes on."""
    now = [float(place == START) for place in range(places)]
    while True:
        after = [0.0] * places
        for source, target, chance in moves:
            after[target] += now[source] * chance
        now = [chance and max(chance, ALMOST_NEVER) for chance in after]
        yield now[ENDED], sum(now[START:])


def _in_arrays(moves: list[Move], places: int) -> Iterator[tuple[float, float]]:
    import numpy as np

    sources, targets, chances = map(np.array, zip(*moves, strict=True))
    now = np.eye(1, places, START)[0]
    while True:
        now = np.asarray(np.bincount(targets, now[sources] * chances, places), float)
        np.maximum(now, ALMOST_NEVER, out=now, where=now > 0)
        yield float(now[ENDED]), float(now[START:].sum())
