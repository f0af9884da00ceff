"""Questions, cases and answers. The names here are the ones that a topic is written with.

A `Question` declares its inputs, and its `work_out` returns a `Working`. A `Case` holds the inputs
that someone gave, with their table. An `Answer` joins a case to its working, and displays them.
"""

from rules_lib._workbook.answers.question import Play, Question
from rules_lib._workbook.answers.rows_by_value import RowsByValue
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.answers.working import Results, Working
from rules_lib._workbook.display.data_table import Column, DataTable
from rules_lib.dice.distribution import Distribution

__all__ = [
    "Column",
    "DataTable",
    "Distribution",
    "Play",
    "Question",
    "Results",
    "RowsByValue",
    "VehicleInput",
    "Working",
]
