"""The library behind the Vehicle Rules Workbook. Start with `ask`."""

from rules_lib.bench.compare import compare
from rules_lib.bench.sensitivity import rank_rulings
from rules_lib.bench.solve import solve
from rules_lib.bench.sweep import sweep
from rules_lib.errors import InputError
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.sharing.scenario import load, save
from rules_lib.sharing.vehicle_list import read_vehicles
from rules_lib.table import Table
from rules_lib.workbook import Workbook
from rules_lib.workshop.drafts import damage_table

__all__ = [
    "Answer",
    "InputError",
    "Table",
    "Workbook",
    "ask",
    "compare",
    "damage_table",
    "load",
    "rank_rulings",
    "read_vehicles",
    "save",
    "solve",
    "sweep",
]
