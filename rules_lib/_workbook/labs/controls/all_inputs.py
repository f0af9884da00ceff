"""The All inputs toggle, which shows every control in a lab that opens with only a few."""

from collections.abc import Callable, Collection

from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if


class AllInputs:
    def __init__(self, widgets: Widgets, form: Form, on_change: Callable[[], None]) -> None:
        self._form, self._on_change = form, on_change
        self._at_first_sight = {*form.offered}
        self.widget = widgets.toggle("All inputs", self._offer)

    def keep_in_view(self, names: Collection[str]) -> None:
        """Show these inputs' controls whenever they apply, even while the toggle is off."""
        if not self._at_first_sight.issuperset(names):
            self._at_first_sight.update(names)
            self._offer()

    def follow(self) -> None:
        show_if(self.widget, not self._at_first_sight.issuperset(self._form.applying))

    def _offer(self) -> None:
        self._form.offer({*(self._form.value if self.widget.value else self._at_first_sight)})
        self.follow()
        self._on_change()
