"""A rule under best play: its policy, and what other ways of choosing would be worth."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rules_lib._engine.chains.arrays import Array
from rules_lib._engine.chains.best_play import (
    Allowed,
    BackwardInduction,
    Decision,
    Place,
    PolicyFlow,
    Reachability,
    place_of,
)
from rules_lib._engine.chains.chain import Chain
from rules_lib._engine.chains.flow import Flow
from rules_lib._engine.chains.kernels import Solver
from rules_lib._engine.compiler.graph import Loop, Program, Register
from rules_lib._engine.compiler.interpreter import Interpreter, returned
from rules_lib._engine.limits import MOST_LEFT_OUT, Abort, LimitExceeded, RuleFailed, Task, Work
from rules_lib.dice.choice import result_named, score_of

MORE_STATES, MORE_WORK = 2, 3
"""A rule with a choice can't be sampled, so it is allowed this many times the usual limits."""
STEP_WORK = 5_000
UNBOUNDED = "some ways of choosing go on for too long. Cap its rounds or its score"
Situation = tuple[Place, int]
"""One of a policy's decisions, and a row of it."""


class Strategy:
    def __init__(self, program: Program, solver: Solver, chain: Chain) -> None:
        self._program, self._solver, self._chain = program, solver, chain
        self.codes = solver.runtime.codes
        self.result = ""
        """The name of the result that the choices are about, or "" if no play has a choice."""
        self.value = 0.0
        self.policy: dict[Place, Decision] = {}
        self.faced: dict[Place, Array] = {}
        """For each choice, how many times a play is in each of its states, on average."""
        self.scale = self.lowest = 0.0
        """The size of the largest result, and the lowest result if that is under 0."""
        self.work_done = 0
        """The total work of all calls of `value_with`."""

    def solve(self) -> Task[Flow]:
        solver, start = self._solver, self._program.start.node
        solver.most_states = int(solver.most_states * MORE_STATES)
        solver.work.most = Work().most * MORE_WORK
        reachable = self._reachable = Reachability(self._chain, solver.expected)
        yield from reachable.run(start, {}, 1, lambda _: ())
        self._ends = self._scores(reachable)
        self.scale, self.lowest = float(abs(self._ends).max()), float(self._ends.min())
        if reachable.frontier:
            yield from self._check_frontier(reachable)
        induction = yield from BackwardInduction(reachable, self._ends, solver.work).run()
        self.policy, self.value = induction.policy, induction.value
        flow = PolicyFlow(self._chain, self.policy)
        yield from flow.run(start, {}, 1, lambda _: ())
        self.faced = flow.faced
        average = float(flow.chances.data[: len(self._ends)] @ self._ends)
        if abs(average - self.value) > 1e-9 * max(1, abs(self.value)):
            raise LimitExceeded(UNBOUNDED)
        return flow

    def _scores(self, reachable: Reachability) -> Array:
        """The value of each final state, and 0 for every other."""
        stages = [stage for stage in self._chain.stages.values() if stage.chooses]
        choices = {choice for stage in stages for choice in stage.kernel.choices}  # type: ignore[union-attr]
        scores, runtime = np.zeros(self._chain.size), self._solver.runtime
        name, is_always_named = result_named(choices), all(choice.result for choice in choices)
        for held in reachable.ends() if choices else ():
            end: Any = held.stage.node
            columns = [held.stage.column(source, held.states).tolist() for source in end.sources]
            states = held.stage.states.data[held.states].tolist()
            for state, *codes in zip(states, *columns, strict=True):
                result = returned(end, codes, runtime)[0]
                name, scores[state] = score_of(result, name, is_always_named)
                runtime.outside.restore()
        self.result = name
        return scores

    def _check_frontier(self, reachable: Reachability) -> Task[None]:
        """Checks that no policy has a real chance of reaching a state where the search stopped."""
        marked = np.zeros(self._chain.size)
        marked[np.concatenate(reachable.frontier)] = 1
        reach = (
            yield from BackwardInduction(reachable, marked, self._solver.work, sign=1).run()
        ).value
        if reach * max(1, self.scale) > MOST_LEFT_OUT:
            raise LimitExceeded(UNBOUNDED)

    def value_with(self, allowed: Allowed) -> Task[float | None]:
        """The result when only some options are allowed. None if a play could then never end.

        It is NaN if it takes too long to work out.
        """
        work = Work()
        work.most *= MORE_WORK
        try:
            return (
                yield from _paced(
                    BackwardInduction(self._reachable, self._ends, work, allowed).run(), work
                )
            ).value
        except (RuleFailed, LimitExceeded):
            return None if work.has_room_for(0) else np.nan
        finally:
            self.work_done += work.done + STEP_WORK * sum(len(s) for s, _ in self._reachable.layers)

    def facts(self, place: Place, states: Array) -> list[tuple[str, Array]]:
        """The designer's name for each thing that those states hold, and its code in each."""
        stage, rounds = place
        counted = dict(zip((loop for loop in stage.loops if loop.is_counted), rounds, strict=True))
        facts = []
        for name, leaf in stage.node.variables():
            if isinstance(leaf, Loop):
                source = counted.get(leaf)
            elif isinstance(leaf, Register):
                source = leaf if leaf in stage.registers else None  # type: ignore[assignment]
            else:
                source = self.codes.code(leaf)
            facts += [] if source is None else [(name, stage.column(source, states))]
        return facts

    def advice(self, script: list[Any]) -> Iterator[tuple[list[float], int, Situation] | None]:
        """At each choice of one play: every option's worth, the best one, and the situation.

        The script is read only as far as that choice, so it can grow as the play goes on.
        It gives None if the dice were too unlikely to have been followed.
        """
        solver = self._solver
        interpreter = Interpreter(self._program, solver.runtime, solver.profile, script)
        try:
            for node in interpreter.choices():
                stage = self._chain.stages[node]
                state = stage.index.find([interpreter.held[each] for each in stage.registers])
                states, starts, worths, best = self.policy[
                    place := place_of(stage, interpreter.rounds)
                ]
                (found,) = (states == state).nonzero()[0]
                end = starts[found + 1] if found + 1 < len(starts) else None
                yield worths[starts[found] : end].tolist(), int(best[found]), (place, int(found))
        except (Abort, KeyError, ValueError):
            yield None


def _paced(task: Task[BackwardInduction], work: Work) -> Task[BackwardInduction]:
    try:
        while True:
            yield next(task)
            work.resume()
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
