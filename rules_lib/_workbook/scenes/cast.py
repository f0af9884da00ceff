"""A scene's cast: the rows for its vehicles and people, and the edits that a lab makes to them.

Steps and other rows refer to a row by name, so renaming one must update every reference.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Annotated, Any, TypeVar

from rules_lib._common.fields import Text, Whole
from rules_lib._common.names import fold
from rules_lib._common.phrases import listing
from rules_lib._common.record import Record
from rules_lib._workbook.answers.case import Said, applying
from rules_lib._workbook.scenes.play import FURTHEST_M, Named
from rules_lib.errors import InputError

Sheet = TypeVar("Sheet", bound=Record)
LISTS = {"vehicles": "vehicle", "people": "person"}
OLD_NAME = "was"
"""The key under which a lab keeps a row's name from before the edit that is being typed."""
MENTIONS = {"aboard", "driver", "target"}
"""The inputs by which one row refers to another."""


MOST_LETTERS = 80
Name = Annotated[str, Text("Name", MOST_LETTERS)]
POSITION = Whole("Place on the line (m)", -FURTHEST_M, FURTHEST_M, slider=(-100, 300))
Position = Annotated[int, POSITION]


def check_free(name: str, others: Iterable[Named]) -> None:
    if any(fold(other.name) == fold(name) for other in others):
        raise InputError("name", f"{name!r} is used twice. Give each its own name.")


def check_room(others: Collection[object], most: int, what: str) -> None:
    if len(others) >= most:
        raise InputError("", f"A scene holds at most {most} {what}.")


def seated_in(vehicle: str, sheet: Sheet) -> Sheet:
    """Seat a person in the vehicle that they arrive with, which their sheet needn't name."""
    if fold(dict(sheet)["aboard"]) not in ("", fold(vehicle)):
        raise InputError("aboard", f"must be {vehicle!r}, the vehicle that they come in.")
    return sheet.model_copy(update={"aboard": vehicle})


def revised(sheet: Sheet, changes: Mapping[str, Any] | None) -> tuple[Sheet, str]:
    """Return a sheet with some changes made, and those changes in words."""
    if not changes:
        raise InputError("", "changes nothing. Give the new figures.")
    new = sheet.read({n: v for n, v in sheet if n in sheet.model_fields_set} | dict(changes))
    shown = {name: (label, words) for name, label, words in new.described()}
    for name in changes.keys() - shown.keys():
        if blank := getattr(field := new.fields()[name], "nobody", field.unset):
            shown[name] = field.label, blank.lower()
    # In the sheet's order, since a file doesn't keep the order that they were given in.
    names = [name for name in new.fields() if name in changes and name in shown]
    return new, listing(": ".join(shown[name]) for name in names)


def _rows(said: Said) -> list[Said]:
    return [row for key in LISTS for row in said[key]]


def _with_rows(said: Said, change: Any) -> Said:
    return said | {key: tuple(change(row) for row in said[key]) for key in LISTS}


def marked(said: Said) -> Said:
    """Return a set-up with each row's present name noted under OLD_NAME, ready to be edited."""
    return _with_rows(said, lambda row: {OLD_NAME: row["name"]} | row)


def names_taken(said: Said) -> set[str]:
    return {fold(row[key]) for row in _rows(said) if OLD_NAME in row for key in ("name", OLD_NAME)}


def free_name(name: str, taken: Collection[str]) -> str:
    """Return `name` if it isn't taken, or else number it: after Bike and Bike 2 comes Bike 3."""
    stem = re.sub(r" \d+$", "", name)[: MOST_LETTERS - 4]
    names = chain([name], (f"{stem} {n}" for n in count(2)))
    return next(each for each in names if fold(each) not in taken)


def followed(before: Said, after: Said) -> Said:
    """Return `after` with its references updated for any row that was renamed, removed or moved."""
    now = {fold(row[OLD_NAME]): "" for row in _rows(before)}
    for row in (rows := _rows(after)):
        others = {
            fold(other[key]) for other in rows if other is not row for key in ("name", OLD_NAME)
        }
        free = row["name"].strip() and fold(row["name"]) not in others
        now[fold(row[OLD_NAME])] = row["name"] if free else row[OLD_NAME]
    seats = {fold(row[OLD_NAME]): fold(row["aboard"]) for row in after["people"]}

    def following(row: Said) -> Said:
        if seats.get(fold(row.get("driver", ""))) not in (None, fold(row[OLD_NAME])):
            row = row | {"driver": ""}
        keys = row.keys() & {OLD_NAME, *MENTIONS}
        return row | {key: now.get(fold(row[key]), row[key]) for key in keys}

    return _with_rows(after, following)


def edits(
    before: Said, after: Said, models: Mapping[str, type[Record]]
) -> Iterator[tuple[str, Said]]:
    """Yield the steps that turn one cast into another, each with the dotted path of its row.

    A new vehicle and the new people in it are one step.
    """
    kept, known = ({row[OLD_NAME] for row in _rows(said)} for said in (after, before))
    new_names = {row[OLD_NAME]: row["name"] for row in _rows(after) if row[OLD_NAME] not in known}
    arriving = [p for p in after["people"] if p[OLD_NAME] in new_names and p["aboard"] in new_names]

    def filled(key: str, row: Said) -> Said:
        mentions = {n: new_names.get(row[n], row[n]) for n in row.keys() & MENTIONS}
        return applying(models[key], row | mentions)

    for key, noun in LISTS.items():
        model, old = models[key], {row[OLD_NAME]: row for row in before[key]}
        for index, row in enumerate(after[key]):
            if row == old.get(row[OLD_NAME]) or row in arriving:
                continue
            new, move = filled(key, row), dict[str, Any](action=f"add-{noun}")
            if crew := [filled("people", p) for p in arriving if p["aboard"] == row[OLD_NAME]]:
                move["crew"] = crew
            if row[OLD_NAME] in old:
                was = model.defaults() | applying(model, old[row[OLD_NAME]])
                new = {n: v for n, v in (model.defaults() | new).items() if v != was[n]}
                move = {"action": f"change-{noun}", "target": row[OLD_NAME]}
            if new:
                yield f"{key}.{index}", move | {noun: new}
    for row in reversed(_rows(before)):
        if row[OLD_NAME] not in kept:
            yield "", {"action": "remove", "target": row[OLD_NAME]}


def with_refused_edit(now: Said, before: Said, typed: Said, place: str) -> tuple[Said, str]:
    """Return the set-up `now`, plus the edit at the path `place` that was typed but refused.

    This also returns that edit's path in the result, since rows may have come or gone.
    """
    key, index, *rest = (*place.split("."), "")
    if key not in LISTS or not index.isdecimal():
        return (now | {key: typed[key]} if key in now.keys() - LISTS else now), place
    row, rows = typed[key][int(index)], list(now[key])
    known = {each[OLD_NAME]: each for each in _rows(before)}
    if row[OLD_NAME] not in known:
        crew = [
            p for p in typed["people"] if p[OLD_NAME] not in known and p["aboard"] == row[OLD_NAME]
        ]
        now, at = now | {"people": (*now["people"], *crew)}, len(rows)
        rows.append(row)
    elif row[OLD_NAME] in (names := [each[OLD_NAME] for each in rows]):
        at = names.index(row[OLD_NAME])
        rows[at] = rows[at] | {n: v for n, v in row.items() if v != known[row[OLD_NAME]][n]}
    else:
        return now, ""
    return now | {key: tuple(rows)}, ".".join(filter(None, [key, str(at), *rest]))


def renamed(before: Said, after: Said) -> dict[str, str]:
    """Return the new name for each old one, or nothing if a row was added or removed."""
    old, new = ([row["name"] for row in _rows(said)] for said in (before, after))
    return dict(zip(old, new, strict=True)) if len(old) == len(new) else {}
