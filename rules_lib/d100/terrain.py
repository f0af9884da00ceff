"""Conditions, Traits, and the one modifier that they come to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from rules_lib._common.names import fold
from rules_lib.d100.outcomes import Problem, Stack
from rules_lib.d100.tables.conditions import Condition, Trait
from rules_lib.errors import within

Factor = TypeVar("Factor", Condition, Trait)


def _by_problem(
    name: str, kind: type[Factor], given: Iterable[Factor | Mapping[str, object]]
) -> defaultdict[str, list[Factor]]:
    groups: defaultdict[str, list[Factor]] = defaultdict(list)
    for index, item in enumerate(given):
        if not isinstance(item, kind):
            with within(f"{name}.{index}"):
                item = kind.read(item)
        groups[fold(item.problem)].append(item)
    return groups


def _apply_traits(traits: list[Trait], worst: Condition, causes: list[Condition]) -> Problem:
    """Traits act only on a penalty. Shifts add up and stop at 0, and ignoring wins (assumed)."""
    ignored = any(trait.ignore for trait in traits)
    if not ignored and any(trait.impassable for trait in traits):
        return Problem(causes, worst, traits, worst.modifier, True)
    if worst.modifier >= 0:
        return Problem(causes, worst, [], worst.modifier, False)
    shifted = min(0, worst.modifier + sum(trait.shift for trait in traits))
    return Problem(causes, worst, traits, 0 if ignored else shifted, False)


def stack_conditions(
    conditions: Iterable[Condition | Mapping[str, object]],
    traits: Iterable[Trait | Mapping[str, object]] = (),
) -> Stack:
    """The one modifier that the GM's `conditions` come to, for a vehicle with these `traits`.

    Only separate problems add up (D9, written), and Traits change them (D10, written). Where
    several conditions cause one problem, the worst of them counts (assumed).

    >>> fog = Condition(name="Fog", problem="visibility", modifier=-20)
    >>> night = Condition(name="Night", problem="visibility", modifier=-10)
    >>> stack_conditions([fog, night]).modifier
    -20
    """
    traits_for = _by_problem("traits", Trait, traits)
    problems = []
    for problem, causes in _by_problem("conditions", Condition, conditions).items():
        worst = min(causes, key=lambda cause: cause.modifier)
        problems.append(_apply_traits(traits_for[problem], worst, causes))
    return Stack(sum(problem.modifier for problem in problems), problems)
