"""Bringing in your own vehicles: by upload, by path or by hand."""

from collections.abc import Iterable
from dataclasses import replace

import ipywidgets as w

from rules_lib._common.phrases import count
from rules_lib._common.vehicle import NamedVehicle
from rules_lib._workbook.answers.labels import in_words
from rules_lib._workbook.book import Book
from rules_lib._workbook.display.html import render
from rules_lib._workbook.files.list_columns import KINDS
from rules_lib._workbook.files.remarks import some
from rules_lib._workbook.files.vehicle_list import (
    VehicleList,
    as_table,
    read_list,
    vehicles_from_bytes,
)
from rules_lib._workbook.host import ON_SITE
from rules_lib._workbook.labs.controls.form import Form
from rules_lib._workbook.labs.editors.table_keeper import TableKeeper
from rules_lib._workbook.labs.widgets.factory import show_if
from rules_lib._workbook.labs.widgets.framed_box import FramedBox
from rules_lib._workbook.labs.widgets.upload import uploader
from rules_lib._workbook.table import Table
from rules_lib.errors import InputError

MOST_SHOWN = 200
LABELS = {name: field.label for kind in KINDS for name, field in kind.fields().items()}


class Garage(FramedBox):
    def __init__(self, book: Book) -> None:
        super().__init__(book.table)
        widgets, self._book = self._widgets, book
        self.upload = uploader(
            widgets,
            "Upload a list",
            ".csv,.tsv,.txt,.md,.xlsx",
            lambda raw, name: self._add(vehicles_from_bytes(raw, name)),
        )
        self.path = widgets.make(
            w.Text, "vrw-dice", description="Or its path", value="examples/garage.csv"
        )
        self.load = widgets.button(
            "Load", lambda: self._add(read_list(self.path.value.strip(' "')))
        )
        options = [("Nothing", ""), *((f"A {kind.game} vehicle", kind) for kind in KINDS)]
        self.kind = widgets.make(
            w.Dropdown, "vrw-control", description="Or type one in", options=options
        )
        widgets.watch(self.kind, self._choose)
        self.forms: dict[type[NamedVehicle], Form] = {}
        self._holder = widgets.box("vrw-frame vrw-columned")
        self.add = widgets.button("Add this vehicle", self._add_typed, "vrw-primary vrw-hidden")
        self.listing = widgets.html("vrw-scrolls")
        self.keeper = TableKeeper(widgets, book, f"Keep them in {book.path.name}", self.tell)
        self.save = self.keeper.bar[0]
        self.chosen = widgets.make(w.Dropdown, "vrw-dice", description="Your vehicles")
        self.remove = widgets.button("Remove this one", self._remove)
        self._removal = widgets.box("vrw-bar", [self.chosen, self.remove])
        self.clear = widgets.button("Remove them all", lambda: self._clear("Remove them all"))
        self._list()
        widgets.on_table.append(self._list)
        self.follow(book, self._changed)
        self.frame(
            [
                widgets.box("vrw-bar", [self.upload, self.path, self.load]),
                widgets.box("vrw-grid", [self.kind]),
                self._holder,
                widgets.box("vrw-bar", [self.add]),
                self.message,
                self.listing,
                self._removal,
                widgets.box("vrw-bar", [*self.keeper.bar, self.clear, self.keeper.undo]),
            ],
            "vrw-garage",
        )

    def _choose(self) -> None:
        kind = self.kind.value
        if kind and kind not in self.forms:
            start = dict(kind.stock()[2]) | {"name": f"My {kind.game} vehicle"}
            self.forms[kind] = Form(self._widgets, kind, start, lambda _: None)
        self._holder.children = [self.forms[kind].widget] if kind else []
        show_if(self.add, bool(kind))

    def _add_typed(self) -> None:
        try:
            vehicle = self.kind.value.read(self.forms[self.kind.value].value)
        except InputError as error:
            raise InputError("", in_words(error, self.kind.value)) from None
        self._add(VehicleList([vehicle], []))

    def _add(self, found: VehicleList) -> None:
        vehicles, remarks = found
        known = {v.key for v in self._book.table.vehicles}
        replaced = [v.name for v in vehicles if v.key in known]
        table = self._book.table.with_vehicles(vehicles)
        if replaced:
            self._book.change(f"Replace {some(replaced)}", table)
        else:
            self._book.use(table)
        self.tell(
            f"Added {count(len(vehicles), 'vehicle')} to this chapter's menus."
            + (f" That replaced {some(replaced)}." if replaced else "")
            + (" Every chapter has them." if ON_SITE else " Keep them, and every chapter has them.")
        )
        self.message.value += "".join(render("notice", remark) for remark in remarks)

    def _remove(self) -> None:
        chosen = self.chosen.value
        kept = [v for v in self._book.table.own_vehicles if v != chosen]
        self._clear(f"Remove {chosen.name}", kept)

    def _clear(self, label: str, kept: Iterable[NamedVehicle] = ()) -> None:
        emptied = replace(self._book.table, vehicles=Table().vehicles)
        self._book.change(label, emptied.with_vehicles(kept))
        unsaved = "Removed from this chapter. A saved table isn't changed until you keep this."
        self.tell("Removed." if ON_SITE else unsaved)

    def _changed(self, table: Table) -> None:
        self._widgets.use(table)
        self.keeper.follow()

    def _list(self) -> None:
        own = self._widgets.table.own_vehicles
        listed = as_table(own[-MOST_SHOWN:])
        listed.headings = [LABELS.get(name, "Game") for name in listed.headings]
        self.listing.value = listed.html() if own else ""
        self.chosen.options = [(f"{v.name} ({v.game})", v) for v in own]
        self.chosen.index = 0 if own else None
        show_if(self._removal, bool(own))
