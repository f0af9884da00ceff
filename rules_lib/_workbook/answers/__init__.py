"""A question, a case of it and its answer. These names are what a question is written with."""

from rules_lib._workbook.answers.across import Across
from rules_lib._workbook.answers.question import Play, Question
from rules_lib._workbook.answers.vehicle_input import VehicleInput
from rules_lib._workbook.answers.working import Results, Working
from rules_lib._workbook.display.data_table import Column, DataTable
from rules_lib.dice.distribution import Distribution

__all__ = [
    "Across",
    "Column",
    "DataTable",
    "Distribution",
    "Play",
    "Question",
    "Results",
    "VehicleInput",
    "Working",
]
