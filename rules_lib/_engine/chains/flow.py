"""The forward pass: pushing probability mass through a Markov chain, stage by stage."""

from bisect import bisect_right
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from rules_lib._engine.chains import absorbing
from rules_lib._engine.chains.arrays import Array, GrowingArray
from rules_lib._engine.chains.chain import (
    SINK,
    Chain,
    Stage,
    Table,
    Transitions,
    Witness,
    WitnessOf,
    script_of,
)
from rules_lib._engine.chains.forecast import Forecast
from rules_lib._engine.compiler.graph import BackEdge, Loop, Node
from rules_lib._engine.limits import NEGLIGIBLE, RuleFailed, Task
from rules_lib.dice.chances import ALMOST_NEVER
from rules_lib.dice.rolling import Endless

VISIT_WORK, MOVE_WORK, STATE_WORK = 4_000, 2, 4
NO_MOVE = 2**31 - 1
LONG_LOOP = 100
"""A `for` is followed for at least this many rounds, however unlikely they are."""


class StateMass(NamedTuple):
    """Some of a stage's states, each with its chance and the first move that led to it."""

    stage: Stage
    states: Array
    chances: Array
    came_by: Array

    def some(self, places: Array | slice) -> "StateMass":
        return StateMass(
            self.stage, self.states[places], self.chances[places], self.came_by[places]
        )


class Visit(NamedTuple):
    moves: Transitions
    states: Array
    came_by: Array
    options: Array | None
    """At a choice under a policy, the one move that each state made."""


class Flow:
    def __init__(self, chain: Chain, expected: dict[Loop, float], weight: float = 1) -> None:
        """`expected` is each loop's rounds in the trial plays. `weight` is the chance of entering
        the chain.
        """
        self.chain, self._expected, self._weight = chain, expected, weight
        self._work = chain.solver.work
        self.chances, self.came_by = GrowingArray(np.float64), GrowingArray(np.int32)
        """`came_by` is a back pointer: the move that led to each state, as of its last visit.
        """
        self._first_by = GrowingArray(np.int32, blank=NO_MOVE)
        self.rounds: dict[Loop, int] = {}
        self.history: list[list[Visit]] = []
        """Every visit to a stage, in order. Those in one list are simultaneous."""
        self.starts: Array = np.empty(0)
        self.moves_made = 0
        """Each move made has a number, by which the dice that led to a state can be traced."""
        self._visits: list[Visit] = []
        self._firsts: list[int] = []
        self._waiting: set[Stage] = set()
        self._caller: WitnessOf = lambda _: ()

    def run(self, start: Node, table: Table, rows: int, caller: WitnessOf) -> Task[None]:
        """Each row starts with a chance of 1. `caller` gives the dice that came before it."""
        self._caller = caller
        self.starts, self._waiting = yield from self.chain.begin(start, table, rows, caller)
        self._arrive(self.starts, np.ones(rows))
        yield from self._through(())

    def ends(self) -> list[StateMass]:
        return [self.take(stage) for stage in self.chain.stages.values() if not stage.moves]

    @property
    def lost(self) -> float:
        return float(self.chances.data[SINK])

    def witness(self, move: int, is_whole: bool = True) -> Witness:
        """The dice that led to a move: from the start of the play, or else of this chain."""
        return partial(self._pieces, int(move), is_whole)

    def _pieces(self, move: int, is_whole: bool) -> list[Witness]:
        pieces = []
        while move >= len(self.starts):
            which = bisect_right(self._firsts, move) - 1
            moves, states, came_by, options = self._visits[which]
            place, outcome = move - self._firsts[which], 0
            if options is not None:
                outcome = int(options[place])
            elif moves.stage.kernel:
                ends, offset = moves.counts(states).cumsum(), place
                place = int(ends.searchsorted(offset, "right"))
                outcome = offset - int(ends[place - 1]) if place else offset
            pieces.append(moves.outcome(states[place], outcome))
            move = int(came_by[place])
        return [self._caller(move) if is_whole else (), *pieces[::-1]]

    def _arrive(self, to: Array, chances: Array) -> None:
        self.chances.grow_to(self.chain.size)
        self._first_by.grow_to(self.chain.size)
        np.add.at(self.chances.data, to, chances)
        # The first move to arrive is kept, as it has the shortest run of dice behind it.
        moves = np.arange(self.moves_made, self.moves_made + len(to), dtype=np.int32)
        np.minimum.at(self._first_by.data, to, moves)
        self.moves_made += len(to)

    def take(self, stage: Stage) -> StateMass:
        """Removes the chance that is waiting at a stage."""
        self._waiting.discard(stage)
        self.chances.grow_to(self.chain.size)
        chances = self.chances.data[stage.states.used]
        states = chances.nonzero()[0]
        in_chain = stage.states.data[states]
        self.came_by.grow_to(self.chain.size)
        self.came_by.data[in_chain] = came_by = self._first_by.data[in_chain]
        self.chances.data[in_chain], self._first_by.data[in_chain] = 0, NO_MOVE
        self._work.done += len(chances) // 4
        return StateMass(stage, states, np.maximum(chances[states], ALMOST_NEVER), came_by)

    def _through(self, loops: tuple[Loop, ...]) -> Task[None]:
        """Visits the stages inside those loops in order, up to the end of the round."""
        depth, innermost = len(loops), loops[-1] if loops else None
        while inside := [
            stage
            for stage in self._waiting
            if stage.moves and stage.loops[:depth] == loops and not _ends(stage, innermost)
        ]:
            stage = min(inside, key=lambda each: each.node.number)
            if len(stage.loops) > depth:
                yield from self.repeat(stage.loops[: depth + 1])
            elif len((held := self.take(stage)).states):
                self.history.append([])
                yield from self.visit(held)

    def visit(self, held: StateMass) -> Task[None]:
        node, moves = held.stage.node, held.stage.moves
        if not (isinstance(node, BackEdge) and node.loop.is_counted):
            return (yield from self.push(moves[0], held))
        is_over = held.stage.column(node.sources[0], held.states) <= self.rounds[node.loop]
        for way, places in zip(moves, ((~is_over).nonzero()[0], is_over.nonzero()[0]), strict=True):
            if len(places):
                yield from self.push(way, held.some(places))

    def push(self, moves: Transitions, held: StateMass, options: Array | None = None) -> Task[None]:
        weight = self._weight * float(held.chances.sum()) / len(self.starts)
        came_by = held.came_by
        yield from self.chain.explore(
            moves, held.states, lambda n: self.witness(came_by[n]), weight
        )
        for piece in moves.pieces(held.states):
            states, chances = held.states[piece], held.chances[piece]
            counts, starts, to, shares = moves.edges(states)
            taken = None if options is None else options[piece]
            self._firsts.append(self.moves_made)
            self._visits.append(
                visit := Visit(moves, states.astype(np.int32), came_by[piece], taken)
            )
            self.history[-1].append(visit)
            if taken is None:
                self._arrive(to, chances.repeat(counts) * shares)
            else:
                self._arrive(to[starts + taken], chances)
            if self._work.spend(VISIT_WORK + MOVE_WORK * len(to) + STATE_WORK * len(states)):
                yield None
        self._waiting |= moves.leads_to

    def round_ends(self, loops: tuple[Loop, ...]) -> Task[list[StateMass]]:
        """Plays one round of the innermost of those loops, and gives the states that go on."""
        yield from self._through(loops)
        stages = sorted(
            (s for s in self._waiting if _ends(s, loops[-1])), key=lambda s: s.node.number
        )
        return [held for held in map(self.take, stages) if len(held.states)]

    def go_round(self, going: list[StateMass]) -> Task[None]:
        self.history.append([])
        for held in going:
            yield from self.visit(held)

    def forecast(self, loop: Loop) -> Forecast:
        return Forecast(self.chain, self._expected.get(loop, 0))

    def repeat(self, loops: tuple[Loop, ...]) -> Task[None]:
        loop, seen = loops[-1], GrowingArray(np.bool_)
        forecast, first = self.forecast(loop), 0.0
        for number in count(1):
            self.rounds[loop] = number
            if not (going := (yield from self.round_ends(loops))):
                return
            chance = sum(float(held.chances.sum()) for held in going)
            first = first or min(1, chance)
            is_closed = not loop.is_counted and self._all_seen(going, seen)
            if chance < NEGLIGIBLE * first and (
                not loop.is_bounded or self.rounds[loop] > LONG_LOOP
            ):
                # A loop that meets no new state has no result left to find, so nothing is lost.
                self.chances.data[SINK] += 0 if is_closed else chance
                return
            left = forecast.rounds_left(chance, NEGLIGIBLE * first)
            if is_closed and self._solved(loop, going, left):
                return
            forecast.check(
                going[0].stage,
                self.moves_made,
                len(self._visits),
                left,
                self.most_left(loop, going),
            )
            yield from self.go_round(going)

    def most_left(self, loop: Loop, going: list[StateMass]) -> float:
        if not loop.is_counted:
            return np.inf
        stage, states, *_ = going[0]
        return int(stage.column(stage.node.sources[0], states[:1])[0]) - self.rounds[loop]

    def _all_seen(self, going: list[StateMass], seen: GrowingArray) -> bool:
        seen.grow_to(self.chain.size)
        states = np.concatenate([held.stage.states.data[held.states] for held in going])
        were_seen = bool(seen.data[states].all())
        seen.data[states] = True
        return were_seen

    def can_solve(self, stage: Stage) -> bool:
        return absorbing.is_the_same_each_round(stage)

    def _solved(self, loop: Loop, going: list[StateMass], rounds_left: float) -> bool:
        """Solves the remaining rounds as an absorbing Markov chain, if that is quicker than playing
        them.
        """
        stages = [
            stage for stage in self.chain.stages.values() if loop in stage.loops and stage.moves
        ]
        rounds = max(rounds_left, self.rounds[loop])
        if not (absorbing.is_quicker(stages, rounds) and all(map(self.can_solve, stages))):
            return False
        states = np.concatenate([held.stage.states.data[held.states] for held in going])
        chances = np.concatenate([held.chances for held in going])
        try:
            to, shares = absorbing.absorbed(stages, states, chances, self.chain.size)
        except absorbing.NoWayOut as no_way_out:
            script = script_of(self.witness(self.came_by.data[no_way_out.state]))
            raise RuleFailed(Endless(), script) from None
        np.add.at(self.chances.data, to, shares)
        return True


def _ends(stage: Stage, loop: Loop | None) -> bool:
    return isinstance(stage.node, BackEdge) and stage.node.loop is loop
