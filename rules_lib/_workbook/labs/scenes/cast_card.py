"""One person or vehicle in a set-up: the main figures, and the rest on request."""

from collections.abc import Callable, Mapping
from typing import Any

from rules_lib._common.fields import Flag, Rows
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.controls.single import Changed
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib.dice.rule import Game

MAIN: dict[Game, dict[str, tuple[str, ...]]] = {
    "RED": {
        "vehicles": ("name", "driver", "vehicle", "position_m", "sp"),
        "people": ("name", "aboard", "weapon", "position_m", "ref", "skill", "base", "hp", "sp"),
    },
    "d100": {
        "vehicles": ("name", "vehicle", "current", "position_m", "aircraft", "altitude_m"),
        "people": ("name", "aboard", "position", "agility", "instinct", "skill"),
    },
}


class Card(Form):
    def __init__(
        self,
        widgets: Widgets,
        model: type[Record],
        values: Any,
        changed: Changed,
        *,
        place: str,
        main: tuple[str, ...],
        usual: Mapping[str, Any],
        copy: Callable[[], None],
    ) -> None:
        """`main` are the inputs always in view. The More toggle names any that aren't `usual`."""
        self._main, self._usual = main, usual
        self.more = widgets.toggle("More", self._lay_out)
        self.copy = widgets.button("Copy", copy, tip="Add another like this, under a new name")
        self._bar = widgets.box("vrw-bar vrw-more", [self.more, self.copy])
        super().__init__(widgets, model, values, changed, place=place)

    def _unusual(self, name: str) -> str:
        field, value = self._model.fields()[name], self.value[name]
        if value in (None, field.usual(self.value) if field.usual else self._usual[name]):
            return ""
        if isinstance(field, Flag) and value:
            return field.label
        if isinstance(field, Rows) and isinstance(field.item, type):
            return f"{field.label}: {listing(dict(row)['name'] for row in value)}"
        return f"{field.label}: {field.describe(value)}"

    def _lay_out(self) -> None:
        first = [name for name in self._main if name in self.shown]
        rest = [name for name in self.shown if name not in first]
        folded = [name for name in rest if not (self.more.value or name in self._fault)]
        unusual = "; ".join(filter(None, map(self._unusual, folded)))
        self.more.description = f"More ({unusual})" if unusual else "More"
        below = self._widgets_for(name for name in rest if name not in folded)
        self.widget.children = [*self._widgets_for(first), self._bar, *below]
