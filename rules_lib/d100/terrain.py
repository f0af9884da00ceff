"""Conditions, Traits, and the one modifier that they come to."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, NamedTuple, Self

from pydantic import model_validator

from rules_lib.basics.fields import Flag, Text, Whole
from rules_lib.basics.names import fold
from rules_lib.basics.phrases import listing, signed
from rules_lib.basics.record import Record
from rules_lib.basics.rule import Step, step
from rules_lib.d100 import assumed, written
from rules_lib.errors import InputError


class Condition(Record):
    name: Annotated[str, Text("Condition")]
    problem: Annotated[str, Text("Its problem")]
    modifier: Annotated[int, Whole("Modifier", slider=(-50, 20), step=5)]


class Trait(Record):
    name: Annotated[str, Text("Trait")]
    problem: Annotated[str, Text("Acts on")]
    ignore: Annotated[bool, Flag("Ignores the penalty")] = False
    impassable: Annotated[bool, Flag("Can't get through", when=lambda v: not v["ignore"])] = False
    shift: Annotated[
        int,
        Whole(
            "Eases the penalty by",
            slider=(-30, 30),
            step=5,
            when=lambda v: not (v["ignore"] or v["impassable"]),
        ),
    ] = 0

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.ignore or self.impassable or "shift" in self.model_fields_set):
            raise InputError("shift", "is missing. Give a shift, or ignore or impassable = true.")
        return self


class Problem(NamedTuple):
    """One difficulty: everything that causes it, and what it costs this vehicle."""

    causes: list[Condition]
    worst: Condition
    traits: list[Trait]
    modifier: int
    impassable: bool

    def steps(self) -> list[Step]:
        worst = self.worst
        counts = f"{worst.problem}: {worst.name} gives {signed(worst.modifier)}."
        others = [cause.name for cause in self.causes if cause is not worst]
        if others:
            counts += f" Nothing more for {listing(others)}: it is the same problem."
        steps = [step(counts, written.CONDITIONS, *([assumed.WORST_COUNTS] if others else []))]
        if self.impassable:
            blockers = listing(trait.name for trait in self.traits if trait.impassable)
            steps.append(step(f"With {blockers}, the vehicle can't get through.", written.TRAITS))
        elif self.traits:
            names = listing(trait.name for trait in self.traits)
            eased = f"With {names}, {signed(worst.modifier)} becomes {signed(self.modifier)}."
            steps.append(step(eased, written.TRAITS, assumed.TRAITS_STACK))
        return steps


def _weigh_problem(causes: list[Condition], traits: list[Trait]) -> Problem:
    worst = min(causes, key=lambda cause: cause.modifier)
    ignored = any(trait.ignore for trait in traits)
    if not ignored and any(trait.impassable for trait in traits):
        return Problem(causes, worst, traits, worst.modifier, True)
    if worst.modifier >= 0:
        return Problem(causes, worst, [], worst.modifier, False)
    shifted = min(0, worst.modifier + sum(trait.shift for trait in traits))
    return Problem(causes, worst, traits, 0 if ignored else shifted, False)


def problems(conditions: Iterable[Condition], traits: Iterable[Trait]) -> list[Problem]:
    causes: defaultdict[str, list[Condition]] = defaultdict(list)
    answers: defaultdict[str, list[Trait]] = defaultdict(list)
    for condition in conditions:
        causes[fold(condition.problem)].append(condition)
    for trait in traits:
        answers[fold(trait.problem)].append(trait)
    return [_weigh_problem(group, answers[problem]) for problem, group in causes.items()]


def total_modifier(found: Iterable[Problem]) -> int:
    return sum(problem.modifier for problem in found)
