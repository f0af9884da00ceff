"""A lab's study tabs. Their widgets are all closed when the lab opens another scenario."""

from collections.abc import Callable

from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.vehicle_input import vehicles_in
from rules_lib._workbook.labs.tabs.compare_tab import CompareTab
from rules_lib._workbook.labs.tabs.details import Tab
from rules_lib._workbook.labs.tabs.ranking_tab import RankingTab
from rules_lib._workbook.labs.tabs.solve_tab import SolveTab
from rules_lib._workbook.labs.tabs.sweep_tab import SweepTab
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.labs.widgets.to_browser import ToBrowser
from rules_lib._workbook.studies.sensitivity import Ranking
from rules_lib._workbook.studies.what_matters import WhatMatters
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError


class StudyTabs:
    def __init__(
        self, labs_widgets: Widgets, on_error: Callable[[InputError], None], to_browser: ToBrowser
    ) -> None:
        self._on_error = on_error
        self._widgets = Widgets(labs_widgets.table, on_error)
        self._carried: list[NamedVehicle] = []
        labs_widgets.on_close.append(lambda: self._widgets.close())
        self.builders: dict[str, Callable[[], Tab]] = {
            "Compare": lambda: CompareTab(self._widgets, to_browser),
            "Sweep": lambda: SweepTab(self._widgets, to_browser, self._carried),
            "Solve": lambda: SolveTab(self._widgets, to_browser, self._carried),
            "What matters most?": lambda: RankingTab(self._widgets, WhatMatters),
            "Do rulings matter?": lambda: RankingTab(self._widgets, Ranking),
        }

    def carry(self, opened: Answer) -> None:
        """In the tabs built from now on, vehicle names refer to this scenario's vehicles."""
        sides = [side.case.said for side in (opened.pinned, opened) if side]
        self._carried = list(vehicles_in(sides))

    def clear(self, table: Table) -> None:
        self._widgets.close()
        self._widgets = Widgets(table, self._on_error)
