"""The library behind the Vehicle Rules Workbook. Start with `ask`."""

from rules_lib.errors import InputError
from rules_lib.questions import ask
from rules_lib.questions.answer import Answer
from rules_lib.sharing.scenario import load, save
from rules_lib.table import Table
from rules_lib.workbook import Workbook

__all__ = ["Answer", "InputError", "Table", "Workbook", "ask", "load", "save"]
