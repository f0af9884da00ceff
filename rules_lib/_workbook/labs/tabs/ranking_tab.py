"""The tab that ranks a lab's inputs or rulings by how far each moves its answer."""

from typing import Any

import ipywidgets as w

from rules_lib._workbook.labs.tabs.study_tab import StudyTab, choose_result, offer_results
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.studies.sensitivity import Ranking


class RankingTab(StudyTab):
    def __init__(self, widgets: Widgets, kind: type[Ranking]) -> None:
        self._kind = kind
        super().__init__(widgets)

    def _controls(self) -> list[w.Widget]:
        self.result = self.control(w.Dropdown, "Result")
        return [self._widgets.box("vrw-grid", [self.result])]

    def _configure(self, result: str | None = None, **more: Any) -> None:
        choose_result(self.result, self._answer, result)

    def _work(self) -> None:
        with self._widgets.quietly():
            offer_results(self.result, self._answer)
        self.progress_bar.run(self._kind(self._answer, self.result.value).work(), self._ranked)

    def _ranked(self, ranking: Ranking) -> None:
        self._present(ranking)
        show_if(self._plot_frame, bool(ranking.charted))
