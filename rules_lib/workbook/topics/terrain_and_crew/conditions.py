"""What a stack of conditions comes to, for one vehicle."""

from typing import Annotated, ClassVar

from rules_lib.basics.fields import Rows
from rules_lib.basics.names import fold
from rules_lib.basics.phrases import count, listing, signed
from rules_lib.basics.rule import step
from rules_lib.d100 import assumed, written
from rules_lib.d100.terrain import Condition, Problem, Trait, problems, total_modifier
from rules_lib.workbook.asking.question import Question, Working
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.table import Rules

NEW_CONDITION = {"name": "Traffic", "problem": "room", "modifier": -10}
NEW_TRAIT = {"name": "Off-road tires", "problem": "traction", "shift": 10}


def _why(problem: Problem, condition: Condition) -> str:
    if condition is not problem.worst:
        return f"same problem as {problem.worst.name}"
    if problem.impassable:
        return "impassable"
    return f"with {listing(t.name for t in problem.traits)}" if problem.traits else "counts in full"


class Conditions(Question):
    question = "conditions"
    heading = "Stacking conditions"
    game = "d100"
    example: ClassVar = {
        "conditions": [
            {"name": "Fog", "problem": "visibility", "modifier": -20},
            {"name": "Night", "problem": "visibility", "modifier": -10},
            {"name": "Mud", "problem": "traction", "modifier": -15},
        ]
    }
    dials = (
        "conditions.0.modifier",
        "conditions.1.modifier",
        "traits.0.shift",
        "conditions.2.modifier",
    )
    result_labels: ClassVar = {"modifier": "Modifier", "passable": "The vehicle can get through"}

    conditions: Annotated[
        tuple[Condition, ...], Rows("Conditions", Condition, "condition", start=NEW_CONDITION)
    ]
    traits: Annotated[
        tuple[Trait, ...], Rows("The vehicle's Traits", Trait, "Trait", start=NEW_TRAIT)
    ] = ()

    def work_out(self, rules: Rules) -> Working:
        found = problems(self.conditions, self.traits)
        total = total_modifier(found)
        blocked = [problem.worst.name for problem in found if problem.impassable]
        naive = sum(condition.modifier for condition in self.conditions)
        sentence = f"The modifier is {signed(total)}, from {count(len(found), 'separate problem')}."
        if naive != total:
            sentence += f" Just adding every condition would give {signed(naive)}."
        if blocked:
            sentence = f"This vehicle can't get through: {listing(blocked)} stops it."
        present = {fold(condition.problem) for condition in self.conditions}
        return Working(
            sentence,
            {"modifier": total, "passable": not blocked},
            [
                *(s for problem in found for s in problem.steps()),
                step(f"Separate problems add up: {signed(total)}.", written.CONDITIONS),
            ],
            DataTable(
                ["Condition", "Problem", ("Set by the GM", signed), ("Counts as", signed), "Why"],
                [
                    (c.name, c.problem, c.modifier, p.modifier * (c is p.worst), _why(p, c))
                    for p in found
                    for c in p.causes
                ],
            ),
            caveats=[
                step(
                    f"{trait.name} does nothing here: no condition has the problem "
                    f'"{trait.problem}".',
                    assumed.TRAITS_STACK,
                )
                for trait in self.traits
                if fold(trait.problem) not in present
            ],
        )
