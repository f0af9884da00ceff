"""An input's error message, shown beside its control."""

from rules_lib._common.phrases import capital
from rules_lib._workbook.display.html import render
from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib.errors import InputError


class ErrorLabel:
    def __init__(self, widgets: Widgets, form: Form) -> None:
        self.widget, self._form = widgets.html("vrw-fault"), form
        self._marked: Form | None = None

    def show(self, error: InputError | None) -> None:
        if self._marked:
            self._marked.mark((), self.widget)
        self._marked = self._form.mark(error.field.split("."), self.widget) if error else None
        self.widget.value = render("refusal", capital(error.problem), False) if error else ""
