"""Conditions, Traits and a crew in words."""

from rules_lib._common.phrases import capital, listing, signed
from rules_lib.d100.outcomes import Manning, Problem
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import Step, step


def problem_steps(problem: Problem) -> list[Step]:
    worst = problem.worst
    counts = f"{capital(worst.problem)}: {worst.name} gives {signed(worst.modifier)}."
    others = [cause.name for cause in problem.causes if cause is not worst]
    if others:
        counts += f" Nothing more for {listing(others)}: it is the same problem."
    steps = [step(counts, written.CONDITIONS, *([assumed.WORST_COUNTS] if others else []))]
    if problem.impassable:
        blockers = listing(trait.name for trait in problem.traits if trait.impassable)
        steps.append(step(f"With {blockers}, the vehicle can't get through.", written.TRAITS))
    elif problem.traits:
        names = listing(trait.name for trait in problem.traits)
        eased = f"With {names}, {signed(worst.modifier)} becomes {signed(problem.modifier)}."
        steps.append(step(eased, written.TRAITS, assumed.TRAITS_STACK))
    return steps


def manning_step(manning: Manning) -> Step:
    filled = sum(manning.counted)
    text = f"{filled} of the {filled + len(manning.empty)} required positions are worked."
    if manning.empty:
        text += (
            f" With no {listing(manning.empty, 'or')}, the GM may set penalties or put some "
            "systems out of use."
        )
    return step(text, written.CREW)
