"""Charts of driving in RED."""

from rules_lib.charts import parts as c
from rules_lib.questions.answer import Answer
from rules_lib.questions.red.driving import Driving
from rules_lib.questions.red.maneuvers import Maneuvers


def driving(case: Driving, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(map(tuple, answer.table.rows)), "Still in control", "Turn")


def maneuvers(case: Maneuvers, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    places = list(range(len(table.rows)))
    names = [f"{label}<br>DV {dv}" for _, label, dv, *_ in table.rows]
    return c.figure(
        [
            c.chance_bars(
                "This one alone", [n - 0.2 for n in places], table.column(3), c.SKY, width=0.38
            ),
            c.chance_bars("Clean so far", [n + 0.2 for n in places], table.column(4), width=0.38),
            *c.rolled(sample, [n + 0.2 for n in places], table.column(0)),
        ],
        xaxis=c.name_axis("One maneuver a turn", names + [""] * (3 - len(names))),
        yaxis=c.chance_axis(),
    )


CHARTS = (driving, maneuvers)
