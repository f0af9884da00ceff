"""What lets a value display itself in a notebook."""

from typing import ClassVar


class Shown:
    """Shows as HTML, with its `repr` as the plain-text form."""

    template: ClassVar[str]
    """Its macro in parts.html."""

    def html(self) -> str:
        from rules_lib.workbook.showing.html import render  # The command line never needs Jinja.

        return render(self.template, self)

    def _repr_html_(self) -> str:
        from rules_lib.workbook.showing.html import standalone

        return standalone(self.html())
