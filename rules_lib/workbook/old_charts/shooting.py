"""Charts of attacks on vehicles."""

from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.shooting.shoot_occupant import ShootOccupant
from rules_lib.workbook.topics.shooting.shooting import Shooting
from rules_lib.workbook.topics.shooting.weak_spot_map import WeakSpotMap, points
from rules_lib.workbook.topics.shooting.weapons_compared import WeaponsCompared


def shooting(case: Shooting, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(map(tuple, answer.table.rows)), "Wrecked by then", "Turn", c.RED)


def weapons_compared(case: WeaponsCompared, answer: Answer, sample: c.Sample) -> c.Spec:
    rows, table = answer.table.rows, answer.table
    labels = [
        str(turns) if turns else "can't hit" if not p_hit else f"more than {case.turns}"
        for _, _, p_hit, turns, _ in rows
    ]
    turns = [n or case.turns for n in table.column(3)]
    colors = [c.RED if n else c.FAINT for n in table.column(3)]
    sides = ["outside" if n else "inside" for n in table.column(3)]
    bars = c.bars("", range(len(rows)), turns, labels, colors, sideways=True, textposition=sides)
    return c.figure(
        [bars],
        height=400,
        margin=c.SNUG,
        xaxis=c.axis("Turns to an even chance of a wreck", 0, max(case.turns, 5) * 1.08),
        yaxis=c.row_axis("", [f"{name} " for name in table.column(0)]),
    )


def weak_spot_map(case: WeakSpotMap, answer: Answer, sample: c.Sample) -> c.Spec:
    table = answer.table
    bases, sps = table.headings[1:], [str(sp) for sp in table.column(0)]
    x, y = bases.index(str(case.base)), sps.index(str(case.sp))
    heat = {
        "type": "heatmap",
        "z": [[round(gain, 3) for gain in row[1:]] for row in table.rows],
        "zmin": -0.6,
        "zmax": 0.6,
        "colorscale": [[0, c.RED], [0.5, "#f4f4f4"], [1, c.BLUE]],
        "colorbar": {
            "thickness": 12,
            "tickvals": [-0.5, -0.25, 0, 0.25, 0.5],
            "ticktext": [
                f"Don't aim<br>{points(-0.5)}",
                points(-0.25),
                "0",
                points(0.25),
                f"Aim<br>{points(0.5)}",
            ],
        },
        "hovertemplate": "Aiming changes the chance by %{z:+.1%}<extra></extra>",
    }
    here = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    return c.figure(
        [heat],
        height=390,
        xaxis=c.name_axis("Attacker's base", bases),
        yaxis=c.name_axis("Vehicle's SP", sps),
        shapes=[{"type": "rect", **here, "line": {"color": "black", "width": 3}}],
        annotations=[c.caption("Percentage points gained by aiming. The box is you.")],
    )


def shoot_occupant(case: ShootOccupant, answer: Answer, sample: c.Sample) -> c.Spec:
    return c.by_turn(sample, dict(map(tuple, answer.table.rows)), "Hit by then", "Turn", c.RED)


CHARTS = (shooting, weapons_compared, weak_spot_map, shoot_occupant)
