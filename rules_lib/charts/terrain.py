"""Charts of conditions."""

from rules_lib.charts import parts as c
from rules_lib.phrases import signed
from rules_lib.questions.answer import Answer
from rules_lib.questions.d100.conditions import Conditions


def conditions(case: Conditions, answer: Answer, sample: c.Sample) -> c.Spec:
    rows, total = answer.table.rows, answer.results["modifier"]
    places = list(range(len(rows)))
    given, counted = answer.table.column(2), answer.table.column(3)
    names = [
        f"{c.text(name[:24])} <br><i>{c.text(problem[:24])}</i> " for name, problem, *_ in rows
    ]
    low, high = min(-60, total, *given, *counted), max(0, total, *given)
    notes = [
        c.note(f"<b>{signed(now)}</b>: {c.text(why[:32])}", high, place, xanchor="left", xshift=6)
        for place, (*_, now, why) in enumerate(rows)
    ]
    ending = signed(total) if answer.results["passable"] else "No way through"
    notes.append(c.note(f"<b>{ending}</b>", high, len(rows), xanchor="left", xshift=6))
    quiet: c.Spec = {"sideways": True, "textposition": "none"}
    return c.figure(
        [
            c.bars("Set by the GM", places, given, [signed(n) for n in given], c.GREY, **quiet),
            c.bars("Counts", places, counted, [signed(n) for n in counted], width=0.45, **quiet),
            c.bars("", [len(rows)], [total], [signed(total)], c.ORANGE, **quiet),
        ],
        height=max(300, 90 + 40 * len(rows)),
        margin={"l": 10, "r": 190, "t": 34, "b": 10},
        xaxis=c.axis("Modifier to the Test", low - 2, high),
        yaxis=c.row_axis("", [*names, "<b>Total</b> "]),
        annotations=notes,
    )


CHARTS = (conditions,)
