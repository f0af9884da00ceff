"""A set-up's people or its vehicles, and the ways to add one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import ipywidgets as w

from rules_lib._common.fields import Rows
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._workbook.answers.case import Said, said_in
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files import kept_scenes
from rules_lib._workbook.labs.controls.form import RowList
from rules_lib._workbook.labs.controls.single import Changed, Control, offer
from rules_lib._workbook.labs.scenes.cast_card import MAIN, Card
from rules_lib._workbook.labs.scenes.examples import ANY_VEHICLE, EXAMPLES
from rules_lib._workbook.labs.widgets.factory import Widgets, show_if
from rules_lib._workbook.scenes.newcomers import Party, crew_of
from rules_lib._workbook.table import Table
from rules_lib.dice.rule import Game
from rules_lib.errors import InputError

OURS = "these are our own, and not from the game"
CAST_QUESTIONS: dict[Game, tuple[str, ...]] = {
    "RED": ("red-scene", "red-encounter"),
    "d100": ("d100-scene",),
}


class Cast(Protocol):
    """What a list needs of the form that it is in."""

    value: Said

    @property
    def game(self) -> Game: ...
    def row_model(self, name: str) -> type[Record]: ...
    def add_party(self, party: Party) -> None: ...
    def copy(self, party: Party) -> None: ...


def _parties(kept: kept_scenes.Summary, name: str) -> Iterator[tuple[str, Party]]:
    if name == "people":
        for person in kept.people:
            yield str(person["name"]), Party(people=(person,))
        return
    for vehicle in kept.vehicles:
        if crew := crew_of(vehicle, kept.people):
            aboard = listing(person["name"] for person in crew)
            yield f"{vehicle['name']}, with {aboard}", Party((vehicle,), crew)
        yield f"{vehicle['name']}, empty", Party((vehicle,))


def _figures(party: Party) -> str:
    """A key for spotting duplicates. It ignores positions and seats."""
    rows = (*party.vehicles, *party.people)
    places = ("position_m", "aboard", "driver")
    return repr([{key: value for key, value in row.items() if key not in places} for row in rows])


class CastList(RowList):
    def __init__(
        self, widgets: Widgets, field: Rows, value: Any, changed: Changed, form: Any, name: str
    ) -> None:
        self._cast: Cast = form
        self._name, self._folder = name, kept_scenes.FOLDER.absolute()
        super().__init__(widgets, field, value, changed, form, name)
        self.kept = widgets.make(w.Dropdown, "vrw-control", description="From a kept cast")
        again = widgets.button("Use again", self._use_again, tip=f"Add this {field.noun}")
        self._from_kept, self._message = widgets.box("vrw-bar", [self.kept, again]), widgets.html()
        examples = [
            widgets.button(words, partial(self._add_example, party))
            for words, party in EXAMPLES[self._cast.game].items()
            if bool(party.vehicles) == (name == "vehicles")
        ]
        ours = widgets.html(value=render("fixed", [("Add an example", OURS)]))
        *above, add = self.widget.children
        adding = [ours, widgets.box("vrw-bar", examples), self._from_kept, self._message]
        self.widget.children = [*above, *adding, add]
        self.look(None)

    def look(self, in_use: Path | None) -> None:
        """Offer the people or vehicles of every saved scene and cast, except the one `in_use`."""
        self._sources: dict[str, Party] = {}
        seen = set()
        for kept in kept_scenes.summaries(self._folder, CAST_QUESTIONS[self._cast.game], in_use):
            for words, party in _parties(kept, self._name):
                if (figures := _figures(party)) not in seen:
                    seen.add(figures)
                    self._sources[self._free_label(words, kept.when)] = party
        options = [(label, label) for label in self._sources]
        with self._widgets.quietly():
            offer(self.kept, options, next(iter(self._sources), None))
        show_if(self._from_kept, bool(options))

    def _free_label(self, label: str, when: str) -> str:
        dated, repeats = f"{label} ({when})", 1
        while label in self._sources:
            label = dated if repeats == 1 else f"{dated}, no. {repeats}"
            repeats += 1
        return label

    def _row_control(self, index: int) -> Control:
        item = self._field.item
        assert isinstance(item, type)
        return Card(
            self._widgets,
            item,
            self._items[index],
            partial(self._entered, index),
            place=self._place,
            main=MAIN[self._cast.game][self._name],
            usual=self._cast.row_model(self._name).defaults(),
            copy=partial(self._copy, index),
        )

    def _copy(self, index: int) -> None:
        for row in self._cast.value[self._name][index:][:1]:  # The row may just have been removed.
            if self._name == "people":
                self._cast.copy(Party(people=(row,)))
            else:
                self._cast.copy(Party((row,), crew_of(row, self._cast.value["people"])))

    def _add(self) -> None:
        start = self._field.start
        if self._name == "people":
            return self._add_example(Party(people=(start | {"aboard": ANY_VEHICLE},)))
        return self._add_example(Party((start,)))

    def _add_example(self, party: Party) -> None:
        self._add_party(party, self._widgets.table)

    def _use_again(self) -> None:
        if self.kept.value:  # In a file, a name always means the book's vehicle.
            self._add_party(self._sources[self.kept.value], Table())

    def _add_party(self, party: Party, table: Table) -> None:
        try:
            vehicles, people = (
                tuple(said_in(self._cast.row_model(name).read(row, table)) for row in rows)
                for name, rows in party._asdict().items()
            )
        except InputError as error:
            self._message.value = render("refusal", f"That can't be added. {error}", False)
        else:
            self._message.value = ""
            self._cast.add_party(Party(vehicles, people))
