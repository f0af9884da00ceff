"""The chase of chapter 11, against its draft in words, worked out without the library."""

from collections import Counter
from functools import cache

import pytest
from helpers import ROOT, cells, run_cells

from rules_lib import ask

CODE = cells(ROOT / "notebooks" / "11_chase_workshop.ipynb", "code")
PRINTED = "".join(output.get("text", "") for cell in CODE for output in cell.outputs)
# The Handling die's sides, the listed Speed and the Acceleration.
FAMILY, SPORTS, BIKE, TRUCK = (8, 4, 1), (10, 5, 2), (10, 4, 3), (4, 3, 1)
MOVES = ("push", "hold", "brake")


@cache
def hits(target, sides):
    ways = Counter(
        1 + (target - roll) // 10 + face // 4 if roll <= target else 0
        for roll in range(1, 101)
        for face in range(1, sides + 1)
    )
    return {number: count / (100 * sides) for number, count in ways.items()}


def p_caught(
    start=10, hull=5, bends=0, quarry=FAMILY, target=65, pursuer=SPORTS, theirs=55, banned=None
):
    (sides, top, gain), allowed = quarry, [move for move in MOVES if move != banned]

    @cache
    def before(now, gap, band, hull):
        if gap <= 0 or hull <= 0:
            return 1
        if gap >= 20 or now > 6:
            return 0
        return sum(
            chance * min(after(now, gap, band, hull, move, bend) for move in allowed)
            for bend, chance in ((True, bends / 6), (False, 1 - bends / 6))
            if chance
        )

    def after(now, gap, band, hull, move, bend):
        band = {"push": min(top, band + gain), "hold": band, "brake": max(0, band - gain)}[move]
        gap += band - min(pursuer[1], now * pursuer[2])
        hull -= band * (bend and move != "brake")
        return sum(
            p
            * q
            * before(now + 1, gap + hers - his, band, hull - band * (move == "push" and not hers))
            for hers, p in hits(target, sides).items()
            for his, q in hits(theirs, pursuer[0]).items()
        )

    return before(1, start, 0, hull)


@pytest.fixture(scope="module")
def chase():
    last = next(n for n, cell in enumerate(CODE) if "@question" in cell.source)
    return run_cells(CODE[: last + 1])["chase"]


@pytest.mark.parametrize(
    ("inputs", "case"),
    [
        ({}, {}),
        ({"bends": 2, "hull": 8}, {"bends": 2, "hull": 8}),
        ({"head_start": 19, "quarry": "Cargo truck"}, {"start": 19, "quarry": TRUCK}),
        ({"head_start": 1, "upgrade": 4}, {"start": 1, "quarry": (12, 4, 1)}),
        ({"pursuer": "Dirt bike", "pursuer_target": 80}, {"pursuer": BIKE, "theirs": 80}),
    ],
)
def test_best_play_is_exact(chase, inputs, case):
    answer = ask(chase, **inputs)
    assert answer.exact and not answer.by_round("gap")[0].plays
    assert answer.results["p_caught"] == pytest.approx(p_caught(**case))


def test_braking_is_dead_until_the_road_has_bends():
    def costs(bends):
        return [p_caught(bends=bends, banned=move) - p_caught(bends=bends) for move in MOVES]

    assert [cost > 1e-12 for cost in costs(0)] == [True, True, False]
    assert min(costs(2)) > 0.05


def test_the_figures_that_the_chapter_prints():
    assert f"Nothing: caught {p_caught(bends=2):.1%}" in PRINTED
    assert f"One step of Handling: caught {p_caught(bends=2, quarry=(10, 4, 1)):.1%}" in PRINTED
    assert f"Two more lengths: caught {p_caught(bends=2, start=12):.1%}" in PRINTED
    assert f"5 more on her Target: caught {p_caught(bends=2, target=70):.1%}" in PRINTED
    fair = [start for start in range(1, 20) if 0.45 <= p_caught(start, bends=2) <= 0.55]
    assert f"can be {fair[0]} to {fair[-1]}." in PRINTED


def test_the_round_that_is_played_by_hand(chase):
    # 45 is two full tens under 65, and 3 on the die adds nothing. Then the pursuer fails.
    getaway = [45, 3, 99, 1] + [1, 8, 99, 1] * 2
    assert "After round 1, the gap is 12 and Hull is 5." in str(ask(chase, dice=getaway).roll)
