"""A loop that meets no new state is an absorbing Markov chain, solved as linear equations."""

from collections.abc import Sequence

import numpy as np

from rules_lib._engine.chains.arrays import Array
from rules_lib._engine.chains.chain import SINK, Stage
from rules_lib._engine.compiler.graph import BackEdge, Track
from rules_lib._engine.limits import MOST_LEFT_OUT, LimitExceeded
from rules_lib.dice.chances import ALMOST_NEVER

MOST_STATES = 2_000


class NoWayOut(Exception):
    """A play can get to a state from which the loop never ends."""

    def __init__(self, state: int) -> None:
        self.state = state


def is_the_same_each_round(stage: Stage) -> bool:
    node = stage.node
    return not (isinstance(node, Track) or (isinstance(node, BackEdge) and node.loop.is_counted))


def is_quicker(stages: Sequence[Stage], rounds: float) -> bool:
    """Whether solving the equations should be quicker than playing that many more rounds."""
    states = sum(len(stage.index) for stage in stages)
    return states <= MOST_STATES and rounds > 8 + states**3 / 2_000_000 + states / 20


def _closure(reached: Array, sources: Array, targets: Array) -> Array:
    while (fresh := reached[sources] & ~reached[targets]).any():
        reached[targets[fresh]] = True
    return reached


def absorbed(
    stages: Sequence[Stage], start: Array, chances: Array, size: int
) -> tuple[Array, Array]:
    """The states outside the loop at which the chance at `start` ends up, and how much at each."""
    inside, is_lost, parts = np.zeros(size, bool), np.zeros(size, bool), []
    for stage in stages:
        (moves,) = stage.moves
        is_lost[stage.states.used] = True
        if len(known := (moves.firsts.used >= 0).nonzero()[0]):
            counts, _, to, shares = moves.edges(known)
            inside[stage.states.data[known]] = True
            parts.append((stage.states.data[known].repeat(counts), to, shares))
    sources, targets, shares = map(np.concatenate, zip(*parts, strict=True))
    reached = np.zeros(size, bool)
    reached[start] = True
    is_used = _closure(reached, sources, targets)[sources]
    sources, targets, shares = sources[is_used], targets[is_used], shares[is_used]
    states = (reached & inside).nonzero()[0]
    if not (ends := _closure(~inside, targets, sources)[states]).all():
        raise NoWayOut(int(states[~ends][0]))
    places = np.zeros(size, np.intp)
    places[states] = np.arange(len(states))
    # Each diagonal is summed from the ways out, as 1 less the way back would lose a rare one.
    leaves, stays = sources != targets, inside[targets] & (sources != targets)
    matrix = np.diag(np.bincount(places[sources[leaves]], shares[leaves], len(states)))
    np.subtract.at(matrix, (places[targets[stays]], places[sources[stays]]), shares[stays])
    try:
        visits = np.linalg.solve(matrix, np.bincount(places[start], chances, len(states)))
    except np.linalg.LinAlgError:
        raise LimitExceeded from None
    out = ~inside[targets]
    arriving = np.maximum(visits[places[sources[out]]] * shares[out], ALMOST_NEVER)
    if abs(arriving.sum() / chances.sum() - 1) > 100 * MOST_LEFT_OUT:
        raise LimitExceeded
    to = targets[out]
    return np.where(is_lost[to], SINK, to), arriving * (chances.sum() / arriving.sum())
