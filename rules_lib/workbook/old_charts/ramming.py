"""Charts of ramming."""

from rules_lib.red.cover import COVERS
from rules_lib.red.ramming import WHIPLASH_DAMAGE
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.ramming.break_cover import BreakCover
from rules_lib.workbook.topics.ramming.ram import Ram
from rules_lib.workbook.topics.ramming.rams_survived import RamsSurvived

ENDINGS = {
    "dodged": ("Dodged", c.GREY),
    "target_down": ("Target down", c.RED),
    "wrecked": ("You are wrecked", c.PINK),
    "keeps_going": ("You keep going", c.GREEN),
}


def ram(case: Ram, answer: Answer, sample: c.Sample) -> c.Spec:
    odds, rows = answer.working.odds, answer.table.rows
    damages = answer.table.column(0)
    top = max([0.14, *answer.table.column(1)])
    traces = [
        c.chance_bars(
            name,
            [n for n, *_, is_down in rows if is_down == down],
            [p for _, p, _, is_down in rows if is_down == down],
            color,
            textposition="none",
        )
        for name, down, color in (("Target stands", False, c.SKY), ("Target down", True, c.RED))
    ]
    traces += c.rolled(sample, damages, damages, top)
    endings = [name for name in ENDINGS if name != "dodged" or case.dodge_base is not None]
    places = list(range(len(endings)))
    below: c.Spec = {"xaxis": "x2", "yaxis": "y2", "sideways": True}
    colors = [ENDINGS[name][1] for name in endings]
    traces.append(
        c.chance_bars("", places, [odds.get(name, 0) for name in endings], colors, **below)
    )
    traces += c.rolled(sample, places, endings, showlegend=False, **below)
    most = answer.in_force.ram_dice * 6 + WHIPLASH_DAMAGE
    edge = min(case.target_hp, most + 1)
    label = f" {case.target_hp:,} HP{' →' * (case.target_hp > edge)} "
    whiplash = ", with Whiplash" if case.target == "pedestrian" else ""
    return c.figure(
        traces,
        height=400,
        xaxis=c.count_axis(f"Damage to the {case.ram.target_name}{whiplash}", 0, most + 1),
        yaxis=c.chance_axis(top=top, domain=[0.42, 1]),
        xaxis2=c.chance_axis("Chance", 1.05, anchor="y2", dtick=0.25),
        yaxis2=c.row_axis(
            "", [ENDINGS[n][0] + " " for n in endings], domain=[0, 0.25], anchor="x2"
        ),
        shapes=[c.upright(edge - 0.5)],
        annotations=[
            c.note(f"<b>{label}</b>", edge - 0.5, 1, yref="y domain", yanchor="top")
            | {"xanchor": "right" if edge > most * 0.8 else "left"}
        ],
    )


def break_cover(case: BreakCover, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    labels, places = table.column(0), list(range(len(table.rows)))
    colors = [c.ORANGE if label == COVERS[case.cover].label else c.SKY for label in labels]
    return c.figure(
        [
            c.chance_bars("", places, table.column(2), colors, sideways=True),
            *c.rolled(sample, places, labels, sideways=True),
        ],
        height=380,
        xaxis=c.chance_axis("Chance that one ram breaks it", 1.07, dtick=0.25),
        yaxis=c.row_axis("", [f"{label}, {hp} HP " for label, hp, *_ in table.rows]),
    )


def rams_survived(case: RamsSurvived, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(answer.working.odds), "Still running", "After ram")


CHARTS = (ram, break_cover, rams_survived)
