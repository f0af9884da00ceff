"""Best play in a Markov decision process: each state's value by backward induction.

A loop with no last round has no last state to start from, so it is solved by value iteration.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rules_lib._engine.chains.arrays import Array, GrowingArray
from rules_lib._engine.chains.chain import SINK, Chain, Edges, Stage, Transitions, script_of
from rules_lib._engine.chains.flow import Flow, StateMass
from rules_lib._engine.compiler.graph import Loop
from rules_lib._engine.limits import LimitExceeded, RuleFailed, Task, Work
from rules_lib.dice.choice import Choice
from rules_lib.dice.rolling import Endless

TIE, CONVERGED, MOST_REPAIRS = 1e-12, 1e-15, 20
"""Options within TIE of each other are equally good. Values that move less than SETTLED have
converged.
"""
LONG_LOOP, UNREACHABLE = 200, 1e-22
Place = tuple[Stage, tuple[int, ...]]
"""A stage, and the round of each counted loop around it."""
Allowed = Callable[[Place, Array], Array | None]
"""For some states at a choice: whether each of their options may be taken, or None if all may."""


def place_of(stage: Stage, rounds: dict[Loop, int]) -> Place:
    return stage, tuple(rounds[loop] for loop in stage.loops if loop.is_counted)


def choices_at(stage: Stage, states: Array) -> tuple[list[Choice], Array]:
    """The different choices there, and which of them each state faces."""
    kernel: Any = stage.kernel
    return kernel.choices, stage.moves[0].groups.data[states]


class Decision(NamedTuple):
    """The policy at one place: the option that each of its states takes, and all their values."""

    states: Array
    """The states' numbers, sorted."""
    starts: Array
    worths: Array
    """The value of each option of each state, end to end. Each state's begin at `starts`.
    """
    best: Array


class Step(NamedTuple):
    moves: Transitions
    place: Place
    states: Array


class Reachability(Flow):
    """Finds every state that some way of choosing can reach, in layers that lead only forward."""

    def __init__(self, chain: Chain, expected: dict[Loop, float]) -> None:
        super().__init__(chain, expected)
        self.layers: list[tuple[list[Step], bool]] = []
        """The layers in order, each with whether it is cyclic: whether its states can lead to each
        other.
        """
        self.frontier: list[Array] = []
        """The states at which the search stopped, as they are too unlikely to matter."""
        self._seen: GrowingArray | None = None
        self._cyclic: defaultdict[Transitions, list[Array]] = defaultdict(list)

    def take(self, stage: Stage) -> StateMass:
        held = super().take(stage)
        np.minimum(held.chances, 1, out=held.chances)  # Each option has passed on all its chance.
        if self._seen is None:
            return held
        self._seen.grow_to(self.chain.size)
        held = held.some(~self._seen.data[stage.states.data[held.states]])
        self._seen.data[stage.states.data[held.states]] = True
        return held

    def push(self, moves: Transitions, held: StateMass, options: Array | None = None) -> Task[None]:
        states = held.states.astype(np.int32)
        if self._seen is None:
            if not self.history[-1]:
                self.layers.append(([], False))
            self.layers[-1][0].append(Step(moves, place_of(moves.stage, self.rounds), states))
        else:
            self._cyclic[moves].append(states)
        return super().push(moves, held)

    def repeat(self, loops: tuple[Loop, ...]) -> Task[None]:
        loop, forecast = loops[-1], self.forecast(loops[-1])
        if is_outermost := self._seen is None and not loop.is_counted:
            self._seen = GrowingArray(np.bool_)
        for number in count(1):
            self.rounds[loop] = number
            if not (going := (yield from self.round_ends(loops))):
                break
            is_long = self.rounds[loop] > LONG_LOOP and not loop.is_bounded
            if is_long and sum(held.chances.sum() for held in going) < UNREACHABLE:
                self.frontier += [held.stage.states.data[held.states] for held in going]
                break
            left = self.most_left(loop, going)
            forecast.check(going[0].stage, self.moves_made, 0, left if loop.is_counted else 0, left)
            yield from self.go_round(going)
        if is_outermost:
            every = ((m, np.sort(np.concatenate(states))) for m, states in self._cyclic.items())
            steps = [Step(m, place_of(m.stage, self.rounds), states) for m, states in every]
            self.layers.append((sorted(steps, key=lambda s: -s.moves.stage.node.number), True))
            self._seen, self._cyclic = None, defaultdict(list)


class _Batch:
    """A batch of states of one stage, with their transitions."""

    def __init__(self, step: Step, piece: slice, allowed: Allowed | None, sign: int | None) -> None:
        stage, self.states = step.moves.stage, step.states[piece]
        self.place, self.in_chain = step.place, stage.states.data[self.states]
        self.edges: Edges = step.moves.edges(self.states)
        self._rolls = stage.kernel is not None
        self.signs: Array | None = None
        self.best: Array = np.empty(0)
        if stage.chooses:
            choices, groups = choices_at(stage, self.states)
            self.signs = np.array([sign or choice.sign for choice in choices])[groups]
            self.edge_signs = self.signs.repeat(self.edges.counts)
            mask = allowed(step.place, self.states) if allowed else None
            self.barred = 0.0 if mask is None else np.where(mask, 0, np.inf)

    def gains(self, values: Array) -> Array:
        """The value of each option to whoever chooses, so that higher is always better."""
        return values[self.edges.to] * self.edge_signs - self.barred  # type: ignore[no-any-return]

    def values(self, values: Array, as_chosen: bool = False) -> Array:
        _, starts, to, chances = self.edges
        if self.signs is None:
            return np.add.reduceat(values[to] * chances, starts) if self._rolls else values[to]
        if as_chosen:
            return values[to[starts + self.best]]  # type: ignore[no-any-return]
        return np.maximum.reduceat(self.gains(values), starts) * self.signs

    def good(self, gains: Array, slack: float) -> Array:
        """Whether each option is as good as the best."""
        top = np.maximum.reduceat(gains, self.edges.starts)
        floor = np.where(top > -np.inf, top - TIE * abs(top) - slack, np.inf)
        return gains >= floor.repeat(self.edges.counts)

    def first(self, among: Array) -> Array:
        """For each state, the place of its first option among those, or past the end if none is."""
        places = np.where(among, np.arange(len(among)), len(among) + self.edges.starts[-1])
        return np.minimum.reduceat(places, self.edges.starts) - self.edges.starts


class BackwardInduction:
    """Finds each reachable state's value and the best policy, from the last layer to the first."""

    def __init__(
        self,
        reachable: Reachability,
        ends: Array,
        work: Work,
        allowed: Allowed | None = None,
        sign: int | None = None,
    ) -> None:
        """`ends` has each final state's value. A `sign` makes every choice maximise (1) or minimise
        (-1).
        """
        self._reachable, self._work, self._allowed, self._sign = reachable, work, allowed, sign
        self.values = ends.copy()
        self._lowest, self._scale = float(ends.min()), min(1.0, float(abs(ends).max()))
        """Tolerances scale with the results only up to 1, as a huge result may be all but
        impossible.
        """
        self.policy: dict[Place, Decision] = {}

    @property
    def value(self) -> float:
        return float(self.values[self._reachable.starts[0]])

    def run(self) -> Task["BackwardInduction"]:
        for steps, is_cyclic in reversed(self._reachable.layers):
            if is_cyclic:
                yield from self._cycle([self._part(step, slice(None)) for step in steps])
            else:
                # A layer's visits were made at one moment, so none may read another's new values.
                found: list[tuple[Array, Array]] = []
                for step in steps:
                    yield from self._step_back(step, found)
                for states, values in found:
                    self.values[states] = values
        return self

    def _step_back(self, step: Step, found: list[tuple[Array, Array]]) -> Task[None]:
        choosing = []
        for piece in step.moves.pieces(step.states):
            part = self._part(step, piece)
            if part.signs is not None:
                part.best = part.first(part.good(part.gains(self.values), 0))
                choosing.append(part)
            found.append((part.in_chain, part.values(self.values, as_chosen=True)))
            if self._work.spend(len(part.edges.to)):
                yield None
        self._decide(choosing)

    def _part(self, step: Step, piece: slice) -> _Batch:
        return _Batch(step, piece, self._allowed, self._sign)

    def _decide(self, parts: list[_Batch]) -> None:
        if parts:
            counts = np.concatenate([part.edges.counts for part in parts])
            self.policy[parts[0].place] = Decision(
                np.concatenate([part.states for part in parts]),
                counts.cumsum() - counts,
                np.concatenate([self.values[part.edges.to] for part in parts]),
                np.concatenate([part.best for part in parts]).astype(np.int16),
            )

    def _cycle(self, parts: list[_Batch]) -> Task[None]:
        for part in parts:  # From below, every sweep raises the values, so they settle.
            self.values[part.in_chain] = self._lowest
        for _ in range(MOST_REPAIRS):
            yield from self._converge(parts)
            if self._make_proper(parts):
                for part in parts:
                    self._decide([part] if part.signs is not None else [])
                return
            # Stalling for ever seemed best to someone. Start again from play that does end.
            yield from self._converge(parts, as_chosen=True)
        raise LimitExceeded(
            "each side would rather stall for ever than move. Give its loop a last round"
        )

    def _converge(self, parts: list[_Batch], as_chosen: bool = False) -> Task[None]:
        """Value iteration, or with `as_chosen` policy evaluation, until the values converge."""
        cost = sum(1_000 + len(part.edges.to) // 2 for part in parts)
        for sweep in count():
            before = None if sweep % 4 else [self.values[part.in_chain] for part in parts]
            for part in parts:
                self.values[part.in_chain] = part.values(self.values, as_chosen)
            if before is not None:
                moved = (
                    abs(self.values[p.in_chain] - was) for p, was in zip(parts, before, strict=True)
                )
                limits = (CONVERGED * (abs(was) + self._scale) for was in before)
                if all((each <= most).all() for each, most in zip(moved, limits, strict=True)):
                    return
            if self._work.spend(cost):
                yield None

    def _make_proper(self, parts: list[_Batch]) -> bool:
        """Makes the policy proper, so that every play ends. Gives whether best options sufficed."""
        slack, choosing = 10 * TIE * self._scale, [part for part in parts if part.signs is not None]
        gains = {part: part.gains(self.values) for part in choosing}
        good = {part: part.good(gains[part], slack) for part in choosing}
        ends, all_are_best = np.ones(len(self.values), bool), True
        for part in parts:
            ends[part.in_chain] = False
            part.best = part.first(good[part]) if part in good else part.best
        while not _mark_those_that_end(parts, ends):
            ways_out = {part: ends[part.edges.to] for part in choosing}
            if _switch_towards_an_end(
                {part: good[part] & out for part, out in ways_out.items()}, ends
            ):
                continue
            all_are_best = False
            worse = {
                p: p.good(np.where(out, gains[p], -np.inf), slack) for p, out in ways_out.items()
            }
            if not _switch_towards_an_end(worse, ends):
                stuck = self._reachable.came_by.data[ends.argmin()]
                raise RuleFailed(Endless(), script_of(self._reachable.witness(stuck)))
        return all_are_best


def _mark_those_that_end(parts: list[_Batch], ends: Array) -> bool:
    """Marks each state from which a play can end under the policy. Gives whether all can."""
    known = -1
    while known < (known := int(ends.sum())):
        for part in parts:
            _, starts, to, _ = part.edges
            is_chance = part.signs is None
            ends[part.in_chain] |= (
                np.logical_or.reduceat(ends[to], starts)
                if is_chance
                else ends[to[starts + part.best]]
            )
    return known == len(ends)


def _switch_towards_an_end(options: dict[_Batch, Array], ends: Array) -> bool:
    """Switches each state that can't end to the first of those options. Gives whether any did."""
    switched = False
    for part, among in options.items():
        first = part.first(among)
        stuck = ~ends[part.in_chain] & (first < part.edges.counts)
        part.best, switched = np.where(stuck, first, part.best), switched or bool(stuck.any())
    return switched


class PolicyFlow(Flow):
    """Pushes chance along the options of a policy, and notes how much comes to each choice."""

    def __init__(self, chain: Chain, policy: dict[Place, Decision]) -> None:
        super().__init__(chain, {})
        self._policy = policy
        self.faced: dict[Place, Array] = {}
        """For each choice, how many times a play is in each of its states, on average."""

    def can_solve(self, stage: Stage) -> bool:
        return not stage.chooses and super().can_solve(stage)

    def push(self, moves: Transitions, held: StateMass, options: Array | None = None) -> Task[None]:
        if held.stage.chooses:
            decision = self._policy[place := place_of(held.stage, self.rounds)]
            found = np.minimum(decision.states.searchsorted(held.states), len(decision.states) - 1)
            is_known = decision.states[found] == held.states  # Any other is past the frontier.
            self.chances.data[SINK] += held.chances[~is_known].sum()
            held, found = held.some(is_known), found[is_known]
            self.faced.setdefault(place, np.zeros(len(decision.states)))[found] += held.chances
            options = decision.best[found]
        if len(held.states):
            yield from super().push(moves, held, options)
