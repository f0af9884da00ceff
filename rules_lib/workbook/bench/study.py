"""What the bench's tools give back."""

from typing import TYPE_CHECKING

from rules_lib.basics.names import find
from rules_lib.workbook.asking.answer import Answer
from rules_lib.workbook.showing.data_table import DataTable
from rules_lib.workbook.showing.shown import Charted

if TYPE_CHECKING:
    import pandas as pd


class Study(Charted):
    template = "study"

    answer: Answer
    sentence: str
    table: DataTable

    @property
    def whose(self) -> str:
        asked = self.answer.asked
        return f"[{asked.game}] {asked.heading}" if asked.own else ""

    def frame(self) -> "pd.DataFrame":
        return self.table.frame()

    def markdown(self) -> str:
        """For a manuscript."""
        return self.answer.page(self.sentence, self.table)

    def __repr__(self) -> str:
        return f"{self.whose}\n{self.sentence}\n{self.table!r}".lstrip()


def single_results(answer: Answer) -> list[str]:
    """The results that are one value, with those that this case has first."""
    names = [name for name in answer.labels if not isinstance(answer.results.get(name), list)]
    return sorted(names, key=lambda name: name not in answer.results)


def result_named(answer: Answer, name: str | None) -> str:
    """The named single result, or else the answer's first chance, or else its first result."""
    known = [*answer.labels]
    if name is None:
        names = single_results(answer)
        return next((n for n in names if n.startswith("p_") and n in answer.results), names[0])
    if isinstance(name, str) and name.startswith(answer.working.open_ended):
        return name
    lists = {n for n, value in answer.results.items() if isinstance(value, list)}
    return find(name, [n for n in known if n not in lists], "result", "single result")


def label_of(answer: Answer, result: str) -> str:
    return answer.labels.get(result, result)
