"""Ten times the size beside the usual size, and the command beside importing pandas."""

import functools
import gc
import shutil
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from figure import Figure, side_by_side

from rules_lib import ask, best_move
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.files.chapters import originals
from rules_lib._workbook.files.vehicle_list import vehicles_from_bytes
from rules_lib._workbook.topics import question_named


def _fire(hp: int, turns: int) -> object:
    return ask(
        "shooting", vehicle="av-4", hp=hp, sp=13, weapon="assault-rifle", base=13, turns=turns
    )


def _list(rows: int) -> object:
    lines = ["name,type,hp,seats,move,mph", *(f"Van {n},land,50,2,20,90" for n in range(rows))]
    return vehicles_from_bytes("\n".join(lines).encode(), "list")


def _scene(steps: int) -> object:
    drive, end = {"action": "maneuver", "metres": 30, "dice": [9]}, {"action": "end-turn"}
    moves = [{"action": "roll-initiative", "dice": [9, 5, 2, 2]}, *[drive, *[end] * 4] * steps]
    return ask("red-scene", **question_named("red-scene").example, steps=moves[:steps])


def _pursuit(fights: int, aims_at: str = "vehicle") -> object:
    """Two armored cars of equal speed, with three people firing from each."""
    car = {"vehicle": "compact-groundcar", "sp": 13}
    person = {"ref": 6, "skill": 5, "sp": 11, "base": 12, "aims_at": aims_at}
    guns = ("heavy-pistol", "assault-rifle", "heavy-smg")
    return ask(
        "red-encounter",
        vehicles=[
            car | {"name": s, "driver": s + guns[0], "position_m": m}
            for s, m in (("A", 20), ("B", 0))
        ],
        people=[
            person | {"name": s + gun, "aboard": s, "weapon": gun} for s in "AB" for gun in guns
        ],
        fights=fights,
    )


def _chase(pursuers: int, turns_taken: int) -> Answer:
    """A van and its pursuers, each with a driver and a rifle. All of them fire."""
    names = ["Van", *(f"Car {n}" for n in range(pursuers))]
    vehicles = [
        {"name": name, "vehicle": "compact-groundcar", "driver": f"{name}'s driver"}
        | ({"position_m": 30 - 10 * n, "hp": 20} if n else {"position_m": 60, "sp": 13})
        for n, name in enumerate(names)
    ]
    people = [
        {"name": f"{name}'s {job}", "aboard": name, "weapon": gun, "ref": 6, "skill": 5, "base": 12}
        for name in names
        for job, gun in (("driver", "heavy-pistol"), ("gunner", "assault-rifle"))
    ]
    turn = [{"action": "drive", "metres": 40}, {"action": "end-turn"}]
    dice = list(range(9, 9 - len(people), -1))
    steps = [{"action": "roll-initiative", "dice": dice}, *turn * turns_taken]
    return ask("red-scene", vehicles=vehicles, people=people, steps=steps)


def _best_moves() -> Iterator[Figure]:
    for who, drivers_first in (("driver", False), ("gunner", True)):
        three, one = (
            partial(_time, partial(best_move, _chase(n, (n + 1) * drivers_first))) for n in (3, 1)
        )
        what = f"A {who}'s best move against three vehicles, beside one"
        yield Figure(what, *side_by_side(three, one, 3), 2)


SIZES: dict[str, tuple[Callable[[int], object], int]] = {
    "HP": (lambda hp: _fire(hp, 30), 100),
    "turns": (lambda turns: _fire(100, turns), 30),
    "rows in a vehicle list": (_list, 1_000),
    "steps in a scene": (_scene, 100),
    "fights in a pursuit": (_pursuit, 200),
}


def _forget() -> None:
    for thing in gc.get_objects():
        if isinstance(thing, functools._lru_cache_wrapper) and thing.__module__.startswith(
            "rules_lib.red"
        ):
            thing.cache_clear()
    gc.collect()


def _time(job: Callable[[], object]) -> float:
    _forget()
    began = time.perf_counter()
    job()
    return (time.perf_counter() - began) * 1000


def _memory(job: Callable[[], object]) -> float:
    _forget()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def _command(*words: object) -> float:
    return _time(lambda: subprocess.run(list(map(str, words)), check=True, capture_output=True))


def figures() -> Iterator[Figure]:
    for name, (job, usual) in SIZES.items():
        large, small = partial(job, usual * 10), partial(job, usual)
        small()
        what = f"{usual * 10:,} {name}, beside {usual:,}"
        yield Figure(
            f"{what}: time", *side_by_side(partial(_time, large), partial(_time, small), 9), 12
        )
        yield Figure(f"{what}: memory", _memory(large), _memory(small), 12, "kB")
    replay = partial(_time, partial(_scene, 1000))
    for aim, words in (
        ("vehicle", "at the cars"),
        ("weak-spot", "at weak spots, mostly to round 20"),
    ):
        fights = partial(_time, partial(_pursuit, 2000, aim))
        what = f"2,000 fights of six people firing {words}, beside a 1,000-step scene"
        yield Figure(what, *side_by_side(fights, replay, 5), 250)
    yield from _best_moves()
    workbook = shutil.which("vehicle-workbook", path=Path(sys.executable).parent)
    pandas = partial(_command, sys.executable, "-c", "import pandas")
    for name, file in (
        ("a ram", "06-through-the-barrier"),
        ("the weak-spot map", "07-shoot-the-tires"),
    ):
        run = partial(_command, workbook, "run", originals() / "examples" / f"{file}.toml")
        yield Figure(f"`run` on {name}, beside `import pandas`", *side_by_side(run, pandas, 15), 1)
