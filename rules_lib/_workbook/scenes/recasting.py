"""A scene's cast with the GM's edits applied, but without the damage and movement of play."""

from collections.abc import Iterable, Mapping
from typing import Any

from rules_lib._common.names import fold
from rules_lib._workbook.answers.case import Said
from rules_lib._workbook.scenes.cast import LISTS, MENTIONS, OLD_NAME, free_name
from rules_lib._workbook.scenes.newcomers import Party

DAMAGE = ("hp", "sp")
"""The figures in a row that play wears down."""


class EditedCast:
    """The rows of a set-up after the edits among `steps`. Whoever leaves the scene keeps a row."""

    def __init__(self, set_up: Said, steps: Iterable[Mapping[str, Any]] = ()) -> None:
        self.rows: dict[str, list[Said]] = {
            key: [{n: v for n, v in row.items() if n != OLD_NAME} for row in set_up[key]]
            for key in LISTS
        }
        for step in steps:
            self.edit(step)

    def named(self, name: str) -> Said:
        """Return the row of that name, or an empty dict."""
        return next((row for row in self._all() if fold(row["name"]) == fold(name)), {})

    def _all(self) -> list[Said]:
        return [row for rows in self.rows.values() for row in rows]

    def _rename(self, row: Said, name: str) -> None:
        for other in self._all():
            for key in other.keys() & MENTIONS:
                if fold(other[key]) == fold(row["name"]):
                    other[key] = name
        row["name"] = name

    def _make_free(self, name: str) -> None:
        """Rename any row that has this name. A name is reused only after its owner has left."""
        if row := self.named(name):
            self._rename(row, free_name(name, {fold(each["name"]) for each in self._all()}))

    def edit(self, step: Mapping[str, Any]) -> None:
        """Apply one step, if it adds or changes a row."""
        for key, noun in LISTS.items():
            if step["action"] == f"add-{noun}":
                row = dict(step[noun])
                crew = [person | {"aboard": row["name"]} for person in step.get("crew", ())]
                for newcomer in (row, *crew):
                    self._make_free(newcomer["name"])
                self.rows[key].append(row)
                self.rows["people"] += crew
            elif step["action"] == f"change-{noun}":
                self._change(self.named(step["target"]), step[noun])

    def _change(self, row: Said, changes: Said) -> None:
        name = (row | changes)["name"]
        if self.named(name) is not row:
            self._make_free(name)
        self._rename(row, name)
        row |= changes
        if changes.get("driver", "").strip():  # They may have got in during play.
            self.named(changes["driver"])["aboard"] = name
        for vehicle in self.rows["vehicles"]:
            driver = self.named(vehicle.get("driver", ""))
            if driver and fold(driver.get("aboard", "")) != fold(vehicle["name"]):
                vehicle["driver"] = ""

    def unharmed(self, party: Party) -> Party:
        """Return rows as they stand in play, with damage undone and a fit driver at the wheel."""
        crew = {fold(person["name"]) for person in party.people}
        # Someone who has taken over from a stricken operator would be a second one.
        relieved = sum(person.get("position") == "operator" for person in party.people) > 1

        def restored(row: Said) -> Said:
            cast = self.named(row[OLD_NAME])
            keys = {*DAMAGE, *(["position"] if relieved else [])}
            if not row.get("driver") and fold(cast.get("driver", "")) in crew:
                keys.add("driver")
            return row | {key: cast[key] for key in keys & cast.keys()}

        return Party(*(tuple(map(restored, rows)) for rows in party))
