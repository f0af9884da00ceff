"""Just inside each limit finishes, and just past it is refused, in a process with 2 GB."""

import subprocess
import sys

import pytest
import tomli_w

from rules_lib._workbook.topics import question_named

resource = pytest.importorskip("resource", reason="The memory cap needs Unix.")
CAP = 2 * 1024**3
HARDEST = {"hp": 10_000, "turns": 1000, "weapon": "light-melee", "moving": False}
SLOW_SINK = {"aircraft": "lighter-than-air", "test_target": 6, "attempts": 100_000}


def scenario(question, rulings=None, **inputs):
    case = {"question": question, "inputs": question_named(question).example | inputs}
    return tomli_w.dumps({"format": 1, **case, "rulings": rulings or {}})


def garage(rows, size=0):
    text = "name,type,hp,seats,move,mph\n" + "".join(f"V{n},air,1,1,1,1\n" for n in range(rows))
    return text + "\n" * (size - len(text))


# Each takes 0 for a case at the limit, and 1 for one just past it.
LIMITS = {
    "hp": lambda past: ("run", scenario("shooting", **HARDEST | {"hp": 10_000 + past})),
    "turns": lambda past: ("run", scenario("shooting", **HARDEST | {"turns": 1000 + past})),
    "sp": lambda past: ("run", scenario("shooting", **HARDEST, sp=100 + past)),
    "weapons": lambda past: ("run", scenario("weapons-compared", hp=10_000, turns=1000 + past)),
    "map": lambda past: ("run", scenario("weak-spot-map", **HARDEST | {"turns": 1000 + past})),
    "altitude": lambda past: ("run", scenario("descent", altitude_m=100_000 + past)),
    "rounds": lambda past: (
        "run",
        scenario(
            "descent",
            {"sink_buoyant_mps": 0.1, "round_seconds": 1},
            **SLOW_SINK,
            altitude_m=10_000 + past / 10,
        ),
    ),
    "stat": lambda past: (
        "run",
        scenario("vehicle-test", agility=1000, instinct=1000, skill=1000 + past),
    ),
    "modifier": lambda past: ("run", scenario("driving", turns=1000, modifier=-1000 - past)),
    "items": lambda past: ("run", scenario("maneuvers", maneuvers=["swerve"] * (1000 + past))),
    "steps": lambda past: (
        "run",
        scenario("d100-scene", steps=[{"action": "end-round"}] * (10_000 + past)),
    ),
    "file": lambda past: ("run", (scenario("ram") + "#" * 1_000_000)[: 1_000_000 + past]),
    "rows": lambda past: ("garage", garage(10_000 + past)),
    "list": lambda past: ("garage", garage(1, 10_000_000 + past)),
    "cells": lambda past: (
        "sweep",
        scenario("speed-band"),
        "--vary",
        f"speed=0..{999.9 + past / 10} by 0.1",
    ),
}


def run(limit, past, folder):
    verb, text, *more = LIMITS[limit](past)
    (folder / "file").write_bytes(text.encode())
    return subprocess.run(
        [sys.executable, "-m", "rules_lib", verb, folder / "file", *more],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit(limit, tmp_path):
    inside, past = run(limit, 0, tmp_path), run(limit, 1, tmp_path)
    complaints = [line for line in inside.stderr.splitlines() if "Interrupt to stop" not in line]
    assert (inside.returncode, complaints) == (0, [])
    assert (past.returncode, past.stdout, len(past.stderr.splitlines())) == (2, "", 1)
