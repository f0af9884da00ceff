"""The base class of every study, and the choice of which result to study."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from rules_lib._common.names import find
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.custom import DesignersWorking
from rules_lib._workbook.answers.small_print import Provenance, page
from rules_lib._workbook.display.data_table import DataTable
from rules_lib._workbook.display.shown import Charted

if TYPE_CHECKING:
    import pandas as pd


class Study(Charted):
    """What `sweep`, `solve`, `compare`, `rank_rulings`, `what_matters` and `best_move` return.

    It displays itself in a notebook, and `figure()` gives its chart as a plotly figure.

    Attributes:
        answer: The case that it started from.
        sentence: What it found, in words.
        table: Its figures, unrounded in `table.rows`.
    """

    template = "study"

    answer: Answer
    sentence: str
    table: DataTable

    @property
    def heading(self) -> str:
        return self.answer.asked.heading

    @property
    def subject(self) -> str:
        """What sets this study apart from others of the same case, for a heading."""
        return ""

    @property
    def whose(self) -> str:
        """The study's game and heading, where a reader might not take those for granted."""
        needed = self.answer.is_designers or self.provenance.sides
        games = "".join(f"[{game}] " for game in self.provenance.games(self.answer))
        return games + self.heading if needed else ""

    @property
    def labelled(self) -> DataTable:
        """The table as a reader sees it. `table` has the keys that programs and files use."""
        return self.table

    @property
    def written_up(self) -> DataTable:
        """The table for a manuscript or a post."""
        return self.labelled

    @cached_property
    def provenance(self) -> Provenance:
        """The inputs and rules that all of the study's figures rest on."""
        return Provenance().add(self.answer)

    def _printed(self) -> DataTable:
        return self.table

    def _unrounded(self) -> DataTable:
        return self.table

    def csv(self) -> str:
        """Return the figures as CSV text, unrounded, with a column for each sampled one's margin.

        >>> from rules_lib import ask, sweep
        >>> sweep(ask("driving", ref=5, skill=3), {"skill": [3, 5]}).csv().splitlines()
        ['skill,needs_check,p_keep_control', '3,true,0.8', '5,false,1.0']
        """
        return self._unrounded().csv()

    def frame(self) -> "pd.DataFrame":
        """Return `table` as a pandas DataFrame, unrounded.

        >>> from rules_lib import ask, sweep
        >>> sweep(ask("driving", ref=5, skill=3), {"skill": range(11)}).frame().shape
        (11, 3)
        """
        return self.table.frame()

    def markdown(self) -> str:
        """Return the sentence and the table as Markdown, with the inputs and rulings behind them.

        >>> from rules_lib import ask, what_matters
        >>> what_matters(ask("driving", ref=5, skill=3)).markdown().splitlines()[0]
        '## Ordinary driving (RED)'
        """
        return page(self.answer, self.sentence, self.labelled, self.provenance)

    def html(self) -> str:
        """Return the study as HTML, with any house rules and whatever is left out."""
        from rules_lib._workbook.display.html import render  # The command line never needs Jinja.

        return super().html() + "".join(render("notice", text) for text in self.provenance.remarks)

    def __repr__(self) -> str:
        lines = [self.whose, self.sentence, repr(self._printed()), *self.provenance.remarks]
        return "\n".join(lines).lstrip()


def single_results(answer: Answer) -> list[str]:
    """Return the names of the results that aren't lists, starting with those that apply."""
    names = [name for name in answer.labels if not isinstance(answer.results.get(name), list)]
    return sorted(names, key=lambda name: name not in answer.results)


def result_named(answer: Answer, name: str | None) -> str:
    """Check a single result's name. None gives the first chance, or else the first result."""
    known = [*answer.labels]
    if name is None:
        names = single_results(answer)
        return next((n for n in names if n.startswith("p_") and n in answer.results), names[0])
    if isinstance(name, str) and answer.working.may_have(name):
        return name
    lists = {n for n, value in answer.results.items() if isinstance(value, list)}
    return find(name, [n for n in known if n not in lists], "result", "single result")


def label_of(answer: Answer, result: str) -> str:
    return answer.labels.get(result, result)


def with_results_of(answer: Answer, other: Answer) -> Answer:
    """Add to a designer's answer the results of `other` that it implies, such as a chance of 0."""
    if not isinstance(answer.working, DesignersWorking):
        return answer
    return replace(answer, working=answer.working.with_results_of(other.labels))
