"""The odds of what a rule tracks, round by round, from going over a flow's visits again.

No state holds its round, or states could not merge across rounds. So each round has its own
array of chances here, and `dice.track` moves chance from one to the next.
"""

from collections import defaultdict

import numpy as np

from rules_lib._engine.chains.arrays import Array, RowIndex
from rules_lib._engine.chains.flow import Flow, Visit
from rules_lib._engine.compiler.graph import Track
from rules_lib._engine.findings import Rounds
from rules_lib._engine.limits import Task
from rules_lib._engine.state.codes import Codes
from rules_lib.dice.ways import tracked


def by_round(flow: Flow, codes: Codes) -> Task[Rounds]:
    chain, rounds = flow.chain, Rounds()
    goes_on = np.zeros(chain.size, bool)
    for stage in chain.stages.values():
        goes_on[stage.states.used] = bool(stage.moves)
    layers = defaultdict[int, Array](lambda: np.zeros(chain.size))
    layers[0][flow.starts] = 1
    for visits in flow.history:
        taken = []
        for visit in visits:
            states = visit.moves.stage.states.data[visit.states]
            for done, layer in layers.items():
                if (chances := layer[states]).any():
                    taken.append((visit, done, chances))
                    layer[states] = 0
        for visit, done, chances in taken:
            counts, starts, to, shares = visit.moves.edges(visit.states)
            if is_track := isinstance(visit.moves.stage.node, Track):
                _note(rounds, done, visit, chances, codes)
            if visit.options is None:
                np.add.at(layers[done + is_track], to, chances.repeat(counts) * shares)
            else:
                np.add.at(layers[done], to[starts + visit.options], chances)
            if chain.solver.work.spend(1_000 + len(to)):
                yield None
        if any(isinstance(visit.moves.stage.node, Track) for visit in visits):
            for done in [done for done, layer in layers.items() if not layer[goes_on].any()]:
                del layers[done]
    return rounds


def _note(rounds: Rounds, done: int, visit: Visit, chances: Array, codes: Codes) -> None:
    stage = visit.moves.stage
    node: Track = stage.node  # type: ignore[assignment]
    for name, source in zip(node.names, node.sources, strict=True):
        index = RowIndex(1)
        places = index.numbers([stage.column(source, visit.states)], len(chances))
        for code, chance in zip(
            index.rows.used[0].tolist(), np.bincount(places, chances).tolist(), strict=True
        ):
            if chance:
                rounds.add(done, tracked({name: codes.value(code)}), chance)
