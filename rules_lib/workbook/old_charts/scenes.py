"""A scene's line, with everyone's place on it and the gaps between them."""

from itertools import pairwise

from rules_lib.basics.phrases import number
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.scenes.d100 import stage as d100
from rules_lib.workbook.scenes.line_chart import Piece, line_chart
from rules_lib.workbook.scenes.red import stage as red
from rules_lib.workbook.scenes.red.turns import on_the_line
from rules_lib.workbook.showing import charts as c
from rules_lib.workbook.topics.at_the_table.d100_scene import D100Scene
from rules_lib.workbook.topics.at_the_table.red_scene import RedScene


def red_scene(case: RedScene, answer: Answer, sample: c.Sample) -> c.Spec:
    stage: red.Stage = answer.working.stage
    actor = stage.actor if stage.queue else None
    acting = actor and (actor.ride or actor)
    pieces = []
    for thing in on_the_line(stage):
        if isinstance(thing, red.Ride):
            symbol = "x" if thing.wrecked else "triangle-right" if thing.moving else "square"
        else:
            symbol = "circle"
        color = c.ORANGE if thing is acting else c.GREY if thing.hp < 1 else c.BLUE
        detail = f"{number(thing.hp)} HP, SP {thing.sp}"
        pieces.append(Piece(thing.name, detail, thing.position, thing.position, color, symbol))
    pieces.sort(key=lambda piece: -piece.middle)
    gaps = [f"{number(ahead.middle - behind.middle)} m" for ahead, behind in pairwise(pieces)]
    return line_chart(pieces, gaps, "Metres along the line (orange is acting)")


def d100_scene(case: D100Scene, answer: Answer, sample: c.Sample) -> c.Spec:
    stage: d100.Stage = answer.working.stage
    crafts = sorted(stage.crafts, key=lambda craft: -craft.least_m - craft.most_m)
    pieces = [
        Piece(
            craft.name,
            f"band {craft.band}" + (f", {number(craft.height, 0)} m up" if craft.airborne else ""),
            float(craft.least_m),
            float(craft.most_m),
            c.RED if craft.uncontrolled or craft.crashed else c.BLUE,
            "x"
            if craft.crashed
            else "triangle-down"
            if craft.descent
            else "triangle-right"
            if craft.band
            else "square",
        )
        for craft in crafts
    ]
    gaps = [d100.gap_words(behind, ahead) for ahead, behind in pairwise(crafts)]
    return line_chart(pieces, gaps, "Metres along the line (assumed)")


CHARTS = (red_scene, d100_scene)
