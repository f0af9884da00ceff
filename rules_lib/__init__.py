"""The library behind the Vehicle Rules Workbook. Start with `ask`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rules_lib.errors import InputError
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.table import Table

if TYPE_CHECKING:
    from rules_lib.bench.compare import compare
    from rules_lib.bench.sensitivity import rank_rulings
    from rules_lib.bench.solve import solve
    from rules_lib.bench.sweep import sweep
    from rules_lib.sharing.scenario import load, save
    from rules_lib.sharing.vehicle_list import read_vehicles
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

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "Workbook": "workbook",
    "compare": "bench.compare",
    "damage_table": "workshop.drafts",
    "load": "sharing.scenario",
    "rank_rulings": "bench.sensitivity",
    "read_vehicles": "sharing.vehicle_list",
    "save": "sharing.scenario",
    "solve": "bench.solve",
    "sweep": "bench.sweep",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
