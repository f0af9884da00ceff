"""What lets a value display itself in a notebook."""

from typing import TYPE_CHECKING, ClassVar

from rules_lib._workbook.display.charts import Spec

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Shown:
    """Shows as HTML, with its `repr` as the plain-text form."""

    template: ClassVar[str]
    """Its macro in macros.html."""

    def html(self) -> str:
        from rules_lib._workbook.display.html import render  # The command line never needs Jinja.

        return render(self.template, self)

    def _repr_html_(self) -> str:
        from rules_lib._workbook.display.html import standalone

        return standalone(self.html())


class Charted(Shown):
    def chart(self) -> Spec:
        raise NotImplementedError

    def figure(self) -> "Figure":
        """The chart, as a plotly figure."""
        from plotly.graph_objects import Figure  # The command line never needs it.

        return Figure(self.chart())
