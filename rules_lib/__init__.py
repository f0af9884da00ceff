"""The Vehicle Rules Workbook.

`d100` and `red` are the two games' rules, as plain functions. `questions` has a function for each
question that the workbook answers, and `ask` takes one by name. `Workbook` makes the labs.
`@question` makes one of your own rule.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rules_lib.errors import InputError

if TYPE_CHECKING:
    from rules_lib import d100, questions, red
    from rules_lib.odds.dice import SeededDice
    from rules_lib.workbook.asking.answer import Answer
    from rules_lib.workbook.bench.best_move import best_move
    from rules_lib.workbook.bench.compare import compare
    from rules_lib.workbook.bench.sensitivity import rank_rulings
    from rules_lib.workbook.bench.solve import solve
    from rules_lib.workbook.bench.sweep import sweep
    from rules_lib.workbook.bench.what_matters import what_matters
    from rules_lib.workbook.files.scenario import load, save
    from rules_lib.workbook.files.vehicle_list import read_vehicles
    from rules_lib.workbook.labs.live_book.workbook import Workbook
    from rules_lib.workbook.own.decorator import question
    from rules_lib.workbook.table import Table
    from rules_lib.workbook.topics import ask
    from rules_lib.workbook.topics.collisions.workshop.closing import closing_band
    from rules_lib.workbook.topics.collisions.workshop.drafts import damage_table
    from rules_lib.workbook.topics.own_exercise import exercise
    from rules_lib.workbook.web.export import save_page
else:
    # Each is loaded on first use, so that the rules bring no machinery and the command starts fast.
    _HOMES = {
        "Answer": "workbook.asking.answer",
        "SeededDice": "odds.dice",
        "Table": "workbook.table",
        "Workbook": "workbook.labs.live_book.workbook",
        "ask": "workbook.topics",
        "best_move": "workbook.bench.best_move",
        "closing_band": "workbook.topics.collisions.workshop.closing",
        "compare": "workbook.bench.compare",
        "damage_table": "workbook.topics.collisions.workshop.drafts",
        "exercise": "workbook.topics.own_exercise",
        "load": "workbook.files.scenario",
        "question": "workbook.own.decorator",
        "rank_rulings": "workbook.bench.sensitivity",
        "read_vehicles": "workbook.files.vehicle_list",
        "save": "workbook.files.scenario",
        "save_page": "workbook.web.export",
        "solve": "workbook.bench.solve",
        "sweep": "workbook.bench.sweep",
        "what_matters": "workbook.bench.what_matters",
    }

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Answer",
    "InputError",
    "SeededDice",
    "Table",
    "Workbook",
    "ask",
    "best_move",
    "closing_band",
    "compare",
    "d100",
    "damage_table",
    "exercise",
    "load",
    "question",
    "questions",
    "rank_rulings",
    "read_vehicles",
    "red",
    "save",
    "save_page",
    "solve",
    "sweep",
    "what_matters",
]


def __dir__() -> list[str]:
    return __all__
