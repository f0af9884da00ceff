"""Saying where a rule has too many states, and what would help that rule."""

import numpy as np

from rules_lib._common.phrases import listing
from rules_lib._engine.chains.chain import Stage
from rules_lib._engine.chains.kernels import Solver
from rules_lib._engine.compiler.graph import Register
from rules_lib._engine.state.codes import FALSE, Contents

FEW_STATES, MOST_NAMED = 200, 4


def _spreads(stage: Stage, solver: Solver) -> dict[str, tuple[int, bool]]:
    """For each variable: how many values it has there, and whether those are collections."""
    found, rows = {}, np.arange(len(stage.index))
    for name, leaf in stage.node.variables():
        if isinstance(leaf, Register) and leaf in stage.registers:
            codes = sorted({*stage.column(leaf, rows).tolist()})
            last = solver.runtime.codes.value(int(codes[-1]))
            found[name] = len(codes), codes[-1] > FALSE and isinstance(last, Contents | tuple | str)
    return found


def diagnosis(solver: Solver) -> str:
    stages = [s for chain in solver.chains for s in chain.stages.values() if s.moves]
    if not stages:
        return "it has too many states. Keep less from one roll to the next"
    if solver.callees:
        line = min(
            node.line
            for each in solver.callees.values()
            for node in each.program.nodes
            if node.line
        )
        return f"the recursion near line {line} makes too many different calls. Write it as a loop"
    stage = max(stages, key=lambda each: len(each.index))
    line = stage.loops[-1].line if stage.loops else stage.node.line
    if len(stage.index) < FEW_STATES and stage.loops:
        return f"the loop on line {line} goes on for too many rounds. Cap its rounds"
    spreads = _spreads(stage, solver)
    widest = sorted(spreads, key=lambda name: -spreads[name][0])[:MOST_NAMED]
    names = [name for name in widest if spreads[name][0] ** 2 >= spreads[widest[0]][0]]
    if not names:
        return f"line {line} has too many states. Roll fewer or smaller dice there"
    fields = [name.rpartition(".")[2] for name in names]
    if spreads[names[0]][1]:
        advice = "Keep a count, a total or the best few, in place of every roll"
    elif any(
        fields.count(field) > 1 and word in field for field in fields for word in ("pos", "dist")
    ):
        advice = "If only the gap between two of them matters, keep that"
    else:
        advice = "Use smaller numbers or fewer rounds, or keep fewer of those"
    values = listing([f"“{name}”" for name in names])
    return f"line {line} has too many states, from the values of {values}. {advice}"
