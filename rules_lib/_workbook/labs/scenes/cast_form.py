"""The set-up of a scene or an encounter, whose rows name one another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rules_lib._common.fields import Field, Rows
from rules_lib._common.names import fold
from rules_lib._common.record import Record
from rules_lib._workbook.answers.answer import Answer
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.answers.question import Question
from rules_lib._workbook.files.undo import Removal
from rules_lib._workbook.labs.controls.form import Form, RowList
from rules_lib._workbook.labs.controls.single import Control, NameMenu
from rules_lib._workbook.labs.scenes.cast_list import CAST_QUESTIONS, CastList
from rules_lib._workbook.labs.widgets.factory import Widgets
from rules_lib._workbook.scenes import cast
from rules_lib._workbook.scenes.newcomers import Party, joined
from rules_lib._workbook.scenes.recasting import EditedCast
from rules_lib._workbook.topics import question_named
from rules_lib.dice.rule import Game

SEATS = {"vehicles": ("driver", "people"), "people": ("aboard", "vehicles")}
"""For each list, the input that names a row of the other list, and that other list's name."""


def _with_row_restored(said: Said, name: str, removal: Removal) -> Said:
    """The cast with a removed row put back, and reseated wherever nobody has taken its seat."""
    mention, other = SEATS[name]
    index = min(removal.index, len(said[name]))
    rows = list(said[name])
    free = cast.free_name(removal.row["name"], cast.names_taken(said))
    rows.insert(index, removal.row | {"name": free, cast.OLD_NAME: free})
    if named := removal.row.get(mention):
        is_here = any(fold(row[cast.OLD_NAME]) == fold(named) for row in said[other])
        rows[index] = rows[index] | {mention: named if is_here else ""}
    theirs, _ = SEATS[other]
    others = [
        row | {theirs: rows[index][cast.OLD_NAME]}
        if row[cast.OLD_NAME] in removal.named_by and row.get(theirs) == ""
        else row
        for row in said[other]
    ]
    return said | {name: tuple(rows), other: tuple(others)}


class CastForm(Form):
    in_play: EditedCast | None = None
    """Once play begins, the cast as edited but unharmed. The form then shows the current state."""

    @property
    def game(self) -> Game:
        assert issubclass(self._model, Question)
        return self._model.game

    def row_model(self, name: str) -> type[Record]:
        """The model for a new row. It is a scene's row, where people fire by default."""
        rows = question_named(CAST_QUESTIONS[self.game][0]).fields()[name]
        assert isinstance(rows, Rows) and isinstance(rows.item, type)
        return rows.item

    def _control(self, name: str, field: Field, value: Any) -> Control:
        if name in cast.LISTS and isinstance(field, Rows):
            return CastList(self._widgets, field, value, partial(self._entered, name), self, name)
        return super()._control(name, field, value)

    def add_party(self, party: Party) -> None:
        if self.in_play and (vehicles := self.value["vehicles"]):
            # Newcomers start at the rear, since the chase has moved on from their saved position.
            rear = {"position_m": min(vehicle["position_m"] for vehicle in vehicles)}
            party = party._replace(
                vehicles=tuple(
                    row if cast.OLD_NAME in row else row | rear for row in party.vehicles
                )
            )
        self._recast(joined(self.value, party))

    def copy(self, party: Party) -> None:
        self.add_party(self.in_play.unharmed(party) if self.in_play else party)

    def _entered(self, name: str, value: Any) -> None:
        if name not in cast.LISTS:
            return super()._entered(name, value)
        self._on_screen[name] = value
        return self._recast(self.value | {name: value})

    def _recast(self, after: Said) -> None:
        self.show(after if self.in_play else cast.followed(self.value, after))
        self._changed(self.value)

    def named_by(self, name: str, row: Any) -> tuple[str, ...]:
        if name not in cast.LISTS:
            return ()
        _, other = SEATS[name]
        theirs, _ = SEATS[other]
        known_as = fold(row[cast.OLD_NAME])
        return tuple(
            r[cast.OLD_NAME] for r in self.value[other] if fold(r.get(theirs, "")) == known_as
        )

    def put_back(self, name: str, removal: Removal) -> None:
        if name not in cast.LISTS:
            return super().put_back(name, removal)
        # The row joins as any newcomer does, and taking the wheel is another step.
        if self.in_play:
            row = removal.row | dict.fromkeys(removal.row.keys() & {"driver"}, "")
            removal = replace(removal, index=len(self.value[name]), row=row, named_by=())
        return self._recast(_with_row_restored(self.value, name, removal))

    def _arrange(self) -> None:
        self.value = cast.marked(self.value)
        super()._arrange()
        vehicles, people = (self.value[key] for key in cast.LISTS)
        for rows in self.controls.values():
            for row in rows.forms if isinstance(rows, RowList) else ():
                here = fold(row.value.get(cast.OLD_NAME))
                names = {
                    "aboard": [vehicle[cast.OLD_NAME] for vehicle in vehicles],
                    "driver": [p[cast.OLD_NAME] for p in people if fold(p["aboard"]) == here],
                    "target": [
                        r[cast.OLD_NAME]
                        for r in (*vehicles, *people)
                        if fold(r[cast.OLD_NAME]) != here
                    ],
                }
                for name, menu in row.controls.items():
                    if isinstance(menu, NameMenu):
                        with self._widgets.quietly():
                            menu.offer(names[name], row.value[name])


class PursuitForm(CastForm):
    """Giving someone a weapon here makes them fire, though in a file they hold fire by default."""

    told_to_hold: frozenset[str] = frozenset()

    def _recast(self, after: Said) -> None:
        before = {row[cast.OLD_NAME]: row for row in self.value["people"]}

        def armed(row: Said) -> Said:
            was = before.get(row[cast.OLD_NAME], row)
            if row["aims_at"] == "nothing" != was["aims_at"]:
                self.told_to_hold |= {row[cast.OLD_NAME]}
            if row["weapon"] == was["weapon"] or row[cast.OLD_NAME] in self.told_to_hold:
                return row
            return row | {"aims_at": "vehicle"} if row["aims_at"] == "nothing" else row

        super()._recast(after | {"people": tuple(map(armed, after["people"]))})


class SetUpTab:
    def __init__(
        self, widgets: Widgets, form: CastForm, in_use: Callable[[], Path | None], *above: Any
    ) -> None:
        """`in_use` returns the file that this cast is saved in."""
        self._form, self._in_use = form, in_use
        self._offer(locked=False)
        self.widget = widgets.box("vrw-stack vrw-setup", [*above, form.widget])

    def _offer(self, locked: bool) -> None:
        hidden = ["steps", *(cast.LISTS if locked else ())]
        if (
            names := [name for name in self._form.value if name not in hidden]
        ) != self._form.offered:
            self._form.offer(names)

    def show(self, answer: Answer) -> None:
        # Once a pursuit has steps, a change to its cast would change what was played.
        self._offer(locked=not answer.scene and bool(self._form.value["steps"]))
        for rows in self._form.controls.values():
            if isinstance(rows, CastList):
                rows.look(self._in_use())
