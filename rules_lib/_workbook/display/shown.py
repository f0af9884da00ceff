"""Base classes for values that display themselves in a notebook."""

from typing import TYPE_CHECKING, ClassVar

from rules_lib._workbook.display.charts import Spec

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Shown:
    """A value that displays as HTML, with its `repr` as the plain-text form."""

    template: ClassVar[str]
    """The name of the macro in macros.html that renders the value."""

    def html(self) -> str:
        """The HTML that a notebook displays, without its style sheet.

        >>> from rules_lib import Workbook
        >>> Workbook().html()  # doctest: +ELLIPSIS
        '<div class="vrw-rule">Ready, ...</div>'
        """
        from rules_lib._workbook.display.html import render  # The command line never needs Jinja.

        return render(self.template, self)

    def _repr_html_(self) -> str:
        from rules_lib._workbook.display.html import standalone

        return standalone(self.html())


class Charted(Shown):
    def chart(self) -> Spec:
        """The chart, as a dict of plotly's `data` and `layout`."""
        raise NotImplementedError

    def figure(self) -> "Figure":
        """The chart, as a plotly figure.

        >>> from rules_lib import ask
        >>> type(ask("coasting", current=3).figure()).__name__
        'Figure'
        """
        from plotly.graph_objects import Figure  # The command line never needs it.

        return Figure(self.chart())
