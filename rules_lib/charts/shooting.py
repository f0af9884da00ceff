"""Charts of attacks on vehicles."""

from rules_lib.charts import parts as c
from rules_lib.questions.answer import Answer
from rules_lib.questions.red.shooting import Shooting


def shooting(case: Shooting, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(map(tuple, answer.table.rows)), "Wrecked by then", "Turn", c.RED)


CHARTS = (shooting,)
