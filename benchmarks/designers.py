"""A designer's rules beside icepool. Each time is CPU time in a new process, after its imports."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import icepool
from figure import Figure, side_by_side

from rules_lib import ask, question, sweep

import_module("unseen_mechanics")
MECHANICS = import_module("mechanics").MECHANICS
INSTANT_MS, HEAVY_MS = 100, 20


def _warm_up(dice: Any) -> int:
    return int(dice.roll("d2"))


def siege(dice: Any, rounds: int = 30, enough: int = 50) -> bool:
    wall = 50
    for _ in range(rounds):
        wall = min(100, max(0, wall + dice.roll("2d6") - dice.roll("d12")))
    return wall >= enough


def two_walls(dice: Any, enough: int = 50) -> bool:
    """Large enough that its loop costs far more than wording an answer does."""
    outer = inner = 50
    for _ in range(30):
        outer = min(100, max(0, outer + dice.roll("2d6") - dice.roll("d12")))
        inner = min(100, max(0, inner + dice.roll("d6") - dice.roll("d8") * (outer < 50)))
    return outer + inner >= enough


OTHERS: dict[str, Callable[[], object]] = {
    "30 rounds": lambda: ask(question(siege)),
    "300 rounds": lambda: ask(question(siege), rounds=300),
    "one case": lambda: ask(question(two_walls)),
    "a sweep": lambda: sweep(ask(question(two_walls)), {"enough": range(20)}),
}


def _timed(name: str, side: str) -> tuple[float, float]:
    import_module("rules_lib._engine.merging")
    ask(question(_warm_up))
    began, result = time.process_time(), 0.0
    if name in OTHERS:
        OTHERS[name]()
    elif side == "icepool":
        result = float(MECHANICS[name][1]())
    else:
        answer = ask(question(MECHANICS[name][0]))
        assert answer.exact
        (result,) = answer.results.values()
    return (time.process_time() - began) * 1000, result


def _run(answers: list[float], name: str, side: str = "ours") -> float:
    done = subprocess.run([sys.executable, __file__, name, side], capture_output=True, check=True)
    milliseconds, result = json.loads(done.stdout)
    answers.append(result)
    return float(milliseconds)


def figures() -> Iterator[Figure]:
    heavy = []
    for name in MECHANICS:
        answers: list[float] = []
        times = side_by_side(
            partial(_run, answers, name), partial(_run, answers, name, "icepool"), 3
        )
        assert max(answers) - min(answers) < 1e-9, name
        yield Figure(f"`{name}`, beside icepool", *times, max(1.25, INSTANT_MS / times[1]))
        heavy += [times] if times[1] > HEAVY_MS else []
    ours, theirs = map(statistics.geometric_mean, zip(*heavy, strict=True))
    what = f"The {len(heavy)} that take icepool {icepool.__version__} over {HEAVY_MS} ms"
    yield Figure(f"{what}: geometric mean", ours, theirs, 0.5)
    once = partial(_run, [], "30 rounds")
    yield Figure(
        "300 rounds, beside 30", *side_by_side(partial(_run, [], "300 rounds"), once, 3), 12
    )
    swept = side_by_side(partial(_run, [], "a sweep"), partial(_run, [], "one case"), 3)
    yield Figure("A sweep of 20 cases that differ after the loop, beside one", *swept, 3)


if __name__ == "__main__":
    print(json.dumps(_timed(*sys.argv[1:])))
