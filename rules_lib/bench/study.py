"""What the bench's tools give back."""

from typing import TYPE_CHECKING

from rules_lib.names import find
from rules_lib.prose.shown import Shown
from rules_lib.questions.answer import Answer
from rules_lib.questions.data_table import DataTable

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Study(Shown):
    template = "study"

    answer: Answer
    sentence: str
    table: DataTable

    def figure(self) -> "Figure":
        from plotly.graph_objects import Figure  # The command line never needs these.

        from rules_lib.charts.bench import study_chart

        return Figure(study_chart(self))

    def __repr__(self) -> str:
        return f"{self.sentence}\n{self.table!r}"


def single_results(answer: Answer) -> list[str]:
    """The results that are one value, with those that this case has first."""
    results = answer.working.results
    names = [name for name, value in results.items() if not isinstance(value, list)]
    return sorted(names, key=lambda name: results[name] is None)


def result_named(answer: Answer, name: str | None) -> str:
    """The named single result, or else the answer's first chance, or else its first result."""
    known = [*answer.case.result_labels]
    if name is None:
        names = single_results(answer)
        return next((n for n in names if n.startswith("p_") and n in answer.results), names[0])
    lists = {n for n, value in answer.results.items() if isinstance(value, list)}
    return find(name, [n for n in known if n not in lists], "result", "single result")
