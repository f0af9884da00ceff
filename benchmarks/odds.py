"""Exact odds beside icepool's. Each run has a new process, so that every cache is cold."""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import icepool
from figure import Figure, side_by_side

from rules_lib import ask, question
from rules_lib._workbook.topics import question_named

RIFLE: dict[str, Any] = {"weapon": "assault-rifle", "range_m": 30}
DV = 13


def by_icepool(hp: int, sp: int, base: int, turns: int, aimed: bool) -> float:
    d10 = icepool.d10.map({1: 1 - icepool.d10, 10: 10 + icepool.d10})
    damage = (d10 + base - 8 * aimed > DV).if_else(5 @ icepool.d6, 0)

    def shot(hp: int, sp: int, rolled: int) -> tuple[int, int]:
        through = max(0, rolled - sp)
        left = hp - through * (2 if aimed else 1)
        return (left, max(0, sp - (through > 0))) if left > 0 else (0, 0)

    end = icepool.Die([(hp, sp)]).map(shot, damage, star=True, repeat=turns)
    return float(end.probability((0, 0)))


def damage_of(test: int, handling: int, rolled: int) -> int:
    hits = 0 if test > 55 else 1 + (55 - test) // 10 + handling // 4
    return max(0, rolled - 3 * hits)


def as_played(dice: Any) -> dict[str, int]:
    return {"damage": damage_of(dice.roll("d100"), dice.roll("d8"), dice.roll("8d6"))}


JOBS: dict[str, Callable[[], list[float]]] = {
    "fire": lambda: [
        ask("shooting", vehicle="av-4", sp=13, base=13, turns=30, **RIFLE).results["p_wrecked"]
    ],
    "fire-icepool": lambda: [by_icepool(100, 13, 13, 30, False)],
    "own": lambda: list(ask(question(as_played)).odds("damage").values()),
    "own-icepool": lambda: [
        float(chance)
        for chance in icepool.map(
            damage_of, icepool.d100, icepool.d8, 8 @ icepool.d6
        ).probabilities()
    ],
    "map": lambda: [
        gain
        for row in ask(
            "weak-spot-map", vehicle="compact-groundcar", base=14, turns=3, **RIFLE
        ).table.rows
        for gain in row[1:]
    ],
    "map-icepool": lambda: [
        by_icepool(50, sp, base, 3, True) - by_icepool(50, sp, base, 3, False)
        for sp in range(16)
        for base in range(8, 24)
    ],
}


def _measure(job: str, what: str, most: float, runs: int) -> Figure:
    answers = {}

    def run(name: str) -> float:
        done = subprocess.run([sys.executable, __file__, name], capture_output=True, check=True)
        milliseconds, answers[name] = json.loads(done.stdout)
        return float(milliseconds)

    times = side_by_side(lambda: run(job), lambda: run(f"{job}-icepool"), runs)
    assert max(abs(a - b) for a, b in zip(*answers.values(), strict=True)) < 1e-9
    return Figure(f"{what}, beside icepool {icepool.__version__}", *times, most)


def figures() -> Iterator[Figure]:
    yield _measure("fire", "Thirty turns of rifle fire at 100 HP, SP 13", 1 / 50, 7)
    yield _measure("map", "The 16 × 16 weak-spot map", 1 / 100, 3)
    yield _measure("own", "A designer's rule of d100, d8 and 8d6 in one expression", 0.999, 7)


if __name__ == "__main__":
    # Loading code isn't timed on either side. None of these works out any odds.
    import_module("rules_lib.red.odds.attrition")
    import_module("rules_lib._engine.merging")
    ask("coasting", current=1)
    for name in ("shooting", "weak-spot-map"):
        question_named(name).read(question_named(name).example)
    gc.freeze()  # Or the collector's pass over all that was loaded may fall inside either's time.
    began = time.perf_counter()
    answer = JOBS[sys.argv[1]]()
    print(json.dumps([(time.perf_counter() - began) * 1000, answer]))
