"""Exact odds by merging equal states: compile the rule, solve its Markov chain, and check it."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from rules_lib._engine.chains.chain import Chain, Witness, script_of
from rules_lib._engine.chains.diagnosis import diagnosis
from rules_lib._engine.chains.flow import Flow, StateMass
from rules_lib._engine.chains.kernels import Solver
from rules_lib._engine.chains.strategy import Strategy
from rules_lib._engine.chains.tracking import by_round
from rules_lib._engine.compiler.building import Profile
from rules_lib._engine.compiler.graph import Apply, Exit, Loop, Program, Track
from rules_lib._engine.compiler.interpreter import Interpreter, returned
from rules_lib._engine.compiler.operations import Runtime
from rules_lib._engine.compiler.specialising import compiled
from rules_lib._engine.findings import Findings
from rules_lib._engine.judge import Judge, Play, Read, SideEffects
from rules_lib._engine.limits import (
    MOST_LEFT_OUT,
    CannotMerge,
    LimitExceeded,
    Recompile,
    RuleFailed,
    Task,
)

FLOORS = (1e-17, 1e-45, 1e-140)
"""Recursion is cut off below a chance of the first of these, or the next if that loses too much."""
MOST_RESULTS_JUDGED, MOST_RANDOM_PLAYS, WORK_FOR_A_ROLL = 6, 200, 100_000
PASS_WORK, MOST_SIDE_EFFECTS_SOLVED = 200_000, 2


class Merging:
    def __init__(
        self,
        function: Any,
        inputs: Mapping[str, Any],
        read: Read,
        runtime: Runtime,
        profile: Profile,
        judge: Judge,
    ) -> None:
        self._function, self._inputs, self._read = function, inputs, read
        self._runtime, self._profile, self._judge = runtime, profile, judge

    def odds(self, trials: list[Play], compile_budget: float) -> Task[Findings]:
        """Compiles and solves the rule, again if need be, until compiling has cost
        `compile_budget`.
        """
        floors = [*FLOORS]
        while True:
            before = self._runtime.work.done
            program = yield from compiled(
                self._runtime, self._profile, self._function, self._inputs
            )
            compile_budget -= self._runtime.work.done - before + PASS_WORK
            solver = Solver(program, self._runtime, self._profile, floors[0])
            try:
                found = yield from self._solved(program, solver, trials)
            except Recompile:
                if compile_budget < 0:
                    raise CannotMerge("its objects are arranged in too many ways") from None
                continue
            except LimitExceeded as many:
                raise LimitExceeded(many.why or diagnosis(solver)) from None
            if (found.left_out or 0) < MOST_LEFT_OUT or not (solver.cuts and floors[1:]):
                for side_effects in (
                    ()
                    if found.strategy
                    else self._judge.distinct_side_effects()[:MOST_SIDE_EFFECTS_SOLVED]
                ):
                    yield from self._compare(found, side_effects, floors[0])
                return found
            del floors[0]

    def _compare(self, found: Findings, side_effects: SideEffects, floor: float) -> Task[None]:
        """Checks that the odds are the same when the rule starts from an earlier play's side
        effects.
        """
        runtime, again = self._runtime, Findings()
        try:
            program = yield from compiled(
                runtime, self._profile, self._function, self._inputs, side_effects
            )
            flow = Flow(Chain(Solver(program, runtime, self._profile, floor)), {})
            yield from flow.run(program.start.node, {}, 1, lambda _: ())
            for held in flow.ends():
                yield from self._add(held, flow, again, {})
        except (Recompile, RuleFailed):
            return  # The judge's own replays are then the only check.
        results = {*found.weights, *again.weights}
        if any(
            abs(found.weights.get(r, 0) - again.weights.get(r, 0)) > MOST_LEFT_OUT for r in results
        ):
            raise self._judge.dependence_error(side_effects)

    def _solved(self, program: Program, solver: Solver, trials: list[Play]) -> Task[Findings]:
        taken, rounds = set[Exit](), defaultdict[Loop, list[int]](list)
        for play in trials:
            interpreter = self._follow(program, play, taken)
            for loop, last in interpreter.rounds.items():
                rounds[loop].append(last)
            solver.longest = max(
                [solver.longest, *map(self._runtime.codes.length, interpreter.held.values())]
            )
        solver.expected |= {loop: fmean(each) for loop, each in rounds.items()}
        solver.chains.append(chain := Chain(solver))
        found = Findings()
        if any(isinstance(node, Apply) and node.operation.chooses for node in program.nodes):
            strategy = Strategy(program, solver, chain)
            flow = yield from strategy.solve()
            found.strategy = strategy if strategy.result else None
        else:
            flow = Flow(chain, solver.expected)
            yield from flow.run(program.start.node, {}, 1, lambda _: ())
        witnesses: dict[Any, Witness] = {}
        for held in flow.ends():
            yield from self._add(held, flow, found, witnesses)
        found.left_out, found.notes = flow.lost or None, solver.notes
        yield from self._check(program, solver, witnesses, taken)
        self._runtime.regions = {key: kernel for key, kernel in solver.shared if kernel.counts.size}
        if any(isinstance(node, Track) for node in program.nodes):
            found.rounds = yield from by_round(flow, self._runtime.codes)
        return found

    def _add(
        self, held: StateMass, flow: Flow, found: Findings, witnesses: dict[Any, Witness]
    ) -> Task[None]:
        """Adds the results of some final states to `found`, and notes dice that lead to each."""
        end: Any = held.stage.node
        columns = [held.stage.column(source, held.states).tolist() for source in end.sources]
        for chance, came_by, *codes in zip(
            held.chances.tolist(), held.came_by.tolist(), *columns, strict=True
        ):
            try:
                result = self._read(returned(end, codes, self._runtime)[0])
            except Exception as error:
                raise RuleFailed(error, script_of(flow.witness(came_by))) from None
            finally:
                self._runtime.outside.restore()
            found.weights[result] += chance
            witnesses[result] = flow.witness(came_by)
            if self._runtime.work.spend(800):
                yield None

    def _follow(self, program: Program, play: Play, taken: set[Exit]) -> Interpreter:
        """Runs the compiled rule with a real play's dice, and has the judge compare the two
        results.
        """
        interpreter = Interpreter(program, self._runtime, self._profile, play.script)
        try:
            for _ in interpreter.choices():
                pass
            result = self._read(interpreter.result)
        except (RuleFailed, Exception):
            result = interpreter  # It equals no result.
        finally:
            self._runtime.outside.restore()
        self._judge.confirm(
            play, result if tuple(interpreter.dice.script) == play.script else interpreter
        )
        taken |= interpreter.taken
        return interpreter

    def _check(
        self, program: Program, solver: Solver, witnesses: dict[Any, Witness], taken: set[Exit]
    ) -> Task[None]:
        """Has the judge try dice that reach each branch and several results, and random dice."""
        judge, results = self._judge, [*witnesses]
        for result in results[:: len(results) // MOST_RESULTS_JUDGED + 1]:
            judge.confirm(judge.play(script_of(witnesses[result])), result)
            yield from judge.pause()
        is_safe = self._runtime.outside.is_safe and not self._runtime.external
        exits = self._exits(solver)
        for way, witness in [*solver.reached.items()]:
            for _ in range(0 if way in taken or way not in exits else 1 if is_safe else 8):
                self._follow(program, judge.play(script_of(witness)), taken)
                yield from judge.pause()
        # Larger work earns more plays, so that the check costs about a tenth of it.
        rolls = self._runtime.work.done // WORK_FOR_A_ROLL + (0 if is_safe else 2_000)
        for _ in range(MOST_RANDOM_PLAYS):
            if rolls <= 0:
                break
            self._follow(program, play := judge.play(), taken)
            if play.result not in witnesses and not judge.last.has_chosen:
                raise CannotMerge("it gives results that its steps don't")
            rolls -= 10 + len(play.script)
            yield from judge.pause()

    def _exits(self, solver: Solver) -> set[Exit]:
        """The exits of the program's nodes, without those of regions, which only summarise them."""
        programs = [solver.regions.program, *(each.program for each in solver.callees.values())]
        return {way for each in programs for node in each.nodes for way in node.exits}
