"""What a stack of conditions comes to, for one vehicle."""

from typing import Annotated, ClassVar, NamedTuple

from rules_lib._common.fields import Rows
from rules_lib._common.names import fold
from rules_lib._common.phrases import listing, signed
from rules_lib._workbook.answers import DataTable, Question, Working
from rules_lib._workbook.display import charts as c
from rules_lib._workbook.inputs.d100 import NEW_TRAIT, ConditionRows
from rules_lib._workbook.table import Rules
from rules_lib.d100 import Condition, Trait, stack_conditions
from rules_lib.d100.narration.terrain_and_crew import problem_steps
from rules_lib.d100.outcomes import Problem
from rules_lib.d100.statements import assumed, written
from rules_lib.dice.rule import step


class Line(NamedTuple):
    name: str
    problem: str
    given: int
    counted: int
    why: str


def _line(problem: Problem, condition: Condition) -> Line:
    counted = problem.modifier
    if condition is not problem.worst:
        counted, why = 0, f"same problem as {problem.worst.name}"
    elif problem.impassable:
        why = "impassable"
    else:
        why = (
            f"with {listing(t.name for t in problem.traits)}"
            if problem.traits
            else "counts in full"
        )
    return Line(condition.name, condition.problem, condition.modifier, counted, why)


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

    conditions: ConditionRows
    traits: Annotated[
        tuple[Trait, ...], Rows("The vehicle's Traits", Trait, "Trait", start=NEW_TRAIT)
    ] = ()

    def work_out(self, rules: Rules) -> Working:
        stack = stack_conditions(self.conditions, self.traits)
        total, passable, sentence = stack.modifier, not stack.blocked_by, str(stack)
        naive = sum(condition.modifier for condition in self.conditions)
        if passable and naive != total:
            sentence += f" Just adding every condition would give {signed(naive)}."
        lines = [_line(problem, cause) for problem in stack.problems for cause in problem.causes]
        present = {fold(condition.problem) for condition in self.conditions}
        return Working(
            sentence,
            {
                "modifier": ("Modifier", total),
                "passable": ("The vehicle can get through", passable),
            },
            [
                *(s for problem in stack.problems for s in problem_steps(problem)),
                step(f"Separate problems add up: {signed(total)}.", written.CONDITIONS),
            ],
            DataTable(
                ["Condition", "Problem", ("Set by the GM", signed), ("Counts as", signed), "Why"],
                lines,
            ),
            lambda _: _chart(lines, total, passable),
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


def _chart(lines: list[Line], total: int, passable: bool) -> c.Spec:
    places = range(len(lines))
    given, counted = [line.given for line in lines], [line.counted for line in lines]
    names = [f"{c.text(line.name[:24])} <br><i>{c.text(line.problem[:24])}</i> " for line in lines]
    low, high = min(-60, total, *given, *counted), max(0, total, *given)
    beside = {"xanchor": "left", "xshift": 6}
    notes = [
        c.note(f"<b>{signed(line.counted)}</b>: {c.text(line.why[:32])}", high, place, **beside)
        for place, line in enumerate(lines)
    ]
    ending = signed(total) if passable else "No way through"
    notes.append(c.note(f"<b>{ending}</b>", high, len(lines), **beside))
    quiet: c.Spec = {"sideways": True, "textposition": "none"}
    return c.figure(
        [
            c.bars("Set by the GM", places, given, [signed(n) for n in given], c.GREY, **quiet),
            c.bars("Counts", places, counted, [signed(n) for n in counted], width=0.45, **quiet),
            c.bars("", [len(lines)], [total], [signed(total)], c.ORANGE, **quiet),
        ],
        height=max(300, 90 + 40 * len(lines)),
        margin={"l": 10, "r": 190, "t": 34, "b": 10},
        xaxis=c.axis("Modifier to the Test", low - 2, high, nticks=3, tickangle=0),
        yaxis=c.row_axis("", [*names, "<b>Total</b> "]),
        annotations=notes,
    )
