"""The Vehicle Rules Workbook.

`d100` and `red` are the two games' rules, as plain functions. `questions` has a function for each
question that the workbook answers, and `ask` takes one by name. `Workbook` makes the labs.
`@question` makes one of your own rule.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rules_lib.errors import InputError

if TYPE_CHECKING:
    from rules_lib import d100, dice, questions, red
    from rules_lib._workbook.answers.answer import Answer
    from rules_lib._workbook.custom_rules.decorator import question
    from rules_lib._workbook.exports.export import save_page
    from rules_lib._workbook.files.scenario import load, save
    from rules_lib._workbook.files.vehicle_list import read_vehicles
    from rules_lib._workbook.labs.live_book.workbook import Workbook
    from rules_lib._workbook.studies.best_move import best_move
    from rules_lib._workbook.studies.compare import compare
    from rules_lib._workbook.studies.sensitivity import rank_rulings
    from rules_lib._workbook.studies.solve import solve
    from rules_lib._workbook.studies.sweep import sweep
    from rules_lib._workbook.studies.what_matters import what_matters
    from rules_lib._workbook.table import Table
    from rules_lib._workbook.topics import ask
    from rules_lib._workbook.topics.collisions.workshop.closing import closing_band
    from rules_lib._workbook.topics.collisions.workshop.drafts import damage_table
    from rules_lib._workbook.topics.custom_exercise import exercise
    from rules_lib.dice import SeededDice
else:
    # Each is loaded on first use, so that the rules bring no machinery and the command starts fast.
    _HOMES = {
        "Answer": "_workbook.answers.answer",
        "SeededDice": "dice",
        "Table": "_workbook.table",
        "Workbook": "_workbook.labs.live_book.workbook",
        "ask": "_workbook.topics",
        "best_move": "_workbook.studies.best_move",
        "closing_band": "_workbook.topics.collisions.workshop.closing",
        "compare": "_workbook.studies.compare",
        "damage_table": "_workbook.topics.collisions.workshop.drafts",
        "exercise": "_workbook.topics.custom_exercise",
        "load": "_workbook.files.scenario",
        "question": "_workbook.custom_rules.decorator",
        "rank_rulings": "_workbook.studies.sensitivity",
        "read_vehicles": "_workbook.files.vehicle_list",
        "save": "_workbook.files.scenario",
        "save_page": "_workbook.exports.export",
        "solve": "_workbook.studies.solve",
        "sweep": "_workbook.studies.sweep",
        "what_matters": "_workbook.studies.what_matters",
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
    "dice",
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
