"""The rulings and house rules that are set in one lab, over those of its table."""

from collections.abc import Callable, Mapping
from typing import Any

from rules_lib._common.record import respell
from rules_lib._workbook.labs.controls.settings import HouseRulesPanel, RulingsPanel
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.table import NUMBERS, RULINGS, Rules, Table, differences, split_settings


class LabRules:
    def __init__(self, widgets: Widgets, changed: Callable[[], None]) -> None:
        self._widgets, self._changed = widgets, changed
        self.rulings = RulingsPanel(widgets, changed)
        self.house_rules = HouseRulesPanel(widgets, changed)
        self._held: dict[str, Any] = {}

    @property
    def table(self) -> Table:
        return self._widgets.table.with_settings(self.rulings.chosen, self.house_rules.chosen)

    def hold(self) -> None:
        """Keep the lab's present settings even when the table changes the same ones."""
        self._held = self.rulings.chosen | self.house_rules.chosen

    def let_go(self) -> None:
        """Undo `hold`, and forget which settings the reader changed by hand."""
        self._held = {}
        self.rulings.by_hand, self.house_rules.by_hand = set(), set()

    def to_adopt(self, differing: Mapping[str, Any]) -> dict[str, Any]:
        """Which of the lab's differences from its table the table would take.

        They are the ones that the reader set by hand or, if there are none, the example's own. An
        example also has a default for every other rule, which is no reason to reset the table's.
        """
        by_hand = self.rulings.by_hand | self.house_rules.by_hand
        meant = {name: v for name, v in differing.items() if name in by_hand}
        return meant or {name: v for name, v in differing.items() if v != Rules.defaults()[name]}

    def set(self, rulings: Mapping[str, Any] | None, house_rules: Mapping[str, Any] | None) -> None:
        """Set these in the lab. If any of them is refused, none is set."""
        rules = self._widgets.table.with_settings(rulings, house_rules).rules
        for panel, settings, known in (
            (self.rulings, rulings, RULINGS),
            (self.house_rules, house_rules, NUMBERS),
        ):
            panel.update({name: getattr(rules, name) for name in respell(settings or {}, known)})

    def set_all(self, rules: Rules) -> None:
        """Give the lab exactly these rules. Those that match the table's go on following it."""
        own = split_settings(differences(rules, self._widgets.table.rules, rules.fields()))
        with self._widgets.quietly():
            for panel, chosen in zip((self.rulings, self.house_rules), own, strict=True):
                panel.chosen = {}
                panel.update(chosen)

    def back_to_the_table(self) -> None:
        self.rulings.chosen, self.house_rules.chosen = {}, {}
        self._changed()

    def follow_table(self, table: Table) -> None:
        """Drop each of the lab's settings that the new table changes, unless `hold` kept it."""
        for name in differences(table.rules, self._widgets.table.rules, table.rules.fields()):
            for chosen in (self.rulings.chosen, self.house_rules.chosen):
                if name not in self._held or chosen.get(name) != self._held[name]:
                    chosen.pop(name, None)
